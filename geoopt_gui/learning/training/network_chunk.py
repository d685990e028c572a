"""Training a chunk of runs together: the swarm, and then BP from its best points."""

from array import array
from dataclasses import dataclass
from time import perf_counter

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import symbol_title
from geoopt_gui.learning.model.records import Curve
from geoopt_gui.learning.settings import TrainingSettings
from geoopt_gui.learning.training.runs import NetworkPlan, Run
from geoopt_gui.network.batch import RunBatch
from geoopt_gui.network.fitness import swarm_objective
from geoopt_gui.network.trainer import Epoch, Trainer
from geoopt_gui.problems import ProblemError
from geoopt_gui.progress import CurveSegment, Job, Progress, Stage
from geoopt_gui.swarm.optimiser import Optimiser

RANDOM_START = 0.5
SWARM_SHARE = 0.4
# An event for every iteration would cost a tenth of a small search's time.
SECONDS_BETWEEN_EVENTS = 0.005


@dataclass(frozen=True, eq=False)
class FittedChunk:
    """A chunk's result. `weights` is (runs, weights); `evaluations` are the swarms'."""

    weights: Floats
    evidence: Floats | None
    curves: tuple[Curve, ...]
    evaluations: int


@dataclass(frozen=True, eq=False)
class NetworkChunk:
    """Runs of one shape that are trained in one batch."""

    plan: NetworkPlan
    runs: list[Run]
    number: int

    def fit(self, settings: TrainingSettings) -> Job[FittedChunk]:
        swarm, bp = settings.swarm, settings.bp
        batch = self.plan.batch(self.runs)
        generators = [np.random.default_rng(run.seed) for run in self.runs]
        if bp is not None:
            batch = bp.set_aside(batch, generators)
        swarm_share = 0.0 if swarm is None else 1.0 if bp is None else SWARM_SHARE
        curves, searched, evidence = [], np.zeros(len(self.runs)), None
        if swarm is None:
            count = batch.topology.weight_count
            weights = RANDOM_START * np.array([it.uniform(-1, 1, count) for it in generators])
        else:
            log = _ErrorLog(self, "swarm", 0.0, swarm_share / swarm.iterations)
            weights, spent = yield from _search(swarm, batch, generators, log)
            curves.append(Curve(self.plan.label, "swarm", log.by_run(), spent))
            searched = spent[:, -1]
        if bp is not None:
            log = _ErrorLog(self, "bp", swarm_share, (1 - swarm_share) / bp.epochs)
            weights, _error, evidence = yield from self._refine(bp, batch, weights, log)
            errors = log.by_run()
            passes = searched[:, None] + np.arange(errors.shape[1])
            curves.append(Curve(self.plan.label, "bp", errors, passes))
        return FittedChunk(weights, evidence, tuple(curves), int(searched.sum()))

    def _refine(
        self, bp: Trainer, batch: RunBatch, weights: Floats, log: "_ErrorLog"
    ) -> Job[Epoch]:
        for step, epoch in enumerate(bp.refine(batch, weights)):
            if not step:
                first = epoch.error.copy()
            if not epoch.error.max() < 1e6 * first.max() + 1:
                raise self._diverged()
            if log.add(epoch.error):
                yield log.event()
        yield log.event()
        if np.any((epoch.error > first) & (epoch.error > 2 * _variances(batch))):
            raise self._diverged()
        return epoch

    def _diverged(self) -> ProblemError:
        message = _(
            "Training diverged for {target}: the error grew instead of falling. "
            "Lower the learning rate or the momentum."
        )
        return ProblemError("diverged", message.format(target=symbol_title(self.plan.label)))


class _ErrorLog:
    """One stage's errors, and the progress events that report them."""

    def __init__(self, chunk: NetworkChunk, stage: Stage, start: float, per_step: float) -> None:
        self._chunk, self._stage, self._start, self._per_step = chunk, stage, start, per_step
        text = _("{target}: swarm search") if stage == "swarm" else _("{target}: BP")
        self._text = text.format(target=symbol_title(chunk.plan.label))
        self._errors, self._runs = array("d"), len(chunk.runs)
        self._reported, self._due = 0, 0.0

    def add(self, errors: np.ndarray) -> bool:
        """Keep one step's errors, and say whether an event is due."""
        self._errors.fromlist(errors.tolist())
        return perf_counter() >= self._due

    def event(self) -> Progress:
        means = self.by_run(self._reported).mean(axis=0).tolist()
        self._reported += len(means)
        self._due = perf_counter() + SECONDS_BETWEEN_EVENTS
        segment = CurveSegment(self._chunk.plan.label, self._stage, self._chunk.number, means)
        return Progress(self._start + self._per_step * (self._reported - 1), self._text, segment)

    def by_run(self, first_step: int = 0) -> Floats:
        return np.array(self._errors[first_step * self._runs :]).reshape(-1, self._runs).T


def _search(
    swarm: Optimiser, batch: RunBatch, generators: list[np.random.Generator], log: _ErrorLog
) -> Job[tuple[Floats, Floats]]:
    """Each run's best weights, and the evaluations that it had spent by each iteration."""
    spent = array("d")
    for best in swarm.search(swarm_objective(batch), batch.topology.weight_count, generators):
        spent.fromlist(best.evaluations.tolist())
        if log.add(best.fitness):
            yield log.event()
    yield log.event()
    return best.position.astype(float), np.array(spent).reshape(-1, len(generators)).T


def _variances(batch: RunBatch) -> Floats:
    """The error that each run would make by answering its mean."""
    totals = np.sum(batch.y * batch.mask, axis=1, keepdims=True)
    means = totals / np.maximum(np.sum(batch.mask, axis=1, keepdims=True), 1)
    return batch.mean_square((batch.y - means) * batch.mask)
