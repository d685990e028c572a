"""The answers for new cases, as tables."""

from typing import Any

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import Variable
from geoopt_gui.learning.model.prediction import Estimate, spelt
from geoopt_gui.project.answers import Answers
from geoopt_gui.studies.study import Study


def title_of(variable: Variable, study: Study) -> str:
    column = study.columns.get(variable.name)
    return _(column.label) if column and column.levels else variable.caption


def one_case(answers: Answers, row: int) -> dict[str, Any]:
    """A table with a row for each target, class and classical result."""
    study, lines = answers.values.study, []
    for estimate in answers.estimates:
        target = estimate.target
        value = spelt(target, estimate.values[[row]])[0]
        ends = [None if end is None else end[row] for end in (estimate.low, estimate.high)]
        lines.append((title_of(target, study), _("Network"), value, *ends))
        for title, chances in _chances(estimate).items():
            lines.append((title, _("Network"), chances[row], None, None))
    for key, words in answers.follow_ups.items():
        lines.append((_(study.columns[key].label), _("Network"), words[row], None, None))
    for finding in answers.findings:
        cells = [finding.text(row) if finding.words else finding.values[row], None, None]
        if finding.upper is not None:
            cells = [None, finding.values[row], finding.upper[row]]
        lines.append((finding.caption, _("Classical check"), *cells))
    headers = _("Result"), _("Given by"), _("Value"), _("From"), _("To")
    return dict(zip(headers, zip(*lines, strict=True), strict=False))


def every_case(answers: Answers) -> dict[str, Any]:
    study, values = answers.values.study, answers.values
    columns: list[tuple[str, Any]] = [(_("Row"), answers.table.frame.index.to_numpy() + 1)]
    if any(values.names):
        columns.append((_("Case"), values.names))
    if any(answers.remarks):
        columns.append((_("Marks"), answers.remarks))
    for estimate in answers.estimates:
        columns.append((title_of(estimate.target, study), spelt(estimate.target, estimate.values)))
    columns += [(_(study.columns[key].label), words) for key, words in answers.follow_ups.items()]
    for estimate in answers.estimates:
        columns += _chances(estimate).items()
        if estimate.low is not None:
            name = estimate.target.caption
            columns.append((_("{name}, from").format(name=name), estimate.low))
            columns.append((_("{name}, to").format(name=name), estimate.high))
    if answers.check:
        columns += [(str(name), it) for name, it in answers.check.frame(titled=True).items()]
    inputs = answers.predictor.inputs
    for variable, column in zip(inputs, values.matrix(inputs).T, strict=True):
        columns.append((title_of(variable, study), spelt(variable, column)))

    table: dict[str, Any] = {}
    for header, column in columns:
        while header in table:
            header += " "
        table[header] = column
    return table


def _chances(estimate: Estimate) -> dict[str, Floats]:
    if estimate.probabilities is None:
        return {}
    percents = np.round(100 * estimate.probabilities.T, 1)
    return {
        _("Chance of {level} (%)").format(level=level): percent
        for level, percent in zip(estimate.target.levels, percents, strict=True)
    }
