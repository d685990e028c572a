"""From a dataset's roles and row states to arrays."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from geoopt_gui.arrays import Flags, Floats, Ints
from geoopt_gui.dataset.labels import hazard_ranks, levels_of, places, plain_hazard_ranks
from geoopt_gui.dataset.roles import ColumnRole, Role, RowState, rows_in
from geoopt_gui.dataset.standard_notes import is_from_standard, open_headers
from geoopt_gui.dataset.values import TableValues
from geoopt_gui.learning.cases import Cases, Variable
from geoopt_gui.studies.study import Derivation, Study
from geoopt_gui.tables.columns import Column
from geoopt_gui.tables.matching import split_unit
from geoopt_gui.tables.sheet import Table


class Assembly:
    """A table's inputs and targets as arrays, with a row for every row of the table.

    The flags say what becomes of each row. An impossible value has it `kept_out` until the user
    decides, and the rows that are neither so nor `wrong` are `trusted`. `cases` are those `used`.
    """

    def __init__(
        self,
        table: Table,
        study: Study,
        roles: tuple[ColumnRole, ...],
        row_states: Mapping[int, RowState],
        named: tuple[str, ...],
    ) -> None:
        self.table, self.study, self.roles, self.named = table, study, roles, named
        self.row_states = row_states
        self.values = TableValues(table, study, roles)
        self.held_out = rows_in(table, row_states, "held_out")
        self.poor_fit = rows_in(table, row_states, "poor_fit")
        self.wrong = rows_in(table, row_states, "wrong")
        input_names, target_names = self._names("input"), self._names("target")
        self.impossible = {it: self.values.impossible(it) for it in (*input_names, *target_names)}
        undecided = ~rows_in(table, row_states, "included", "wrong")
        self.kept_out: Flags = np.any(list(self.impossible.values()), axis=0) & undecided
        self.trusted = ~(self.wrong | self.kept_out)
        self.inputs = tuple(self._variable(name, is_target=False) for name in input_names)
        self.targets = tuple(self._variable(name, is_target=True) for name in target_names)
        self.x, self.y = self.values.matrix(self.inputs), self.values.matrix(self.targets)

    @property
    def variables(self) -> tuple[Variable, ...]:
        return self.inputs + self.targets

    @property
    def has_named_inputs(self) -> bool:
        """Whether the user has said which columns are the inputs, which leaves nothing to guess."""
        return any(variable.name in self.named for variable in self.inputs)

    @cached_property
    def matrix(self) -> Floats:
        """(rows, variables)."""
        return np.concatenate([self.x, self.y], axis=1)

    @cached_property
    def lacks_targets(self) -> Flags:
        """Rows with no target at all."""
        return np.logical_and(np.isnan(self.y).all(axis=1), bool(self.targets))

    @cached_property
    def lacks_inputs(self) -> Flags:
        """Rows with no input at all, such as a bare sum under the target."""
        return np.logical_and(np.isnan(self.x).all(axis=1), bool(self.inputs))

    @cached_property
    def used(self) -> Flags:
        return self.trusted & ~(self.lacks_targets | self.lacks_inputs)

    @cached_property
    def in_training(self) -> Flags:
        return self.used & ~self.held_out

    @cached_property
    def trusted_values(self) -> dict[str, Floats]:
        """The study's columns, without the rows that are wrong or impossible."""
        return {key: values[self.trusted] for key, values in self.values.values.items()}

    @cached_property
    def cases(self) -> Cases:
        table, (groups, sites) = self.table, self._groups()
        below, above = (
            tuple(role.name for role in self.roles if role.header in headers)
            for headers in open_headers(table)
        )
        every = Cases(
            self.inputs,
            self.targets,
            self.x,
            self.y,
            table.rows,
            self.values.names,
            self.held_out,
            self.poor_fit,
            groups,
            table.synthetic,
            sites,
            is_from_standard(table),
            below,
            above,
        )
        return every if self.used.all() else every.take(np.flatnonzero(self.used))

    def _names(self, use: Role) -> list[str]:
        names = [role.name for role in self.roles if role.role == use]
        outputs = {column.key for column in self.study.outputs}
        names += [
            key
            for key, derivation in self.values.derivations.items()
            if (key in outputs) == (use == "target") and self._is_wanted(derivation)
        ]
        order = dict.fromkeys((*self.named, *self.study.columns, *names))
        return [name for name in order if name in names]

    def _is_wanted(self, derivation: Derivation) -> bool:
        given = self.values.by_name.get(derivation.key)
        if given and (given.role != "ignored" or self.values.column(given.name).count):
            return False
        sources = [column.key for column in self.study.sources if column.key in derivation.needs]
        uses = {self.values.by_name[key].role for key in sources}
        return derivation.key in self.named or uses == {"source"}

    def _variable(self, name: str, is_target: bool) -> Variable:
        role = self.values.by_name.get(name)
        column = self.values.study_column(name)
        symbol, stated_unit = (column.symbol, "") if column else split_unit(name)
        is_numbered = column is not None and column.is_class
        if role and (role.is_class or (self.values.column(name).is_text and not is_numbered)):
            return self._with_levels(role, column, is_target)
        low, high = self.values.limits(name)
        unit = column.unit if column else self.values.by_name[name].unit or stated_unit
        return Variable(name, symbol, unit, low=low, high=high)

    def _with_levels(self, role: ColumnRole, column: Column | None, is_target: bool) -> Variable:
        cells, trusted = self.values.column(role.name), self.trusted
        levels = levels_of(cells.take(trusted & ~self.held_out), column)
        by_hazard = is_target and role.by_hazard and column is None
        if by_hazard and (ranks := plain_hazard_ranks(levels, role.header)):
            levels = tuple(levels[place] for place in np.argsort(ranks))
        if is_target:
            tested = cells.take(trusted & self.held_out)
            is_new = np.isnan(places(tested.values, levels, column))
            levels += levels_of(tested.take(is_new), column)
        ranks = (
            plain_hazard_ranks(levels, role.header) if by_hazard else hazard_ranks(levels, column)
        )
        is_graded = ranks is not None and ranks == sorted(ranks)
        symbol = column.symbol if column else role.name
        return Variable(role.name, symbol, levels=levels, graded=is_graded)

    def _groups(self) -> tuple[Ints | None, tuple[str, ...]]:
        """Each row's group, and each group's name. A row with no site is a group of its own."""
        if not any(role.role == "group" for role in self.roles):
            return None, ()
        # Numbered in the order of the training rows, so that held-out rows shift no fold.
        order = np.argsort(self.held_out | ~self.used, kind="stable")
        sites = self.values.sites
        numbers: dict[str | int, int] = {}
        groups = np.empty(len(sites), np.int64)
        groups[order] = [numbers.setdefault(sites[it] or it, len(numbers)) for it in order.tolist()]
        return groups, tuple(name if isinstance(name, str) else "" for name in numbers)
