"""Many cases in a few sentences, and their stretches along a chainage."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from geoopt_gui.export.report.case_table import case_name
from geoopt_gui.i18n import _, name_list, result_sentence, some_of
from geoopt_gui.project.questions.overview import Batch, batch_of
from geoopt_gui.views.numbers import number, span
from geoopt_gui.views.questions import batch as batch_views
from geoopt_gui.views.questions.case import amount


def cautious_batch(batch: Batch) -> Batch | None:
    """The same cases by the model's cautious reading, if that grades any of them worse."""
    key = f"{batch.result.variable.name}_cautious"
    if batch.result.reading != "answer" or key not in batch.results:
        return None
    cautious = batch_of(batch.answers, replace(batch.overview, result=key))
    return cautious if cautious and (cautious.grades > batch.grades).any() else None


def stretches_of(batch: Batch) -> pd.DataFrame:
    """Each run of neighbouring cases that share a grade, along the chainage."""
    along, names = batch.columns[batch.overview.chainage], batch_views.grade_names(batch)
    order = np.argsort(along, kind="stable")[: np.isfinite(along).sum()]
    grades = np.nan_to_num(batch.grades[order], nan=-1).astype(int)
    runs = np.split(np.arange(len(order)), np.flatnonzero(np.diff(grades)) + 1)
    rows = [
        (*along[order[run[[0, -1]]]], [*names, _("No answer")][grades[run[0]]], len(run))
        for run in runs
    ]
    headers = _("First chainage"), _("Last chainage"), batch_views.result_title(batch), _("Cases")
    return pd.DataFrame(rows, columns=headers)


def summary(batch: Batch) -> Iterator[str]:
    yield _("Cases assessed: {count:,}.").format(count=len(batch.grades))
    yield counts(batch)
    yield from batch_views.counts_notes(batch)
    result = batch.result
    if not len(usable := batch.ranking[~batch.far[batch.ranking]]):
        return
    if batch.is_ranked:
        yield _about_case(_("The worst case is {name}: {value}."), batch, usable[0])
    elif not result.variable.levels:
        rising = usable[np.argsort(result.values[usable])]
        yield _about_case(_("The highest is {name}: {value}."), batch, rising[-1])
        yield _about_case(_("The lowest is {name}: {value}."), batch, rising[0])


def _about_case(sentence: str, batch: Batch, row: int) -> str:
    result, name = batch.result, case_name(batch.answers, row)
    if header := batch.overview.chainage:
        name = name_list([name, f"{header} {batch.columns[header][row]:.10g}"])
    value = amount(result.variable, result.values[row])
    if result.low is not None and result.high is not None and not np.isnan(result.low[row]):
        value += f" ({span(number(result.low[row]), number(result.high[row]))})"
    return sentence.format(name=name, value=value)


def worst_grade(batch: Batch) -> Iterator[str]:
    worst = batch.grades[batch.ranking[0]]
    rows = batch.ranking[batch.grades[batch.ranking] == worst]
    grade = batch_views.grade_names(batch)[int(worst)]
    yield _("{result}: the worst is “{grade}”, in {count:,} of the {total:,} cases.").format(
        result=batch_views.result_title(batch),
        grade=grade,
        count=len(rows),
        total=len(batch.grades),
    )
    if header := batch.overview.chainage:
        spans = (
            "–".join(dict.fromkeys(f"{it:.10g}" for it in (start, end)))
            for start, end, name, _count in stretches_of(batch).itertuples(index=False)
            if name == grade
        )
        yield _("They lie at {chainage} {spans}.").format(chainage=header, spans=some_of(spans))
    elif len(rows) < len(batch.grades):
        names = some_of(case_name(batch.answers, row) for row in rows)
        yield _("They are {names}.").format(names=names)


def counts(batch: Batch) -> str:
    parts = (
        _("“{grade}” in {count:,} ({share:.0f} %)").format(grade=grade, count=count, share=share)
        for grade, count, share in batch_views.counts_table(batch).itertuples(index=False)
        if count
    )
    title = batch_views.result_title(batch)
    return result_sentence(title, name_list(parts))
