"""Panels from a table: one row for a rectangle, and one for each corner of a polygon."""

from collections.abc import Iterator, Mapping
from typing import TypeVar

import numpy as np

from geoopt_gui.ground.imports.matched import EAST, NAME, NORTH, Matched
from geoopt_gui.ground.limits import MOST_CORNERS, MOST_PANELS, refuse_over, shipped_limits
from geoopt_gui.ground.panel import (
    PARAMETERS,
    Mining,
    Offsets,
    Panel,
    Parameters,
    Position,
    Ranges,
    Rectangle,
    Seam,
)
from geoopt_gui.ground.seam import frame_of
from geoopt_gui.ground.trough.checks import usual_theta
from geoopt_gui.i18n import N_, _, name_list
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.settings import Settings
from geoopt_gui.tables.columns import Column
from geoopt_gui.tables.matching import plain
from geoopt_gui.tables.sheet import Table

Part = TypeVar("Part", bound=Settings)

# fmt: off
_ADVANCES = {"方向未定": "unknown", "顺走向": "strike", "逆走向": "back", "仰斜": "rise",
             "俯斜": "dip"}
_ALIASES = {
    "strike_length": ("L", "D3", "length", "panel length", "走向长", "走向长度", "推进长度"),
    "dip_length": ("D", "D1", "width", "panel width", "face width", "倾向长", "倾向长度", "倾斜长",
                   "倾斜长度", "斜长", "采宽", "工作面宽度"),
    "depth": ("H", "H0", "mining depth", "采深", "开采深度", "埋深", "深度"),
    "thickness": ("M", "m", "mining thickness", "mining height", "采厚", "采高", "煤厚", "开采厚度",
                  "煤层厚度"),
    "dip": ("α", "dip angle", "seam dip", "倾角", "煤层倾角"),
    "strike_azimuth": ("strike", "azimuth", "走向", "方位角", "走向方位", "走向方位角"),
    "q": ("η", "subsidence factor", "subsidence coefficient", "下沉系数"),
    "b": ("horizontal movement factor", "horizontal movement coefficient", "水平移动系数"),
    "tan_beta": ("tgβ", "tanb", "主要影响角正切"),
    "s_over_H": ("S/H", "s0/H", "offset ratio", "拐点偏移距", "拐点偏移系数", "拐点偏距"),
    "theta": ("θ0", "propagation angle", "开采影响传播角", "影响传播角", "传播角"),
    "s_start": ("开切眼侧偏移距", "开切眼拐点偏移距"),
    "s_end": ("停采线侧偏移距", "停采线拐点偏移距"),
    "s_lower": ("下山偏移距", "下山拐点偏移距"),
    "s_upper": ("上山偏移距", "上山拐点偏移距"),
    "advance": ("advance direction", "推进方向"),
    "advance_rate": ("v", "推进速度"),
    "time_factor": ("c", "时间系数", "时间影响系数"),
    "crushed_pillar": ("压垮煤柱", "压垮煤柱宽度"),
}
# fmt: on
_DECLARED = [
    Column(key, it.label, it.label, it.unit, _ALIASES.get(key, ()), it.low, it.high, it.help)
    for part in (Rectangle, Seam, Parameters, Offsets, Ranges, Mining)
    for key, it in part.declarations().items()
    if key not in ("north", "east")
]
START = Column(
    "start",
    "t0",
    N_("Start date"),
    aliases=("开采日期", "开始日期", "开采时间", "开始时间", "始采日期"),
    help=N_("The day on which the face starts, such as 2025-03-31."),
)
COLUMNS = (NAME, NORTH, EAST, *_DECLARED, START)
_OFFSET = Column("offset", "s", N_("Offset s"), "m", ("S", "s0", "拐点偏移距", "拐点偏距"))
_TEXT = ("name", "start", "advance")


def read_panels(table: Table, need_parameters: bool) -> tuple[tuple[Panel, ...], list[Problem]]:
    """Unless they are needed, missing parameters get stand-ins, and the panel says so."""
    refuse_over(len(table.frame), MOST_PANELS + MOST_CORNERS, _("rows of panels"))
    reader = _Reader(table, need_parameters)
    groups = list(reader.groups())
    refuse_over(len(groups), MOST_PANELS, _("panels"))
    panels = tuple(reader.panel(places, number) for number, places in enumerate(groups, 1))
    return panels, [*reader.matched.problems(), *reader.remarks()]


