"""The inputs of one case that a question can change, and how the others follow."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.learning.cases import Variable
from geoopt_gui.project.models import NamedModel
from geoopt_gui.project.physics.values import as_study_value
from geoopt_gui.studies import STUDIES
from geoopt_gui.studies.study import Derivation, Study, level_words

# A tail is long if it reaches this many times further above the median than the least lies below.
LONG_TAIL = 5

Changes = Mapping[str, Floats]
"""New values by input, of one length. A category's are places among its levels."""


@dataclass(frozen=True)
class Adjustable:
    """An input of the model, or a raw one that derives it. The known cases span `low` to `high`.

    `usual` are those ends without a long upper tail, which would crowd a plot.
    """

    variable: Variable
    value: float
    low: float
    high: float
    usual: tuple[float, float]

    def widened(self, ends: tuple[float, float], share: float) -> tuple[float, float]:
        """With a margin, within what is possible. What was never negative does not become so."""
        low, high = ends
        margin = share * ((high - low) or abs(high) or 1)
        low = max(low - margin, low / 2) if low >= 0 else low - margin
        wider = self.possible(np.array([low, high + margin]))
        return float(wider[0]), float(wider[1])

    def possible(self, values: Floats) -> Floats:
        return np.clip(values, self.variable.low, self.variable.high)


@dataclass(frozen=True, eq=False)
class CaseValues:
    """A case as the model reads it (`x`), and as its study does (`by_key`).

    The `supplied` inputs need no value, since a question will give them.
    """

    model: NamedModel
    x: Floats
    by_key: Mapping[str, float]
    supplied: frozenset[str]

    @property
    def _study(self) -> Study:
        return STUDIES[self.model.study]

    @property
    def _inputs(self) -> tuple[Variable, ...]:
        return self.model.trained.cases.inputs

    def adjustables(self) -> dict[str, Adjustable]:
        """The model's inputs, then the raw inputs that the case gives."""
        lows, usual, highs = self._extents.tolist()
        found = {
            it.name: Adjustable(it, float(self.x[at]), lows[at], highs[at], (lows[at], usual[at]))
            for at, it in enumerate(self._inputs)
        }
        for derivation in self._derivations:
            for key in (*derivation.needs, *derivation.optional):
                if key not in found and self._has(key):
                    found[key] = self._raw_input(key)
        return found

    @cached_property
    def _extents(self) -> Floats:
        """(3, inputs): the least known values, the usual upper ends, and the greatest."""
        extents = (self.model.trained.extents[it.name] for it in self._inputs)
        low, typical, high = np.array([(it.low, it.typical, it.high) for it in extents]).T
        has_tail = (high - typical > LONG_TAIL * (typical - low)) & (typical > low)
        return np.array(
            [low, np.where(has_tail, typical + LONG_TAIL / 2 * (typical - low), high), high]
        )

    @cached_property
    def _derivations(self) -> list[Derivation]:
        """Those that give an input of the model, and that the case has the values for."""
        numbers = {it.name for it in self._inputs if not it.levels}
        return [
            derivation
            for derivation in self._study.derivations
            if derivation.key in numbers and all(map(self._has, derivation.needs))
        ]

    def _has(self, key: str) -> bool:
        return key in self.supplied or bool(np.isfinite(self.by_key[key]))

    def changed(self, changes: Changes) -> tuple[Floats, dict[str, Floats]]:
        """`x` and `by_key` for each changed copy of the case, with what the changes derive."""
        rows = max(map(len, changes.values()), default=1)
        before = {key: np.full(rows, value) for key, value in self.by_key.items()}
        values, given = dict(before), dict(changes)
        inputs = {it.name: it for it in self._inputs}
        others = {role.header for role in self.model.roles if not role.key}
        for name in changes.keys() & values.keys() - others:
            column = self._study.columns[name]
            if name in inputs:
                values[name] = as_study_value(inputs[name], column, changes[name])
            else:
                values[name] = changes[name] + bool(column.levels)
        for it in self._derivations:
            if it.key not in changes and changes.keys() & {*it.needs, *it.optional}:
                with np.errstate(all="ignore"):
                    derived, own = it.formula(values), before[it.key] / it.formula(before)
                    # A value that the case gives beside its sources moves in proportion.
                    derived = derived * np.where(np.isfinite(own), own, 1)
                values[it.key] = given[it.key] = np.where(np.isfinite(derived), derived, np.nan)
        for it in (it for it in self._derivations if it.key in changes):
            # Else the check would derive the value again, and not see the change.
            stale = set(it.needs) - changes.keys() - inputs.keys()
            values |= dict.fromkeys(stale, np.full(rows, np.nan))
        x = np.tile(self.x, (rows, 1))
        for place, name in enumerate(inputs):
            x[:, place] = given.get(name, x[:, place])
        return x, values

    def _raw_input(self, key: str) -> Adjustable:
        """Its known span is where it keeps the inputs that it derives among the known cases."""
        column, value = self._study.columns[key], self.by_key[key]
        words = level_words(column)
        variable = Variable(key, column.symbol, column.unit, words, False, column.low, column.high)
        if words:
            return Adjustable(variable, value - 1, 0, len(words) - 1, (0, len(words) - 1))
        least, most = column.low or 0, column.high or 100 * value
        grid = np.unique([least, *np.geomspace(max(least, 1e-5 * most), most, 2000)])
        x, (lows, usual, highs) = self.changed({key: grid})[0], self._extents
        steps = np.abs(np.diff(x, axis=0)) > 0
        is_moving = np.convolve(steps.any(axis=1), [1, 1]) > 0

        def span(ends: Floats) -> tuple[float, float]:
            inside = grid[is_moving & ((x >= lows) & (x <= ends))[:, steps.any(axis=0)].all(axis=1)]
            if len(inside) < 2:
                return float(np.fmax(value / 2, least)), float(np.fmin(1.5 * value or 1, most))
            return float(inside[0]), float(inside[-1])

        return Adjustable(variable, value, *span(highs), span(usual))
