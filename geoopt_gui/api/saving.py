"""Saving a project from a command or a program, where nobody can be asked what may be replaced."""

from dataclasses import replace
from pathlib import Path

from geoopt_gui.backups import back_up, has_content
from geoopt_gui.i18n import _
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.project.file import load_project, save_project
from geoopt_gui.project.lost_work import would_lose_work
from geoopt_gui.project.new_table import with_table_of
from geoopt_gui.project.project import Project


class Destination:
    """A path to save a project to, and the project that is there already.

    A file that cannot be opened as a project is refused, so that it is never replaced.
    """

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        try:
            self.saved = load_project(path) if has_content(self.path) else None
        except ProblemError as error:
            advice = _("It is left as it is. Choose another name to write to.")
            raise ProblemError.of(error.problem.advising(advice)) from error

    def save(self, project: Project) -> list[Problem]:
        """Replace the file. If work would be lost by that, a copy is kept and told of."""
        problems = []
        if self.saved and would_lose_work(self.saved, project):
            text = _("{file} held work that the new file does not, so a copy is kept as {copy}.")
            copy = back_up(self.path)
            problems.append(Problem("backed-up", text.format(file=self.path, copy=copy.name)))
        save_project(project, self.path)
        return problems

    def with_trained(self, project: Project) -> Project:
        """The saved project with the table, settings and cover of `project`, if there is one."""
        if self.saved is None:
            return project
        report = project.report.over(self.saved.report)
        return replace(with_table_of(self.saved, project), settings=project.settings, report=report)

    def with_reproduction(self, project: Project) -> Project:
        """The saved project with the tables and the paper's comparison of `project`."""
        if self.saved is None:
            return project
        merged = replace(with_table_of(self.saved, project), reproduction=project.reproduction)
        if project.new_cases:
            return replace(merged, new_cases=project.new_cases, matches=project.matches)
        return merged
