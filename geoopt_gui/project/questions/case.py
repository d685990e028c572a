"""One case, and what the model and the classical check say when its inputs are changed."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from geoopt_gui.arrays import Flags, Floats
from geoopt_gui.dataset.classical import withheld_rows
from geoopt_gui.dataset.labels import places
from geoopt_gui.dataset.values import TableValues
from geoopt_gui.i18n import _, name_list
from geoopt_gui.learning.cases import Variable
from geoopt_gui.learning.model.prediction import Prediction, predict
from geoopt_gui.problems import ProblemError
from geoopt_gui.project.answers import Answers, Predictor
from geoopt_gui.project.models import NamedModel
from geoopt_gui.project.physics.opinions import SecondOpinion, by_target, second_opinions
from geoopt_gui.project.physics.values import as_study_value, findings_for
from geoopt_gui.project.question_setup import Side
from geoopt_gui.studies import STUDIES
from geoopt_gui.studies.study import Derivation, Expectation, Finding, Study, level_words
from geoopt_gui.studies.thresholds import Thresholds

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
class Trials:
    """The answers for changed copies of a case."""

    changes: Changes
    x: Floats
    prediction: Prediction
    findings: tuple[Finding, ...]
    opinions: tuple[SecondOpinion, ...]

    @property
    def outside(self) -> Flags:
        marks = self.prediction.marks
        return np.asarray((marks.outside | marks.combination).any(axis=1))

    @property
    def far(self) -> Flags:
        return np.asarray(self.prediction.marks.far.any(axis=1))

    def opinion(self, target: int) -> SecondOpinion | None:
        name = self.prediction.estimates[target].target.name
        own = (it for it in self.opinions if it.target.name == name)
        return next((it for it in own if not np.isnan(it.low).all()), None)


@dataclass(frozen=True, eq=False)
class Case:
    """A case as the model reads it (`x`), and as its study does (`values`).

    The `supplied` inputs need no value, since a question will give them.
    """

    model: NamedModel
    thresholds: Thresholds
    level: float
    x: Floats
    values: Mapping[str, float]
    name: str
    site: str
    is_checked: bool
    supplied: frozenset[str] = frozenset()

    @classmethod
    def each_of(
        cls, predictor: Predictor, read: TableValues, rows: Iterable[int] | None = None
    ) -> list["Case"]:
        model, check = predictor.model, predictor.study.check
        if model is None:
            raise ProblemError("no-model", _("This project has no trained model. Train it first."))
        x = read.matrix(predictor.inputs)
        is_checked = ~withheld_rows(read, check)[0] if check else np.zeros(len(x), bool)
        return [
            cls(
                model,
                predictor.thresholds,
                predictor.level,
                x[row],
                {key: float(column[row]) for key, column in read.values.items()},
                read.names[row],
                read.sites[row],
                bool(is_checked[row]),
            )
            for row in (range(len(x)) if rows is None else rows)
        ]

    @classmethod
    def answered_in(cls, answers: Answers, row: int) -> "Case | None":
        """None unless a model has answered that row."""
        if answers.prediction is None or answers.prediction.marks.missing[row].all():
            return None
        return cls.each_of(answers.predictor, answers.values, [row])[0]

    @property
    def study(self) -> Study:
        return STUDIES[self.model.study]

    @property
    def inputs(self) -> tuple[Variable, ...]:
        return self.model.trained.cases.inputs

    @property
    def targets(self) -> tuple[Variable, ...]:
        return self.model.trained.cases.targets

    @cached_property
    def adjustables(self) -> dict[str, Adjustable]:
        """The model's inputs, then the raw inputs that the case gives."""
        lows, usual, highs = self._extents.tolist()
        found = {
            it.name: Adjustable(it, float(self.x[at]), lows[at], highs[at], (lows[at], usual[at]))
            for at, it in enumerate(self.inputs)
        }
        for derivation in self._derivations:
            for key in (*derivation.needs, *derivation.optional):
                if key not in found and self._has(key):
                    found[key] = self._raw_input(key)
        return found

    def adjustable(self, name: str, is_number: bool = False) -> Adjustable:
        headers = {role.header: role.name for role in self.model.roles}
        found = self.adjustables.get(name) or self.adjustables.get(headers.get(name, ""))
        if found is None:
            raise _unknown(name, self.adjustables)
        if is_number and found.variable.levels:
            message = _("{name} is a category. Choose an input that is a number.")
            raise ProblemError("not-a-number", message.format(name=found.variable.title))
        return found

    def target_place(self, name: str) -> int:
        """With no name, the first."""
        names = [target.name for target in self.targets]
        headers = {role.header: role.name for role in self.model.roles}
        name = name if name in names else headers.get(name, name or names[0])
        if name not in names:
            raise _unknown(name, names)
        return names.index(name)

    def class_place(self, target: int, label: object) -> int:
        return self.level_place(self.targets[target], label)

    def level_place(self, variable: Variable, label: object) -> int:
        column = self.study.columns.get(variable.name)
        place = places(pd.Series([str(label)]), variable.levels, column)[0]
        if np.isnan(place):
            raise _unknown(str(label), map(str, variable.levels))
        return int(place)

    def expected(self, target: int) -> Expectation:
        return self.study.expected(self.targets[target].name)

    def labels_by_hazard(self, target: int) -> list[str]:
        """The worst class last, where it is known."""
        variable = self.targets[target]
        return [str(variable.levels[at]) for at in self.model.class_order(variable)]

    def hazardous_side(self, target: int) -> Side:
        return "below" if self.expected(target).hazard < 0 else "above"

    def safe_side(self, target: int) -> Side:
        return "below" if self.hazardous_side(target) == "above" else "above"

    def usual_limit(self, target: int) -> float:
        """The first limit that the study sets for a target, or NaN if it sets none."""
        return next(iter(self.expected(target).limits(self.thresholds)), np.nan)

    def tried(self, changes: Changes, with_check: bool = True) -> Trials:
        x, values = self._changed(changes)
        prediction = predict(self.model.trained, x, self.level, [self.site] * len(x))
        findings: tuple[Finding, ...] = ()
        if with_check and self.is_checked:
            findings = findings_for(self.model, x, values, self.thresholds)
        answers = by_target(prediction.estimates)
        opinions = second_opinions(self.model, answers, findings, self.thresholds)
        return Trials(changes, x, prediction, findings, opinions)

    @cached_property
    def _extents(self) -> Floats:
        """(3, inputs): the least known values, the usual upper ends, and the greatest."""
        extents = (self.model.trained.extents[it.name] for it in self.inputs)
        low, typical, high = np.array([(it.low, it.typical, it.high) for it in extents]).T
        has_tail = (high - typical > LONG_TAIL * (typical - low)) & (typical > low)
        return np.array(
            [low, np.where(has_tail, typical + LONG_TAIL / 2 * (typical - low), high), high]
        )

    @cached_property
    def _derivations(self) -> list[Derivation]:
        """Those that give an input of the model, and that the case has the values for."""
        numbers = {it.name for it in self.inputs if not it.levels}
        return [
            derivation
            for derivation in self.study.derivations
            if derivation.key in numbers and all(map(self._has, derivation.needs))
        ]

    def _has(self, key: str) -> bool:
        return key in self.supplied or bool(np.isfinite(self.values[key]))

    def _changed(self, changes: Changes) -> tuple[Floats, dict[str, Floats]]:
        rows = max(map(len, changes.values()), default=1)
        before = {key: np.full(rows, value) for key, value in self.values.items()}
        values, changed = dict(before), dict(changes)
        inputs = {it.name: it for it in self.inputs}
        others = {role.header for role in self.model.roles if not role.key}
        for name in changes.keys() & values.keys() - others:
            column = self.study.columns[name]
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
                values[it.key] = changed[it.key] = np.where(np.isfinite(derived), derived, np.nan)
        for it in (it for it in self._derivations if it.key in changes):
            # Else the check would derive the value again, and not see the change.
            stale = set(it.needs) - changes.keys() - inputs.keys()
            values |= dict.fromkeys(stale, np.full(rows, np.nan))
        x = np.tile(self.x, (rows, 1))
        for place, name in enumerate(inputs):
            x[:, place] = changed.get(name, x[:, place])
        return x, values

    def _raw_input(self, key: str) -> Adjustable:
        """Its known span is where it keeps the inputs that it derives among the known cases."""
        column, value = self.study.columns[key], self.values[key]
        words = level_words(column)
        variable = Variable(key, column.symbol, column.unit, words, False, column.low, column.high)
        if words:
            return Adjustable(variable, value - 1, 0, len(words) - 1, (0, len(words) - 1))
        least, most = column.low or 0, column.high or 100 * value
        grid = np.unique([least, *np.geomspace(max(least, 1e-5 * most), most, 2000)])
        x, (lows, usual, highs) = self._changed({key: grid})[0], self._extents
        steps = np.abs(np.diff(x, axis=0)) > 0
        is_moving = np.convolve(steps.any(axis=1), [1, 1]) > 0

        def span(ends: Floats) -> tuple[float, float]:
            inside = grid[is_moving & ((x >= lows) & (x <= ends))[:, steps.any(axis=0)].all(axis=1)]
            if len(inside) < 2:
                return float(np.fmax(value / 2, least)), float(np.fmin(1.5 * value or 1, most))
            return float(inside[0]), float(inside[-1])

        return Adjustable(variable, value, *span(highs), span(usual))


def _unknown(name: str, known: Iterable[str]) -> ProblemError:
    message = _("“{name}” is none of these: {names}.")
    return ProblemError("unknown-name", message.format(name=name, names=name_list(known)))
