"""A face's advance from a table of dates and distances."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

import numpy as np

from geoopt_gui.ground.imports.matched import MatchedTable, numbers_rows
from geoopt_gui.ground.imports.panels.columns import PANEL_NAME, name_key
from geoopt_gui.ground.panel import FacePosition, Panel
from geoopt_gui.i18n import N_, _, name_list
from geoopt_gui.problems import Problem
from geoopt_gui.tables.columns import Column
from geoopt_gui.tables.sheet import Table

# fmt: off
COLUMNS = (
    PANEL_NAME,
    Column("date", "t", N_("Date"), "", ("day", "日期", "时间")),
    Column("distance", "L", N_("Distance from the set-up room"), "m",
           ("face position", "position", "advance", "total advance", "cumulative advance",
            "累计推进", "累计推进距离", "累计进尺", "累计推进度", "推进距离", "距开切眼距离",
            "距切眼", "工作面位置"),
           help=N_("How far the face had advanced on that date.")),
)
_STEP = Column("step", "ΔL", N_("Advance since the date before"), "m",
               ("monthly advance", "daily advance", "weekly advance", "月进尺", "日进尺",
                "本月进尺", "本次进尺", "进尺", "月推进度", "本月推进", "本次推进距离",
                "月推进距离", "日推进距离"))
# fmt: on


def with_positions(
    panels: Sequence[Panel], table: Table
) -> tuple[tuple[Panel, ...], list[Problem]]:
    """The panels that the table names get its rows. For a single panel, it needs no names."""
    matched = MatchedTable(table, (*COLUMNS, _STEP), _suits, ("name", "date"))
    key = "step" if "step" in matched and "distance" not in matched else "distance"
    matched.require("date", key, *(["name"] if len(panels) > 1 else []))
    days, distances = matched.dates("date"), matched.numbers(key)
    known = {name_key(panel.name): panel for panel in panels}
    rows: dict[Panel, list[int]] = {}
    panel = panels[0] if len(panels) == 1 else None
    for place, name in enumerate(matched.texts("name")):
        panel = known.get(name_key(name)) if name else panel
        if panel is None:
            message = _("The plan has no panel “{name}”. Its panels are: {names}.")
            text = message.format(name=name, names=name_list(it.name for it in panels[:20]))
            raise matched.refusal("unknown-panel", text, place, "name")
        if not days[place] or not distances[place] >= 0:
            message = _("This row needs a date and a distance that is not negative.")
            raise matched.refusal("missing-value", message, place, key if days[place] else "date")
        rows.setdefault(panel, []).append(place)

    changed = {}
    for panel, places in rows.items():
        dated = sorted((day, place) for place in places if (day := days[place]))
        reached = distances[[place for _day, place in dated]].tolist()
        reached = list(accumulate(reached)) if key == "step" else reached
        for (_day, place), (before, now) in zip(dated[1:], pairwise(reached), strict=True):
            if now < before:
                message = _(
                    "The face of {name} goes back from {before:g} m to {now:g} m here. Give the "
                    "whole distance from the set-up room on each date."
                ).format(name=panel.name, before=before, now=now)
                raise matched.refusal("face-goes-back", message, place, key)
        if panel.start and dated[0][0] < panel.start and reached[0]:
            message = _("Panel {name} starts on {start}, after this date.")
            text = message.format(name=panel.name, start=panel.start)
            raise matched.refusal("before-start", text, dated[0][1], "date")
        by_day = dict(zip((day for day, _place in dated), np.round(reached, 6), strict=True))
        positions = tuple(FacePosition(day, float(at)) for day, at in by_day.items())
        changed[panel] = replace(panel, positions=positions)
    problems = [*matched.problems(), *matched.unused_problems()]
    return tuple(changed.get(panel, panel) for panel in panels), problems


def _suits(header: str, column: Column) -> bool:
    return column.key != "name" or not numbers_rows(header)
