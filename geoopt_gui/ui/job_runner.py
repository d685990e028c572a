"""The window's workers, and what they tell the user."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from geoopt_gui.i18n import _
from geoopt_gui.problems import Problem
from geoopt_gui.progress import Job, Progress, Result
from geoopt_gui.ui.worker import Task, Worker


class JobRunner(QObject):
    """The named workers that pages run their jobs on, seen as one by the status bar.

    It is `busy` with any work, and has a `job_running` when that is one that the user started.
    """

    busy_changed = Signal(bool)
    progressed = Signal(Progress)
    reported = Signal(Problem)
    informed = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.busy = self.job_running = False
        self._workers: dict[str, Worker] = {}
        # Short jobs have a worker of their own, so that saving need not wait for training to end.
        self.long_jobs, self.short_jobs = self.worker("long"), self.worker("short")

    def worker(self, name: str) -> Worker:
        """A worker that outlives the page that asks for it, and shows in the status bar."""
        if name not in self._workers:
            worker = self._workers[name] = Worker(self)
            worker.busy_changed.connect(self._note_busy)
            worker.progressed.connect(self.progressed)
        return self._workers[name]

    def report(self, problem: Problem) -> None:
        """Show a problem in the strip of messages."""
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
        self.long_jobs.start(Task(job, on_done, on_failed or self.report, on_progress, on_stopped))

    def run_beside(
        self,
        job: Job[Result],
        on_done: Callable[[Result], object],
        on_failed: Callable[[Problem], object] | None = None,
        on_stopped: Callable[[], object] | None = None,
    ) -> None:
        """For a short job, which need not wait for training to end."""
        self.short_jobs.start(Task(job, on_done, on_failed or self.report, None, on_stopped))

    def stop(self) -> None:
        if worker := next((each for each in self._workers.values() if each.busy), None):
            worker.stop()
            if worker is not self.short_jobs:
                self.inform(_("Stopped."))

    def shut_down(self) -> None:
        for worker in self._workers.values():
            worker.shut_down()

    def _note_busy(self) -> None:
        state = any(worker.busy for worker in self._workers.values()), self.long_jobs.busy
        if state != (self.busy, self.job_running):
            self.busy, self.job_running = state
            self.busy_changed.emit(self.busy)
