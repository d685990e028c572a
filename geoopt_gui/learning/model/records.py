"""What a model remembers of its training and its scoring. None of it changes a prediction."""

from dataclasses import dataclass

import numpy as np

from geoopt_gui.arrays import Floats, Ints
from geoopt_gui.progress import Stage

Scores = dict[str, float]


@dataclass(frozen=True, eq=False)
class Curve:
    """One stage's mean squared error on scaled data, for the networks of the targets in `label`.

    It and the evaluations spent by then are (runs, iterations + 1). An epoch of BP counts as one
    evaluation, and a run that ended early keeps its last error.
    """

    label: str
    stage: Stage
    errors: Floats
    evaluations: Floats


@dataclass(frozen=True, eq=False)
class TrainingLog:
    """How the training went. `evaluations` counts those of the swarms."""

    curves: tuple[Curve, ...]
    evaluations: int
    seconds: float


@dataclass(frozen=True, eq=False)
class ClassRecord:
    """How each class fared. Both matrices have measured classes down the side.

    `areas` are under each class's ROC curve, against all the other classes.
    """

    confusion: Ints
    cautious_confusion: Ints | None
    areas: Floats


@dataclass(frozen=True, eq=False)
class Validation:
    """One cross-validation's result. `plain` scores the mean, or the commonest class."""

    folds: int
    scores: Scores
    plain: Scores
    beats_plain: bool
    classes: ClassRecord | None


@dataclass(frozen=True, eq=False)
class Scorecard:
    """How one target did on rows that its members did not see.

    `crossed` is None without folds, and is for a new site if the folds were `by_site`. `kinds`
    scores each committee alone on those folds. `importances` has one for each input. A target
    whose cases are nearly all `of_one_site` cannot be scored for another.
    """

    crossed: Validation | None
    by_site: bool
    at_known_sites: Validation | None
    held_out: Scores
    kinds: tuple[Scores, ...]
    importances: Floats
    of_one_site: bool = False

    @classmethod
    def unvalidated(cls, input_count: int) -> "Scorecard":
        return cls(None, False, None, {}, (), np.full(input_count, np.nan))
