"""A model that needs nothing from the project that it was trained in."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

import numpy as np

from geoopt_gui.arrays import Floats, Ints
from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.dataset.roles import ColumnRole
from geoopt_gui.learning.cases import Variable
from geoopt_gui.learning.model.prediction import Estimate, Prediction, predict
from geoopt_gui.learning.model.trained import TrainedModel
from geoopt_gui.studies import STUDIES
from geoopt_gui.studies.thresholds import Thresholds, look_up


@dataclass(frozen=True, eq=False)
class NamedModel:
    """A trained model, with all that it needs to read new cases and to word its answers.

    `roles` and `options` are those of its case table. `thresholds` are the edited figures that
    turn its predicted value into a grade. A project gives it its `id`, and a `name` if it has none.
    `worst_classes` are the user's choices, by target, where labels such as 0 and 1 do not say.
    """

    trained: TrainedModel
    study: str
    roles: tuple[ColumnRole, ...]
    options: tuple[str, ...] = ()
    thresholds: Thresholds = field(default_factory=dict)
    trained_at: datetime | None = None
    name: str = ""
    id: int = 0
    worst_classes: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, trained: TrainedModel, dataset: Dataset, edited: Thresholds) -> "NamedModel":
        cuts = STUDIES[dataset.study].grade_cuts(edited)
        now = datetime.now().replace(microsecond=0)
        return cls(trained, dataset.study, dataset.roles, dataset.options, cuts, now)

    def has_same_cases(self, other: "NamedModel") -> bool:
        return self.trained.fingerprint == other.trained.fingerprint

    def class_hazards(self, target: Variable) -> Floats | None:
        """How hazardous each class is, from 0. None unless the labels or the user say."""
        if target.graded:
            return np.arange(len(target.levels), dtype=float)
        is_worst = [str(level) == self.worst_classes.get(target.name) for level in target.levels]
        return np.array(is_worst, float) if any(is_worst) else None

    def predict(self, x: Floats, level: float, sites: Sequence[str]) -> Prediction:
        prediction = predict(self.trained, x, level, sites)
        return replace(prediction, estimates=tuple(map(self._never_milder, prediction.estimates)))

    def _never_milder(self, estimate: Estimate) -> Estimate:
        """The cautious reading watches for a rare class, which may be the safe one."""
        if estimate.cautious is None or (hazards := self.class_hazards(estimate.target)) is None:
            return estimate
        is_milder = look_up(hazards, estimate.cautious) < look_up(hazards, estimate.values)
        return replace(estimate, cautious=np.where(is_milder, estimate.values, estimate.cautious))

    def class_order(self, target: Variable) -> Ints:
        """The places of its classes, with the worst last if that is known."""
        hazards = self.class_hazards(target)
        return np.arange(len(target.levels)) if hazards is None else hazards.argsort(kind="stable")
