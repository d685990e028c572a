"""Running methods and baselines on the same folds, seed after seed."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.i18n import _
from geoopt_gui.learning import parallel
from geoopt_gui.learning.cases import Cases
from geoopt_gui.learning.comparison.baselines import BASELINES, Baseline, load_library
from geoopt_gui.learning.comparison.convergence import StageErrors, convergence, stage_errors
from geoopt_gui.learning.comparison.entrants import cases_for
from geoopt_gui.learning.comparison.folds import Folds, common_folds, fold_errors
from geoopt_gui.learning.comparison.record import (
    CompareSettings,
    Comparison,
    Entrant,
    Entry,
    Performance,
)
from geoopt_gui.learning.evaluation.scores import score
from geoopt_gui.learning.settings import TrainingSettings
from geoopt_gui.learning.training.checks import trainable
from geoopt_gui.learning.training.design import FoldDesign
from geoopt_gui.learning.training.folds import LEAST_TRAINING_ROWS, Split, scored_rows, spans_sites
from geoopt_gui.learning.training.train import fit_designs, target_sets
from geoopt_gui.problems import ProblemError
from geoopt_gui.progress import Job, Progress, as_job, within


@dataclass(frozen=True, eq=False)
class _SeedResult:
    """One seed of one entrant. The lists are by target."""

    answers: list[Floats]
    histories: list[list[StageErrors]]
    evaluations: int = 0


def run_comparison(
    cases: Cases, entrants: Sequence[Entrant], own: TrainingSettings, settings: CompareSettings
) -> Job[Comparison]:
    """`own` gives the seed and the held-out rows. Every entrant is trained afresh in each fold."""
    yield Progress(0.0, _("Preparing the rows"))
    used, untrained = trainable(cases, own)
    seeds = tuple((own.validation.seed + step) % 2**31 for step in range(settings.seeds))
    # One network for all targets needs the same folds for all, and then every entrant gets those.
    joint = any(it and it.network.joint for it in (own, *(each.settings for each in entrants)))
    splitting = own.adjusted(folds=settings.folds, joint=joint)
    folds = {seed: common_folds(used, splitting.adjusted(seed=seed)) for seed in seeds}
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
        cases.fingerprint,
        cases.synthetic,
        used.targets,
        untrained,
        settings,
        seeds,
        tuple(entries),
        any(spans_sites(used, scored_rows(used, (at,))) for at in range(len(used.targets))),
        cases.from_standard,
    )


def _entry(
    cases: Cases, entrant: Entrant, folds: dict[int, list[Folds]], settings: CompareSettings
) -> Job[Entry]:
    cases, results, seconds = cases_for(entrant, cases), [], []
    if entrant.settings is None:
        # On every core at once, and before the clock starts.
        loading = partial(as_job, "", load_library)
        yield from within(parallel.in_parallel([loading] * parallel.WORKERS), 0, 0)
    for place, (seed, seed_folds) in enumerate(folds.items()):
        started = time.perf_counter()
        if entrant.settings is None:
            job = _run_baseline(cases, BASELINES[entrant.key], seed_folds, seed)
        else:
            training = entrant.settings.adjusted(seed=seed, folds=settings.folds)
            job = _run_method(cases, training, seed_folds)
        results.append((yield from within(job, place / len(folds), (place + 1) / len(folds))))
        seconds.append(time.perf_counter() - started)
    performances = []
    for index, target in enumerate(cases.targets):
        answers = [each.answers[index] for each in results]
        errors = [
            fold_errors(cases, index, answer, by_target[index])
            for answer, by_target in zip(answers, folds.values(), strict=True)
        ]
        scores = [score(target, cases.y[:, index], answer) for answer in answers]
        curves = [each.histories[index] for each in results if each.histories]
        performances.append(
            Performance(
                np.array(errors),
                len({split.left_out.tobytes() for each in folds.values() for split in each[index]}),
                {name: np.array([each[name] for each in scores], float) for name in scores[0]},
                convergence(curves, settings.common_goal) if curves else None,
            )
        )
    fold_count = performances[0].fold_errors.shape[1]
    evaluations = float(np.mean([each.evaluations for each in results]))
    # The quickest seed is the one least slowed by other programs.
    return Entry(entrant, tuple(performances), min(seconds) / fold_count, evaluations / fold_count)


def _run_method(cases: Cases, settings: TrainingSettings, folds: list[Folds]) -> Job[_SeedResult]:
    designs = [
        FoldDesign(
            cases,
            targets,
            [_with_measured_rows(cases, targets, folds[targets[0]])],
            folds_only=True,
        )
        for targets in target_sets(cases, settings)
    ]
    fitted = yield from fit_designs(designs, settings)
    return _SeedResult(
        [fitted.calibration(index).left_out(0).answers for index in range(len(folds))],
        [
            stage_errors(plan, curves, len(folds[index]))
            for plan, curves in fitted.curves.items()
            for index in plan.targets
        ],
        fitted.evaluations,
    )


def _with_measured_rows(cases: Cases, targets: tuple[int, ...], folds: Folds) -> Folds:
    """The folds that all targets share, without the training rows that lack these targets."""
    known = np.asarray(~np.isnan(cases.y[:, targets]).all(axis=1))
    splits = [Split(training[known[training]], left_out) for training, left_out in folds]
    if min(len(split.training) for split in splits) < LEAST_TRAINING_ROWS:
        raise ProblemError("too-few-rows", _("The folds leave too few rows to learn from."))
    return splits


def _run_baseline(
    cases: Cases, baseline: Baseline, folds: list[Folds], seed: int
) -> Job[_SeedResult]:
    return _SeedResult((yield from baseline_answers(cases, baseline, folds, seed)), [])


def baseline_answers(
    cases: Cases, baseline: Baseline, folds: list[Folds], seed: int
) -> Job[list[Floats]]:
    """By target, for every row. NaN for a row that is not left out."""
    fits = [(index, split) for index, splits in enumerate(folds) for split in splits]
    if max(len(split.training) for _index, split in fits) > baseline.most_rows:
        raise ProblemError("too-many-rows", _("There are too many rows for this baseline."))
    works = [partial(baseline.answers, cases, index, *split, seed) for index, split in fits]
    results = yield from parallel.in_parallel([partial(as_job, "", work) for work in works])
    answers = [cases.no_answers(index) for index in range(len(cases.targets))]
    for (index, split), result in zip(fits, results, strict=True):
        answers[index][split.left_out] = result
    return answers
