"""A mined panel. Positions are rows of (east, north) in metres."""

from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from geoopt_gui.arrays import Floats
from geoopt_gui.i18n import N_
from geoopt_gui.settings import Settings, setting

PARAMETERS = ("q", "b", "tan_beta", "s_over_H", "theta")
FARTHEST = 1e8

Position = tuple[float, float]


def coordinate(default: float | None, label: str, help: str) -> float:
    return setting(default, label, help, low=-FARTHEST, high=FARTHEST, unit="m")


class Rectangle(Settings):
    north: float = coordinate(
        0.0, N_("North"), N_("The corner on the lower edge from which the strike side runs.")
    )
    east: float = coordinate(
        0.0, N_("East"), N_("The corner on the lower edge from which the strike side runs.")
    )
    strike_length: float = setting(
        800.0, N_("Strike length"), N_("Along the strike."), low=0.1, high=100_000, unit="m"
    )
    dip_length: float = setting(
        200.0,
        N_("Dip length"),
        N_("Across the strike, measured in the seam."),
        low=0.1,
        high=100_000,
        unit="m",
    )


class Seam(Settings):
    depth: float = setting(
        400.0, N_("Depth H"), N_("The panel's mean depth."), low=1, high=5000, unit="m"
    )
    thickness: float = setting(
        3.0, N_("Thickness M"), N_("The height that is mined."), low=0.01, high=100, unit="m"
    )
    dip: float = setting(0.0, N_("Dip α"), N_("0 for a flat seam."), low=0, high=80, unit="°")
    strike_azimuth: float = setting(
        90.0,
        N_("Strike azimuth"),
        N_("Clockwise from north. The seam dips toward this + 90°."),
        low=-360,
        high=720,
        unit="°",
    )


class Parameters(Settings):
    q: float = setting(0.75, "q", N_("Subsidence factor of full mining."), low=0, high=2)
    b: float = setting(0.3, "b", N_("Horizontal movement factor."), low=0, high=1)
    tan_beta: float = setting(
        2.0, "tanβ", N_("Tangent of the main influence angle."), low=0.3, high=10
    )
    s_over_H: float = setting(
        0.05,
        "s/H",
        N_("Offset of the inflection point over mean depth, positive into the goaf."),
        low=-0.5,
        high=1,
    )
    theta: float = setting(
        90.0,
        "θ",
        N_("Propagation angle: 90° on a flat seam, about 90° - 0.6α on an inclined one."),
        low=20,
        high=95,
        unit="°",
    )


def _spread(label: str, high: float, unit: str = "") -> float:
    help = N_("The parameter may lie anywhere this far either side of its value.")
    return setting(0.0, label, help, low=0, high=high, unit=unit)


class Ranges(Settings):
    q_range: float = _spread("q ±", 1)
    b_range: float = _spread("b ±", 0.5)
    tan_beta_range: float = _spread("tanβ ±", 3)
    s_over_H_range: float = _spread("s/H ±", 0.5)
    theta_range: float = _spread("θ ±", 30, "°")


def _offset(label: str) -> float | None:
    help = N_("The offset on this side, positive into the goaf. Left empty, it is s/H × depth.")
    return setting(None, label, help, low=-1000, high=1000, unit="m")


class Offsets(Settings):
    """By side, for rectangles only."""

    s_start: float | None = _offset(N_("Start offset"))
    s_end: float | None = _offset(N_("End offset"))
    s_lower: float | None = _offset(N_("Lower offset"))
    s_upper: float | None = _offset(N_("Upper offset"))


class Mining(Settings):
    advance: Literal["unknown", "strike", "back", "rise", "dip"] = setting(
        "unknown",
        N_("Face advances"),
        N_("When this is not known, buildings are graded for both ways along the longer side."),
        choices={
            "unknown": N_("Either way"),
            "strike": N_("With the strike"),
            "back": N_("Against the strike"),
            "rise": N_("To the rise"),
            "dip": N_("To the dip"),
        },
    )
    advance_rate: float | None = setting(
        None,
        N_("Advance rate"),
        N_("With a start date, this lets the trough be shown on any day."),
        low=0.01,
        high=100,
        unit="m/d",
    )
    time_factor: float | None = setting(
        None,
        N_("Time factor c"),
        N_("Knothe's c. Left empty, it is estimated from rate and depth (an unconfirmed rule)."),
        low=0.0001,
        high=10,
        unit="1/d",
    )
    crushed_pillar: float = setting(
        0.0,
        N_("Crushed pillar"),
        N_("A pillar up to this wide between this panel and the next counts as goaf."),
        low=0,
        high=200,
        unit="m",
    )


@dataclass(frozen=True, eq=False)
class Panel:
    """`shape` is a rectangle or a polygon's corners in plan.

    `residuals` are a model's measured minus predicted values on rows that it did not see: one row
    for each case, one column for each of `PARAMETERS`, NaN for a gap. `source` says where the
    parameters came from.
    """

    name: str
    shape: Rectangle | tuple[Position, ...] = field(default_factory=Rectangle)
    seam: Seam = field(default_factory=Seam)
    parameters: Parameters = field(default_factory=Parameters)
    offsets: Offsets = field(default_factory=Offsets)
    ranges: Ranges = field(default_factory=Ranges)
    residuals: Floats | None = None
    mining: Mining = field(default_factory=Mining)
    start: date | None = None
    source: Literal["typed", "assumed", "predicted", "fitted"] = "typed"
    synthetic: bool = False
