"""Edits of the case table, which can be slow to check."""

from collections import deque
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal

from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.progress import finish
from geoopt_gui.ui.documents import checked
from geoopt_gui.ui.worker import Task, Worker

Change = Callable[[Dataset], Dataset]

CELLS_CHANGED_AT_ONCE = 5_000


class TableEdits(QObject):
    """A queue of changes to the dataset, each of which starts from the result of the one before.

    `settled` follows a change that came to nothing, so that what showed it can be put back.
    """

    applied = Signal(Dataset)
    failed = Signal(Problem)
    settled = Signal()

    def __init__(self, worker: Worker, dataset: Callable[[], Dataset | None]) -> None:
        super().__init__(worker)
        self._worker, self._dataset = worker, dataset
        self._waiting: deque[Callable[[], object]] = deque()

    def apply(self, change: Change, slow: bool = False) -> None:
        """A small table changes at once unless the change is `slow`. None waits for training."""
        self.then(partial(self._start, change, slow))

    def then(self, action: Callable[[], object]) -> None:
        """Do this once the changes that were asked for earlier have been made."""
        self._waiting.append(action)
        self._advance()

    def drop_all(self) -> None:
        self._waiting.clear()
        self._worker.stop_all()

    def _advance(self) -> None:
        while self._waiting and not self._worker.busy:
            self._waiting.popleft()()

    def _start(self, change: Change, slow: bool) -> None:
        before = self._dataset()
        if before is None:
            return
        job = checked(lambda: change(before))
        if slow or before.table.sheet.cells.size > CELLS_CHANGED_AT_ONCE:
            take = partial(self._take, change, before)
            self._worker.start(Task(job, take, self._fail, on_stopped=self._give_up))
            return
        try:
            self.applied.emit(finish(job))
        except ProblemError as error:
            self._fail(error.problem)

    def _take(self, change: Change, before: Dataset, after: Dataset) -> None:
        if self._dataset() is before:
            self.applied.emit(after)
        else:
            self._start(change, slow=True)
        self._advance()

    def _fail(self, problem: Problem) -> None:
        self.failed.emit(problem)
        self._give_up()

    def _give_up(self) -> None:
        self.settled.emit()
        self._advance()
