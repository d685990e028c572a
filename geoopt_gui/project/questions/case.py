"""One case, and what the model and the classical check say when its inputs are changed."""

from collections.abc import Container, Iterable, Iterator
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
from geoopt_gui.learning.model.prediction import Prediction
from geoopt_gui.problems import ProblemError
from geoopt_gui.project.answers import Answers, Predictor
from geoopt_gui.project.models import NamedModel
from geoopt_gui.project.physics.opinions import SecondOpinion, by_target, second_opinions
from geoopt_gui.project.physics.values import findings_for
from geoopt_gui.project.question_setup import Side
from geoopt_gui.project.questions.inputs import Adjustable, CaseValues, Changes
from geoopt_gui.studies import STUDIES
from geoopt_gui.studies.study import Expectation, Finding, Study
from geoopt_gui.studies.thresholds import Thresholds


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
    """The case that a question is about, with the model and the thresholds that answer it."""

    model: NamedModel
    thresholds: Thresholds
    level: float
    values: CaseValues
    name: str
    site: str
    is_checked: bool

    @classmethod
    def each_of(
        cls,
        predictor: Predictor,
        read: TableValues,
        rows: Iterable[int],
        supplied: Iterable[str] = (),
    ) -> Iterator["Case"]:
        model, check = predictor.model, predictor.study.check
        assert model is not None
        x = read.matrix(predictor.inputs)
        is_checked = ~withheld_rows(read, check)[0] if check else np.zeros(len(x), bool)
        for row in rows:
            by_key = {key: float(column[row]) for key, column in read.values.items()}
            values = CaseValues(model, x[row], by_key, frozenset(supplied))
            details = read.names[row], read.sites[row], bool(is_checked[row])
            yield cls(model, predictor.thresholds, predictor.level, values, *details)

    @classmethod
    def answered_in(cls, answers: Answers, row: int) -> "Case | None":
        """None unless a model has answered that row."""
        if answers.prediction is None or answers.prediction.marks.missing[row].all():
            return None
        return next(cls.each_of(answers.predictor, answers.values, [row]))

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
        return self.values.adjustables()

    @property
    def numbers(self) -> dict[str, Adjustable]:
        """The adjustable inputs that are no categories."""
        return {name: it for name, it in self.adjustables.items() if not it.variable.levels}

    def adjustable(self, name: str, is_number: bool = False) -> Adjustable:
        found = self.adjustables.get(name_among(self.model, name, self.adjustables))
        if found is None:
            raise _unknown(name, self.adjustables)
        if is_number and found.variable.levels:
            message = _("{name} is a category. Choose an input that is a number.")
            raise ProblemError("not-a-number", message.format(name=found.variable.title))
        return found

    def target_place(self, name: str) -> int:
        """With no name, the first."""
        names = [target.name for target in self.targets]
        name = name_among(self.model, name or names[0], names)
        if name not in names:
            raise _unknown(name, names)
        return names.index(name)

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
        return "above" if self.expected(target).hazard < 0 else "below"

    def usual_limit(self, target: int) -> float:
        """The first limit that the study sets for a target, or NaN if it sets none."""
        return next(iter(self.expected(target).limits(self.thresholds)), np.nan)

    def tried(self, changes: Changes, with_check: bool = True) -> Trials:
        x, values = self.values.changed(changes)
        prediction = self.model.predict(x, self.level, [self.site] * len(x))
        findings: tuple[Finding, ...] = ()
        if with_check and self.is_checked:
            findings = findings_for(self.model, x, values, self.thresholds)
        answers = by_target(prediction.estimates)
        opinions = second_opinions(self.model, answers, findings, self.thresholds)
        return Trials(changes, x, prediction, findings, opinions)


def name_among(model: NamedModel, name: str, names: Container[str]) -> str:
    """A column may be called by its name, or by its header in the model's table."""
    headers = {role.header: role.name for role in model.roles}
    return name if name in names else headers.get(name, name)


def _unknown(name: str, known: Iterable[str]) -> ProblemError:
    message = _("“{name}” is none of these: {names}.")
    return ProblemError("unknown-name", message.format(name=name, names=name_list(known)))
