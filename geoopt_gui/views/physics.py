"""What the classical check and the expected trends say of a model and of its answers."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from geoopt_gui.arrays import Floats
from geoopt_gui.i18n import N_, _, name_list, prose
from geoopt_gui.learning.evaluation.scores import SCORE_LABELS
from geoopt_gui.learning.model.prediction import as_labels
from geoopt_gui.problems import Problem
from geoopt_gui.project.physics.known_cases import PhysicsReview, ScoredOpinion, Trend
from geoopt_gui.project.physics.opinions import SecondOpinion, needs_worst_class

_SCORE_HEADERS = {
    "target": N_("Target"),
    "by": N_("Given by"),
    "mean_error": N_("Mean error"),
    "in_range": N_("Share in the range"),
    **SCORE_LABELS,
}


def confidence_note() -> str:
    return _(
        "Confidence is how sure the model is of a class, among cases like the known ones. "
        "It is not a probability of failure."
    )


def answer_text(opinion: SecondOpinion, value: float) -> str:
    target = opinion.target
    if target.levels:
        return str(target.levels[int(value)])
    decimals = opinion.findings[0].decimals
    # 0.998 must not read as 1.00 beside a limit of 1.
    if value < round(value, decimals) and round(value, decimals) in opinion.limits:
        decimals += 1
        value = np.floor(value * 10**decimals) / 10**decimals
    return f"{value:z.{decimals}f}"


def check_text(opinion: SecondOpinion, row: int) -> str:
    ends = (answer_text(opinion, end[row]) for end in (opinion.low, opinion.high))
    return " – ".join(dict.fromkeys(ends))


def disagreement(opinion: SecondOpinion, row: int) -> str:
    """One row's disagreement in words, or nothing."""
    return _disagreements(opinion, np.array([row]))[0] if opinion.disagrees[row] else ""


def disagreement_in_brief(opinion: SecondOpinion, row: int) -> str:
    """To stand beneath the more cautious answer."""
    if opinion.is_range:
        is_below = opinion.model[row] < opinion.low[row]
        side = _("Below the typical range.") if is_below else _("Above the typical range.")
        return prose([side, *[_("It may understate the hazard.")] * int(opinion.overrules[row])])
    if opinion.overrules[row]:
        text = _("By the classical check. The model disagrees, and says {model}:")
    else:
        text = _("The classical check disagrees, and says {check}.")
    model = answer_text(opinion, opinion.model[row])
    return text.format(model=model, check=check_text(opinion, row))


def disagreement_marks(opinions: Sequence[SecondOpinion], rows: int) -> np.ndarray:
    marks = np.full(rows, "", object)
    for opinion in opinions:
        found = np.flatnonzero(opinion.disagrees)
        pairs = zip(marks[found], _disagreements(opinion, found), strict=True)
        marks[found] = [prose(filter(None, pair)) for pair in pairs]
    return marks


def disagreement_problems(opinions: Sequence[SecondOpinion]) -> Iterator[Problem]:
    """For a whole table. It is a warning only where the model is the less cautious."""
    for opinion in (it for it in opinions if it.disagrees.any()):
        text = _(
            "The model and the classical check disagree on {target} in {count} of {rows} cases. "
            "In {overruled} of them the model's answer is the safer-sounding one."
        )
        overruled = int(opinion.overrules.sum())
        message = text.format(
            target=opinion.target.title,
            count=opinion.disagrees.sum(),
            rows=len(opinion.model),
            overruled=overruled,
        )
        if len(opinion.model) == 1:
            message = disagreement(opinion, 0)
        yield Problem("check-disagrees", message, "warning" if overruled else "notice")


def opinion_columns(opinions: Sequence[SecondOpinion]) -> dict[str, Any]:
    """Under the names that programs use, whatever the language."""
    columns: dict[str, Any] = {}
    for opinion in opinions:
        target = opinion.target
        columns[f"{target.name}_check"] = as_labels(target, opinion.nearest)
        columns[f"{target.name}_governing"] = as_labels(target, opinion.governing)
    if opinions:
        names = np.full(len(opinions[0].model), "", object)
        for opinion in opinions:
            names[opinion.disagrees & (names != "")] += ", "
            names[opinion.disagrees] += opinion.target.name
        columns["disagrees"] = names
    return columns


def physics_problems(review: PhysicsReview) -> list[Problem]:
    return [*reversal_problems(review.trends), *_unmatched(review)]


def reversal_problems(trends: Sequence[Trend]) -> list[Problem]:
    return [Problem("trend-reversed", _reversal(it)) for it in trends if it.is_reversed]


def reversals_in_brief(review: PhysicsReview) -> str:
    inputs: dict[str, list[str]] = {}
    for trend in (it for it in review.trends if it.is_reversed):
        inputs.setdefault(trend.target.title, []).append(trend.input.title)
    text = _("Against physics: {target} moves the wrong way with {inputs}.")
    return prose(text.format(target=name, inputs=name_list(it)) for name, it in inputs.items())


def trends_note() -> str:
    return _(
        "Do not use the model to judge a change in a reversed input. It has learnt what goes "
        "together in the known cases, and not what causes what."
    )


def check_notes(review: PhysicsReview) -> list[str]:
    if not (review.scored or review.unmatched):
        return [_("The check cannot be scored: it lacks an input, or speaks of no scored target.")]
    return [*track_records(review.scored), *(it.message for it in _unmatched(review))]


