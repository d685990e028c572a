"""Cases with their inputs, answers, intervals and classical check, in one table."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from geoopt_gui.arrays import Ints
from geoopt_gui.export.data_tables import interval_notes
from geoopt_gui.export.table import ExportTable, formatted, number_format
from geoopt_gui.i18n import N_, _, name_list, prose
from geoopt_gui.learning.model.prediction import Estimate, as_labels
from geoopt_gui.project.answers import Answers
from geoopt_gui.project.questions.overview import Batch
from geoopt_gui.tables.sheet import cell_text
from geoopt_gui.views.answers import answer_notes, marks_of, results, title_of, users_columns
from geoopt_gui.views.frames import Columns, frame_of
from geoopt_gui.views.numbers import span
from geoopt_gui.views.physics import check_text

_MOST_OWN_COLUMNS, _MOST_CRITERIA, _WORST_CASES = 3, 3, 10
_MARKS = {
    "a": N_("Far outside the training range in the inputs named. Do not use the answer."),
    "b": N_("Outside the training range in the inputs named."),
    "c": N_("A combination of inputs that is unlike any training case."),
    "d": N_("The inputs named are missing, and their training mean was used."),
    "e": N_("The model and the classical check disagree."),
}


def case_name(answers: Answers, row: int) -> str:
    number = answers.table.frame.index[row] + 1
    return answers.values.names[row] or _("Row {number}").format(number=number)


def side_by_side(answers: Answers, caption: str) -> ExportTable:
    """A column for each of a few cases. Their marks are in words."""
    rows = np.arange(len(answers.table.frame))
    given = [*_as_typed(users_columns(answers), rows), *_inputs(answers, rows)]
    lines = []
    for kind, columns in (
        (_("Given"), given),
        (_("Answer"), _answers(answers, rows, in_words=True)),
        ("", [(_("Marks"), marks_of(answers))]),
        (_("Classical check"), _check(answers, rows, len(answers.findings))),
    ):
        for header, cells in columns:
            if any(texts := [formatted(cell, ".6g") for cell in cells]):
                lines.append((kind, header, *texts))
    names = [case_name(answers, row) for row in rows.tolist()] if len(rows) > 1 else [_("Value")]
    frame = pd.DataFrame(lines, columns=["", _("Item"), *names])
    return ExportTable(caption, frame, _notes(answers), alarming=[not it[0] for it in lines])


def every_case_table(answers: Answers, caption: str) -> ExportTable:
    rows = np.arange(len(answers.table.frame))
    own = users_columns(answers)[:_MOST_OWN_COLUMNS]
    last = [*_check(answers, rows, _MOST_CRITERIA), *_inputs(answers, rows)]
    return _row_by_row(answers, rows, caption, own, last)


def worst_cases_table(batch: Batch) -> ExportTable:
    """It fits an upright page, so it gives each case's place and not its inputs."""
    answers, overview, rows = batch.answers, batch.overview, batch.ranking[:_WORST_CASES]
    headers = dict.fromkeys(filter(None, (overview.chainage, overview.east, overview.north)))
    places = [(header, answers.table.frame[header]) for header in headers]
    return _row_by_row(answers, rows, _("The worst cases"), places, list(_check(answers, rows, 2)))


def _row_by_row(
    answers: Answers, rows: Ints, caption: str, own: Columns, last: Columns
) -> ExportTable:
    """The marks follow the answers at once, so that both are in the first part of a wide table."""
    key: tuple[str, Any] = _("Row"), answers.table.frame.index.to_numpy()[rows] + 1
    if any(answers.values.names):
        key = _("Case"), [answers.values.names[row] for row in rows]
    marks, legend = _marks(answers, rows)
    answered = _answers(answers, rows, in_words=False)
    frame = frame_of([key, *_as_typed(own, rows), *answered, (_("Marks"), marks), *last])
    notes = (*_notes(answers), legend) if legend else _notes(answers)
    if any(it.target.levels for it in answers.estimates):
        notes = _("In brackets after a class: the model's confidence."), *notes
    return ExportTable(caption, frame, notes, alarming=[it.startswith("a") for it in marks])


