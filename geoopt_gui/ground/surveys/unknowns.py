"""What a back-analysis can fit, and within which bounds."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from geoopt_gui.ground.panel import DECLARATIONS, Offsets, Panel, Rectangle
from geoopt_gui.ground.surveys.choices import Bounds
from geoopt_gui.i18n import N_, _, name_list, unit_caption
from geoopt_gui.problems import ProblemError


class Unknown(NamedTuple):
    """A value that a fit can find.

    It is well determined if its interval reaches no further to either side than `within`, which
    for a length is a share of the depth, and no further than `share` of its own value.
    """

    label: str
    within: float
    decimals: int
    unit: str = ""
    share: float | None = None

    @property
    def caption(self) -> str:
        return unit_caption(_(self.label), self.unit)

    def text(self, value: float) -> str:
        return f"{value:z.{self.decimals}f}"

    def tolerance(self, value: float, depth: float) -> float:
        within = self.within * depth if self.unit == "m" else self.within
        return min(within, self.share * value) if self.share else within


UNKNOWNS = {
    "q": Unknown("q", 0.08, 3, share=0.25),
    "b": Unknown("b", 0.05, 3),
    "tan_beta": Unknown("tanβ", 0.25, 2),
    "s_over_H": Unknown("s/H", 0.03, 3),
    "offset": Unknown(N_("Offset s"), 0.03, 1, "m"),
    "theta": Unknown("θ", 2.5, 1, "°"),
    **{key: Unknown(it.label, 0.03, 1, "m") for key, it in Offsets.declarations().items()},
    "time_factor": Unknown(N_("Time factor c"), np.inf, 4, "1/d", share=0.25),
}
_DECLARED: dict[str, Any] = DECLARATIONS | {"offset": DECLARATIONS["s_start"]}
_CENTRE = Unknown(N_("Panel centre on the line"), 0.03, 1, "m")
_USUAL: Bounds = {
    "q": (0.005, 1.3),
    "b": (0.02, 0.8),
    "tan_beta": (0.6, 6),
    "s_over_H": (-0.2, 0.45),
    "theta": (25, 95),
    "time_factor": (0.0005, 2),
}


def unknown(key: str) -> Unknown:
    """The centre of each further line has the line's name after its key."""
    return UNKNOWNS.get(key, _CENTRE)


def usual_bounds(key: str, depth: float) -> tuple[float, float]:
    low, high = (float(np.clip(round(it * depth), -1000, 1000)) for it in _USUAL["s_over_H"])
    return _USUAL.get(key, (low, high))


def widest_bounds(key: str) -> tuple[float, float]:
    declared = _DECLARED[key]
    return max(declared.low, 1e-3) if key == "q" else declared.low, declared.high


def bounds_for(panels: Sequence[Panel], own: Bounds, has_movement: bool, is_timed: bool) -> Bounds:
    """The user's bounds over the usual ones. b needs horizontal movements, and c needs dates."""
    for key, ends in own.items():
        check_bounds(key, *ends)
    bounds = _USUAL.copy()
    if not any(panel.seam.dip for panel in panels):
        bounds["theta"] = (90, 90)
    bounds |= own
    if "offset" in own and "s_over_H" in own:
        raise ProblemError("bad-bounds", _("Bound either s/H or the offset in metres, not both."))
    are_rectangles = all(isinstance(panel.shape, Rectangle) for panel in panels)
    if "offset" in own or (are_rectangles and own.keys() >= Offsets.model_fields.keys()):
        del bounds["s_over_H"]
    absent = {"b": not has_movement, "time_factor": not is_timed}
    return {key: bounds[key] for key in UNKNOWNS if key in bounds and not absent.get(key)}


def check_bounds(key: str, low: float, high: float) -> None:
    if key not in UNKNOWNS:
        message = _("{name} cannot be fitted. Choose from: {names}.")
        raise ProblemError("bad-bounds", message.format(name=key, names=name_list(UNKNOWNS)))
    declared = _DECLARED[key]
    if not declared.low <= low <= high <= declared.high:
        message = _("The bounds of {name} must run from low to high, within {allowed}.")
        name = _(UNKNOWNS[key].label)
        raise ProblemError("bad-bounds", message.format(name=name, allowed=declared.allowed()))


def as_bounds(given: Mapping[str, Any]) -> Bounds:
    """Each of `given` is a pair, or one number that fixes the parameter."""
    bounds = {}
    for key, ends in given.items():
        try:
            low, high = np.broadcast_to(np.asarray(ends, float), 2).tolist()
        except (TypeError, ValueError):
            message = _("The bounds of {name} must be two numbers, or one to fix it.")
            raise ProblemError("bad-bounds", message.format(name=key)) from None
        check_bounds(key, low, high)
        bounds[key] = (low, high)
    return bounds
