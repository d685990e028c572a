"""A model that needs nothing from the project that it was trained in."""

from dataclasses import dataclass, field
from datetime import datetime

from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.dataset.roles import ColumnRole
from geoopt_gui.learning.model.trained import TrainedModel
from geoopt_gui.studies import STUDIES
from geoopt_gui.studies.thresholds import Thresholds


@dataclass(frozen=True, eq=False)
class NamedModel:
    """A trained model, with all that it needs to read new cases and to word its answers.

    `roles` and `options` are those of its case table. `thresholds` are the edited figures that
    turn its predicted value into a grade. A project gives it its `id`, and a `name` if it has none.
    """

    trained: TrainedModel
    study: str
    roles: tuple[ColumnRole, ...]
    options: tuple[str, ...] = ()
    thresholds: Thresholds = field(default_factory=dict)
    trained_at: datetime | None = None
    name: str = ""
    id: int = 0

    @classmethod
    def of(cls, trained: TrainedModel, dataset: Dataset, edited: Thresholds) -> "NamedModel":
        cuts = STUDIES[dataset.study].grade_cuts(edited)
        now = datetime.now().replace(microsecond=0)
        return cls(trained, dataset.study, dataset.roles, dataset.options, cuts, now)