def _as_typed(columns: Columns, rows: Ints) -> Columns:
    """As text, since a chainage or a coordinate must keep every digit."""
    return [
        (header, ["" if pd.isna(it) else cell_text(it) for it in np.asarray(cells, object)[rows]])
        for header, cells in columns
    ]


def _inputs(answers: Answers, rows: Ints) -> Columns:
    inputs, study = answers.predictor.inputs, answers.values.study
    given = zip(inputs, answers.values.matrix(inputs)[rows].T, strict=True)
    return [
        (title_of(it, study), as_labels(it, x) if it.levels else x.round(12)) for it, x in given
    ]


def _answers(answers: Answers, rows: Ints, in_words: bool) -> Columns:
    texts = [answer_texts(it, rows, in_words) for it in answers.estimates]
    return [(name, np.asarray(it)[rows]) for name, it in results(answers, texts)]


def _notes(answers: Answers) -> tuple[str, ...]:
    check_notes = answers.check.notes if answers.check else ()
    return tuple(filter(None, (*interval_notes(answers), *answer_notes(answers), *check_notes)))


def answer_texts(estimate: Estimate, rows: Ints, in_words: bool = True) -> np.ndarray:
    """For these rows, each answer with its interval or its confidence. The others stay empty."""
    values, texts = estimate.values, np.full(len(estimate.values), "", object)
    digits, labels = number_format(values), as_labels(estimate.target, values)
    for row in rows[~np.isnan(values[rows])]:
        if estimate.probabilities is not None:
            share = estimate.probabilities[row].max()
            text = _("{label} (confidence {share:.0%})") if in_words else "{label} ({share:.0%})"
            texts[row] = text.format(label=labels[row], share=share)
        elif estimate.low is None or estimate.high is None or np.isnan(estimate.low[row]):
            texts[row] = formatted(values[row], digits)
        else:
            low, high = formatted(estimate.low[row], digits), formatted(estimate.high[row], digits)
            texts[row] = f"{formatted(values[row], digits)} ({span(low, high)})"
    return texts


def _check(answers: Answers, rows: Ints, most: int) -> Iterator[tuple[str, list[str]]]:
    """Many criteria are summed up by their span, which is what the model is compared with."""
    findings = [it for it in answers.findings if not np.isnan(it.values[rows]).all()]
    if len(findings) <= most or not answers.opinions:
        yield from ((it.caption, list(map(it.text, rows))) for it in findings)
        return
    for opinion in answers.opinions:
        title = _("{name}, classical check").format(
            name=title_of(opinion.target, answers.values.study)
        )
        yield (
            title,
            ["" if np.isnan(opinion.low[row]) else check_text(opinion, row) for row in rows],
        )


def _marks(answers: Answers, rows: Ints) -> tuple[list[str], str]:
    """Letters, and the legend that says once what each of them means."""
    by_letter: dict[str, list[str]] = {}
    if prediction := answers.prediction:
        marks, names = prediction.marks, np.array([it.title for it in prediction.inputs])
        flags = marks.far, marks.outside & ~marks.far, marks.combination, marks.missing
        for letter, each in zip("abcd", flags, strict=True):
            by_letter[letter] = [
                f"{letter} ({name_list(names[it])})" if it.any() else "" for it in each[rows]
            ]
        by_letter["c"] = [text[:1] for text in by_letter["c"]]
    if answers.opinions:
        disagrees = np.any([it.disagrees[rows] for it in answers.opinions], axis=0)
        by_letter["e"] = ["e" * bool(it) for it in np.atleast_1d(disagrees)]
    used = {letter: texts for letter, texts in by_letter.items() if any(texts)}
    texts = [" ".join(filter(None, (it[at] for it in used.values()))) for at in range(len(rows))]
    return texts, prose(f"({letter}) {_(_MARKS[letter])}" for letter in used)
