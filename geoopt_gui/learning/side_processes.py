"""Spare Python processes that run jobs and relay their progress.

On small tables a NumPy call is shorter than handing the interpreter to another thread, so only a
process can use a second core. multiprocessing will not do: it runs a user's script a second time.
"""

import atexit
import pickle
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from threading import Semaphore, Thread
from typing import IO, Any, cast

from geoopt_gui.i18n import current_language, set_language
from geoopt_gui.progress import Job, Progress, Result, finish

BURST_SECONDS = 0.03
# With -s, no .pth file of the user's own site packages runs. The path is the parent's.
_START = (
    "import sys; sys.path[:] = sys.argv[1:]; "
    "import geoopt_gui.learning.training.train, threadpoolctl; "
    f"threadpoolctl.threadpool_limits(1); from {__name__} import serve; serve()"
)
_LOST = (OSError, EOFError, pickle.UnpicklingError)

Process = subprocess.Popen[bytes]


class SideProcesses:
    """A pool that no job waits for: with no process ready, it runs here, to the same result."""

    def __init__(self, most: int) -> None:
        self.ready: deque[Process] = deque()
        self._watchers: dict[Process, Thread] = {}
        self._vacancies = Semaphore(most)
        atexit.register(self.close)

    def run(self, work: Callable[[], Job[Result]]) -> Job[Result]:
        try:
            process = self.ready.pop()
        except IndexError:
            if self._vacancies.acquire(blocking=False):
                self._start()
            return (yield from work())
        try:
            _send(process.stdin, (current_language(), work))
            while isinstance(message := _receive(process.stdout), list):
                yield from message
        except BaseException as error:
            self._end(process)
            self._vacancies.release()
            if not isinstance(error, _LOST):
                raise
            return (yield from work())
        self.ready.append(process)
        result, failure = message
        if failure:
            raise failure
        return result

    def close(self) -> None:
        for process in list(self._watchers):
            self._end(process)

    def _start(self) -> None:
        """A process that cannot start keeps its vacancy, so that it is not tried again."""
        with suppress(OSError):
            process = subprocess.Popen(
                [sys.executable, "-s", "-c", _START, *map(str, sys.path)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
            self._watchers[process] = Thread(target=self._await_start, args=[process], daemon=True)
            self._watchers[process].start()

    def _await_start(self, process: Process) -> None:
        with suppress(*_LOST):
            _receive(process.stdout)
            self.ready.append(process)

    def _end(self, process: Process) -> None:
        with suppress(OSError), process:
            process.kill()
            # Its pipes may close only once nothing reads from them.
            self._watchers.pop(process).join()


def serve() -> None:
    """A side process's life. It ends when its parent's pipes close, however that came about."""
    events: list[Progress] = []
    due = 0.0

    def relay(event: Progress) -> None:
        nonlocal due
        events.append(event)
        if time.perf_counter() > due:
            flush()
            due = time.perf_counter() + BURST_SECONDS

    def flush() -> None:
        _send(sys.stdout.buffer, events)
        events.clear()

    flush()
    while True:
        language, work = _receive(sys.stdin.buffer)
        set_language(language)
        outcome: tuple[Any, Exception | None]
        try:
            outcome = finish(work(), relay), None
        except Exception as error:
            outcome = None, error
        flush()
        _send(sys.stdout.buffer, outcome)


def _send(pipe: IO[bytes] | None, message: object) -> None:
    pipe = cast(IO[bytes], pipe)
    pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()


def _receive(pipe: IO[bytes] | None) -> Any:
    return pickle.load(cast(IO[bytes], pipe))
