"""What a back-analysis can fit, and within which bounds."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from geoopt_gui.ground.panel import Offsets, Parameters, Rectangle
from geoopt_gui.ground.site import Site
from geoopt_gui.i18n import N_, _, name_list
from geoopt_gui.problems import ProblemError

Bounds = dict[str, tuple[float, float]]


class Unknown(NamedTuple):
    """It is well determined if its interval reaches no further than `within` to either side.

    For a length, `within` is a share of the depth.
    """

    label: str
    within: float
    decimals: int
    unit: str = ""

    @property
    def caption(self) -> str:
        return f"{_(self.label)} ({self.unit})" if self.unit else _(self.label)

    def tolerance(self, depth: float) -> float:
        return self.within * depth if self.unit == "m" else self.within


UNKNOWNS = {
    "q": Unknown("q", 0.08, 3),
    "b": Unknown("b", 0.05, 3),
    "tan_beta": Unknown("tanβ", 0.25, 2),
    "s_over_H": Unknown("s/H", 0.03, 3),
    "offset": Unknown(N_("Offset s"), 0.03, 1, "m"),
    "theta": Unknown("θ", 2.5, 1, "°"),
    **{key: Unknown(it.label, 0.03, 1, "m") for key, it in Offsets.declarations().items()},
    "centre": Unknown(N_("Panel centre on the line"), 0.03, 1, "m"),
}
_USUAL: Bounds = {
    "q": (0.05, 1.3),
    "b": (0.05, 0.6),
    "tan_beta": (0.8, 5),
    "s_over_H": (-0.2, 0.45),
    "theta": (45, 90),
}


def usual_bounds(key: str, depth: float) -> tuple[float, float]:
    low, high = (float(np.clip(round(it * depth), -1000, 1000)) for it in _USUAL["s_over_H"])
    return _USUAL.get(key, (low, high))


def bounds_for(site: Site) -> Bounds:
    """The site's own bounds over the usual ones. b is fitted only to horizontal movements."""
    for key, ends in site.bounds.items():
        check_bounds(key, *ends)
    bounds = _USUAL.copy()
    if not any(panel.seam.dip for panel in site.panels):
        bounds["theta"] = (90, 90)
    bounds |= site.bounds
    if "offset" in bounds:
        if "s_over_H" in site.bounds:
            raise ProblemError(
                "bad-bounds", _("Bound either s/H or the offset in metres, not both.")
            )
        del bounds["s_over_H"]
    elif all(side in bounds for side in Offsets.model_fields) and all(
        isinstance(panel.shape, Rectangle) for panel in site.panels
    ):
        del bounds["s_over_H"]
    if site.survey is None or np.isnan(site.survey.measured[:, 1:]).all():
        del bounds["b"]
    return {key: bounds[key] for key in UNKNOWNS if key in bounds}


def check_bounds(key: str, low: float, high: float) -> None:
    declared = Parameters.declarations() | Offsets.declarations()
    declared["offset"] = declared["s_start"]
    if key not in declared:
        message = _("{name} cannot be fitted. Choose from: {names}.")
        raise ProblemError("bad-bounds", message.format(name=key, names=name_list(declared)))
    least, most = np.array([declared[key].low, declared[key].high], float)
    if not least <= low <= high <= most:
        message = _("The bounds of {name} must run from low to high, within {allowed}.")
        words = {"name": _(UNKNOWNS[key].label), "allowed": declared[key].allowed()}
        raise ProblemError("bad-bounds", message.format(**words))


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
