"""Choosing the width of one hidden layer, and scoring that choice on rows that had no say in it."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from geoopt_gui.arrays import Floats
from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import LEAST_ROWS, Cases, Variable
from geoopt_gui.learning.comparison.baselines import INNER_FOLDS, for_tuning
from geoopt_gui.learning.comparison.folds import common_folds, error_label, fold_errors
from geoopt_gui.learning.settings import TrainingSettings
from geoopt_gui.learning.training.checks import trainable
from geoopt_gui.learning.training.train import fit_committees, target_sets
from geoopt_gui.problems import ProblemError
from geoopt_gui.progress import Job, Progress, within

SIZES = (2, 3, 4, 6, 8, 12, 16, 24)
OUTER_FOLDS = 5
# A size is judged on a small committee, since a full one would take many times longer.
_MOST_MEMBERS = 2


@dataclass(frozen=True, eq=False)
class SizeSearch:
    """One target's search for a hidden size.

    `errors` is (sizes, folds). `fold_picks` were chosen on each fold's training rows.
    """

    target: Variable
    errors: Floats
    size: int
    fold_picks: tuple[int, ...]

    @property
    def honest_error(self) -> float:
        """Each fold's error at the size that was picked without it."""
        picked = [self.errors[SIZES.index(size), at] for at, size in enumerate(self.fold_picks)]
        return float(np.nanmean(picked))

    def table(self) -> pd.DataFrame:
        errors = pd.DataFrame(self.errors)
        return pd.DataFrame(
            {
                "hidden": SIZES,
                "error": errors.mean(axis=1),
                "standard_error": errors.sem(axis=1),
                "picked": [self.fold_picks.count(size) for size in SIZES],
            }
        )

    def conclusion(self) -> str:
        return _(
            "Hidden nodes for {target}: {size}, the fewest within one standard error of the best. "
            "Choosing in this way gives {score} = {error:.3g} on rows that had no say in it."
        ).format(
            target=self.target.title,
            size=self.size,
            score=error_label(self.target),
            error=self.honest_error,
        )


def find_hidden_sizes(cases: Cases, settings: TrainingSettings) -> Job[list[SizeSearch]]:
    """A search for each target. Held-out rows take no part."""
    yield Progress(0.0, _("Preparing the rows"))
    used, _untrained = trainable(cases, settings)
    members = min(settings.validation.members, _MOST_MEMBERS)
    settings = settings.adjusted(
        kinds="networks", members=members, folds=OUTER_FOLDS, holdout_last=0
    )
    sets, searches = target_sets(used, settings), []
    for place, targets in enumerate(sets):
        variables = tuple(used.targets[index] for index in targets)
        job = _nested(replace(used, targets=variables, y=used.y[:, targets]), settings)
        text = _("Finding the hidden size for {target}").format(
            target=", ".join(variable.title for variable in variables)
        )
        searches += yield from within(job, place / len(sets), (place + 1) / len(sets), text)
    return searches


def with_sizes(settings: TrainingSettings, searches: list[SizeSearch]) -> TrainingSettings:
    if len({search.size for search in searches}) == 1:
        return settings.adjusted(hidden=searches[0].size)
    return settings.adjusted(hidden={search.target.name: search.size for search in searches})


def _nested(cases: Cases, settings: TrainingSettings) -> Job[list[SizeSearch]]:
    inner_cases = [for_tuning(cases, rows) for rows, _left_out in common_folds(cases, settings)[0]]
    if not all(_trains_every_target(each, settings) for each in inner_cases):
        message = _(
            "Too few rows to search for a hidden size: every fold must leave at least {least} "
            "different cases to train on. Keep the network small instead."
        )
        raise ProblemError("too-few-rows", message.format(least=LEAST_ROWS))
    share, picks = 1 / (len(inner_cases) + 1), []
    for place, inner in enumerate(inner_cases):
        job = _errors_by_size(inner, settings.adjusted(folds=INNER_FOLDS))
        picks.append(_pick((yield from within(job, place * share, (place + 1) * share))))
    errors = yield from within(_errors_by_size(cases, settings), 1 - share, 1)
    return [
        SizeSearch(target, errors[index], _pick(errors), tuple(picks))
        for index, target in enumerate(cases.targets)
    ]


def _trains_every_target(cases: Cases, settings: TrainingSettings) -> bool:
    try:
        return not trainable(cases, settings)[1]
    except ProblemError:
        return False


def _errors_by_size(cases: Cases, settings: TrainingSettings) -> Job[Floats]:
    """(targets, sizes, folds), with NaN for a size whose training failed."""
    folds = common_folds(cases, settings)
    errors = np.full((len(cases.targets), len(SIZES), len(folds[0])), np.nan)
    failures = []
    for place, size in enumerate(SIZES):
        job = fit_committees(cases, settings.adjusted(hidden=size), folds_only=True)
        try:
            fitted = yield from within(job, place / len(SIZES), (place + 1) / len(SIZES))
        except ProblemError as error:
            failures.append(error)
            continue
        for index, splits in enumerate(folds):
            answers = fitted.calibration(index).left_out(0).answers
            errors[index, place] = fold_errors(cases, index, answers, splits)
    if len(failures) == len(SIZES):
        raise failures[0]
    return errors


def _pick(errors: Floats) -> int:
    """The smallest size within one standard error of the best. Targets weigh equally."""
    typical = np.nanmean(errors, axis=(1, 2), keepdims=True)
    relative = np.ma.masked_invalid(errors / np.where(typical > 0, typical, 1)).mean(axis=0)
    means = relative.mean(axis=1).filled(np.inf)
    best = relative[means.argmin()].compressed()
    allowance = best.std(ddof=1) / np.sqrt(len(best)) if len(best) > 1 else 0
    return SIZES[np.argmax(means <= means.min() + allowance)]
