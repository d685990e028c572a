"""What physics expects of each study's targets, whatever a table seems to show."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from geoopt_gui.i18n import N_
from geoopt_gui.studies.thresholds import Rule, Thresholds, ThresholdTable

REQUIRED_FACTOR = ThresholdTable(
    "slope_required",
    N_("Required factor of safety"),
    N_("Type the factor that your design requires. Model and check are compared at 1 and at it."),
    (N_("Required F"),),
    (N_("Value"),),
    Rule(N_("The factor must be above 0."), lambda figures: (figures > 0).all()),
)


@dataclass(frozen=True)
class Expectation:
    """How one target should follow its inputs, all else being equal.

    A class rises as it becomes more hazardous. `hazard` is 1 where higher is worse, -1 where lower
    is, and 0 where neither is. `limits` gives the values at which a decision turns. The
    `designed` inputs are those that an engineer can choose.
    """

    rises_with: tuple[str, ...] = ()
    falls_with: tuple[str, ...] = ()
    hazard: Literal[-1, 0, 1] = 1
    limits: Callable[[Thresholds], Sequence[float]] = lambda edits: ()
    designed: tuple[str, ...] = ()

    @property
    def trends(self) -> dict[str, int]:
        return dict.fromkeys(self.rises_with, 1) | dict.fromkeys(self.falls_with, -1)


def required_factor(edits: Thresholds) -> float:
    return float(REQUIRED_FACTOR.figures(edits)[0, 0])


def with_required_factor(edits: Thresholds, factor: float) -> Thresholds:
    REQUIRED_FACTOR.checked(((factor,),))
    return edits | {REQUIRED_FACTOR.key: ((factor,),)}


_RESISTING = ("cohesion", "friction_angle")
_DRIVING = ("unit_weight", "slope_angle", "height", "ru")
_GEOMETRY = ("slope_angle", "height")
_VULNERABLE = Expectation(
    (*"DRASTIC", "recharge", "conductivity"), ("depth_to_water", "land_slope")
)
_SHAKEN = Expectation(("E", "slope_hazards", "fault_length", "steep_share"))

_EXPECTATIONS = {
    "subsidence": {
        "q": Expectation(("loose_layer", "n"), ("f",)),
        "b": Expectation(("loose_layer",)),
        "tan_beta": Expectation(("H",), ("f",)),
        "s_over_H": Expectation(("f",), hazard=-1),
        "theta": Expectation(falls_with=("alpha",), hazard=0),
    },
    # The two scales of brittleness run opposite ways, so it has no trend.
    "rockburst": {"grade": Expectation(("stress_ratio", "sigma_theta", "Wet"))},
    "slope": {
        "factor_of_safety": Expectation(
            _RESISTING, _DRIVING, -1, lambda edits: (required_factor(edits), 1.0), _GEOMETRY
        ),
        "status": Expectation(_DRIVING, _RESISTING, designed=_GEOMETRY),
    },
    "groundwater": dict.fromkeys(("vulnerability", "grade", "no3"), _VULNERABLE),
    "seismic": dict.fromkeys(("D", "grade"), _SHAKEN),
}


def expectation(study: str, target: str) -> Expectation:
    """Nothing is expected of a target that is not the study's own."""
    return _EXPECTATIONS.get(study, {}).get(target, Expectation(hazard=0))