def trends_table(review: PhysicsReview) -> pd.DataFrame:
    rows = [
        (
            it.target.title,
            it.input.caption,
            _expected(it),
            _("Reversed") if it.is_reversed else _("Not reversed"),
            *((it.start, it.end, it.change) if it.is_reversed else [np.nan] * 3),
        )
        for it in sorted(review.trends, key=lambda it: not it.is_reversed)
    ]
    headers = _("Target"), _("As this rises"), _("Physics expects"), _("In the model")
    return pd.DataFrame(rows, columns=[*headers, _("From"), _("To"), _("Wrong way by")])


def trends_frame(trends: Sequence[Trend]) -> pd.DataFrame:
    """Under the names that programs use."""
    rows = [
        (it.target.name, it.input.name, it.direction, it.is_reversed, it.start, it.end, it.change)
        for it in trends
    ]
    names = ["target", "input", "expected", "reversed", "start", "end", "change"]
    return pd.DataFrame(rows, columns=names)


def check_scores_frame(scored: Sequence[ScoredOpinion]) -> pd.DataFrame:
    """The model and each part of the check on the same rows, under the names that programs use."""
    lines = [line for each in scored for line in _score_lines(each)]
    return pd.DataFrame(lines).dropna(axis=1, how="all")


def check_scores_table(scored: Sequence[ScoredOpinion]) -> pd.DataFrame:
    titles = {"model": _("Model"), "governing": _("Governing answer"), "range": _("Typical range")}
    titles |= {it.key: it.title for each in scored for it in each.opinion.findings}
    targets = {each.opinion.target.name: each.opinion.target.caption for each in scored}
    frame = check_scores_frame(scored).replace({"target": targets, "by": titles})
    return frame.rename(columns=lambda key: _(_SCORE_HEADERS[key]))


def track_records(scored: Sequence[ScoredOpinion]) -> Iterator[str]:
    """How the measured cases turned out where the check was the more cautious."""
    text = _(
        "{target}: model and check disagree on {count} of {rows} measured cases. The check is the "
        "more cautious on {overruled}, and {worse} of those turned out worse than the model said."
    )
    for each in scored:
        opinion, rows = each.opinion, each.rows
        worse = opinion.hazard * (each.measured - opinion.model) > 0
        if (overruled := opinion.overrules & rows).any():
            yield text.format(
                target=opinion.target.title,
                count=np.sum(opinion.disagrees & rows),
                rows=rows.sum(),
                overruled=overruled.sum(),
                worse=np.sum(overruled & worse),
            )


def _unmatched(review: PhysicsReview) -> Iterator[Problem]:
    text = _(
        "The classes of {target} are not compared with the classical check, since their labels do "
        "not say which is which."
    )
    for target in review.unmatched:
        advice = _("Give them as words.")
        if needs_worst_class(target, review.study.columns.get(target.name)):
            advice = _("Give them as words, or choose the worst class on the Predict page.")
        yield Problem("check-unmatched", text.format(target=target.title), advice=advice)


def _disagreements(opinion: SecondOpinion, rows: np.ndarray) -> list[str]:
    if opinion.is_range:
        said = _("{target}: the model's {model} is outside the typical range, {check}.")
    elif opinion.target.levels:
        said = _("{target}: the model says {model}, but the classical check says {check}.")
    else:
        said = _(
            "{target}: the model's {model} and the classical check's {check} lie on either side "
            "of {limit:g}."
        )
    title = opinion.target.title
    return [
        said.format(
            target=title,
            model=answer_text(opinion, opinion.model[row]),
            check=check_text(opinion, row),
            limit=opinion.limit[row],
        )
        for row in rows.tolist()
    ]


def _expected(trend: Trend) -> str:
    if trend.target.levels:
        return _("More hazardous") if trend.direction > 0 else _("Less hazardous")
    return _("Rises") if trend.direction > 0 else _("Falls")


def _reversal(trend: Trend) -> str:
    if trend.target.levels and trend.direction > 0:
        text = _("Against physics: {target} gets safer as {input} rises from {start} to {end}.")
    elif trend.target.levels:
        text = _("Against physics: {target} gets worse as {input} rises from {start} to {end}.")
    elif trend.direction > 0:
        text = _("Against physics: {target} falls as {input} rises from {start} to {end}.")
    else:
        text = _("Against physics: {target} rises as {input} rises from {start} to {end}.")
    start, end = f"{trend.start:.4g}", f"{trend.end:.4g}"
    return text.format(target=trend.target.title, input=trend.input.caption, start=start, end=end)


def _score_lines(scored: ScoredOpinion) -> Iterator[dict[str, Any]]:
    opinion, rows = scored.opinion, scored.rows
    measured = scored.measured[rows]

    def line(name: str, low: Floats, high: Floats | None = None) -> dict[str, Any]:
        errors = (low if high is None else (low + high) / 2)[rows] - measured
        cells = {"target": opinion.target.name, "by": name, "rows": len(errors)}
        if opinion.target.levels:
            underrated = np.mean(errors < 0) if opinion.hazard else np.nan
            return cells | {"accuracy": np.mean(errors == 0), "underrated": underrated}
        if high is not None:
            cells["in_range"] = np.mean((low[rows] <= measured) & (measured <= high[rows]))
        return cells | {"rmse": np.sqrt(np.mean(errors**2)), "mean_error": errors.mean()}

    yield line("model", opinion.model)
    for finding in opinion.findings:
        yield line("range" if opinion.is_range else finding.key, finding.values, finding.upper)
    if opinion.overrules[rows].any() and not opinion.is_range:
        yield line("governing", opinion.governing)
