"""A face's advance from a table of dates and distances."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from geoopt_gui.ground.imports.matched import MatchedTable, may_name
from geoopt_gui.ground.imports.panels.columns import PANEL_NAME, name_key
from geoopt_gui.ground.panel import FacePosition, Panel
from geoopt_gui.i18n import N_, _, some_of
from geoopt_gui.problems import Problem
from geoopt_gui.tables.columns import Column
from geoopt_gui.tables.sheet import Table

# fmt: off
COLUMNS = (
    PANEL_NAME,
    Column("date", "t", N_("Date"), "", ("day", "month", "日期", "时间", "月份", "年月")),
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
_PositionRow = tuple[date, int, float]
"""A row's day, its place in the table and its distance."""


def with_positions(
    panels: Sequence[Panel], table: Table
) -> tuple[tuple[Panel, ...], list[Problem]]:
    """The panels that the table names get its rows. For a single panel, it needs no names."""
    matched = MatchedTable(table, (*COLUMNS, _STEP), may_name, ("name", "date"))
    key = "step" if "step" in matched and "distance" not in matched else "distance"
    matched.require("date", key, *(["name"] if len(panels) > 1 else []))
    changed = {
        panel: replace(panel, positions=_positions(panel, rows, matched, key))
        for panel, rows in _rows_by_panel(panels, matched, key).items()
    }
    problems = [*matched.problems(), *matched.unused_problems()]
    return tuple(changed.get(panel, panel) for panel in panels), problems


def _rows_by_panel(
    panels: Sequence[Panel], matched: MatchedTable, key: str
) -> dict[Panel, list[_PositionRow]]:
    """A row with no name goes on with the panel above."""
    days, distances = matched.dates("date", last=True), matched.numbers(key).tolist()
    known = {name_key(panel.name): panel for panel in panels}
    rows: dict[Panel, list[_PositionRow]] = {}
    panel = panels[0] if len(panels) == 1 else None
    for place, name in enumerate(matched.texts("name")):
        panel, day = known.get(name_key(name)) if name else panel, days[place]
        if panel is None:
            message = _("The plan has no panel “{name}”. Its panels are: {names}.")
            text = message.format(name=name, names=some_of(it.name for it in panels))
            raise matched.refusal("unknown-panel", text, place, "name")
        if not day or not distances[place] >= 0:
            message = _("This row needs a date and a distance that is not negative.")
            raise matched.refusal("missing-value", message, place, key if day else "date")
        rows.setdefault(panel, []).append((day, place, distances[place]))
    return rows


def _positions(
    panel: Panel, rows: list[_PositionRow], matched: MatchedTable, key: str
) -> tuple[FacePosition, ...]:
    by_day: dict[date, float] = {}
    before = 0.0
    for day, place, distance in sorted(rows):
        now = before + distance if key == "step" else distance
        if now < before:
            message = _(
                "The face of {name} goes back from {before:g} m to {now:g} m here. Give the "
                "whole distance from the set-up room on each date."
            ).format(name=panel.name, before=before, now=now)
            raise matched.refusal("face-goes-back", message, place, key)
        if panel.start and day < panel.start and now:
            message = _("Panel {name} starts on {start}, after this date.")
            text = message.format(name=panel.name, start=panel.start)
            raise matched.refusal("before-start", text, place, "date")
        by_day[day], before = round(now, 6), now
    return tuple(FacePosition(day, distance) for day, distance in by_day.items())
