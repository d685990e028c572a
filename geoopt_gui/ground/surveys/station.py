"""What a project keeps of an observation station: its field book, the user's choices, its fit."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from geoopt_gui.ground.panel import Panel, new_id
from geoopt_gui.ground.surveys.analysis import BackAnalysis, mined_panels
from geoopt_gui.ground.surveys.choices import Criteria, StationChoices
from geoopt_gui.tables.sheet import Cell, Sheet


@dataclass(frozen=True, eq=False)
class BookSheet:
    """One sheet of a field book, as it was in the file."""

    name: str
    rows: tuple[tuple[Cell, ...], ...]

    @classmethod
    def of(cls, sheet: Sheet) -> "BookSheet":
        return cls(sheet.name, tuple(map(tuple, sheet.cells.tolist())))

    def sheet(self) -> Sheet:
        cells = np.empty((len(self.rows), max(map(len, self.rows), default=0)), object)
        for place, row in enumerate(self.rows):
            cells[place, : len(row)] = row
        return Sheet(self.name, cells)


@dataclass(frozen=True, eq=False)
class Station:
    """An observation station. Its survey is read again from `book` whenever it is needed."""

    name: str
    book: tuple[BookSheet, ...]
    synthetic: bool = False
    choices: StationChoices = field(default_factory=StationChoices)
    criteria: Criteria = field(default_factory=Criteria)
    analysis: BackAnalysis | None = None
    id: str = field(default_factory=new_id)

    def includes(self, other: "Station") -> bool:
        """Whether its field book has all the other's sheets, as when one file is opened twice."""
        own = [(sheet.name, sheet.rows) for sheet in self.book]
        return all((sheet.name, sheet.rows) in own for sheet in other.book)

    def with_choices(self, **changes: Any) -> "Station":
        return replace(self, choices=replace(self.choices, **changes))

    def marking(self, choice: str, keys: Iterable[Any], is_marked: bool = True) -> "Station":
        """With some sheets, times, lines or pegs put on one of the choices' lists, or taken off."""
        own = set(getattr(self.choices, choice))
        own = own.union(keys) if is_marked else own.difference(keys)
        return self.with_choices(**{choice: tuple(sorted(own))})

    def current_analysis(self, panels: Sequence[Panel]) -> BackAnalysis | None:
        """The back-analysis, unless the choices or the mining have changed since."""
        analysis = self.analysis
        if analysis is None or analysis.choices != self.choices:
            return None
        then, now = (mined_panels(it, analysis.survey) for it in (analysis.plan, panels))
        return analysis if list(map(_as_mined, then)) == list(map(_as_mined, now)) else None


def _as_mined(panel: Panel) -> object:
    """All that a fit depends on. The panel's own parameters are no part of it."""
    extraction = panel.extraction.model_dump(exclude={"parameters_for"})
    mining = panel.mining.model_dump(exclude={"time_factor"})
    place = panel.shape, panel.seam, panel.seam_name, panel.slice_name
    return panel.id, place, extraction, mining, panel.start, panel.positions
