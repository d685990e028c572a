"""Running independent jobs on several cores as one job."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from threading import Event, RLock

import numpy as np
from threadpoolctl import ThreadpoolController

from geoopt_gui.arrays import Floats
from geoopt_gui.learning.side_processes import BURST_SECONDS, SideProcesses
from geoopt_gui.progress import Job, Progress, Result, finish

WORKERS = min(os.cpu_count() or 1, 4)
ROWS_AT_ONCE = 16_384

# glibc hands freed arrays back to the system until it has seen a larger one freed, and fetching
# their pages again at every epoch takes a fifth of a committee's time. This one is never touched.
np.empty(3_000_000)


class _Abandoned(Exception):
    """Ends a worker's job once nobody waits for it."""


class _BlasLimit:
    """One limit for all the jobs that need it.

    With one each, a job that began under another's limit would put that back when it ended.
    """

    def __init__(self) -> None:
        self._lock, self._holders, self._limit = RLock(), 0, ExitStack()

    @contextmanager
    def __call__(self) -> Iterator[None]:
        with self._lock:
            if not self._holders:
                self._limit.enter_context(_libraries().limit(limits=1, user_api="blas"))
            self._holders += 1
        try:
            yield
        finally:
            with self._lock:
                self._holders -= 1
                if not self._holders:
                    self._limit.close()


one_blas_thread = _BlasLimit()


def in_parallel(works: Sequence[Callable[[], Job[Result]]]) -> Job[list[Result]]:
    """The results in order. BLAS keeps to one thread, so that no sum depends on the machine.

    Where there are several `works`, they must pickle.
    """
    with one_blas_thread():
        if len(works) == 1:
            return [(yield from works[0]())]
        return (yield from _on_threads([side_processes(os.getpid()).run(work) for work in works]))


@cache
def side_processes(pid: int) -> SideProcesses:
    """By process, so that a forked child never shares its parent's."""
    # Inside another application, `sys.executable` is that application and not Python.
    is_python = Path(sys.executable or "").name.lower().startswith("python")
    return SideProcesses(WORKERS - 1 if is_python else 0)


def by_row_blocks(work: Callable[[Floats], np.ndarray], x: Floats) -> np.ndarray:
    """`work(x)` for work that treats each row alone, in blocks of bounded memory, on every core."""
    if len(x) <= ROWS_AT_ONCE:
        return work(np.asfortranarray(x))
    blocks = np.array_split(x, range(ROWS_AT_ONCE, len(x), ROWS_AT_ONCE))
    with one_blas_thread(), ThreadPoolExecutor(WORKERS) as pool:
        return np.concatenate(list(pool.map(lambda block: work(np.asfortranarray(block)), blocks)))


def _on_threads(jobs: Sequence[Job[Result]]) -> Job[list[Result]]:
    events: deque[tuple[int, Progress]] = deque()
    abandoned = Event()

    def work(index: int) -> Result:
        def relay(event: Progress) -> None:
            if abandoned.is_set():
                raise _Abandoned
            events.append((index, event))

        return finish(jobs[index], relay)

    pool = ThreadPoolExecutor(WORKERS)
    try:
        futures = [pool.submit(work, index) for index in range(len(jobs))]
        fractions, running = [0.0] * len(jobs), set(futures)
        while running:
            # Waking for every event would take the interpreter from the workers each time.
            ended, running = wait(running, BURST_SECONDS, FIRST_EXCEPTION)
            for _count in range(len(events)):
                index, event = events.popleft()
                fractions[index] = event.fraction
                yield Progress(sum(fractions) / len(jobs), event.text, event.curve)
            for future in ended:
                future.result()  # a failure ends the whole job at once
                fractions[futures.index(future)] = 1.0
        return [future.result() for future in futures]
    finally:
        abandoned.set()
        pool.shutdown(cancel_futures=True)


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()
