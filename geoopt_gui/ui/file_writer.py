"""Writing a file that the user has named, with a question before anything could be lost."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from geoopt_gui.i18n import _
from geoopt_gui.problems import Problem
from geoopt_gui.progress import Job
from geoopt_gui.ui import dialogs
from geoopt_gui.ui.job_runner import JobRunner
from geoopt_gui.ui.worker import Task

WRITE_FAILURES = ("disk-full", "not-writable", "no-folder", "write-failed")


@dataclass(frozen=True)
class FileWriter:
    """One save or export, through all of its tries.

    `title` and `name_filter` are the file dialog's. `make_job` is called on the window's thread
    for each try. `objection` gives the question to ask before a file is replaced, if there is one.
    """

    runner: JobRunner
    title: str
    name_filter: str
    make_job: Callable[[Path], Job[Any]]
    objection: Callable[[Path], str]
    on_written: Callable[[Path], object]

    def write(self, wanted: Path | None) -> None:
        if path := self._agreed(wanted):
            stopped = _("Stopped. {file} was not written.").format(file=path)
            task = Task(
                self.make_job(path),
                on_done=lambda _result: self.on_written(path),
                on_failed=partial(self._failed, path),
                on_stopped=partial(self.runner.inform, stopped),
                writes=True,
            )
            self.runner.short_jobs.start(task)

    def _agreed(self, path: Path | None) -> Path | None:
        while path and path.exists() and (question := self.objection(path)):
            answers = {"elsewhere": _("Save elsewhere…"), "replace": _("Replace it")}
            answer = dialogs.ask(question.format(file=path), answers)
            if answer == "replace":
                break
            path = dialogs.file_to_save(self.title, self.name_filter, path.name) if answer else None
        return path

    def _failed(self, path: Path, problem: Problem) -> None:
        if problem.code in WRITE_FAILURES:
            self.write(dialogs.another_try(problem, path, self.title, self.name_filter))
        else:
            self.runner.report(problem)
