"""A table read through declared columns, with refusals that name the cell."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.panel import FARTHEST
from geoopt_gui.i18n import N_, _, name_list, some_of
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.tables.cells import parse_number
from geoopt_gui.tables.columns import Column
from geoopt_gui.tables.dates import dates_in, day_of_month, from_serial, period_in
from geoopt_gui.tables.matching import (
    match_columns,
    split_unit,
    stated_unit,
    unknown_unit,
)
from geoopt_gui.tables.sheet import Table, cell_text
from geoopt_gui.tables.spelling import normalised, plain
from geoopt_gui.tables.units import converts

# fmt: off
NAME = Column("name", "ID", N_("Name"), "",
              ("No", "point", "station", "building", "panel", "panel name", "point name", "label",
               "名称", "编号", "点号", "点名", "测点", "测点号", "测点编号", "建筑物", "建筑物名称",
               "工作面", "工作面名称", "工作面编号"))
NORTH = Column("north", "X", N_("North"), "m",
               ("N", "northing", "北", "北坐标", "纵坐标", "X坐标", "坐标X", "北向坐标",
                "X（北）", "XN", "YN"))
EAST = Column("east", "Y", N_("East"), "m",
              ("E", "easting", "东", "东坐标", "横坐标", "Y坐标", "坐标Y", "东向坐标",
               "Y（东）", "XE", "YE"))
# fmt: on

_ROW_NUMBER = re.compile(r"no|id|point(?:no|id)?|序号|点号|[角拐]点\w*")
_IGNORED_PROBLEMS = ("empty-cells", "other-sheets", "left-out-title", "unit-in-cell")
_ZONED_EASTINGS = (1.3e7, 4.6e7)


def name_column(*own_aliases: str) -> Column:
    """For one kind of thing, whose own words for its name come before a corner's number."""
    general = ("名称", "编号", "label", "点名", "点号", "测点", "序号", "No", "point", "station")
    return replace(NAME, aliases=(*own_aliases, *general))


def is_row_number(header: str) -> bool:
    """Whether a header is that of a running number, or of a corner's."""
    return bool(_ROW_NUMBER.fullmatch(plain(header)))


