"""A drawing as layers of strokes and texts, what each probably holds, and its unit."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.panel import Position
from geoopt_gui.i18n import N_, _
from geoopt_gui.problems import Problem
from geoopt_gui.tables.spelling import simplified

Use = Literal["faces", "buildings", "lines", "towers", "floor", "base", "unused"]
USES: dict[Use, str] = {
    "faces": N_("Faces"),
    "buildings": N_("Buildings"),
    "lines": N_("Roads, pipes, rivers"),
    "towers": N_("Towers"),
    "floor": N_("Seam floor contours"),
    "base": N_("Base map"),
    "unused": N_("Leave out"),
}
DRAWING_UNITS = {
    "m": 1.0,
    "mm": 0.001,
    "cm": 0.01,
    "dm": 0.1,
    "km": 1000.0,
    "ft": 0.3048,
    "us-ft": 1200 / 3937,
    "in": 0.0254,
    "yd": 0.9144,
    # Plans that are drawn in millimetres of paper.
    "1:500": 0.5,
    "1:2000": 2.0,
    "1:5000": 5.0,
    "1:10000": 10.0,
}

# The first that fits decides: "工作面巷道" is a roadway, and "建筑物保护煤柱" is a pillar.
_WORDS: tuple[tuple[Use, str], ...] = (
    ("floor", r"底板.*(等高|标高|等值)|煤.*等高|(floor|seam).*contour"),
    (
        "base",
        r"注记|标注|文字|名称|编号|图例|图框|煤柱|巷|顺槽|切眼|停采|井下|断层|等高|等值|钻孔|"
        r"(井田|矿区|采区|盘区)(边界|范围)|\b(text|labels?|names?|anno\w*|dim\w*|legend|title|"
        r"pillars?|roadways?|gate ?roads?|faults?|contours?|affected|notes)\b",
    ),
    (
        "faces",
        r"工作面|采空|回采|采面|综采|综放|开采(范围|区)|已采|"
        r"\b(panels?|goafs?|gob|longwalls?|lw|faces?|workings|mined|extraction)\b",
    ),
    (
        "towers",
        r"塔|烟囱|电杆|线杆|高压|输电|电力|\b(towers?|pylons?|poles?|chimneys?|masts?|"
        r"power ?lines?|power|transmission|kv)\b",
    ),
    (
        "buildings",
        r"房|建筑|构筑|居民|民居|住宅|村庄|学校|\b(buildings?|bldgs?|houses?|housing|dwellings?|"
        r"structures?|village|jmd)\b",
    ),
    (
        "lines",
        r"铁路|公路|道路|高速|[国省县乡]道|管[线道网]|[水气油]管|河|渠|堤|水系|\b(rail\w*|roads?|"
        r"highways?|motorways?|pipe\w*|rivers?|streams?|creeks?|canals?|d[yi]kes?|levees?|dlss|"
        r"sxss)\b",
    ),
)
_SEAM = re.compile(
    r"([\d一二三四五六七八九十]+(?:[-_.]\d+)?[上中下]?)\s*[#号]?\s*煤|"
    r"seam[\s_-]*(\d+|[a-z]\d*(?![a-z]))|([a-z\d]+)[\s_-]+seam",
    re.IGNORECASE,
)
Sizes = Mapping[str, Iterable[float]]
"""By layer, how far each curve reaches in the drawing's own unit."""

_INSUNITS = {0: "m", 1: "in", 2: "ft", 4: "mm", 5: "cm", 6: "m", 7: "km", 10: "yd", 14: "dm"}
_INSUNITS |= {21: "us-ft"}
# CAD templates come set to these units, and plans are drawn in metres without changing that.
_RIVAL_UNITS = {"mm": "m", "in": "m", "m": "mm"}
_USUAL_SIZES = {"faces": 1000, "buildings": 20}


@dataclass(frozen=True)
class DrawnText:
    """A text of the drawing at about its middle. `tag` is that of a block's attribute."""

    position: Position
    words: str
    tag: str = ""


@dataclass(frozen=True, eq=False)
class Layer:
    """What one layer draws, with blocks opened and curves as chords.

    Each stroke is rows of east, north and elevation in metres, and a point is a stroke of one row.
    """

    name: str
    strokes: tuple[Floats, ...]
    texts: tuple[DrawnText, ...]
    is_hidden: bool = False


@dataclass(frozen=True, eq=False)
class Drawing:
    """A drawing's model space, with the unit in which it was read."""

    layers: tuple[Layer, ...]
    unit: str
    problems: tuple[Problem, ...] = ()


def use_by_name(layer_name: str) -> Use:
    words = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])|[\d_]|(?<![ -~])(?=[A-Za-z])", " ", layer_name)
    plain = simplified(layer_name) + " " + words.casefold()
    return next((use for use, pattern in _WORDS if re.search(pattern, plain, re.ASCII)), "base")


def seam_in(layer_name: str) -> str:
    """Such as 3煤 in 3煤工作面, or empty if the name tells no seam."""
    found = _SEAM.search(layer_name)
    if not found:
        return ""
    return f"{found[1]}煤" if found[1] else found[2] or found[3]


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
