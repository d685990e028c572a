"""The unit that a drawing is in, which is not always the one that it states."""

import math
from collections.abc import Iterable, Mapping

from geoopt_gui.ground.imports.drawing.layers import DRAWING_UNITS, use_by_name
from geoopt_gui.i18n import _
from geoopt_gui.problems import Problem

Sizes = Mapping[str, Iterable[float]]
"""By layer, how far each curve reaches in the drawing's own unit."""

_INSUNITS = {0: "m", 1: "in", 2: "ft", 4: "mm", 5: "cm", 6: "m", 7: "km", 10: "yd", 14: "dm"}
_INSUNITS |= {21: "us-ft"}
# CAD templates come set to these units, and plans are drawn in metres without changing that.
_RIVAL_UNITS = {"mm": "m", "in": "m", "m": "mm"}
_USUAL_SIZES = {"faces": 1000, "buildings": 20}


def unit_of(insunits: int, sizes: Sizes) -> tuple[str, list[Problem]]:
    """The stated unit, unless it is a template's and gives faces or houses an absurd size."""
    if (stated := _INSUNITS.get(insunits)) is None:
        message = _("The drawing states a unit that no mine plan has. It is read in metres.")
        return "m", [Problem("drawing-unit", message)]
    size, usual = _typical_size(sizes)
    choices = (stated, _RIVAL_UNITS.get(stated, stated))
    unit = min(choices, key=lambda it: abs(math.log(size * DRAWING_UNITS[it] / usual)))
    if unit != stated:
        message = _(
            "In {stated}, as the drawing has it, its outlines would be {size:.3g} m long. It is "
            "read in {unit} instead. Check the sizes, and choose another unit if they are wrong."
        )
    elif unit != "m":
        message = _("The drawing is in {unit}, and is converted to metres. Check the sizes.")
    else:
        return unit, []
    text = message.format(stated=stated, unit=unit, size=size * DRAWING_UNITS[stated])
    return unit, [Problem("drawing-unit", text)]


def _typical_size(by_layer: Sizes) -> tuple[float, float]:
    """The size of the larger faces, or else houses, or else anything; and what is usual in m."""
    for use, usual in (*_USUAL_SIZES.items(), (None, _USUAL_SIZES["faces"])):
        names = [name for name in by_layer if use in (None, use_by_name(name))]
        sizes = sorted(size for name in names for size in by_layer[name])
        if sizes and sizes[-1]:
            # The very largest may be a stray line to the origin.
            return sizes[-2 if len(sizes) > 5 and sizes[-2] else -1], usual
    return 1.0, 1.0
