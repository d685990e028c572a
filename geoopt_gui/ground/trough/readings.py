"""The readings that one plan allows. Every result takes the worse of the same set."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.assumptions import Assumptions
from geoopt_gui.ground.extraction import as_caved
from geoopt_gui.ground.limits import Limits
from geoopt_gui.ground.panel import Panel
from geoopt_gui.ground.trough import fields
from geoopt_gui.ground.trough.basin import Basin
from geoopt_gui.ground.trough.ensemble import Ensemble
from geoopt_gui.ground.trough.goaf import Goafs, Sides, in_mining_order
from geoopt_gui.ground.trough.sources import OffsetRule, Source, Terms, terms_of
from geoopt_gui.i18n import N_, _, name_list

_TITLES = {
    "standing": N_("pillars standing"),
    "crushed": N_("pillars crushed"),
    "with_offsets": N_("with offsets"),
    "without_offsets": N_("without offsets"),
}
_RULES: dict[str, tuple[OffsetRule, ...]] = {
    "both": ("kept", "dropped"),
    "kept": ("kept_if_possible",),
    "dropped": ("dropped",),
}
_LEAST_PILLAR = 100.0
"""In m². Less than this is a corner that rounds off, and no pillar."""
_LATTICE = np.stack(np.meshgrid(*[np.linspace(-1, 1, 17)] * 2), axis=-1).reshape(-1, 2)


@dataclass(frozen=True, eq=False)
class Reading:
    """One way to read a plan. `choices` are what it takes of each doubt that the plan has."""

    choices: tuple[str, ...]
    basin: Basin

    @property
    def key(self) -> str:
        return "_".join(self.choices)

    @property
    def title(self) -> str:
        return name_list(_(_TITLES[choice]) for choice in self.choices)

    @cached_property
    def ensemble(self) -> Ensemble:
        return Ensemble.of(self.basin)


class Readings(Sequence[Reading]):
    """All readings of a plan that the user has not ruled out.

    `standing` is the plan with its doubtful pillars in place. `panels` are the panels as the user
    gave them, in the same order as there. `narrow` indexes those whose offsets are in doubt.
    """

    def __init__(self, panels: Sequence[Panel], limits: Limits, assumptions: Assumptions) -> None:
        caved = [as_caved(panel, limits) for panel in panels]
        self.panels, self.limits, self.assumptions = in_mining_order(panels), limits, assumptions
        self.standing = Goafs(caved, limits)
        crushed = _with_pillars_crushed(self.standing)
        self.has_doubtful_pillars = crushed is not None
        self.states: dict[tuple[str, ...], Goafs] = {(): self.standing}
        if crushed:
            both = {"standing": self.standing, "crushed": crushed}
            self.states = {(it,): both[it] for it in both if assumptions.pillars in (it, "both")}
        narrow = {
            state: [k for k in range(len(panels)) if goafs.is_narrow(k, terms_of(goafs, k).sides)]
            for state, goafs in self.states.items()
        }
        self.narrow = sorted({index for each in narrow.values() for index in each})

        self._each = []
        for state, goafs in self.states.items():
            for rule in self.rules(bool(narrow[state])):
                terms = Basin.under(goafs, rule).terms
                basin = Basin(goafs, list(map(keeping_wmax, goafs.panels, terms)))
                choice = "without_offsets" if rule == "dropped" else "with_offsets"
                if basin.sources:
                    self._each.append(Reading((*state, choice) if narrow[state] else state, basin))

    def __getitem__(self, place: int) -> Reading:  # type: ignore[override]
        return self._each[place]

    def __len__(self) -> int:
        return len(self._each)

    @cached_property
    def sources(self) -> list[Source]:
        return [source for reading in self for source in reading.basin.sources]

    def period(self) -> tuple[date, date] | None:
        return self[0].basin.period()

    def rules(self, has_narrow_panels: bool) -> tuple[OffsetRule, ...]:
        return _RULES[self.assumptions.offsets] if has_narrow_panels else ("kept",)

    def final(self, points: Floats, azimuth: float | None = None) -> dict[str, Floats]:
        return worse_of(fields.all_quantities(it.basin.final(points), azimuth) for it in self)


def worse_of(each: Iterable[dict[str, Floats]]) -> dict[str, Floats]:
    """Value by value: the larger in size, and of principal values the further out."""
    first, *others = each
    for other in others:
        first = {
            key: np.where(badness(key, other[key]) > badness(key, values), other[key], values)
            for key, values in first.items()
        }
    return first


def badness(key: str, values: Floats) -> Floats:
    return values if key.endswith("_max") else -values if key.endswith("_min") else abs(values)


def _with_pillars_crushed(standing: Goafs) -> Goafs | None:
    """None if no pillar is in doubt."""
    widest = standing.limits["narrow_pillar"]
    if not any(standing.earlier_within(k, widest + 1) for k in range(len(standing.panels))):
        return None
    crushed = Goafs(standing.panels, {**standing.limits, "crushed_pillar": widest})
    return crushed if crushed.goaf_area > standing.goaf_area + _LEAST_PILLAR else None


def observed_share(panel: Panel, sides: Sides | None = None) -> float:
    """Wmax/W0 of the panel by itself, with its own offsets or these. Full mining gives 1."""
    goafs = Goafs([panel])
    own = terms_of(goafs, 0)
    basin = Basin(goafs, [own._replace(q=1, sides=sides or own.sides)])
    if not basin.sources:
        return 0.0
    first = basin.sources[0]
    corners = np.vstack([source.starts for source in basin.sources]) @ first.axes.T
    best, reach = corners.min(axis=0) + np.ptp(corners, axis=0) / 2, np.ptp(corners, axis=0) / 2
    for zoom in range(3):
        around = best + _LATTICE * reach / 8**zoom
        depths = basin.final(first.origin + around @ first.axes)[0]
        best = around[depths.argmax()]
    return depths.max() / first.w0


def keeping_wmax(panel: Panel, terms: Terms) -> Terms:
    """Under other offsets, a solved q is solved again, so that Wmax stays the predicted one."""
    if not panel.has_solved_q or not (share := observed_share(panel, terms.sides)):
        return terms
    return terms._replace(q=terms.q * (observed_share(panel) or share) / share)
