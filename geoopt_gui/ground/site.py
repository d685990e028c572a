"""What a project saves of a mine plan. Positions are (east, north) in metres."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.assumptions import Assumptions
from geoopt_gui.ground.panel import Panel, Position, new_id
from geoopt_gui.ground.protected import Buildings, Line, Tower
from geoopt_gui.ground.surveys.station import Station
from geoopt_gui.i18n import N_
from geoopt_gui.settings import Settings, setting


@dataclass(frozen=True, eq=False)
class BaseLayer:
    """One layer of the mine's drawing, which lies under the map and is not assessed.

    `strokes` is (points, 2), with a row of NaN between one polyline and the next.
    """

    name: str
    strokes: Floats
    labels: tuple[tuple[Position, str], ...] = ()


class Change(Settings):
    """What a scenario does differently in one panel."""

    stop_short: float = setting(
        0.0,
        N_("Stop short by"),
        N_("The face stops this far before the panel's end, measured in plan."),
        low=0,
        high=100_000,
        unit="m",
    )
    start_further: float = setting(
        0.0,
        N_("Start further in by"),
        N_("The set-up room moves this far into the panel, measured in plan."),
        low=0,
        high=100_000,
        unit="m",
    )
    height: float | None = setting(
        None,
        N_("Mining height"),
        N_("A thinner cut. Left empty, it is the panel's own thickness."),
        low=0.01,
        high=100,
        unit="m",
    )
    backfill: float | None = setting(
        None,
        N_("Fill ratio"),
        N_("The share of the mining height that the fill still holds up once it is compacted."),
        low=1,
        high=99,
        unit="%",
    )
    strips: float | None = setting(
        None,
        N_("Strip recovery"),
        N_("Mine in strips that take this share of the coal."),
        low=1,
        high=100,
        unit="%",
    )


@dataclass(frozen=True, eq=False)
class Scenario:
    """Another way to mine the plan, as changes by the id of the panel.

    Whatever it does not change follows the plan, so scenarios never compare stale parameters.
    `note` is what the search said of it, and goes once the user changes it. `found_for` is the
    fingerprint of the site that was searched.
    """

    name: str
    changes: dict[str, Change] = field(default_factory=dict)
    note: str = ""
    found_for: str = ""
    id: str = field(default_factory=new_id)


@dataclass(frozen=True, eq=False)
class Site:
    """A mine plan, what stands above it and what was measured there.

    `limits` replace figures of resources/ground/limits.csv, and `kind_limits` are the user's own
    for each other kind of object. `scenario` is the id of the one that is assessed, or empty for
    the plan itself.
    """

    panels: tuple[Panel, ...] = ()
    buildings: Buildings = field(default_factory=Buildings)
    section: tuple[Position, Position] | None = None
    stations: tuple[Station, ...] = ()
    limits: dict[str, float] = field(default_factory=dict)
    lines: tuple[Line, ...] = ()
    towers: tuple[Tower, ...] = ()
    base: tuple[BaseLayer, ...] = ()
    kind_limits: dict[str, dict[str, float]] = field(default_factory=dict)
    contour_levels: dict[str, tuple[float, ...]] = field(default_factory=dict)
    assumptions: Assumptions = field(default_factory=Assumptions)
    scenarios: tuple[Scenario, ...] = ()
    scenario: str = ""

    def with_panels(self, panels: Iterable[Panel]) -> "Site":
        """Each in place of the one with its id, or else after the others."""
        by_id = {panel.id: panel for panel in (*self.panels, *panels)}
        return replace(self, panels=tuple(by_id.values()))

    @property
    def synthetic(self) -> bool:
        listed = (self.panels, self.lines, self.towers)
        return self.buildings.synthetic or any(it.synthetic for part in listed for it in part)