class MatchedTable:
    """A table whose headers are paired with declared columns. Places count its rows from 0."""

    def __init__(
        self,
        table: Table,
        columns: Sequence[Column],
        suits: Callable[[str, Column], bool] = lambda header, column: True,
        text_keys: Collection[str] = ("name",),
    ) -> None:
        self.table, self._text_keys = table, text_keys
        self._coordinate_headers: list[str] = []
        self._x_axis = ""
        self._converted: dict[tuple[str, str], str] = {}
        self._months: dict[str, date] = {}
        self.columns = {column.key: column for column in columns}
        self.matches = match_columns(
            table.frame.columns,
            columns,
            lambda header, column: suits(header, column) and not _is_other_axis(header, column),
            may_name,
        )
        for problem in table.problems:
            if problem.severity == "error" and problem.column in self._sheet_columns():
                raise ProblemError.of(problem)

    def __contains__(self, key: str) -> bool:
        return key in self.matches

    def __len__(self) -> int:
        return len(self.table.frame)

    def require(self, *keys: str) -> None:
        if missing := [key for key in keys if key not in self]:
            message = _("The table has no column for: {missing}. Its headers are: {headers}.")
            names = name_list(f"{key} ({_(self.columns[key].label)})" for key in missing)
            text = message.format(missing=names, headers=name_list(self.table.frame.columns[:30]))
            raise ProblemError("missing-column", text, self.table.sheet.name)

    def numbers(self, key: str) -> Floats:
        """In the column's unit, with NaN for an empty cell or an absent column.

        A cell or a unit that is given but cannot be read is refused.
        """
        if key not in self:
            return np.full(len(self), np.nan)
        return self.numbers_as(self.header(key), self.columns[key])

    def numbers_as(self, header: str, column: Column) -> Floats:
        unit = stated_unit(header, column) or unknown_unit(header, column)
        if unit and not converts(unit, column.unit):
            message = _("{column} is in {unit}, which cannot be converted to {wanted}.")
            text = message.format(column=header, unit=unit, wanted=column.unit)
            place = self.table.sheet_column(header)
            raise ProblemError("foreign-unit", text, self.table.sheet.name, column=place)
        values = self.table.numbers(header, column.unit, unit)
        stated = self.table.columns[header].units
        for own in {unit, *(stated.values if stated else ())} - {"", column.unit}:
            if column.unit and converts(own, column.unit):
                self._converted[header, own] = column.unit
        for place in np.flatnonzero(self.table.unread(header, values))[:1]:
            message = _("“{text}” in {column} is not a number in {unit}.")
            message = message if column.unit else _("“{text}” in {column} is not a number.")
            typed = self.table.typed(header)[place]
            message = message if typed else _("This cell of {column} held no number in its file.")
            text = message.format(text=typed, column=header, unit=column.unit)
            raise self.refusal_under("not-a-number", text, place, header)
        return values

    def texts(self, key: str) -> list[str]:
        return self.texts_under(self.header(key)) if key in self else [""] * len(self)

    def texts_under(self, header: str) -> list[str]:
        """As typed, so that the seam 3-5 is not the middle of a range. A dash is empty."""
        cells = self.table.frame[header]
        if cells.dtype != float:
            return ["" if pd.isna(cell) else cell_text(cell) for cell in cells]
        is_given = cells.notna().to_numpy() | self.table.unread(header)
        typed = zip(self.table.typed(header), is_given, strict=True)
        return [text.strip() if given else "" for text, given in typed]

    def labels(self, key: str, same: Callable[[str], str] | None = None) -> list[str]:
        """Texts that say which rows belong together, each in the first of its spellings.

        `same` gives what two spellings of one label share.
        """
        first: dict[str, str] = {}
        return [first.setdefault((same or _label_key)(text), text) for text in self.texts(key)]

    def dates(self, key: str, last: bool = False) -> list[date | None]:
        """A month or a period gives its first day, or its `last`."""
        texts = [period_in(text)[-1 if last else 0] for text in self.texts(key)]
        days = dates_in(texts)
        for place, text in enumerate(texts):
            if in_month := day_of_month(text, last):
                self._months.setdefault(text, in_month)
            days[place] = days[place] or in_month or from_serial(parse_number(text) or 0)
            if text and not days[place]:
                message = _("“{text}” is not a date, or could be two. Write it as 2025-03-31.")
                raise self.refusal("bad-date", message.format(text=text), place, key)
        return days

    def positions(self) -> Floats:
        self.require("north", "east")
        return self.positions_under(self.header("north"), self.header("east"))

    def positions_under(self, north: str, east: str, optional: bool = False) -> Floats:
        """Rows of east and north. Where they are `optional`, a row may leave both empty."""
        positions = np.column_stack([self.numbers_as(east, EAST), self.numbers_as(north, NORTH)])
        is_empty = np.isnan(positions).all(axis=1) & np.full(len(self), optional)
        for place, axis in np.argwhere(~(abs(positions) <= FARTHEST) & ~is_empty[:, None])[:1]:
            header = (east, north)[axis]
            message = _("{column} needs a coordinate in metres here.").format(column=header)
            raise self.refusal_under("no-coordinate", message, place, header)
        self._coordinate_headers += [north, east]
        if re.fullmatch(r"[^北xn]*x[^北n]*", plain(split_unit(north)[0])) and not is_empty.all():
            y, x = positions[~is_empty].T
            # No northing has eight digits: that is an easting after the number of its zone.
            is_east = ((x > _ZONED_EASTINGS[0]) & (x < _ZONED_EASTINGS[1]) & (y < 1e7)).all()
            self._x_axis = "east" if is_east else "north"
            return positions[:, ::-1] if is_east else positions
        return positions

    def header(self, key: str) -> str:
        return self.matches.get(key, "")

    def refusal(self, code: str, message: str, place: int, key: str = "") -> ProblemError:
        return self.refusal_under(code, message, place, self.header(key))

    def refusal_under(self, code: str, message: str, place: int, header: str) -> ProblemError:
        row = int(self.table.frame.index[place])
        column = self.table.sheet_column(header) if header else None
        return ProblemError(code, message, self.table.sheet.name, row, column)

    def unused(self, also_used: Collection[str] = ()) -> list[str]:
        """The headers of the columns that hold something and are paired with nothing."""
        used = {*self.matches.values(), *self._coordinate_headers, *also_used}
        return [it for it in self.table.frame if it not in used and any(self.texts_under(it))]

    def unused_problems(self, also_used: Collection[str] = ()) -> list[Problem]:
        unused = name_list(self.unused(also_used)[:30])
        message = _("These columns are not used: {headers}.").format(headers=unused)
        return [Problem("unused-columns", message, "notice")] if unused else []

    def problems(self) -> list[Problem]:
        """What reading noticed in the columns that are used, and how the headers were taken."""
        others = map(self.table.sheet_column, self._coordinate_headers)
        used = {None, *self._sheet_columns(), *others}
        problems = [
            problem
            for problem in self.table.problems
            if problem.code not in _IGNORED_PROBLEMS
            and (problem.column in used or problem.code == "outside-table")
        ]
        if self._converted:
            changes = (
                f"{name}: {unit} → {to}" for (name, unit), to in sorted(self._converted.items())
            )
            message = _("Converted: {columns}.").format(columns=name_list(changes))
            problems.append(Problem("converted", message, "notice"))
        if self._months:
            message = _(
                "A month alone is read as its first day for a start, and otherwise as its last: "
                "{dates}."
            )
            days = some_of(f"{text} → {day}" for text, day in self._months.items())
            problems.append(Problem("months", message.format(dates=days), "notice"))
        if self._x_axis == "north":
            message = _("X is read as north and Y as east, as in Chinese survey files.")
            problems.append(Problem("x-is-north", message, "notice"))
        elif self._x_axis == "east":
            message = _("X is read as east and Y as north, since X starts with a zone's number.")
            problems.append(Problem("x-is-east", message))
        return problems

    def _sheet_columns(self) -> set[int]:
        """Of the numbers: what reading remarks on names and dates is beside the point."""
        return {
            self.table.sheet_column(header)
            for key, header in self.matches.items()
            if key not in self._text_keys
        }


def _label_key(name: str) -> str:
    """Case tells the points A and a apart, but not School and SCHOOL."""
    letters = "".join(normalised(name).split()).rstrip(".。") or name
    return letters.casefold() if len(letters) > 2 else letters


def _is_other_axis(header: str, column: Column) -> bool:
    """In X (E) and Y (N), the remark outweighs the letter."""
    other = {"north": "e", "east": "n"}.get(column.key)
    return bool(other and re.fullmatch(f"[xy]{other}|{other}[xy]", plain(split_unit(header)[0])))


def may_name(header: str, column: Column) -> bool:
    """The number of a row or a corner is the name only if nothing else is."""
    return column.key != "name" or not is_row_number(header)
