"""The answers for new cases, as tables."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.i18n import _, prose
from geoopt_gui.learning.cases import Variable
from geoopt_gui.learning.model.prediction import Estimate, as_labels
from geoopt_gui.project.answers import Answers
from geoopt_gui.project.physics.opinions import SecondOpinion
from geoopt_gui.studies.study import Study
from geoopt_gui.views import physics
from geoopt_gui.views.frames import Columns, interval_columns
from geoopt_gui.views.own_columns import own_columns
from geoopt_gui.views.review import cautious_rule

# More of the user's own columns would push the answers out of sight.
_MOST_LEADING = 3


def title_of(variable: Variable, study: Study) -> str:
    column = study.columns.get(variable.name)
    return _(column.label) if column and column.levels else variable.caption


def one_case(answers: Answers, row: int) -> dict[str, Any]:
    """A table with a row for each target, class and classical result."""
    study = answers.values.study
    lines: list[tuple[Any, ...]] = [
        (title, _("Governing answer"), values[row], None, None)
        for title, values in _governing(answers, row).items()
    ]
    for estimate in answers.estimates:
        target = estimate.target
        value = as_labels(target, estimate.values[[row]])[0]
        ends = [None if end is None else end[row] for end in (estimate.low, estimate.high)]
        lines.append((title_of(target, study), _("Model"), value, *ends))
        for title, chances in confidence_columns(estimate).items():
            lines.append((title, _("Model"), chances[row], None, None))
        for title, labels in _cautious_reading(estimate, study).items():
            lines.append((title, _("Model"), labels[row], None, None))
    for key, words in answers.follow_ups.items():
        lines.append((_(study.columns[key].label), _("Model"), words[row], None, None))
    for finding in answers.findings:
        cells = [finding.text(row) if finding.words else finding.values[row], None, None]
        if finding.upper is not None:
            cells = [None, finding.values[row], finding.upper[row]]
        lines.append((finding.caption, _("Classical check"), *cells))
    headers = _("Result"), _("Given by"), _("Value"), _("From"), _("To")
    return dict(zip(headers, zip(*lines, strict=True), strict=False))


def every_case(answers: Answers) -> dict[str, Any]:
    study, values = answers.values.study, answers.values
    columns: Columns = [(_("Row"), answers.table.frame.index.to_numpy() + 1)]
    if any(values.names):
        columns.append((_("Case"), values.names))
    own = users_columns(answers)
    columns += [*own[:_MOST_LEADING], *results(answers)]
    if any(marks := marks_of(answers)):
        columns.append((_("Marks"), marks))
    for estimate in answers.estimates:
        columns += confidence_columns(estimate).items()
        if estimate.low is not None:
            columns += interval_columns(estimate.target.caption, estimate.low, estimate.high)
    if answers.check:
        columns += [(str(name), it) for name, it in answers.check.frame(titled=True).items()]
    inputs = answers.predictor.inputs
    for variable, column in zip(inputs, values.matrix(inputs).T, strict=True):
        columns.append((title_of(variable, study), as_labels(variable, column)))

    table: dict[str, Any] = {}
    for header, column in (*columns, *own[_MOST_LEADING:]):
        while header in table:
            header += " "
        table[header] = column
    return table


def users_columns(answers: Answers) -> Columns:
    """The columns of the new cases that are no inputs of the model."""
    inputs = [variable.name for variable in answers.predictor.inputs]
    # A measured value must not pass for the answer, nor take its header.
    targets = {estimate.target.name for estimate in answers.estimates}
    given = {role.header for role in answers.values.roles if role.name in targets}
    return [
        (_("{name}, measured").format(name=header) if header in given else header, cells)
        for header, cells in own_columns(answers.values, inputs).items()
    ]


def results(answers: Answers, shown: Sequence[Any] = ()) -> Columns:
    """Each target's answers, or what is `shown` for them. Governing ones come first."""
    study, governing = answers.values.study, _governing(answers)
    shown = shown or [as_labels(it.target, it.values) for it in answers.estimates]
    own = [(title_of(it.target, study), x) for it, x in zip(answers.estimates, shown, strict=True)]
    own += [(_(study.columns[key].label), words) for key, words in answers.follow_ups.items()]
    columns = []
    for name, values in own:
        if name in governing:
            columns.append((_("{name}, governing").format(name=name), governing[name]))
        columns.append(
            (_("{name}, model").format(name=name) if name in governing else name, values)
        )
    for estimate in answers.estimates:
        columns += _cautious_reading(estimate, study).items()
    return columns


def marks_of(answers: Answers, opinions: Sequence[SecondOpinion] | None = None) -> list[str]:
    """Each case's disagreements with the classical check, or with these `opinions`, and remarks."""
    opinions = answers.opinions if opinions is None else opinions
    disputes = physics.disagreement_marks(opinions, len(answers.remarks))
    return [prose(filter(None, pair)) for pair in zip(disputes, answers.remarks, strict=True)]


def answer_notes(answers: Answers) -> list[str]:
    """What the reader of a table of answers must know."""
    notes = [problem.message for problem in physics.disagreement_problems(answers.opinions)]
    has_classes = any(estimate.target.levels for estimate in answers.estimates)
    notes += dict.fromkeys(
        cautious_rule(it.target) for it in answers.estimates if it.cautious is not None
    )
    return notes + [physics.confidence_note()] * has_classes


def _governing(answers: Answers, row: int | slice = slice(None)) -> dict[str, Any]:
    """Where the check overrules the model. A typical range is no answer, so it does not."""
    return {
        title_of(it.target, answers.values.study): as_labels(it.target, it.governing)
        for it in answers.opinions
        if it.overrules[row].any() and not it.is_range
    }


def _cautious_reading(estimate: Estimate, study: Study) -> dict[str, Any]:
    if estimate.cautious is None:
        return {}
    title = _("{name}, cautious reading").format(name=title_of(estimate.target, study))
    return {title: as_labels(estimate.target, estimate.cautious)}


def confidence_columns(estimate: Estimate) -> dict[str, Floats]:
    if estimate.probabilities is None:
        return {}
    percents = np.round(100 * estimate.probabilities.T, 1)
    return {
        _("Confidence in {level} (%)").format(level=level): percent
        for level, percent in zip(estimate.target.levels, percents, strict=True)
    }
