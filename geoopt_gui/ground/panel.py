"""A mined panel. Positions are rows of (east, north) in metres."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any, Literal
from uuid import uuid4

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.limits import usual_theta
from geoopt_gui.i18n import N_
from geoopt_gui.settings import Settings, setting

PARAMETERS = ("q", "b", "tan_beta", "s_over_H", "theta")
FARTHEST = 1e8

Position = tuple[float, float]


def coordinate(default: float | None, label: str, help: str) -> float:
    return setting(default, label, help, low=-FARTHEST, high=FARTHEST, unit="m")


class Rectangle(Settings):
    """A panel's outline as one corner and two lengths."""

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
    """How the coal lies at a panel."""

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
    """The five parameters of the probability integral method."""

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
    """How far each parameter may lie from its value."""

    q_range: float = _spread("q ±", 1)
    b_range: float = _spread("b ±", 0.5)
    tan_beta_range: float = _spread("tanβ ±", 3)
    s_over_H_range: float = _spread("s/H ±", 0.5)
    theta_range: float = _spread("θ ±", 30, "°")


def _offset(label: str) -> float | None:
    help = N_("The offset on this side, positive into the goaf. Left empty, it is s/H × depth.")
    return setting(None, label, help, low=-1000, high=1000, unit="m")


class Offsets(Settings):
    """The offsets of a rectangle's four sides, where they differ from s/H × depth."""

    s_start: float | None = _offset(N_("Start offset"))
    s_end: float | None = _offset(N_("End offset"))
    s_lower: float | None = _offset(N_("Lower offset"))
    s_upper: float | None = _offset(N_("Upper offset"))


class Mining(Settings):
    """Which way and how fast the face advances, and what it leaves beside it."""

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


class Extraction(Settings):
    """How the coal is taken, and whether the ground above has been undermined before."""

    method: Literal["caving", "backfill", "strips"] = setting(
        "caving",
        N_("Mining method"),
        N_("Backfill and strips act through an equivalent height, or the face's own parameters."),
        choices={"caving": N_("Caving"), "backfill": N_("Backfill"), "strips": N_("Strips")},
    )
    equivalent_height: float | None = setting(
        None,
        N_("Equivalent height"),
        N_("For backfill or strips: the height that would subside as much if it were caved."),
        low=0.01,
        high=100,
        unit="m",
    )
    recovery: float | None = setting(
        None,
        N_("Strip recovery"),
        N_("The share of the coal that strips take. It stands in for an equivalent height."),
        low=1,
        high=100,
        unit="%",
    )
    undermining: Literal["first", "repeated"] = setting(
        "first",
        N_("First or repeated"),
        N_("Repeated mining raises q and tanβ, by figures that are unconfirmed and editable."),
        choices={"first": N_("First mining"), "repeated": N_("Repeated mining")},
    )
    parameters_for: Literal["caving", "face"] = setting(
        "caving",
        N_("Parameters are for"),
        N_("Those of first caving are adjusted to the method and to repeated mining."),
        choices={"caving": N_("First caving"), "face": N_("This face")},
    )


@dataclass(frozen=True)
class FacePosition:
    """How far the face had advanced from its set-up room on one day, in metres along the seam."""

    day: date
    distance: float


PARTS: dict[str, type[Settings]] = {
    "shape": Rectangle,
    "seam": Seam,
    "parameters": Parameters,
    "offsets": Offsets,
    "ranges": Ranges,
    "mining": Mining,
    "extraction": Extraction,
}
PART_OF = {key: part for part, kind in PARTS.items() for key in kind.model_fields}
DECLARATIONS = {key: it for kind in PARTS.values() for key, it in kind.declarations().items()}


def new_id() -> str:
    return uuid4().hex[:12]


@dataclass(frozen=True, eq=False)
class Panel:
    """One working face: where it lies, how it is mined, and how the ground above it moves.

    `shape` is a rectangle or a polygon's corners in plan. `residuals` are a model's measured minus
    predicted values on rows that it did not see: one row for each case, one column for each of
    `PARAMETERS`, NaN for a gap. `source` says where the parameters came from. `stand_ins` are the
    keys, such as `depth` and `q`, of the values that nobody gave. `positions` are in order of date.
    `solved_q` is the q that was found to give a predicted Wmax, and counts while q is still that.
    `id` outlasts every edit, a new name included.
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
    source: Literal["typed", "predicted", "fitted"] = "typed"
    synthetic: bool = False
    seam_name: str = ""
    slice_name: str = ""
    extraction: Extraction = field(default_factory=Extraction)
    positions: tuple[FacePosition, ...] = ()
    stand_ins: tuple[str, ...] = ()
    solved_q: float | None = None
    id: str = field(default_factory=new_id)

    @property
    def has_solved_q(self) -> bool:
        return self.solved_q == self.parameters.q

    @property
    def first_day(self) -> date | None:
        """The start date, or else the first date on which the face's position is known."""
        return self.start or (self.positions[0].day if self.positions else None)

    def value(self, key: str) -> Any:
        """A value of any part by its key. A polygon has None for those of a rectangle."""
        if key in PART_OF:
            return getattr(getattr(self, PART_OF[key]), key, None)
        return getattr(self, key)

    def given(self, **values: Any) -> "Panel":
        """The panel with these values, by key, which are then no longer stand-ins."""
        changes = {key: value for key, value in values.items() if key not in PART_OF}
        for part in PARTS:
            if own := {key: value for key, value in values.items() if PART_OF.get(key) == part}:
                changes[part] = getattr(self, part).changed(**own)
        return replace(self, **changes).confirming(values)

    def assuming(self, **values: Any) -> "Panel":
        """The panel with other stand-ins. A value that was given stays as it is."""
        guesses = {key: value for key, value in values.items() if key in self.stand_ins}
        return replace(self.given(**guesses), stand_ins=self.stand_ins)

    def confirming(self, keys: Collection[str]) -> "Panel":
        """These stand-ins become the panel's own values."""
        return replace(self, stand_ins=tuple(key for key in self.stand_ins if key not in keys))

    def with_usual_theta(self) -> "Panel":
        """A θ that nobody gave follows the dip."""
        return self.assuming(theta=usual_theta(self.seam.dip))
