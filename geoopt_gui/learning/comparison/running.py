"""Running methods and baselines on the same folds, seed after seed."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.i18n import _
from geoopt_gui.learning import parallel
from geoopt_gui.learning.cases import Cases
from geoopt_gui.learning.comparison.baselines import BASELINES, Baseline
from geoopt_gui.learning.comparison.convergence import StageErrors, convergence, stage_errors
from geoopt_gui.learning.comparison.folds import Folds, common_folds, fold_errors
from geoopt_gui.learning.comparison.record import (
    OWN,
    CompareSettings,
    Comparison,
    Entrant,
    Entry,
    Performance,
)
from geoopt_gui.learning.evaluation.scores import score
from geoopt_gui.learning.methods import METHODS, configure
from geoopt_gui.learning.settings import TrainingSettings
from geoopt_gui.learning.training.readiness import trainable
from geoopt_gui.learning.training.train import fit_teams
from geoopt_gui.problems import ProblemError
from geoopt_gui.progress import Job, Progress, as_job, within
from geoopt_gui.settings import check_choice

SHARED = ("hidden", "hidden_by_target", "joint", "seed", "holdout_last")
"""What every method takes from the user's settings, so that only the training differs."""


@dataclass(frozen=True, eq=False)
class _Round:
    """One seed of one entrant. The lists are by target."""

    answers: list[Floats]
    histories: list[list[StageErrors]]
    evaluations: int = 0


def entrants_for(
    keys: Sequence[str], own: TrainingSettings, changes: Mapping[str, Any] | None = None
) -> list[Entrant]:
    """Each of `changes` goes to every method that has such a setting."""
    shared, changes = {name: own.flat()[name] for name in SHARED}, changes or {}
    entrants, unused = [], set(changes) - set(SHARED)
    for key in dict.fromkeys(keys):
        check_choice(key, [OWN, *METHODS, *BASELINES])
        if key in BASELINES:
            entrants.append(Entrant(key))
            continue
        settings = own if key == OWN else configure(key, **shared)
        # A change of stage comes first, since it brings settings of its own.
        for names in (("optimiser", "trainer"), changes):
            known = [name for name in names if name in changes and name in settings.flat()]
            settings = settings.adjusted(**{name: changes[name] for name in known})
            unused -= set(known)
        entrants.append(Entrant(key, settings))
    if unused:
        message = _("None of the chosen methods has a setting called {names}.")
        raise ProblemError("unknown-setting", message.format(names=", ".join(sorted(unused))))
    if not entrants:
        raise ProblemError("nothing-to-compare", _("Choose at least one method or baseline."))
    return entrants


def run_comparison(
    cases: Cases, entrants: Sequence[Entrant], own: TrainingSettings, settings: CompareSettings
) -> Job[Comparison]:
    """The folds follow from `own`, whose shared settings the entrants must have."""
    yield Progress(0.0, _("Preparing the rows"))
    used, untrained = trainable(cases, own)
    seeds = tuple((own.validation.seed + step) % 2**31 for step in range(settings.seeds))
    folds = {
        seed: common_folds(used, own.adjusted(seed=seed, folds=settings.folds)) for seed in seeds
    }
    if any(entrant.settings is None for entrant in entrants):
        import_module("sklearn.ensemble")  # now, so that no baseline's time includes it
    entries = []
    for place, entrant in enumerate(entrants):
        job = _entry(used, entrant, folds, settings)
        start, end = place / len(entrants), (place + 1) / len(entrants)
        try:
            entry = yield from within(job, start, end, entrant.title)
        except ProblemError as error:
            entry = Entry(entrant, failure=error.problem.code)
        entries.append(entry)
    return Comparison(
        cases.fingerprint, cases.synthetic, used.targets, untrained, settings, seeds, tuple(entries)
    )


def _entry(
    cases: Cases, entrant: Entrant, folds: dict[int, list[Folds]], settings: CompareSettings
) -> Job[Entry]:
    rounds, seconds = [], []
    for place, (seed, seed_folds) in enumerate(folds.items()):
        started = time.perf_counter()
        if entrant.settings is None:
            job = _baseline_round(cases, BASELINES[entrant.key], seed_folds, seed)
        else:
            training = entrant.settings.adjusted(seed=seed, folds=settings.folds)
            job = _method_round(cases, training, seed_folds)
        rounds.append((yield from within(job, place / len(folds), (place + 1) / len(folds))))
        seconds.append(time.perf_counter() - started)
    performances = []
    for index, target in enumerate(cases.targets):
        answers = [each.answers[index] for each in rounds]
        errors = [
            fold_errors(cases, index, answer, by_target[index])
            for answer, by_target in zip(answers, folds.values(), strict=True)
        ]
        scores = [score(target, cases.y[:, index], answer) for answer in answers]
        curves = [each.histories[index] for each in rounds if each.histories]
        performances.append(
            Performance(
                np.array(errors),
                len({split.left_out.tobytes() for each in folds.values() for split in each[index]}),
                {name: np.array([each[name] for each in scores], float) for name in scores[0]},
                convergence(curves, settings.common_goal) if curves else None,
            )
        )
    fold_count = performances[0].fold_errors.shape[1]
    evaluations = float(np.mean([each.evaluations for each in rounds]))
    # The quickest seed is the one least slowed by other programs.
    return Entry(entrant, tuple(performances), min(seconds) / fold_count, evaluations / fold_count)


def _method_round(cases: Cases, settings: TrainingSettings, folds: list[Folds]) -> Job[_Round]:
    teams = yield from fit_teams(cases, settings, folds_only=True)
    return _Round(
        [teams.calibration(index).left_out(0).answers for index in range(len(folds))],
        [
            stage_errors(plan, curves, len(folds[index]))
            for plan, curves in teams.curves.items()
            for index in plan.targets
        ],
        teams.evaluations,
    )


def _baseline_round(cases: Cases, baseline: Baseline, folds: list[Folds], seed: int) -> Job[_Round]:
    fits = [(index, split) for index, splits in enumerate(folds) for split in splits]
    if max(len(split.training) for _index, split in fits) > baseline.most_rows:
        raise ProblemError("too-many-rows", _("There are too many rows for this baseline."))
    works = [partial(baseline.answers, cases, index, *split, seed) for index, split in fits]
    results = yield from parallel.together([partial(as_job, "", work) for work in works])
    answers = [
        np.full((len(cases), len(t.levels)) if t.levels else len(cases), np.nan)
        for t in cases.targets
    ]
    for (index, split), result in zip(fits, results, strict=True):
        answers[index][split.left_out] = result
    return _Round(answers, [])
