"""A table read through declared columns, with refusals that name the cell."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import date

import numpy as np
import pandas as pd

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.panel import FARTHEST
from geoopt_gui.i18n import N_, _, name_list
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.tables.cells import parse_number
from geoopt_gui.tables.columns import Column
from geoopt_gui.tables.matching import match_columns, plain, split_unit
from geoopt_gui.tables.sheet import Table, cell_text

# fmt: off
NAME = Column("name", "ID", N_("Name"), "",
              ("No", "point", "station", "building", "panel", "panel name", "point name", "label",
               "名称", "编号", "点号", "点名", "测点", "测点号", "测点编号", "建筑物", "建筑物名称",
               "工作面", "工作面名称", "工作面编号"))
NORTH = Column("north", "X", N_("North"), "m",
               ("N", "northing", "北", "北坐标", "纵坐标", "X坐标", "坐标X", "北向坐标"))
EAST = Column("east", "Y", N_("East"), "m",
              ("E", "easting", "东", "东坐标", "横坐标", "Y坐标", "坐标Y", "东向坐标"))
# fmt: on

DATE = re.compile(
    r"((?:19|20)\d\d)(?:[-/.年]\s*(\d\d?)[-/.月]\s*(\d\d?)日?|(\d\d)(\d\d))(?:[ T]\d\d:\d\d\S*)?"
)


def date_in(text: str) -> date | None:
    """Only year-first dates, since 3/4/2025 could be either of two days."""
    if found := DATE.search(text):
        with suppress(ValueError):
            return date(*(int(part) for part in found.groups() if part))
    return None


class Matched:
    """Places count the table's rows from 0."""

    def __init__(
        self,
        table: Table,
        columns: Sequence[Column],
        suits: Callable[[str, Column], bool] = lambda header, column: True,
    ) -> None:
        self.table = table
        self.columns = {column.key: column for column in columns}
        self.matches = match_columns(table.frame.columns, columns, suits)
        for problem in table.problems:
            if problem.severity == "error" and problem.column in self._sheet_columns():
                raise ProblemError(
                    problem.code, problem.message, problem.sheet, problem.row, problem.column
                )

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
        """In the column's unit, with NaN for an empty cell or an absent column."""
        if key not in self:
            return np.full(len(self), np.nan)
        return self.numbers_under(self.matches[key].header) * self.matches[key].factor

    def numbers_under(self, header: str) -> Floats:
        cells = self.table.frame[header]
        if cells.dtype == float:
            return cells.to_numpy()
        values = np.full(len(self), np.nan)
        for place in np.flatnonzero(cells.notna()).tolist():
            if (value := parse_number(cells.iloc[place])) is None:
                message = _("“{text}” in {column} is not a number.")
                text = message.format(text=cells.iloc[place], column=header)
                raise self._refusal("not-a-number", text, place, header)
            values[place] = value
        return values

    def texts(self, key: str) -> list[str]:
        if key not in self:
            return [""] * len(self)
        cells = self.table.frame[self.matches[key].header]
        return ["" if pd.isna(cell) else cell_text(cell) for cell in cells]

    def names(self) -> tuple[str, ...]:
        return tuple(name or str(place + 1) for place, name in enumerate(self.texts("name")))

    def dates(self, key: str) -> list[date | None]:
        texts = self.texts(key)
        days = list(map(date_in, texts))
        for place, (text, day) in enumerate(zip(texts, days, strict=True)):
            if text and not day:
                message = _("“{text}” is not a date. Write it as 2025-03-31.").format(text=text)
                raise self.refusal("bad-date", message, place, key)
        return days

    def positions(self) -> Floats:
        self.require("north", "east")
        positions = np.column_stack([self.numbers("east"), self.numbers("north")])
        for place, axis in np.argwhere(~(abs(positions) <= FARTHEST))[:1]:
            key = ("east", "north")[axis]
            message = _("{column} needs a coordinate in metres here.")
            raise self.refusal("no-coordinate", message.format(column=self.header(key)), place, key)
        return positions

    def header(self, key: str) -> str:
        return self.matches[key].header if key in self else ""

    def refusal(self, code: str, message: str, place: int, key: str = "") -> ProblemError:
        return self._refusal(code, message, place, self.header(key))

    def problems(self, also_used: Sequence[str] = ()) -> list[Problem]:
        """What reading noticed in the columns that are used, and how the headers were taken."""
        used = {None, *self._sheet_columns(), *map(self.table.sheet_column, also_used)}
        problems = [
            problem
            for problem in self.table.problems
            if problem.code not in ("empty-cells", "other-sheets", "left-out-title")
            and (problem.column in used or problem.code == "outside-table")
        ]
        if plain(split_unit(self.header("north"))[0]).strip("坐标0123456789") == "x":
            message = _("X is read as north and Y as east, as in Chinese survey files.")
            problems.append(Problem("x-is-north", message, "notice"))
        return problems

    def _sheet_columns(self) -> set[int]:
        return {self.table.sheet_column(match.header) for match in self.matches.values()}

    def _refusal(self, code: str, message: str, place: int, header: str) -> ProblemError:
        row = int(self.table.frame.index[place])
        column = self.table.sheet_column(header) if header else None
        return ProblemError(code, message, self.table.sheet.name, row, column)
