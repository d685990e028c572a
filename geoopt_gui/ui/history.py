"""Changes to the dataset, applied in order, with undo."""

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.progress import finish
from geoopt_gui.ui.documents import checked

if TYPE_CHECKING:
    from geoopt_gui.ui.session import Session

Change = Callable[[Dataset], Dataset]

MOST_STEPS = 100
MOST_CELLS_KEPT = 8_000_000
CELLS_CHANGED_AT_ONCE = 5_000


class History(QObject):
    """Each change starts from the newest dataset. `settled` follows one that came to nothing."""

    settled = Signal()

    def __init__(self, session: "Session") -> None:
        super().__init__(session)
        self.earlier: list[Dataset] = []
        self.undone: list[Dataset] = []
        self._session = session
        self._current = session.project.dataset
        self._waiting: deque[tuple[Change, bool]] = deque()
        self._running = False
        session.changed.connect(self._record)
        session.replaced.connect(self._forget)

    def apply(self, change: Change, slow: bool = False) -> None:
        """A small table changes at once unless the change is `slow`. None waits for training."""
        self._waiting.append((change, slow))
        self._advance()

    def undo(self) -> None:
        self._step(self.earlier, self.undone)

    def redo(self) -> None:
        self._step(self.undone, self.earlier)

    def _step(self, source: list[Dataset], target: list[Dataset]) -> None:
        if source and self._current and not self._running:
            target.append(self._current)
            self._current = source.pop()
            self._show(self._current)

    def _advance(self) -> None:
        if self._running or not self._waiting or self._current is None:
            return
        change, slow = self._waiting.popleft()
        dataset = self._current
        job = checked(lambda: change(dataset))
        self._running = True
        if slow or dataset.table.sheet.cells.size > CELLS_CHANGED_AT_ONCE:
            self._session.run_beside(job, partial(self._take, dataset), self._fail, self._give_up)
            return
        try:
            changed = finish(job)
        except ProblemError as error:
            self._fail(error.problem)
        else:
            self._take(dataset, changed)
        finally:
            self._running = False

    def _take(self, before: Dataset, after: Dataset) -> None:
        self._running = False
        if before is self._current:  # or another project has been opened meanwhile
            self._show(after)
        self._advance()

    def _fail(self, problem: Problem) -> None:
        self._session.report(problem)
        self._give_up()

    def _give_up(self) -> None:
        self._running = False
        self._waiting.clear()
        self.settled.emit()

    def _show(self, dataset: Dataset) -> None:
        self._session.update(dataset=dataset, study=dataset.study)

    def _record(self) -> None:
        previous, self._current = self._current, self._session.project.dataset
        if previous and previous is not self._current:
            steps = MOST_CELLS_KEPT // max(previous.table.sheet.cells.size, 1)
            self.earlier = [*self.earlier, previous][-min(max(steps, 1), MOST_STEPS) :]
            self.undone = []

    def _forget(self) -> None:
        self.earlier, self.undone = [], []
        self._waiting.clear()
        self._current = self._session.project.dataset
