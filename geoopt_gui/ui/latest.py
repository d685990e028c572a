"""Results that follow the project: the latest request wins."""

from collections.abc import Callable
from functools import partial
from typing import Any, Generic

from PySide6.QtCore import QObject, Signal
from shiboken6 import isValid

from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.progress import Job, Result, finish
from geoopt_gui.ui.session import Session
from geoopt_gui.ui.worker import Task


class Latest(QObject, Generic[Result]):
    """The result of whatever was asked for last, worked out on a worker of its own.

    A new request stops the work on an older one, whose result is never handed over. A request
    that failed or that the user stopped is worked out again when it is next asked for.
    """

    ready = Signal(object)
    failed = Signal(Problem)
    stopped = Signal()

    def __init__(self, session: Session, name: str, parent: QObject) -> None:
        super().__init__(parent)
        self.request: Any = None
        self.result: Result | None = None
        self._worker = session.worker(name)
        session.replaced.connect(self.forget)

    def ask(self, request: Any, job: Job[Result], at_once: bool = False) -> bool:
        """Start `job`, unless an equal request is the latest already. Return whether it is new."""
        if self.request is not None and request == self.request:
            return False
        self.forget()
        self.request = request
        endings: tuple[Callable[..., None], ...] = self._take, self._fail, self._stop
        done, fail, stop = (partial(self._end, request, it) for it in endings)
        if not at_once:
            self._worker.start(Task(job, done, fail, on_stopped=stop))
            return True
        try:
            done(finish(job))
        except ProblemError as error:
            fail(error.problem)
        return True

    def forget(self) -> None:
        self.request = self.result = None
        self._worker.stop_all()

    def _end(self, request: Any, then: Callable[..., None], *outcome: Any) -> None:
        if isValid(self) and request is self.request:
            then(*outcome)

    def _take(self, result: Result) -> None:
        self.result = result
        self.ready.emit(result)

    def _fail(self, problem: Problem) -> None:
        self.request = None
        self.failed.emit(problem)

    def _stop(self) -> None:
        self.request = None
        self.stopped.emit()
