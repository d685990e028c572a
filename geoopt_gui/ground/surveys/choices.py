"""What the user decides about a station."""

from dataclasses import dataclass, field
from datetime import date

from geoopt_gui.ground.limits import shipped_limits
from geoopt_gui.ground.panel import coordinate
from geoopt_gui.i18n import N_
from geoopt_gui.settings import Settings, setting

PegKey = tuple[str, str]
OVERBURDEN = ("weak", "medium", "hard")
Bounds = dict[str, tuple[float, float]]
ORIGIN_HELP = N_("Left empty, the line runs through the panel's centre and its origin is fitted.")
SETTLED_HELP = N_("You know that the ground had stopped, though the surveys cannot show it.")


class SurveyLine(Settings):
    """Where a line lies whose pegs have no coordinates."""

    line_azimuth: float | None = setting(
        None,
        N_("Line azimuth"),
        N_(
            "The way that distance grows. Left empty, the line crosses the panel toward the rise, "
            "or follows the strike if its name says so."
        ),
        low=-360,
        high=720,
        unit="°",
    )
    line_north: float | None = coordinate(None, N_("Line origin north"), ORIGIN_HELP)
    line_east: float | None = coordinate(None, N_("Line origin east"), ORIGIN_HELP)
    line_spacing: float | None = setting(
        None,
        N_("Peg spacing"),
        N_("For a line whose pegs have neither coordinates nor distances."),
        low=0.1,
        high=1000,
        unit="m",
    )


def _criterion(key: str, label: str, help: str, unit: str) -> float:
    return setting(shipped_limits()[f"station_{key}"], label, help, low=1e-3, high=1e4, unit=unit)


_FOR_MOVEMENT_ANGLE = N_("The outermost point with this much gives the movement angle.")


class Criteria(Settings):
    """The figures that define the angles and the duration. They are unconfirmed."""

    boundary: float = _criterion(
        "boundary", N_("Boundary subsidence"), N_("It gives the boundary angle."), "mm"
    )
    tilt: float = _criterion("tilt", N_("Critical tilt"), _FOR_MOVEMENT_ANGLE, "mm/m")
    curvature: float = _criterion(
        "curvature", N_("Critical curvature"), _FOR_MOVEMENT_ANGLE, "10⁻³/m"
    )
    strain: float = _criterion("strain", N_("Critical strain"), _FOR_MOVEMENT_ANGLE, "mm/m")
    settled: float = _criterion(
        "settled", N_("Settled below"), N_("Subsidence in six months."), "mm"
    )
    active: float = _criterion("active", N_("Active above"), N_("Subsidence in a month."), "mm")


@dataclass(frozen=True)
class StationChoices:
    """All that a station's fit depends on, but for the panels.

    A `dropped` peg is left out, and no reading of a `restored` one is a blunder or a reset.
    `placements` are by line, where "" serves every line without its own. `day_zero` is the date
    from which a survey counts its days. Equal `bounds` fix a parameter. `overburden` counts from 1
    in `OVERBURDEN`, and is 0 if not known. With `has_settled`, the user vouches for ground that the
    surveys cannot show to have settled.
    """

    skipped_sheets: tuple[str, ...] = ()
    skipped_times: tuple[float, ...] = ()
    skipped_lines: tuple[str, ...] = ()
    dropped: tuple[PegKey, ...] = ()
    restored: tuple[PegKey, ...] = ()
    placements: dict[str, SurveyLine] = field(default_factory=dict)
    day_zero: date | None = None
    bounds: Bounds = field(default_factory=dict)
    overburden: int = 0
    has_settled: bool = False

    def placement(self, line: str) -> SurveyLine:
        return self.placements.get(line, self.placements.get("", SurveyLine()))
