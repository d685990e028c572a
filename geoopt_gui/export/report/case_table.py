"""Cases with their inputs, answers, intervals and classical check, in one table."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from geoopt_gui.arrays import Ints
from geoopt_gui.export.data_tables import interval_notes
from geoopt_gui.export.table import ExportTable, formatted, number_format
from geoopt_gui.i18n import N_, _, name_list, prose
from geoopt_gui.learning.model.prediction import Estimate, as_labels
from geoopt_gui.project.answers import Answers
from geoopt_gui.tables.sheet import cell_text
from geoopt_gui.views.answers import answer_notes, results, title_of, users_columns
from geoopt_gui.views.frames import Columns, frame_of
from geoopt_gui.views.physics import check_text
from geoopt_gui.views.report import MOST_CASES_SIDE_BY_SIDE

_MOST_OWN_COLUMNS, _MOST_CRITERIA = 3, 3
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


def case_table(
    answers: Answers, rows: Ints, caption: str, placed_by: Sequence[str] | None = None
) -> ExportTable:
    """A few cases stand side by side. Of more, each has a row.

    For a narrow table, the columns that the cases are `placed_by` take the place of the inputs.
    """
    is_few = len(answers.table.frame) <= MOST_CASES_SIDE_BY_SIDE
    own = users_columns(answers)[: None if is_few else _MOST_OWN_COLUMNS]
    if placed_by is not None:
        own = [(header, answers.table.frame[header]) for header in placed_by]
    # As text, since a chainage or a coordinate must keep every digit.
    columns: Columns = [
        (header, [cell_text(it) if it == it else "" for it in np.asarray(cells, object)[rows]])
        for header, cells in own
    ]
    if placed_by is None:
        inputs, study = answers.predictor.inputs, answers.values.study
        given = zip(inputs, answers.values.matrix(inputs)[rows].T, strict=True)
        columns += [
            (title_of(it, study), as_labels(it, x) if it.levels else x.round(12)) for it, x in given
        ]
    first_answer = len(columns)
    texts = [answer_texts(it, rows, is_few) for it in answers.estimates]
    columns += [(name, np.asarray(it)[rows]) for name, it in results(answers, texts)]
    columns += _check(
        answers, rows, None if is_few else 2 if placed_by is not None else _MOST_CRITERIA
    )
    marks, legend = _marks(answers, rows)
    columns.append((_("Marks"), marks))
    check_notes = answers.check.notes if answers.check else ()
    notes = *interval_notes(answers), *answer_notes(answers), *check_notes, legend
    if not is_few and any(it.target.levels for it in answers.estimates):
        notes = _("In brackets after a class: the model's confidence."), *notes
    if is_few:
        frame = _side_by_side(answers, columns, first_answer)
        return ExportTable(caption, frame, tuple(filter(None, notes)))
    key: Columns = [(_("Row"), answers.table.frame.index.to_numpy()[rows] + 1)]
    if any(answers.values.names):
        key = [(_("Case"), [answers.values.names[row] for row in rows])]
    alarming = ["a" in it.split()[:1] for it in marks]
    return ExportTable(
        caption, frame_of(key + columns), tuple(filter(None, notes)), alarming=alarming
    )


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
            texts[row] = f"{formatted(values[row], digits)} ({low} – {high})"
    return texts


def _check(answers: Answers, rows: Ints, most: int | None) -> Iterator[tuple[str, list[str]]]:
    """Many criteria are summed up by their span, which is what the model is compared with."""
    findings = [it for it in answers.findings if not np.isnan(it.values[rows]).all()]
    if most is None or len(findings) <= most or not answers.opinions:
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


def _side_by_side(answers: Answers, columns: Columns, first_answer: int) -> pd.DataFrame:
    names = [case_name(answers, row) for row in range(len(answers.table.frame))]
    checked = {it.caption for it in answers.findings}
    rows = []
    for place, (header, cells) in enumerate(columns):
        kind = _("Given") if place < first_answer else _("Answer")
        kind = _("Classical check") if place >= first_answer and header in checked else kind
        texts = [
            f"{it:.6g}" if isinstance(it, float) and it == it else formatted(it) for it in cells
        ]
        if any(texts):
            rows.append(("" if place == len(columns) - 1 else kind, header, *texts))
    return pd.DataFrame(rows, columns=["", _("Item"), *(names if len(names) > 1 else [_("Value")])])
