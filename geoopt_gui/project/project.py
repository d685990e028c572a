"""Everything that the user has open. It is frozen, so a job can read it from another thread."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from geoopt_gui.ground.site import Site
from geoopt_gui.i18n import _
from geoopt_gui.learning.methods import configure
from geoopt_gui.learning.settings import TrainingSettings
from geoopt_gui.problems import ProblemError

if TYPE_CHECKING:
    from geoopt_gui.dataset.dataset import Dataset
    from geoopt_gui.learning.comparison.record import Comparison
    from geoopt_gui.learning.model.trained import TrainedModel
    from geoopt_gui.studies.thresholds import Thresholds
    from geoopt_gui.tables.sheet import Table


@dataclass(frozen=True, eq=False)
class Project:
    """`source` is the path of the imported file, and `level` that of the intervals."""

    study: str = "custom"
    source: str = ""
    dataset: "Dataset | None" = None
    settings: TrainingSettings = field(default_factory=configure)
    thresholds: "Thresholds" = field(default_factory=dict)
    model: "TrainedModel | None" = None
    new_cases: "Table | None" = None
    level: float = 0.9
    comparison: "Comparison | None" = None
    site: Site = field(default_factory=Site)

    def trained_model(self) -> "TrainedModel":
        if self.model is None:
            raise ProblemError("no-model", _("This project has no trained model. Train it first."))
        return self.model

    @property
    def synthetic(self) -> bool:
        tables = self.dataset is not None and self.dataset.table.synthetic
        return tables or (self.model is not None and self.model.cases.synthetic)

    @property
    def model_is_stale(self) -> bool:
        """Whether the data or the settings have changed since the model was trained."""
        if self.model is None:
            return False
        if self.dataset is None or self.model.settings != self.settings:
            return True
        try:
            return self.dataset.cases.fingerprint != self.model.source
        except ProblemError:
            return True
