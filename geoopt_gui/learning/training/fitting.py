"""Training a chunk of runs together: the swarm, and then BP from its best points."""

from dataclasses import dataclass

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import shown
from geoopt_gui.learning.model.records import Curve
from geoopt_gui.learning.settings import TrainingSettings
from geoopt_gui.learning.training.runs import NetworkPlan, Run
from geoopt_gui.network.batch import RunBatch
from geoopt_gui.network.fitness import swarm_objective
from geoopt_gui.problems import ProblemError
from geoopt_gui.progress import CurvePoint, Job, Progress, Stage

RANDOM_START = 0.5


@dataclass(frozen=True, eq=False)
class Fitted:
    """A chunk's result. `weights` is (runs, weights); `evaluations` are the swarms'."""

    weights: Floats
    evidence: Floats | None
    curves: tuple[Curve, ...]
    evaluations: int


@dataclass(frozen=True, eq=False)
class Chunk:
    """Runs of one shape that are trained in one batch."""

    plan: NetworkPlan
    runs: list[Run]
    number: int

    def fit(self, settings: TrainingSettings) -> Job[Fitted]:
        swarm, bp = settings.swarm, settings.bp
        batch = self.plan.batch(self.runs)
        dimensions = batch.topology.weight_count
        generators = [np.random.default_rng(run.seed) for run in self.runs]
        if bp is not None:
            batch = bp.set_aside(batch, generators)
        swarm_share = 0.0 if swarm is None else 1.0 if bp is None else 0.4
        curves, searched, evidence = [], np.zeros(len(self.runs)), None

        if swarm is None:
            weights = RANDOM_START * np.array([g.uniform(-1, 1, dimensions) for g in generators])
        else:
            text = _("{target}: swarm search").format(target=shown(self.plan.label))
            errors, spent = [], []
            for step, best in enumerate(
                swarm.search(swarm_objective(batch), dimensions, generators)
            ):
                errors.append(best.fitness.astype(float))
                spent.append(best.evaluations.copy())
                fraction = swarm_share * step / swarm.iterations
                yield Progress(fraction, text, self._point("swarm", step, errors[-1]))
            weights = best.position.astype(float)
            curves.append(
                Curve(self.plan.label, "swarm", np.array(errors).T, np.array(spent, float).T)
            )
            searched = curves[0].evaluations[:, -1]

        if bp is not None:
            text = _("{target}: BP").format(target=shown(self.plan.label))
            errors = []
            for step, epoch in enumerate(bp.refine(batch, weights)):
                errors.append(epoch.error.copy())
                if not epoch.error.max() < 1e6 * errors[0].max() + 1:
                    raise self._diverged()
                fraction = swarm_share + (1 - swarm_share) * step / bp.epochs
                yield Progress(fraction, text, self._point("bp", step, epoch.error))
            if np.any((errors[-1] > errors[0]) & (errors[-1] > 2 * _variances(batch))):
                raise self._diverged()
            weights, evidence = epoch.weights, epoch.evidence
            passes = searched[:, None] + np.arange(len(errors))
            curves.append(Curve(self.plan.label, "bp", np.array(errors).T, passes))
        return Fitted(weights, evidence, tuple(curves), int(searched.sum()))

    def _point(self, stage: Stage, step: int, errors: Floats) -> CurvePoint:
        mean = sum(errors.tolist()) / len(errors)
        return CurvePoint(self.plan.label, stage, self.number, step, mean)

    def _diverged(self) -> ProblemError:
        message = _(
            "Training diverged for {target}: the error grew instead of falling. "
            "Lower the learning rate or the momentum."
        )
        return ProblemError("diverged", message.format(target=shown(self.plan.label)))


def _variances(batch: RunBatch) -> Floats:
    """The error that each run would make by answering its mean."""
    totals = np.sum(batch.y * batch.mask, axis=1, keepdims=True)
    means = totals / np.maximum(np.sum(batch.mask, axis=1, keepdims=True), 1)
    return batch.mean_square((batch.y - means) * batch.mask)
