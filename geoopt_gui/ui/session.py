"""The open project, and everything that pages may ask of the window."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Signal

from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.files import is_drawing, stamp
from geoopt_gui.i18n import _
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.progress import Job
from geoopt_gui.project.history import History, step_between
from geoopt_gui.project.new_table import awaits_table, has_work_for, with_table_of
from geoopt_gui.project.project import Project
from geoopt_gui.ui import dialogs, documents
from geoopt_gui.ui.documents import PROJECT_SUFFIX
from geoopt_gui.ui.file_writer import FileWriter
from geoopt_gui.ui.job_runner import JobRunner
from geoopt_gui.ui.preferences import remember_file
from geoopt_gui.ui.table_edits import TableEdits

if TYPE_CHECKING:
    from geoopt_gui.ground.assessment import Assessment


@dataclass
class ProjectFile:
    """Where the open project is kept: the file, its `stamp` when last seen, and what it holds."""

    path: Path | None = None
    stamp: str = ""
    saved: Project | None = None

    def is_at(self, path: Path) -> bool:
        return self.path is not None and path.resolve() == self.path.resolve()


class Session(JobRunner):
    """The open project, with its history and its file.

    `assessment` is the Ground movement page's latest, which a report need not work out again.
    Connect its signals to methods of widgets, not to lambdas: it outlives every page.
    """

    changed = Signal()
    replaced = Signal()
    saved = Signal()
    page_wanted = Signal(str)
    drawing_chosen = Signal(Path)
    exported = Signal(Path)

    def __init__(self) -> None:
        super().__init__()
        self.history = History(Project())
        self.file = ProjectFile(saved=self.project)
        self.assessment: Assessment | None = None
        self._imported: set[Path] = set()
        self.table_edits = TableEdits(self.worker("table"), lambda: self.project.dataset)
        self.table_edits.applied.connect(self._take_dataset)
        self.table_edits.failed.connect(self.reported)

    @property
    def project(self) -> Project:
        return self.history.project

    @property
    def modified(self) -> bool:
        return self.project is not self.file.saved

    @property
    def name(self) -> str:
        """The stem of the project's file, or else of its table's."""
        return Path(self.file.path or self.project.source or _("Untitled")).stem

    def edit(self, change: Callable[[Project], Project]) -> None:
        """Change the project as it now stands, as one step of its history."""
        try:
            self._move_to(self.history.followed_by(change(self.project)))
        except ProblemError as error:
            self.report(error.problem)

    def update(self, **fields: Any) -> None:
        self.edit(partial(replace, **fields))

    def undo(self) -> None:
        self.table_edits.then(lambda: self._step(self.history.undo(), _("Undid {change}.")))

    def redo(self) -> None:
        self.table_edits.then(lambda: self._step(self.history.redo(), _("Redid {change}.")))

    def _step(self, history: History, text: str) -> None:
        if history is not self.history:
            change = step_between(self.project, history.project)
            self._move_to(history)
            self.inform(text.format(change=change))

    def _move_to(self, history: History) -> None:
        self.history = history
        self.changed.emit()

    def _take_dataset(self, dataset: Dataset) -> None:
        self.edit(lambda project: project.with_dataset(dataset))

    def show_page(self, key: str) -> None:
        self.page_wanted.emit(key)

    def shut_down(self) -> None:
        self.table_edits.drop_all()
        super().shut_down()

    def choose_file(self, title: str, name_filter: str = "") -> Path | None:
        """Ask for a file to read, by default a table. Exports will ask before replacing it."""
        path = dialogs.file_to_open(title, name_filter or dialogs.table_filter())
        if path:
            self.protect(path)
        return path

    def protect(self, path: Path) -> None:
        self._imported.add(path.resolve())

    def open_any(self) -> None:
        patterns = f"{dialogs.TABLE_PATTERNS} *{PROJECT_SUFFIX}"
        name_filter = f"{_('Tables and projects')} ({patterns});;{_('All files')} (*)"
        if path := dialogs.file_to_open(_("Open a table or project"), name_filter):
            self.open_file(path)

    def open_table(self, study: str | None = None, page: str = "") -> None:
        """Ask for a table of cases. With no `study`, it is recognised from the headers."""
        if path := self.choose_file(_("Open a table of cases")):
            self.open_file(path, study, page)

    def open_file(self, path: str | Path, study: str | None = None, page: str = "") -> None:
        """Open a project, a table or a drawing. Until it has been read in full, nothing changes."""
        path = Path(path).resolve()
        if is_drawing(path):
            self.protect(path)
            self.drawing_chosen.emit(path)
            return
        is_project, stamp_when_read = path.suffix.lower() == PROJECT_SUFFIX, stamp(path)

        def take(opened: Project) -> None:
            remember_file(path)
            if is_project:
                file = ProjectFile(path, stamp_when_read, opened)
                self.when_safe(lambda: self.start_on(opened, page, file))
            else:
                self.take_table(opened, page or "data")

        job = documents.load(path) if is_project else documents.import_table(path, study)
        self.run_beside(job, take)

    def take_table(self, opened: Project, page: str = "data") -> None:
        """Give the open project the table of `opened`, or start a clean project on that table."""
        answer: str | None = "here" if awaits_table(self.project, opened.study) else "new"
        if answer == "new" and has_work_for(self.project, opened.study):
            question = _(
                "Start a new project on this table, or put it in place of this project's table "
                "and keep the models, the settings and the mine plan?"
            )
            answer = dialogs.ask(
                question, {"new": _("New project"), "here": _("Replace the table")}
            )
        is_blank = not (
            self.project.dataset or self.project.models or self.file.path or self.modified
        )
        if answer == "new" or is_blank:
            self.when_safe(lambda: self.start_on(opened, page))
        elif answer:
            self.edit(lambda project: with_table_of(project, opened))
            self.show_page(page)

    def new_project(self) -> None:
        self.when_safe(lambda: self.start_on(Project()))

    def start_on(self, project: Project, page: str = "", file: ProjectFile | None = None) -> None:
        """Put another project in this one's place, unasked."""
        self.long_jobs.stop_all()
        self.table_edits.drop_all()
        self.history, self.file = History(project), file or ProjectFile(saved=project)
        self.replaced.emit()
        self.show_page(page or documents.first_page(project))
        self.changed.emit()

    def when_safe(self, go_on: Callable[[], object]) -> None:
        """Go on once unsaved work has been saved or given up."""
        answer: str | None = "discard"
        if self.modified:
            question = _("Save the changes to “{name}”?").format(name=self.name)
            answer = dialogs.ask(question, {"save": _("Save"), "discard": _("Don't save")})
        if answer == "save":
            self.save(then=lambda: self.when_safe(go_on))
        elif answer == "discard":
            go_on()

    def save(self, ask_where: bool = False, then: Callable[[], object] | None = None) -> None:
        title, name_filter = _("Save the project"), documents.project_filter()
        # Another project may be open by the time that this one has been written.
        project, file, path = self.project, self.file, self.file.path
        if ask_where or path is None:
            path = dialogs.file_to_save(title, name_filter, self.name + PROJECT_SUFFIX)

        def write(path: Path) -> Job[None]:
            yield from documents.save(project, path)
            file.path, file.stamp = path, stamp(path)

        def done(path: Path) -> None:
            remember_file(path)
            file.saved = project
            self.saved.emit()
            self.inform(_("Saved {file}").format(file=path))
            if then:
                then()

        FileWriter(self, title, name_filter, write, self._objection, done).write(path)

    def export(
        self,
        title: str,
        name_filter: str,
        suggested_name: str,
        make_job: Callable[[Path], Job[Any]],
    ) -> None:
        """Ask where, and write there. `make_job` is called on the window's thread for each try."""
        path = dialogs.file_to_save(title, name_filter, suggested_name)
        if path and self.file.is_at(path):
            message = _("{file} is the open project. Choose another name.").format(file=path)
            self.report(Problem("overwrites-project", message, "error"))
        else:
            writer = FileWriter(
                self, title, name_filter, make_job, self._objection, self.exported.emit
            )
            writer.write(path)

    def _objection(self, path: Path) -> str:
        """Why replacing a file could lose something that the user has not thought of."""
        if path.resolve() in {Path(self.project.source), *self._imported}:
            return _("Your data was imported from {file}. Replace that file?")
        if self.file.is_at(path) and stamp(path) != self.file.stamp:
            return _(
                "{file} has been saved from another window or computer since you opened it. "
                "Replacing it loses what was saved there."
            )
        return ""
