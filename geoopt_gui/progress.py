"""Long work is a generator of progress events that returns its result. Closing it stops it."""

from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass
from typing import Literal, TypeVar

Result = TypeVar("Result")
Stage = Literal["swarm", "bp"]


@dataclass(frozen=True)
class CurveSegment:
    """The latest iterations' mean squared errors, each averaged over one batch of networks."""

    label: str
    stage: Stage
    batch: int
    errors: list[float]


@dataclass(frozen=True)
class Progress:
    """How far a job is, from 0 to 1, and what it is doing."""

    fraction: float
    text: str = ""
    curve: CurveSegment | None = None


Job = Generator[Progress, None, Result]

LAST_CHANCE = Progress(1.0)
"""A job yields this between writing a file and putting it in place, so that Stop can prevent it."""


def finish(job: Job[Result], listen: Callable[[Progress], object] = lambda event: None) -> Result:
    with closing(job):
        try:
            while True:
                listen(next(job))
        except StopIteration as end:
            return end.value


def within(job: Job[Result], start: float, end: float, text: str = "") -> Job[Result]:
    """Run `job` as the part of a longer job between two fractions, perhaps retitled."""
    with closing(job):
        while True:
            try:
                event = next(job)
            except StopIteration as done:
                return done.value
            yield Progress(start + event.fraction * (end - start), text or event.text, event.curve)


def as_job(text: str, work: Callable[[], Result]) -> Job[Result]:
    """A job of one step."""
    yield Progress(0.0, text)
    return work()
