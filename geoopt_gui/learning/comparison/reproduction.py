"""A paper's comparison, run on the user's cases, as plain data."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from geoopt_gui.arrays import Flags, Floats
from geoopt_gui.learning.cases import Cases, Variable
from geoopt_gui.learning.comparison.record import Convergence, Entrant
from geoopt_gui.learning.evaluation.scores import relative_errors

Selection = Literal["last", "sites", "fold", "marked", "wells"]
"""How the test cases were chosen. For `wells`, rows drawn from a grading standard trained."""


@dataclass(frozen=True, eq=False)
class Course:
    """How one target's network was trained. `iterations` are those of the run that is shown."""

    shape: str
    iterations: int
    convergence: Convergence


@dataclass(frozen=True, eq=False)
class MethodAnswers:
    """One method's answers for the test cases, or else the code of its `failure`.

    `answers` is (runs, cases, targets), and `shown` is each target's best run. A class is a place
    among its levels, which a network that learnt the grade's number gives unrounded.
    """

    entrant: Entrant
    answers: Floats
    shown: tuple[int, ...]
    courses: tuple[Course, ...] = ()
    seconds: float = 0.0
    failure: str = ""

    def of(self, target: int) -> Floats:
        return self.answers[self.shown[target], :, target]


@dataclass(frozen=True, eq=False)
class Reproduction:
    """The test `cases` of one study's paper comparison, and each method's answers for them.

    `fingerprint` is of what it was run on. `outside` is (cases, inputs). `cuts` are
    natural breaks by variable, and with `regraded` they gave the grades too.
    """

    study: str
    fingerprint: str
    cases: Cases
    selection: Selection
    training_rows: int
    seed: int
    goal: float
    methods: tuple[MethodAnswers, ...]
    outside: Flags
    shares_sites: bool = False
    cuts: dict[str, Floats] | None = None
    regraded: bool = False
    invented_standard: bool = False

    @property
    def synthetic(self) -> bool:
        return self.cases.synthetic

    @property
    def finished(self) -> list[MethodAnswers]:
        return [method for method in self.methods if not method.failure]


def nearest_levels(target: Variable, answers: Floats) -> Floats:
    return np.clip(np.floor(answers + 0.5), 0, len(target.levels) - 1)


def headline_error(target: Variable, measured: Floats, answers: Floats) -> float:
    """The mean size of the relative errors, or the count of wrong classes. NaN with no case."""
    if target.levels:
        misses = np.abs(np.sign(nearest_levels(target, answers) - measured))
        return float(np.nansum(misses)) if np.isfinite(misses).any() else np.nan
    errors = np.abs(relative_errors(measured, answers))
    return float(np.nanmean(errors)) if np.isfinite(errors).any() else np.nan
