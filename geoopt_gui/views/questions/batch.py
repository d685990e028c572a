"""Many cases in brief, and their scores where they were measured."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from geoopt_gui.arrays import Floats
from geoopt_gui.i18n import _, name_list, result_sentence
from geoopt_gui.learning.cases import Label
from geoopt_gui.learning.evaluation.scores import SCORE_LABELS
from geoopt_gui.learning.evaluation.verdict import verdict
from geoopt_gui.learning.model.prediction import as_labels
from geoopt_gui.project.answers import Answers
from geoopt_gui.project.questions.outside_test import OutsideTest
from geoopt_gui.project.questions.overview import Batch
from geoopt_gui.studies.thresholds import look_up
from geoopt_gui.views.answers import title_of
from geoopt_gui.views.frames import frame_of, interval_columns
from geoopt_gui.views.numbers import number
from geoopt_gui.views.questions.case import amount

WORST_CASES = 20


def result_title(batch: Batch, name: str = "") -> str:
    result = batch.results[name] if name else batch.result
    if result.reading == "confidence":
        return result.variable.caption
    title = title_of(result.variable, batch.answers.predictor.study)
    return (
        _("{name}, cautious reading").format(name=title) if result.reading == "cautious" else title
    )


def grade_names(batch: Batch) -> list[str]:
    """From the calmest to the worst."""
    names = [str(level) for level in batch.result.variable.levels]
    if not names:
        cuts = [number(cut) for cut in batch.cuts]
        under, over = ("<", "≥") if batch.overview.worst == "below" else ("≤", ">")
        text = _("{low} to {high}")
        between = (text.format(low=low, high=high) for low, high in pairwise(cuts))
        names = [f"{under} {cuts[0]}", *between, f"{over} {cuts[-1]}"]
    return [names[at] for at in batch.order]


def grade_counts(batch: Batch) -> list[int]:
    return [int(np.sum(batch.grades == grade)) for grade in range(len(batch.order))]


def counts_table(batch: Batch) -> pd.DataFrame:
    """The worst first."""
    rows = list(zip(grade_names(batch), grade_counts(batch), strict=True))[::-1]
    if unanswered := int(np.isnan(batch.grades).sum()):
        rows.append((_("No answer"), unanswered))
    frame = pd.DataFrame(rows, columns=[batch.result.variable.caption, _("Cases")])
    return frame.assign(**{"%": (100 * frame.iloc[:, 1] / len(batch.grades)).round(1)})


def counts_notes(batch: Batch) -> list[str]:
    notes, opinion = list(_caveats(batch)), batch.result.opinion
    is_answer = batch.result.reading == "answer"
    if is_answer and opinion and not opinion.is_range and (count := opinion.overrules.sum()):
        text = _("Cases counted by the classical check, which is more cautious there: {count}.")
        notes.append(text.format(count=count))
    if batch.result.variable.levels and not batch.is_ranked:
        notes.append(_("The labels do not say which class is the worst."))
    if count := batch.marked.sum():
        notes.append(_("Cases unlike the known ones, or incomplete: {count}.").format(count=count))
    return notes


def case_result(batch: Batch, row: int) -> str:
    result = batch.result
    shown = amount(result.variable, result.values[row])
    return result_sentence(_("This case"), shown)


def worst_table(batch: Batch) -> pd.DataFrame:
    rows, answers, result = batch.ranking[:WORST_CASES], batch.answers, batch.result
    columns: dict[str, Any] = {_("Row"): answers.table.frame.index.to_numpy()[rows] + 1}
    if any(names := [answers.values.names[row] for row in rows]):
        columns[_("Case")] = names
    overview = batch.overview
    for header in filter(None, (overview.chainage, overview.east, overview.north)):
        cells = answers.table.frame[header].to_numpy()[rows]
        if cells.tolist() != names:
            columns.setdefault(header, cells)
    frame = pd.DataFrame(columns)
    values = as_labels(result.variable, result.values[rows])
    frame.insert(1, result.variable.caption, values, allow_duplicates=True)
    if any(marks := [answers.remarks[row] for row in rows]):
        frame.insert(frame.shape[1], _("Marks"), marks, allow_duplicates=True)
    return frame


def profile_table(batch: Batch) -> pd.DataFrame:
    """In the order of the chainage."""
    result, title, header = batch.result, result_title(batch), batch.overview.chainage
    chainages = batch.columns[header]
    columns = [(header, chainages), (title, as_labels(result.variable, result.values))]
    if result.variable.levels:
        columns.append((_("Grade, counted from the calmest"), batch.grades + 1))
    elif result.low is not None and result.high is not None:
        columns += interval_columns(title, result.low, result.high)
    placed = np.flatnonzero(~np.isnan(chainages))
    return frame_of(columns).iloc[placed[np.argsort(chainages[placed], kind="stable")]]


def _caveats(batch: Batch) -> Iterator[str]:
    prediction, result = batch.answers.prediction, batch.result
    if prediction is None:
        return
    for index, estimate in enumerate(prediction.estimates):
        if estimate.target.name != result.variable.name:
            continue
        if estimate.unreliable is not None and estimate.unreliable.any():
            text = _("Do not rely on {target}: the model is no better than a plain guess.")
            yield text.format(target=estimate.target.title)
        elif (missed := verdict(prediction.model, index).missed) and result.reading == "answer":
            text = _("The model often misses {classes}, so see the cautious reading too.")
            yield text.format(classes=name_list(missed))
    if result.reading == "confidence":
        yield _("Confidence, not a probability of failure.")
    if count := batch.far.sum():
        yield _(
            "Cases far outside the training range, whose answers must not be used: {count}."
        ).format(count=count)


def grade_scales(answers: Answers) -> list[tuple[Label, ...]]:
    """The grades of the check and of the model, each from the calmest to the worst."""
    targets = [it.target for it in answers.opinions] + [it.target for it in answers.estimates]
    scales: list[tuple[Label, ...]] = [
        it.words for it in answers.findings if it.words and it.target
    ]
    return scales + [target.levels for target in targets if target.graded]


def grade_ranks(answers: Answers, columns: Mapping[str, Any]) -> dict[str, Floats]:
    """For the columns that hold grades, which sort by hazard and not by their spelling."""
    scales = grade_scales(answers) + [it.words for it in answers.findings if not it.target]
    ranks = {}
    for header, values in columns.items():
        cells = pd.Series(values)
        if not scales or cells.dtype.kind in "fiu":
            continue
        codes, words = pd.factorize(cells.mask(cells == ""))
        if scale := next(
            (it for it in scales if len(words) <= len(it) and set(words) <= set(it)), ()
        ):
            ranks[header] = look_up(np.array([scale.index(it) for it in words], float), codes * 1.0)
    return ranks


def outside_scores_table(test: OutsideTest) -> pd.DataFrame:
    titles = {it.target.name: it.target.caption for it in test.prediction.estimates}
    frame = test.scores.assign(coverage=100 * test.scores["coverage"])
    frame = frame.dropna(axis=1, how="all").rename(index=titles)
    coverage = _("Inside the {percent:g} % interval (%)").format(
        percent=100 * test.prediction.level
    )
    headers = {key: _(label) for key, label in SCORE_LABELS.items()} | {"coverage": coverage}
    first = [key for key in ("rows", "coverage") if key in frame]
    frame = frame[[*first, *frame.columns.drop(first)]]
    return frame.rename(columns=headers).rename_axis(_("Target")).reset_index()


def measured_table(test: OutsideTest, sheet_rows: Any, target: int) -> pd.DataFrame:
    """A row for every case, measured or not."""
    estimate, measured = test.prediction.estimates[target], test.measured[:, target]
    columns = {
        _("Row"): np.asarray(sheet_rows) + 1,
        _("Measured"): as_labels(estimate.target, measured),
        _("Predicted"): as_labels(estimate.target, estimate.values),
    }
    if estimate.low is None or estimate.high is None:
        is_missed, word = np.abs(measured - estimate.values) > 0, _("Wrong class")
    else:
        columns |= {_("From"): estimate.low, _("To"): estimate.high}
        is_missed = (measured < estimate.low) | (measured > estimate.high)
        word = _("Outside the interval")
    return pd.DataFrame(columns | {_("Note"): np.array(["", word], object)[is_missed.astype(int)]})
