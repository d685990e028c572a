"""What every question says of the case that it is asked about."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from geoopt_gui.i18n import _, name_list
from geoopt_gui.learning.cases import Variable
from geoopt_gui.learning.model.prediction import as_labels
from geoopt_gui.problems import Problem
from geoopt_gui.project.questions.case import Case, Trials
from geoopt_gui.project.questions.inputs import Adjustable
from geoopt_gui.views.numbers import number, with_unit


@dataclass(frozen=True)
class Headline:
    """An answer for large type, under its title. `caveat` stands beside it."""

    title: str
    text: str
    caveat: str = ""


def amount(variable: Variable, value: float) -> str:
    if np.isnan(value):
        return "–"
    if variable.levels:
        return str(as_labels(variable, np.array([value]))[0])
    return with_unit(number(value), variable.unit)


def percent(share: float) -> str:
    if np.isnan(share):
        return "–"
    if not 0.001 <= share <= 0.999:
        return "< 0.1 %" if share < 0.5 else "> 99.9 %"
    return f"{100 * share:.{0 if 0.1 <= share <= 0.9 else 1}f} %"


def case_text(case: Case) -> str:
    values = name_list(
        f"{it.variable.title} = {amount(it.variable, it.value)}" for it in case.adjustables.values()
    )
    text = _("The case {name}: {values}.") if case.name else _("The case: {values}.")
    return text.format(name=case.name, values=values)


def case_problems(case: Case, target: int, trials: Trials) -> Iterator[Problem]:
    """What is wrong in every trial, whatever is varied."""
    prediction = trials.prediction
    marks, estimate = prediction.marks, prediction.estimates[target]
    if estimate.unreliable is not None and estimate.unreliable.all():
        text = _("Do not rely on {target}: the model is no better than a plain guess.")
        yield Problem("unreliable", text.format(target=estimate.target.title))
    for code, text, flags in (
        ("far-outside", _("The case is far outside the training range in {inputs}."), marks.far),
        ("outside", _("Outside the training range: {inputs}."), marks.outside & ~marks.far),
        ("missing-value", _("A typical value stands in for {inputs}."), marks.missing),
    ):
        if names := [case.inputs[at].title for at in np.flatnonzero(flags.all(axis=0))]:
            yield Problem(code, text.format(inputs=name_list(names)))
    yield from (it for it in prediction.problems if it.code == "too-few-for-level")


def reversal_problems(target: Variable, inputs: Iterable[Adjustable]) -> Iterator[Problem]:
    if names := name_list(it.variable.title for it in inputs):
        text = _("Against physics: {target} moves the wrong way with {inputs}.")
        yield Problem("trend-reversed", text.format(target=target.title, inputs=names))
