"""Who did best on a target, and whether the others are surely behind."""

from dataclasses import dataclass

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.i18n import _, name_list, prose
from geoopt_gui.learning.cases import Variable
from geoopt_gui.learning.comparison.record import SAVED, Comparison, Entry, Performance
from geoopt_gui.problems import Problem

SIGNIFICANCE = 0.05


@dataclass(frozen=True, eq=False)
class Standing:
    """One entrant's place in a ranking.

    `p_value` is against the leader, corrected for the number of rivals; NaN for the leader.
    """

    entry: Entry
    performance: Performance
    error: float
    p_value: float

    @property
    def title(self) -> str:
        return self.entry.entrant.title

    @property
    def is_behind(self) -> bool:
        return self.p_value < SIGNIFICANCE

    @property
    def spread(self) -> float:
        return deviation(self.performance.fold_errors)

    @property
    def judgement(self) -> str:
        if np.isnan(self.p_value):
            return _("Lowest error")
        return _("Worse") if self.is_behind else _("Within the noise")


def ranking(comparison: Comparison, index: int) -> list[Standing]:
    """Lowest error first."""
    target = comparison.targets[index]
    errors = {entry: _error(target, entry.performances[index]) for entry in comparison.finished}
    ranked = sorted(errors, key=errors.__getitem__)
    performances = [entry.performances[index] for entry in ranked]
    p_values = [
        np.nan,
        *holm(np.array([paired_p_value(each, performances[0]) for each in performances[1:]])),
    ]
    return [
        Standing(entry, entry.performances[index], errors[entry], float(p_value))
        for entry, p_value in zip(ranked, p_values, strict=False)
    ]


def paired_p_value(one: Performance, other: Performance) -> float:
    """Nadeau and Bengio's corrected resampled t-test, two-sided, on the errors of the folds.

    Folds share training rows, so more seeds cannot make the sampling noise vanish.
    """
    from scipy.special import stdtr

    gaps = one.fold_errors - other.fold_errors
    gaps = gaps[~np.isnan(gaps)]
    count = min(len(gaps), one.distinct_folds)
    if count < 2 or not gaps.any():
        return 1.0
    variance = gaps.var(ddof=1) * (1 / count + 1 / (one.fold_errors.shape[1] - 1))
    t = abs(gaps.mean()) / np.sqrt(variance) if variance else np.inf
    return float(2 * stdtr(count - 1, -t))


def holm(p_values: Floats) -> Floats:
    """Holm's correction for making several tests at once."""
    order, corrected = np.argsort(p_values), np.empty_like(p_values)
    corrected[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(corrected, 1)


def deviation(values: Floats) -> float:
    known = values[~np.isnan(values)]
    return float(known.std(ddof=1)) if len(known) > 1 else np.nan


def conclusion(standings: list[Standing]) -> str:
    if len(standings) < 2:
        return _("A ranking needs at least two methods or baselines that finish.")
    leader, *rivals = standings
    level = [rival for rival in rivals if not rival.is_behind]
    if level:
        sentence = _(
            "{leader} has the lowest error, but its lead is within the noise against: {rivals}."
        )
    else:
        sentence = _("{leader} has the lowest error, and its lead is larger than the noise.")
    sentences = [sentence.format(leader=leader.title, rivals=name_list(r.title for r in level))]
    if _nothing_beats_the_mean(standings):
        sentences.append(_("No method surely beats always giving the same answer."))
    sentences.append(_("The score of a winner picked from several is optimistic."))
    return prose(sentences)


def _nothing_beats_the_mean(standings: list[Standing]) -> bool:
    keys = [standing.entry.entrant.key for standing in standings]
    if "mean" not in keys:
        return False
    *ahead, mean = (standing.performance for standing in standings[: keys.index("mean") + 1])
    return all(paired_p_value(each, mean) * (len(keys) - 1) >= SIGNIFICANCE for each in ahead)


def comparison_problems(comparison: Comparison) -> list[Problem]:
    """What a reader must know besides the ranking."""
    problems = synthetic_warning(comparison.synthetic, comparison.from_standard)
    if comparison.by_site:
        message = _("Each fold leaves out whole sites, so these are the errors at a new site.")
        problems.append(Problem("by-site", message, "notice"))
    saved = [it.entrant.title for it in comparison.finished if it.entrant.key.startswith(SAVED)]
    if saved:
        message = _(
            "{models}: the saved settings and inputs were trained afresh in each fold, so that no "
            "row scores a model that it trained."
        )
        problems.append(Problem("retrained", message.format(models=name_list(saved)), "notice"))
    for target in comparison.untrained:
        message = _("{target} was left out: it has too few measured values that differ.")
        problems.append(Problem("untrained", message.format(target=target.title), "notice"))
    for entry in comparison.entries:
        if entry.failure:
            message = failure_text(entry.failure).format(method=entry.entrant.title)
            problems.append(Problem(entry.failure, message))
    return problems


def synthetic_warning(synthetic: bool, from_standard: bool = False) -> list[Problem]:
    message = _("Scored on synthetic rows: demonstration data, not for design.")
    if from_standard:
        message = _("Scored on rows drawn from your grading standard, not on cases from the field.")
    return [Problem("synthetic", message)] if synthetic else []


def failure_text(code: str) -> str:
    too_large = _("{method} is not ranked: the network is too large for it. Use fewer nodes.")
    return {
        "diverged": _("{method} is not ranked: its training diverged. Lower the learning rate."),
        "collapsed": _("{method} is not ranked: it gave one answer whatever the inputs."),
        "too-many-rows": _("{method} is not ranked: it would take too long on this many rows."),
        "missing-input": _("{method} is not ranked: the table lacks some of its inputs."),
        "too-large": too_large,
        "too-many-weights": too_large,
    }.get(code, _("{method} is not ranked: the folds leave it too few rows to learn from."))


def _error(target: Variable, performance: Performance) -> float:
    """Over all left-out rows, averaged over the seeds."""
    if target.levels:
        return float(100 - 100 * performance.scores["accuracy"].mean())
    return float(performance.scores["rmse"].mean())
