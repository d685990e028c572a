"""The open project, and everything that pages may ask of the window."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.files import stamp
from geoopt_gui.i18n import _
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.progress import Job, Progress, Result
from geoopt_gui.project.history import History, step_between
from geoopt_gui.project.new_table import awaits_table, has_work_for, with_table_of
from geoopt_gui.project.project import Project
from geoopt_gui.ui import dialogs, documents
from geoopt_gui.ui.documents import PROJECT_SUFFIX
from geoopt_gui.ui.preferences import remember_file
from geoopt_gui.ui.table_edits import TableEdits
from geoopt_gui.ui.worker import Task, Worker

if TYPE_CHECKING:
    from geoopt_gui.ground.assessment import Assessment

WRITE_FAILURES = ("disk-full", "not-writable", "no-folder", "write-failed")


class Session(QObject):
    """The open project with its history, its file, and the workers that pages run jobs on.

    It is `busy` with any work, and has a `job_running` when that is one that the user started.
    `assessment` is the Ground movement page's latest, which a report need not work out again.
    Connect its signals to methods of widgets, not to lambdas: it outlives every page.
    """

    changed = Signal()
    replaced = Signal()
    saved = Signal()
    busy_changed = Signal(bool)
    progressed = Signal(Progress)
    page_wanted = Signal(str)
    reported = Signal(Problem)
    informed = Signal(str)
    exported = Signal(Path)

    def __init__(self) -> None:
        super().__init__()
        self.history = History(Project())
        self.path: Path | None = None
        self.stamp = ""
        self.assessment: Assessment | None = None
        self.busy = self.job_running = False
        self._safe: Project | None = self.project
        self._openings = 0
        self._imported: set[Path] = set()
        self._workers: dict[str, Worker] = {}
        # Errands have a worker of their own, so that saving need not wait for training to end.
        self._jobs, self._errands = self.worker("jobs"), self.worker("errands")
        self.table_edits = TableEdits(self.worker("table"), lambda: self.project.dataset)
        self.table_edits.applied.connect(self._take_dataset)
        self.table_edits.failed.connect(self.reported)

    @property
    def project(self) -> Project:
        return self.history.project

    @property
    def modified(self) -> bool:
        return self.project is not self._safe

    @property
    def name(self) -> str:
        """The stem of the project's file, or else of its table's."""
        return Path(self.path or self.project.source or _("Untitled")).stem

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

    def worker(self, name: str) -> Worker:
        """A worker that outlives the page that asks for it, and shows in the status bar."""
        if name not in self._workers:
            worker = self._workers[name] = Worker(self)
            worker.busy_changed.connect(self._note_busy)
            worker.progressed.connect(self.progressed)
        return self._workers[name]

    def show_page(self, key: str) -> None:
        self.page_wanted.emit(key)

    def report(self, problem: Problem) -> None:
        """Show a problem above the page."""
        self.reported.emit(problem)

    def inform(self, text: str) -> None:
        """Say something in the status bar."""
        self.informed.emit(text)

    def run(
        self,
        job: Job[Result],
        on_done: Callable[[Result], object],
        on_progress: Callable[[Progress], object] | None = None,
        on_failed: Callable[[Problem], object] | None = None,
        on_stopped: Callable[[], object] | None = None,
    ) -> None:
        """Run `job` on the worker, after any earlier one. Callbacks run on the window's thread."""
        self._jobs.start(Task(job, on_done, on_failed or self.report, on_progress, on_stopped))

    def run_beside(
        self,
        job: Job[Result],
        on_done: Callable[[Result], object],
        on_failed: Callable[[Problem], object] | None = None,
        on_stopped: Callable[[], object] | None = None,
    ) -> None:
        """For a short job, which need not wait for training to end."""
        self._errands.start(Task(job, on_done, on_failed or self.report, None, on_stopped))

    def stop(self) -> None:
        if worker := next((each for each in self._workers.values() if each.busy), None):
            worker.stop()
            if worker is not self._errands:
                self.inform(_("Stopped."))

    def shut_down(self) -> None:
        self.table_edits.drop_all()
        for worker in self._workers.values():
            worker.shut_down()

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
        """Open a project or a table. Until it has been read in full, nothing changes."""
        path = Path(path).resolve()
        is_project, as_read = path.suffix.lower() == PROJECT_SUFFIX, stamp(path)

        def take(opened: Project) -> None:
            remember_file(path)
            if is_project:
                self.when_safe(lambda: self.start_on(opened, path, page, as_read=as_read))
            else:
                self.take_table(opened, page or "data")

        job = documents.load(path) if is_project else documents.import_table(path, study)
        self._errands.start(Task(job, take, self.report))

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
        is_blank = not (self.project.dataset or self.project.models or self.path or self.modified)
        if answer == "new" or is_blank:
            self.when_safe(lambda: self.start_on(opened, None, page))
        elif answer:
            self.edit(lambda project: with_table_of(project, opened))
            self.show_page(page)

    def restore(self, copy: Path, path: Path | None, as_read: str, then: Callable[[], Any]) -> None:
        """Open an autosaved `copy` as unsaved changes to the project at `path`."""

        def go_on(project: Project) -> None:
            self.start_on(project, path, unsaved=True, as_read=as_read)
            then()

        self.run_beside(documents.load(copy), lambda read: self.when_safe(lambda: go_on(read)))

    def new_project(self) -> None:
        self.when_safe(lambda: self.start_on(Project()))

    def start_on(
        self,
        project: Project,
        path: Path | None = None,
        page: str = "",
        unsaved: bool = False,
        as_read: str = "",
    ) -> None:
        """Put another project in this one's place, unasked. `as_read` is its file's stamp."""
        self._jobs.stop_all()
        self.table_edits.drop_all()
        self._openings += 1
        self.history, self.path, self.stamp = History(project), path, as_read
        self._safe = None if unsaved else project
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
        path = self.path
        if ask_where or path is None:
            path = dialogs.file_to_save(title, name_filter, self.name + PROJECT_SUFFIX)
        project, opening = self.project, self._openings

        def write(path: Path) -> Job[None]:
            yield from documents.save(project, path)
            if self._openings == opening:
                self.path, self.stamp = path, stamp(path)

        def done(path: Path) -> None:
            remember_file(path)
            if self._openings == opening:
                self._safe = project
            self.saved.emit()
            self.inform(_("Saved {file}").format(file=path))
            if then:
                then()

        self._write(path, title, name_filter, write, done)

    def export(
        self,
        title: str,
        name_filter: str,
        suggested_name: str,
        make_job: Callable[[Path], Job[Any]],
    ) -> None:
        """Ask where, and write there. `make_job` is called on the window's thread for each try."""
        path = dialogs.file_to_save(title, name_filter, suggested_name)
        if path and self._is_own(path):
            message = _("{file} is the open project. Choose another name.").format(file=path)
            self.report(Problem("overwrites-project", message, "error"))
        else:
            self._write(path, title, name_filter, make_job, self.exported.emit)

    def _write(
        self,
        path: Path | None,
        title: str,
        name_filter: str,
        make_job: Callable[[Path], Job[Any]],
        on_written: Callable[[Path], object],
    ) -> None:
        while path and (question := self._objection(path)):
            answers = {"elsewhere": _("Save elsewhere…"), "replace": _("Replace it")}
            answer = dialogs.ask(question.format(file=path), answers)
            if answer == "replace":
                break
            path = dialogs.file_to_save(title, name_filter, path.name) if answer else None
        if path is None:
            return

        def failed(problem: Problem) -> None:
            if problem.code in WRITE_FAILURES:
                other = dialogs.another_try(problem, path, title, name_filter)
                self._write(other, title, name_filter, make_job, on_written)
            else:
                self.report(problem)

        stopped = partial(self.inform, _("Stopped. {file} was not written.").format(file=path))
        job = make_job(path)
        self._errands.start(Task(job, lambda _none: on_written(path), failed, None, stopped, True))

    def _objection(self, path: Path) -> str:
        """Why replacing a file could lose something that the user has not thought of."""
        if not path.exists():
            return ""
        if path.resolve() in {Path(self.project.source), *self._imported}:
            return _("Your data was imported from {file}. Replace that file?")
        if self._is_own(path) and stamp(path) != self.stamp:
            return _(
                "{file} has been saved from another window or computer since you opened it. "
                "Replacing it loses what was saved there."
            )
        return ""

    def _is_own(self, path: Path) -> bool:
        return self.path is not None and path.resolve() == self.path.resolve()

    def _note_busy(self) -> None:
        state = any(worker.busy for worker in self._workers.values()), self._jobs.busy
        if state != (self.busy, self.job_running):
            self.busy, self.job_running = state
            self.busy_changed.emit(self.busy)
