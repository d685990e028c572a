"""What a saved project holds, apart from its cells and arrays. See docs/project-format.md."""

from dataclasses import dataclass, field

from geoopt_gui.dataset.corrections import UNRECORDED, Corrections
from geoopt_gui.dataset.roles import ColumnRole, RowState
from geoopt_gui.ground.site import Site
from geoopt_gui.learning.comparison.hidden_size import SizeSearch
from geoopt_gui.learning.comparison.record import CompareSetup, Comparison
from geoopt_gui.learning.comparison.reproduction import Reproduction
from geoopt_gui.learning.settings import TrainingSettings
from geoopt_gui.project.models import NamedModel
from geoopt_gui.project.new_face import NewFace
from geoopt_gui.project.question_setup import Questions
from geoopt_gui.project.report import ReportChoices
from geoopt_gui.studies.thresholds import Thresholds
from geoopt_gui.tables.sheet import Layout, Remark, Span


@dataclass(frozen=True)
class SavedSheet:
    """A sheet, without its cells."""

    name: str
    encoding: str | None
    sheet_names: tuple[str, ...]
    merged: tuple[Span, ...]
    remarks: tuple[Remark, ...]


@dataclass(frozen=True)
class SavedTable:
    """A sheet and its layout, from which the table is read again."""

    sheet: SavedSheet
    layout: Layout


@dataclass(frozen=True)
class SavedDataset:
    """The case table, with what the user has decided about it."""

    table: SavedTable
    study: str
    roles: tuple[ColumnRole, ...]
    row_states: dict[int, RowState]
    named: tuple[str, ...]
    options: tuple[str, ...]
    corrections: Corrections = UNRECORDED
    added_rows: tuple[int, ...] = ()


@dataclass(frozen=True)
class SavedProject:
    """The `project` of project.json."""

    study: str
    source: str
    dataset: SavedDataset | None
    settings: TrainingSettings
    thresholds: Thresholds
    models: tuple[NamedModel, ...]
    chosen_id: int
    new_cases: SavedTable | None
    level: float
    comparison: Comparison | None
    size_searches: tuple[SizeSearch, ...]
    searched: str
    site: Site
    questions: Questions = field(default_factory=Questions)
    matches: dict[str, str] = field(default_factory=dict)
    face: NewFace = field(default_factory=NewFace)
    report: ReportChoices = field(default_factory=ReportChoices)
    entry_settings: dict[str, TrainingSettings] = field(default_factory=dict)
    reproduction: Reproduction | None = None
    compare_setup: CompareSetup | None = None
