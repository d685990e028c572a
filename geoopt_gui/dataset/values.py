"""A table's columns as numbers: in the study's units, with derived columns worked out."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from geoopt_gui.arrays import Flags, Floats
from geoopt_gui.dataset.labels import as_numbers, places, site_names
from geoopt_gui.dataset.roles import ColumnRole, Role
from geoopt_gui.learning.cases import Variable
from geoopt_gui.problems import Problem, Severity
from geoopt_gui.studies.study import Derivation, Study
from geoopt_gui.tables.columns import Column
from geoopt_gui.tables.matching import split_unit
from geoopt_gui.tables.sheet import Table, cell_text
from geoopt_gui.tables.table_column import TableColumn
from geoopt_gui.tables.units import FRACTION, is_unusual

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
            _texts(self.table.columns[role.header]) for role in self.roles if role.role in uses
        ][:_MOST_NAME_PARTS]
        if not parts:
            return ("",) * len(self.table.rows)
        return tuple(" ".join(filter(None, row)) for row in zip(*parts, strict=True))

    @cached_property
    def sites(self) -> tuple[str, ...]:
        """Each row's site, or "" where it has none."""
        headers = [role.header for role in self.roles if role.role == "group"]
        parts = [site_names(self.table.columns[header]) for header in headers]
        if not parts:
            return ("",) * len(self.table.rows)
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
            return np.zeros(len(self.table.rows), bool)
        return self.table.unread(role.header, self._given[key])

    def blanks(self, name: str) -> Flags:
        header = self.by_name[name].header
        return ~(self.table.columns[header].filled | self.table.unread(header))

    def column(self, name: str) -> TableColumn:
        return self.table.columns[self.by_name[name].header]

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

    def matrix(self, variables: Sequence[Variable]) -> Floats:
        """(rows, variables), with a class or a category as its place among the levels."""
        matrix = np.empty((len(self.table.rows), len(variables)))
        for place, variable in enumerate(variables):
            matrix[:, place] = self._coded(variable)
        return matrix

    def given(self, name: str, unit: str = "") -> Floats:
        """A column's own numbers: in the study's unit if it is the study's, else in `unit`."""
        if self.study_column(name):
            return self._given[name]
        role = self.by_name[name]
        if unit := unit or split_unit(name, role.unit)[1]:
            return self._zeroed(role, self.table.numbers(role.header, unit, role.unit))
        if self.is_in_per_cent(role):
            return self._zeroed(role, self.table.numbers(role.header, "%"))
        values = self._zeroed(role, as_numbers(self.column(name).values, None))
        # Nothing says what the known cases are in, but it is hardly feet.
        return np.full_like(values, np.nan) if is_unusual(self.unit_of(role)) else values

    def limits(self, name: str) -> tuple[float | None, float | None]:
        """The user's for a target, or else the study's."""
        role, column = self.by_name.get(name), self.study_column(name)
        low, high = (column.low, column.high) if column else (None, None)
        if role and role.role == "target" and not role.is_class:
            return low if role.low is None else role.low, high if role.high is None else role.high
        return low, high

    def impossible(self, name: str) -> Flags:
        if self.limits(name) == (None, None):
            return np.zeros(len(self.table.rows), bool)
        column, values = self.limited(name)
        return column.impossible(values)

    def problem(
        self, code: str, message: str, severity: Severity, name: str = "", row: int | None = None
    ) -> Problem:
        """`row` is a position in the table."""
        role = self.by_name.get(name)
        sheet_row = None if row is None else int(self.table.rows[row])
        column = self.table.sheet_column(role.header) if role else None
        return Problem(code, message, severity, self.table.sheet.name, sheet_row, column)

    def limited(self, name: str) -> tuple[Column, Floats]:
        """A column with the limits that apply to it, and its values."""
        low, high = self.limits(name)
        if column := self.study_column(name):
            return replace(column, low=low, high=high), self.values[name]
        unit = self.by_name[name].unit
        return Column(name, "", name, unit, low=low, high=high), self.given(name, unit)

    def study_column(self, name: str) -> Column | None:
        """A header may be spelt like one of the study's keys, and be another quantity."""
        role = self.by_name.get(name)
        return self.study.columns.get(role.key if role else name)

    def is_in_per_cent(self, role: ColumnRole) -> bool:
        """A lone 80% is 80 where the known cases are 57 and 70, and not 0.8."""
        return role.mostly_above_one and self.unit_of(role) == FRACTION

    def unit_of(self, role: ColumnRole) -> str:
        in_cells = self.table.columns[role.header].units
        return role.unit or (in_cells.unit if in_cells else "")

    def _zeroed(self, role: ColumnRole, values: Floats) -> Floats:
        return np.where(self.blanks(role.name), 0, values) if role.blank_is_zero else values

    def _coded(self, variable: Variable) -> Floats:
        role = self.by_name.get(variable.name)
        if role and variable.levels:
            column = self.study.columns.get(role.key)
            found = places(self.column(role.name).values, variable.levels, column)
            if np.isnan(found).any() and not self.column(role.name).is_text:
                # On its own, a band such as 0~5 is read as a number.
                typed = self.table.typed(role.header)
                return np.where(np.isnan(found), places(typed, variable.levels, column), found)
            return found
        if role and not role.key:
            return self.given(role.name, variable.unit)
        return self.values.get(variable.name, np.full(len(self.table.rows), np.nan))

    @cached_property
    def _given(self) -> dict[str, Floats]:
        given = dict.fromkeys(self.study.columns, np.full(len(self.table.rows), np.nan))
        for role in self.roles:
            if column := self.study.columns.get(role.key):
                given[role.key] = (
                    as_numbers(self.table.columns[role.header].values, column)
                    if column.levels or column.is_class
                    else self._zeroed(role, self.table.numbers(role.header, column.unit, role.unit))
                )
        return given


def _texts(column: TableColumn) -> list[str]:
    return list(map(cell_text, np.where(column.filled, column.values, np.array(None)).tolist()))
