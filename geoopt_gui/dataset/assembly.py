"""From a dataset's roles and row states to arrays."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from geoopt_gui.arrays import Flags, Floats, Ints
from geoopt_gui.dataset.labels import hazard_ranks, is_text, levels_of, places
from geoopt_gui.dataset.roles import Role
from geoopt_gui.dataset.values import TableValues
from geoopt_gui.learning.cases import Cases, Variable
from geoopt_gui.studies import STUDIES
from geoopt_gui.studies.study import Derivation
from geoopt_gui.tables.matching import split_unit

if TYPE_CHECKING:
    from geoopt_gui.dataset.dataset import Dataset


class Assembly:
    """Its arrays have a row for every row of the table. `cases` has those that are used."""

    def __init__(self, dataset: "Dataset") -> None:
        self.dataset = dataset
        self.study = STUDIES[dataset.study]
        self.values = TableValues(dataset.table, self.study, dataset.roles)
        self.held_out = dataset.rows_in("held_out")
        self.wrong = dataset.rows_in("wrong")
        input_names, target_names = self._names("input"), self._names("target")
        self.impossible = {
            name: self.values.impossible(name) & ~self.wrong
            for name in (*input_names, *target_names)
        }
        self.kept_out: Flags = np.any([self.wrong, *self.impossible.values()], axis=0)
        self.kept_out &= ~dataset.rows_in("included", "wrong")
        self.inputs = tuple(self._variable(name, is_target=False) for name in input_names)
        self.targets = tuple(self._variable(name, is_target=True) for name in target_names)
        self.x, self.y = self.values.matrix(self.inputs), self.values.matrix(self.targets)

    @cached_property
    def unanswered(self) -> Flags:
        return np.logical_and(np.isnan(self.y).all(axis=1), bool(self.targets))

    @cached_property
    def used(self) -> Flags:
        return ~(self.wrong | self.kept_out | self.unanswered)

    @cached_property
    def trusted_values(self) -> dict[str, Floats]:
        """The study's columns, without the rows that are wrong or impossible."""
        trusted = ~(self.wrong | self.kept_out)
        return {key: values[trusted] for key, values in self.values.values.items()}

    @cached_property
    def cases(self) -> Cases:
        table = self.dataset.table
        every = Cases(
            self.inputs,
            self.targets,
            self.x,
            self.y,
            table.frame.index.to_numpy(np.int64),
            self.values.names,
            self.held_out,
            self.dataset.rows_in("poor_fit"),
            self._groups(),
            table.synthetic,
        )
        return every if self.used.all() else every.take(np.flatnonzero(self.used))

    def _names(self, use: Role) -> list[str]:
        names = [role.name for role in self.dataset.roles if role.role == use]
        outputs = {column.key for column in self.study.outputs}
        names += [
            key
            for key, derivation in self.values.derivations.items()
            if (key in outputs) == (use == "target") and self._is_wanted(derivation)
        ]
        order = dict.fromkeys((*self.dataset.named, *self.study.columns, *names))
        return [name for name in order if name in names]

    def _is_wanted(self, derivation: Derivation) -> bool:
        given = self.values.by_name.get(derivation.key)
        if given and (given.role != "ignored" or self.values.cells(given.name).count()):
            return False
        sources = [column.key for column in self.study.sources if column.key in derivation.needs]
        uses = {self.values.by_name[key].role for key in sources}
        return derivation.key in self.dataset.named or uses == {"source"}

    def _variable(self, name: str, is_target: bool) -> Variable:
        role = self.values.by_name.get(name)
        column = self.study.columns.get(role.key if role else name)
        symbol, stated_unit = (column.symbol, "") if column else split_unit(name)
        is_numbered = column is not None and column.is_class
        if role and (role.is_class or (is_text(self.values.cells(name)) and not is_numbered)):
            cells, trusted = self.values.cells(name), ~(self.wrong | self.kept_out)
            levels = levels_of(cells[trusted & ~self.held_out], column)
            if is_target:
                tested = cells[trusted & self.held_out]
                levels += levels_of(tested[np.isnan(places(tested, levels, column))], column)
            ranks = hazard_ranks(levels, column)
            is_graded = ranks is not None and ranks == sorted(ranks)
            return Variable(name, symbol if column else name, levels=levels, graded=is_graded)
        if column:
            return Variable(name, symbol, column.unit, low=column.low, high=column.high)
        return Variable(name, symbol, self.values.by_name[name].unit or stated_unit)

    def _groups(self) -> Ints | None:
        headers = [role.header for role in self.dataset.roles if role.role == "group"]
        if not headers:
            return None
        frame = self.dataset.table.frame[headers]
        # Numbered in the order of the training rows, so that held-out rows shift no fold.
        order = np.argsort(self.held_out | ~self.used, kind="stable")
        numbers = frame.iloc[order].groupby(headers, sort=False).ngroup().to_numpy(float)
        numbers = np.where(np.isnan(numbers), -1 - np.arange(len(frame)), numbers)
        groups = np.empty(len(frame), np.int64)
        groups[order] = pd.factorize(numbers)[0]
        return groups
