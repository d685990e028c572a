"""How fast a method's training error fell, on a scale that all methods share.

Methods scale their targets differently, so each error is divided by that of answering the mean.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from geoopt_gui.arrays import Floats, Ints
from geoopt_gui.learning.comparison.record import Convergence, Trace
from geoopt_gui.learning.model.records import Curve
from geoopt_gui.learning.training.networks import stack_histories
from geoopt_gui.learning.training.runs import NetworkPlan
from geoopt_gui.progress import Stage

_MOST_POINTS = 400


class StageErrors(NamedTuple):
    """The networks' mean training errors in one stage of one seed, as (folds, steps)."""

    stage: Stage
    errors: Floats
    evaluations: Floats


def stage_errors(plan: NetworkPlan, curves: list[Curve], folds: int) -> list[StageErrors]:
    """The plan trained a whole committee in each fold."""

    def by_fold(values: Floats) -> Floats:
        return values.reshape(folds, -1, values.shape[1]).mean(axis=1)

    plain = plan.mean_errors()[:, None]
    return [
        StageErrors(it.stage, by_fold(it.errors / plain), by_fold(it.evaluations)) for it in curves
    ]


def convergence(seeds: Sequence[list[StageErrors]], goal: float) -> Convergence:
    traces: list[Trace] = []
    stages: list[tuple[Floats, Floats, Floats]] = []
    for parts in zip(*seeds, strict=True):
        errors = stack_histories([part.errors for part in parts])
        evaluations = stack_histories([part.evaluations for part in parts])
        # A run that has ended spends nothing more, and its iterations stop counting.
        spending = np.diff(evaluations, prepend=evaluations[:, :1]) > 0
        iterations = np.cumsum(spending, axis=1, dtype=np.float64)
        if stages:
            iterations += stages[-1][0][:, -1:]
        stages.append((iterations, evaluations, errors))
        shown = _thinned(errors.shape[1])
        medians = (np.median(values[:, shown], axis=0) for values in stages[-1])
        traces.append(Trace(parts[0].stage, *medians))
    iterations, evaluations, errors = (np.hstack(values) for values in zip(*stages, strict=True))
    reached = errors <= goal
    first = np.arange(len(errors)), reached.argmax(axis=1)
    to_goal = np.where(reached.any(axis=1), [iterations[first], evaluations[first]], np.nan)
    return Convergence(
        tuple(traces), errors[:, -1].reshape(len(seeds), -1), *to_goal.reshape(2, len(seeds), -1)
    )


def _thinned(count: int) -> Ints:
    """Every early step, where the error falls fastest, and ever fewer later ones."""
    if count <= _MOST_POINTS:
        return np.arange(count)
    return np.unique(np.geomspace(1, count, _MOST_POINTS).round().astype(np.int64)) - 1
