"""Comparing as papers do: train once on most rows, and answer a few test cases."""

import time
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from geoopt_gui.arrays import Flags, Floats
from geoopt_gui.learning.cases import Cases
from geoopt_gui.learning.comparison.baselines import BASELINES
from geoopt_gui.learning.comparison.convergence import convergence, stage_errors
from geoopt_gui.learning.comparison.record import Entrant
from geoopt_gui.learning.comparison.reproduction import (
    Course,
    MethodAnswers,
    Selection,
    headline_error,
)
from geoopt_gui.learning.comparison.running import baseline_answers
from geoopt_gui.learning.settings import TrainingSettings
from geoopt_gui.learning.training.design import FoldDesign
from geoopt_gui.learning.training.folds import Split, k_folds, scored_rows
from geoopt_gui.learning.training.train import fit_designs, target_sets
from geoopt_gui.problems import ProblemError
from geoopt_gui.progress import Job, within

FOLDS = 5


def with_test_cases(cases: Cases, last: int | None, seed: int) -> tuple[Cases, Selection]:
    """Hold out the `last` rows, or else one fold. Rows that the user has held out come first.

    Near-copies of a test case are set aside, unless that would take most of the training rows.
    """
    rows = np.arange(len(cases))
    selection: Selection
    if cases.held_out.any():
        test, selection = cases.held_out, "marked"
    elif last is None:
        test, selection = np.isin(rows, next(k_folds(cases, (0,), FOLDS, seed))[0].left_out), "fold"
    elif (sites := _last_sites(cases, last)) is not None:
        test, selection = sites, "sites"
    else:
        test, selection = rows >= len(cases) - last, "last"
    copies = replace(cases, held_out=np.zeros(len(cases), bool)).copies
    alike = np.isin(copies, copies[test]) & ~test
    set_aside = cases.poor_fit | (alike & (2 * alike.sum() <= np.sum(~test)))
    return replace(cases, held_out=test, poor_fit=set_aside), selection


def shares_sites(cases: Cases) -> bool:
    groups = cases.groups
    return groups is not None and bool(np.isin(groups[cases.held_out], groups[cases.trains]).any())


def _last_sites(cases: Cases, count: int) -> Flags | None:
    """Whole sites from the end of the table, unless they would be most of it."""
    if cases.groups is None or not cases.has_sites:
        return None
    test = np.zeros(len(cases), bool)
    for group in cases.groups[::-1]:
        if test.sum() >= count:
            break
        test |= cases.groups == group
    return test if 2 * test.sum() <= len(cases) else None


def answer_test_cases(
    cases: Cases, entrants: Sequence[Entrant], runs: int, seed: int, goal: float
) -> Job[tuple[MethodAnswers, ...]]:
    """`cases` are trainable, and their held-out rows are the test. Networks train `runs` times."""
    methods, shape = [], (1, int(cases.held_out.sum()), len(cases.targets))
    for place, entrant in enumerate(entrants):
        if entrant.settings is None:
            job = _baseline(cases, entrant, seed)
        else:
            job = _networks(cases, entrant, entrant.settings.adjusted(seed=seed), runs, goal)
        start, end = place / len(entrants), (place + 1) / len(entrants)
        started = time.perf_counter()
        try:
            method = yield from within(job, start, end, entrant.title)
            methods.append(replace(method, seconds=time.perf_counter() - started))
        except ProblemError as error:
            blank = np.full(shape, np.nan), (0,) * len(cases.targets)
            methods.append(MethodAnswers(entrant, *blank, failure=error.problem.code))
    return tuple(methods)


def _split(cases: Cases, targets: tuple[int, ...]) -> Split:
    rows = scored_rows(cases, targets)
    return Split(rows[cases.trains[rows]], np.flatnonzero(cases.held_out))


def _baseline(cases: Cases, entrant: Entrant, seed: int) -> Job[MethodAnswers]:
    folds = [[_split(cases, (index,))] for index in range(len(cases.targets))]
    every = yield from baseline_answers(cases, BASELINES[entrant.key], folds, seed)
    tested = (answers[cases.held_out] for answers in every)
    columns = [it if it.ndim == 1 else it.argmax(axis=1).astype(float) for it in tested]
    return MethodAnswers(entrant, np.column_stack(columns)[None], (0,) * len(columns))


def _networks(
    cases: Cases, entrant: Entrant, settings: TrainingSettings, runs: int, goal: float
) -> Job[MethodAnswers]:
    designs = [
        FoldDesign(cases, targets, [[_split(cases, targets)] * runs], folds_only=True)
        for targets in target_sets(cases, settings)
    ]
    fitted = yield from fit_designs(designs, settings)
    coded, measured = cases.coded[cases.held_out], cases.y[cases.held_out]
    answers, shown, courses = np.empty((runs, *measured.shape)), [], []
    for (plan, curves), kind in zip(fitted.curves.items(), fitted.kinds, strict=True):
        course = convergence([stage_errors(plan, curves, runs)], goal)
        steps = sum(np.sum(np.diff(curve.evaluations) > 0, axis=1) for curve in curves)
        for index in plan.targets:
            for run, committee in enumerate(kind.committees.values()):
                outputs = committee.outputs_for(index, coded)
                answers[run, :, index] = _answers(cases, index, outputs)
            target = cases.targets[index]
            errors = [headline_error(target, measured[:, index], it) for it in answers[..., index]]
            shown.append(int(np.argmin(np.nan_to_num(errors, nan=np.inf))))
            iterations = int(np.asarray(steps)[shown[-1]])
            courses.append(Course(str(plan.runs[0].topology), iterations, course))
    return MethodAnswers(entrant, answers, tuple(shown), tuple(courses))


def _answers(cases: Cases, index: int, outputs: Floats) -> Floats:
    target = cases.targets[index]
    if target.levels:
        return outputs.argmax(axis=1).astype(float)
    return np.clip(outputs[:, 0], target.low, target.high)
