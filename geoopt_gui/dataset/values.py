"""A table's columns as numbers: in the study's units, with derived columns worked out."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from geoopt_gui.arrays import Flags, Floats
from geoopt_gui.dataset.column_kinds import site_names
from geoopt_gui.dataset.labels import as_numbers, is_text, places, unread
from geoopt_gui.dataset.roles import ColumnRole, Role
from geoopt_gui.i18n import _, name_list
from geoopt_gui.learning.cases import Label, Variable
from geoopt_gui.problems import Problem, Severity
from geoopt_gui.studies.study import Derivation, Study, full_name
from geoopt_gui.tables.columns import Column
from geoopt_gui.tables.matching import split_unit
from geoopt_gui.tables.sheet import Table, cell_text
from geoopt_gui.tables.units import FRACTION, is_unusual

_MOST_CELLS_REPORTED = 50
_MOST_NAME_PARTS = 4


@dataclass(frozen=True, eq=False)
class TableValues:
    """A table's values under its columns' roles, for known cases, new cases and checks alike."""

    table: Table
    study: Study
    roles: tuple[ColumnRole, ...]

    @cached_property
    def by_name(self) -> dict[str, ColumnRole]:
        """By the study's key, or by header where there is none."""
        return {role.name: role for role in sorted(self.roles, key=lambda role: bool(role.key))}

    @cached_property
    def derivations(self) -> dict[str, Derivation]:
        """Those that the table has the columns for."""
        return {
            derivation.key: derivation
            for derivation in self.study.derivations
            if all(np.isfinite(self._given[key]).any() for key in derivation.needs)
        }

    @cached_property
    def values(self) -> dict[str, Floats]:
        """Every column of the study. A derived value fills in only where none is given."""
        values = dict(self._given)
        for key in self.derivations:
            values[key] = np.where(np.isnan(values[key]), self.derived(key), values[key])
        return values

    @cached_property
    def names(self) -> tuple[str, ...]:
        return self.joined("id", "group")

    def joined(self, *uses: Role) -> tuple[str, ...]:
        """For each row, its cells in the first few columns that have one of these uses."""
        parts = [
            map(cell_text, self.table.frame[role.header].to_numpy(object, na_value=None))
            for role in self.roles
            if role.role in uses
        ][:_MOST_NAME_PARTS]
        if not parts:
            return ("",) * len(self.table.frame)
        return tuple(" ".join(filter(None, row)) for row in zip(*parts, strict=True))

    @cached_property
    def sites(self) -> tuple[str, ...]:
        """Each row's site, or "" where it has none."""
        headers = [role.header for role in self.roles if role.role == "group"]
        parts = [site_names(self.table.frame[header]).tolist() for header in headers]
        if not parts:
            return ("",) * len(self.table.frame)
        return tuple(" ".join(row) if all(row) else "" for row in zip(*parts, strict=True))

    def derived(self, key: str) -> Floats:
        with np.errstate(all="ignore"):
            values = self.derivations[key].formula(self._given)
        # A formula may do without a value that is absent, but not without one that is unreadable.
        for source in (*self.derivations[key].needs, *self.derivations[key].optional):
            values = np.where(self.unread(source), np.nan, values)
        return np.where(np.isfinite(values), values, np.nan)

    def unread(self, key: str) -> Flags:
        """Where the table gives one of the study's columns, in a way that yields no value."""
        role = self.by_name.get(key)
        if role is None or not role.key:
            return np.zeros(len(self.table.frame), bool)
        return self.table.unread(role.header, self._given[key])

    def blanks(self, name: str) -> Flags:
        header = self.by_name[name].header
        return self.table.frame[header].isna().to_numpy() & ~self.table.unread(header)

    def cells(self, name: str) -> pd.Series:
        return self.table.frame[self.by_name[name].header]

    def with_sources(self, names: Collection[str]) -> set[str]:
        """The names, and those of the columns that derive them."""
        derivations = [self.derivations[name] for name in names if name in self.derivations]
        return set(names).union(*(it.needs + it.optional for it in derivations))

    def unused_columns(self, variables: Sequence[Variable]) -> set[int]:
        """The sheet's columns that neither give nor derive any of the variables."""
        names = self.with_sources([variable.name for variable in variables])
        return {
            self.table.sheet_column(role.header)
            for role in self.roles
            if role.name not in names and role.role != "group"
        }

    def reading_problems(self, variables: Sequence[Variable]) -> Iterator[Problem]:
        """What reading the table found. A cell that takes no part cannot block anything."""
        unused = self.unused_columns(variables)
        zeroed = {self.table.sheet_column(it.header) for it in self.roles if it.blank_is_zero}
        for problem in self.table.problems:
            if problem.column in zeroed and problem.code in ("empty-cells", "missing-marker"):
                continue
            if problem.column not in unused:
                yield problem
            elif problem.code != "empty-cells":
                yield replace(problem, severity="notice")

    def matrix(self, variables: Sequence[Variable]) -> Floats:
        """(rows, variables), with a class or a category as its place among the levels."""
        matrix = np.empty((len(self.table.frame), len(variables)))
        for place, variable in enumerate(variables):
            matrix[:, place] = self._coded(variable)
        return matrix

    def given(self, name: str, unit: str) -> Floats:
        """A column's own numbers: in the study's unit if it is the study's, else in `unit`."""
        role = self.by_name[name]
        if role.key:
            return self._given[name]
        if unit := unit or split_unit(name, role.unit)[1]:
            return self._zeroed(role, self.table.numbers(role.header, unit, role.unit))
        if self.is_in_per_cent(role):
            return self._zeroed(role, self.table.numbers(role.header, "%"))
        values = self._zeroed(role, as_numbers(self.cells(name), None))
        # Nothing says what the known cases are in, but it is hardly feet.
        return np.full_like(values, np.nan) if is_unusual(self.unit_of(role)) else values

    def limits(self, name: str) -> tuple[float | None, float | None]:
        """The user's for a target, or else the study's."""
        column = self._limited(name)[0]
        return column.low, column.high

    def impossible(self, name: str) -> Flags:
        column, values = self._limited(name)
        return column.impossible(values)

    def impossible_problems(self, key: str, rows: Flags, outcome: str) -> Iterator[Problem]:
        column, values = self._limited(key)

        def message(row: int) -> str:
            is_low = column.low is not None and values[row] < column.low
            text = (
                _("{name} is {value}, below the least possible, {limit}. {outcome}")
                if is_low
                else _("{name} is {value}, above the most possible, {limit}. {outcome}")
            )
            value = f"{values[row]:g} {column.unit}".strip()
            limit = f"{column.low if is_low else column.high:g}"
            name = full_name(column).strip()
            return text.format(name=name, value=value, limit=limit, outcome=outcome).strip()

        return self.cell_problems("impossible-value", key, rows, message)

    def unread_problems(
        self, name: str, values: Floats, levels: Sequence[Label]
    ) -> Iterator[Problem]:
        if name not in self.by_name or not np.isnan(values).any():
            return iter(())
        cells = self.cells(name)
        code, text = "not-a-number", _("“{cell}” is not a number, so it counts as missing.")
        known = name_list(map(str, levels))
        if levels:
            code = "unknown-category"
            text = _("“{cell}” is none of the known kinds ({known}), so it counts as missing.")
        return self.cell_problems(
            code,
            name,
            unread(cells, values),
            lambda row: text.format(cell=cell_text(cells.iloc[row]), known=known),
        )

    def derivation_notice(self, key: str) -> Iterator[Problem]:
        if (np.isnan(self._given[key]) & np.isfinite(self.values[key])).any():
            text = _("{name} is worked out where the table does not give it. {definition}")
            name, definition = full_name(self.study.columns[key]), _(self.derivations[key].text)
            yield Problem("derived-column", text.format(name=name, definition=definition), "notice")

    def cell_problems(
        self, code: str, name: str, rows: Flags, message: Callable[[int], str]
    ) -> Iterator[Problem]:
        found = np.flatnonzero(rows).tolist()
        for row in found[:_MOST_CELLS_REPORTED]:
            yield self.problem(code, message(row), "warning", name, row)
        if rest := found[_MOST_CELLS_REPORTED:]:
            text = _("Further rows with the same problem, from here on: {count}.")
            problem = self.problem(code, text.format(count=len(rest)), "warning", name, rest[0])
            yield replace(problem, count=len(rest))

    def problem(
        self, code: str, message: str, severity: Severity, name: str = "", row: int | None = None
    ) -> Problem:
        """`row` is a position in the table."""
        role = self.by_name.get(name)
        return Problem(
            code,
            message,
            severity,
            self.table.sheet.name,
            None if row is None else int(self.table.frame.index[row]),
            self.table.sheet_column(role.header) if role else None,
        )

    def _zeroed(self, role: ColumnRole, values: Floats) -> Floats:
        return np.where(self.blanks(role.name), 0, values) if role.blank_is_zero else values

    def _limited(self, name: str) -> tuple[Column, Floats]:
        """A column with the limits that apply to it, and its values."""
        role = self.by_name.get(name)
        if role and not role.key:
            column = Column(name, "", name, role.unit)
            has_limits = (role.low, role.high) != (None, None)
            values = self.given(name, role.unit) if has_limits else np.zeros(len(self.table.frame))
        else:
            column, values = self.study.columns[name], self.values[name]
        if role and role.role == "target" and not role.is_class:
            low = column.low if role.low is None else role.low
            column = replace(column, low=low, high=column.high if role.high is None else role.high)
        return column, values

    def is_in_per_cent(self, role: ColumnRole) -> bool:
        """A lone 80% is 80 where the known cases are 57 and 70, and not 0.8."""
        return role.mostly_above_one and self.unit_of(role) == FRACTION

    def unit_of(self, role: ColumnRole) -> str:
        in_cells = self.table.cell_units.get(self.table.sheet_column(role.header))
        return role.unit or (in_cells.unit if in_cells else "")

    def _coded(self, variable: Variable) -> Floats:
        role = self.by_name.get(variable.name)
        if role and variable.levels:
            column = self.study.columns.get(role.key)
            found = places(self.cells(role.name), variable.levels, column)
            if np.isnan(found).any() and not is_text(self.cells(role.name)):
                # On its own, a band such as 0~5 is read as a number.
                typed = pd.Series(self.table.typed(role.header), dtype="str")
                return np.where(np.isnan(found), places(typed, variable.levels, column), found)
            return found
        if role and not role.key:
            return self.given(role.name, variable.unit)
        return self.values.get(variable.name, np.full(len(self.table.frame), np.nan))

    @cached_property
    def _given(self) -> dict[str, Floats]:
        given = dict.fromkeys(self.study.columns, np.full(len(self.table.frame), np.nan))
        for role in self.roles:
            if column := self.study.columns.get(role.key):
                given[role.key] = (
                    as_numbers(self.table.frame[role.header], column)
                    if column.levels or column.is_class
                    else self._zeroed(role, self.table.numbers(role.header, column.unit, role.unit))
                )
        return given