class _Reader:
    def __init__(self, table: Table, need_parameters: bool) -> None:
        self.table, self.need_parameters = table, need_parameters
        self.matched = matched = Matched(table, (*COLUMNS, _OFFSET), self._suits)
        matched.require("north", "east", "depth", "thickness")
        self.positions, self.names = matched.positions(), matched.texts("name")
        self.starts, self.advances = matched.dates("start"), matched.texts("advance")
        keys = [key for key in matched.matches if key not in (*_TEXT, "north", "east")]
        self.numbers = {key: matched.numbers(key) for key in keys}
        self.is_corner = np.isnan(np.fmax(*map(matched.numbers, ("strike_length", "dip_length"))))
        self._assumed: dict[str, list[str]] = {}

    def groups(self) -> Iterator[list[int]]:
        """A corner with no name, or with the same name, belongs to the polygon above it."""
        group: list[int] = []
        for place, name in enumerate(self.names):
            goes_on = group and self.is_corner[place] and self.is_corner[group[0]]
            if group and not (goes_on and name in ("", self.names[group[0]])):
                yield group
                group = []
            group.append(place)
        if group:
            yield group

    def panel(self, places: list[int], number: int) -> Panel:
        first = places[0]
        name, values = self.names[first] or f"P{number}", self._values(places)
        if "offset" in values and values.get("depth"):
            values.setdefault("s_over_H", values["offset"] / values["depth"])
        if all(side in values for side in Offsets.model_fields):
            values.setdefault("s_over_H", 0)
        needed = ["depth", "thickness"]
        if len(places) == 1 or not self.is_corner[first]:
            needed += ["strike_length", "dip_length", "strike_azimuth"]
        elif values.get("dip"):
            needed.append("strike_azimuth")
        missing = [key for key in PARAMETERS if key != "theta" and key not in values]
        self._require(needed + (missing if self.need_parameters else []), values, name, first)

        seam = self._part(Seam, values, first)
        if "dip" not in values:
            self._assumed.setdefault("dip", []).append(name)
        if "theta" not in values and seam.dip and not missing:
            self._assumed.setdefault("theta", []).append(name)
        values.setdefault("theta", usual_theta(seam.dip, shipped_limits()))
        shape: Rectangle | tuple[Position, ...] = tuple(map(tuple, self.positions[places].tolist()))
        if not self.is_corner[first]:
            east, north = self.positions[first]
            shape = self._part(Rectangle, values | {"north": north, "east": east}, first)
        panel = Panel(
            name,
            shape,
            seam,
            self._part(Parameters, values, first),
            self._part(Offsets, values, first),
            self._part(Ranges, values, first),
            mining=self._part(Mining, values | {"advance": self._advance(first)}, first),
            start=self.starts[first],
            source="assumed" if missing else "typed",
            synthetic=self.table.synthetic,
            stand_ins=tuple(missing),
        )
        try:
            frame_of(panel)
        except ProblemError as error:
            raise self.matched.refusal(error.problem.code, error.problem.message, first) from None
        return panel

    def remarks(self) -> Iterator[Problem]:
        messages = {
            "dip": _("No dip is given for {names}, so the seam is taken as flat."),
            "theta": _("No θ is given for {names}, so it is estimated from the dip."),
        }
        for key, names in self._assumed.items():
            yield Problem(f"assumed-{key}", messages[key].format(names=name_list(names[:10])))
        used = [match.header for match in self.matched.matches.values()]
        if unused := [header for header in self.table.frame.columns if header not in used]:
            message = _("These columns are not used: {headers}.").format(headers=name_list(unused))
            yield Problem("unused-columns", message, "notice")

    def _suits(self, header: str, column: Column) -> bool:
        """Matching overlooks ±, and one Chinese name serves for both the offset and s/H."""
        if column.key.endswith("_range") != ("±" in header or header.endswith("_range")):
            return False
        cells = self.table.frame[header]
        if column.key not in ("s_over_H", "offset") or "拐点" not in header or cells.dtype != float:
            return True
        return (cells.abs().max() > 1) == (column.key == "offset")

    def _values(self, places: list[int]) -> dict[str, float]:
        values = {}
        for key, column in self.numbers.items():
            given = [place for place in places if not np.isnan(column[place])]
            for place in given:
                if column[place] != column[given[0]]:
                    message = _(
                        "{column} differs between the corners of one panel. Give one mean value, "
                        "or give each panel its own name."
                    ).format(column=self.matched.header(key))
                    raise self.matched.refusal("corner-values", message, place, key)
                values[key] = float(column[place])
        return values

    def _require(self, keys: list[str], values: dict[str, float], name: str, place: int) -> None:
        missing = [key for key in keys if key not in values]
        self.matched.require(*missing)
        for key in missing:
            message = _("Panel {name} needs a number for {column}.")
            text = message.format(name=name, column=self.matched.header(key))
            raise self.matched.refusal("missing-value", text, place, key)

    def _part(self, kind: type[Part], values: Mapping[str, object], place: int) -> Part:
        part = kind()
        for key in filter(values.__contains__, kind.model_fields):
            try:
                part = part.changed(**{key: values[key]})
            except ProblemError as error:
                raise self.matched.refusal("bad-value", error.problem.message, place, key) from None
        return part

    def _advance(self, place: int) -> str:
        text = self.advances[place]
        for key, label in Mining.declarations()["advance"].choices.items():
            if plain(text) in (key, plain(label)):
                return key
        return _ADVANCES.get(plain(text), text) or "unknown"
