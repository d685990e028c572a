"""Runs jobs on a thread, one at a time, and hands their events to the window's thread."""

import gc
import sys
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass
from typing import Any, cast

from PySide6.QtCore import QCoreApplication, QObject, QThread, QTimer, Signal

from geoopt_gui.problems import Problem
from geoopt_gui.progress import Job, Progress, Result, finish
from geoopt_gui.ui.errors import as_problem

DELIVERY_MS = 50
BETWEEN_TURNS_MS = 2
IDLE_MS = 80
MANY_MODULES = 100
YOUNG_COLLECTIONS_PER_FULL = 10


@dataclass(frozen=True)
class Task:
    """A job and its callbacks, of which exactly one ends it, on the window's thread.

    A job that `writes` counts as stopped only once it has stopped, for it may be too late.
    """

    job: Job[Any]
    on_done: Callable[[Any], object]
    on_failed: Callable[[Problem], object]
    on_progress: Callable[[Progress], object] | None = None
    on_stopped: Callable[[], object] | None = None
    writes: bool = False


class _StoppedError(Exception):
    """The user stopped the task."""


class _Thread(QThread):
    """The thread that runs one task, and keeps its progress and its outcome.

    Once it is `abandoned`, its task has been told that it stopped, and hears nothing more.
    """

    def __init__(self, task: Task) -> None:
        super().__init__()
        self.task = task
        self.events: deque[Progress] = deque()
        self.stop_asked = self.abandoned = self.interrupted = False
        self.modules_before = len(sys.modules)
        self.result: Any = None
        self.problem: Problem | None = None

    def run(self) -> None:
        try:
            self.result = finish(self.task.job, self._keep)
        except _StoppedError:
            self.interrupted = True
        except BaseException as error:  # a panic in a Rust library is not an Exception
            self.problem = as_problem(error)

    def _keep(self, event: Progress) -> None:
        if self.stop_asked:
            raise _StoppedError
        self.events.append(event)


class Worker(QObject):
    """A queue of tasks, which run one after another on a thread."""

    progressed = Signal(Progress)
    busy_changed = Signal(bool)

    threads_alive = 0

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.busy = False
        self._waiting: deque[Task] = deque()
        self._thread: _Thread | None = None
        self._timer = QTimer(self, interval=DELIVERY_MS)
        self._timer.timeout.connect(self._deliver)
        self._timer.timeout.connect(_collect_young_garbage)

    def start(self, task: Task) -> None:
        self._waiting.append(task)
        self._advance()

    def stop(self) -> None:
        """End the current task at once. Its thread runs on, unheard, to the job's next event."""
        if self._thread and not self._thread.abandoned:
            self._thread.stop_asked = True
            if not self._thread.task.writes:
                self._thread.abandoned = True
                self._end_as_stopped(self._thread.task)
        elif self._waiting:
            self._end_as_stopped(self._waiting.popleft())

    def stop_all(self) -> None:
        while self._waiting:
            self._end_as_stopped(self._waiting.pop())
        self.stop()

    def shut_down(self) -> None:
        self.stop_all()
        self._release_thread()

    def _end_as_stopped(self, task: Task) -> None:
        self._advance()
        if task.on_stopped:
            task.on_stopped()

    def _advance(self) -> None:
        if self._waiting and self._thread is None:
            # A collection that began on the thread could free widgets there, which crashes Qt.
            gc.disable()
            Worker.threads_alive += 1
            self._thread = _Thread(self._waiting.popleft())
            self._thread.finished.connect(self._finish)
            self._thread.start()
            self._timer.start()
        busy = bool(self._waiting) or (self._thread is not None and not self._thread.abandoned)
        if busy != self.busy:
            self.busy = busy
            self.busy_changed.emit(busy)

    def _deliver(self) -> None:
        """Pass on every event since the last delivery; the status bar needs only the newest."""
        thread, event = self._thread, None
        if thread is None:
            return
        for _count in range(len(thread.events)):
            if thread.abandoned:
                return
            event = thread.events.popleft()
            if thread.task.on_progress:
                thread.task.on_progress(event)
        if event and not thread.abandoned:
            self.progressed.emit(event)

    def _finish(self) -> None:
        thread = self._thread
        if thread is None or self.sender() is not thread:
            return
        try:
            self._deliver()
        finally:
            self._release_thread()
            self._advance()
        if thread.abandoned:
            return
        if thread.interrupted:
            self._end_as_stopped(thread.task)
        elif thread.problem:
            thread.task.on_failed(thread.problem)
        else:
            thread.task.on_done(thread.result)

    def _release_thread(self) -> None:
        if self._thread:
            self._thread.wait()
            if len(sys.modules) > self._thread.modules_before + MANY_MODULES:
                gc.freeze()  # walking through a large library would stall every full collection
            self._thread = None
            self._timer.stop()
            Worker.threads_alive -= 1
            if not Worker.threads_alive:
                gc.enable()
                QTimer.singleShot(IDLE_MS, _collect_old_garbage)


def on_window_thread(work: Callable[[], Result]) -> Job[Result]:
    """Let a job use widgets. It keeps yielding while it waits, so that it can still be stopped."""
    if QThread.isMainThread():
        return work()
    future: Future[Result] = Future()

    def run() -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(work())
            except Exception as error:
                future.set_exception(error)

    # Turns that followed one another at once would add up to one stall.
    QThread.msleep(BETWEEN_TURNS_MS)
    post_to_window(run)
    try:
        while not wait([future], DELIVERY_MS / 1000).done:
            yield Progress(0.0)
    finally:
        future.cancel()
    return future.result()


def post_to_window(work: Callable[[], object]) -> None:
    QTimer.singleShot(0, cast(QObject, QCoreApplication.instance()), work)


def _collect_old_garbage() -> None:
    """In a turn of its own. Left to Python, it would come on top of drawing a job's result."""
    if not Worker.threads_alive and gc.get_count()[2] >= YOUNG_COLLECTIONS_PER_FULL:
        gc.collect()


def _collect_young_garbage() -> None:
    if gc.get_count()[0] > gc.get_threshold()[0]:
        gc.collect(1)
