"""What a saved project holds, apart from its cells and arrays. See docs/project-format.md."""

from dataclasses import dataclass

from geoopt_gui.dataset.roles import ColumnRole, RowState
from geoopt_gui.ground.site import Site
from geoopt_gui.learning.comparison.record import Comparison
from geoopt_gui.learning.model.trained import TrainedModel
from geoopt_gui.learning.settings import TrainingSettings
from geoopt_gui.studies.thresholds import Thresholds
from geoopt_gui.tables.sheet import Layout, Remark, Span

FORMAT_VERSION = 1


@dataclass(frozen=True)
class SavedSheet:
    name: str
    encoding: str | None
    sheet_names: tuple[str, ...]
    merged: tuple[Span, ...]
    remarks: tuple[Remark, ...]


@dataclass(frozen=True)
class SavedTable:
    sheet: SavedSheet
    layout: Layout


@dataclass(frozen=True)
class SavedDataset:
    table: SavedTable
    study: str
    roles: tuple[ColumnRole, ...]
    row_states: dict[int, RowState]
    named: tuple[str, ...]
    options: tuple[str, ...]


@dataclass(frozen=True)
class SavedProject:
    study: str
    source: str
    dataset: SavedDataset | None
    settings: TrainingSettings
    thresholds: Thresholds
    model: TrainedModel | None
    new_cases: SavedTable | None
    level: float
    comparison: Comparison | None
    site: Site
