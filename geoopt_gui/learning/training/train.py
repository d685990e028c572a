"""Training a model: plan the runs, fit them in chunks, and gather them into committees."""

import math
import time
from functools import partial

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.i18n import _
from geoopt_gui.learning import parallel
from geoopt_gui.learning.cases import Cases, shown
from geoopt_gui.learning.model.trained import Committee, Curve, Network, TrainedModel
from geoopt_gui.learning.settings import TrainingSettings
from geoopt_gui.learning.training.calibration import fit_heads
from geoopt_gui.learning.training.fitting import Chunk, Fitted
from geoopt_gui.learning.training.readiness import numbers_per_run, trainable
from geoopt_gui.learning.training.runs import Plan, plan_committee
from geoopt_gui.learning.training.weighting import shares
from geoopt_gui.network.bayesian import BayesianRegularisation
from geoopt_gui.problems import ProblemError
from geoopt_gui.progress import Job, Progress

CHUNK_NUMBERS = 500_000
# Below this, sharing the work costs more than it gains.
LEAST_SHARED_NUMBERS = 10_000


def train(cases: Cases, settings: TrainingSettings, by_fold: bool = False) -> Job[TrainedModel]:
    """`by_fold` trains a whole committee in each fold, as a comparison needs."""
    started = time.perf_counter()
    yield Progress(0.0, _("Preparing the rows"))
    used, untrained = trainable(cases, settings)
    plans = [plan_committee(used, each, settings, by_fold) for each in target_sets(used, settings)]
    chunks = [chunk for plan in plans for chunk in _chunks(plan, settings, len(plans))]
    results = yield from parallel.together([partial(chunk.fit, settings) for chunk in chunks])
    fitted = dict(zip(chunks, results, strict=True))
    committees = tuple(_committee(used, plan, fitted) for plan in plans)
    # Regularisation shrinks to the mean on purpose where there is no signal; the verdict says so.
    if not isinstance(settings.bp, BayesianRegularisation):
        for plan, committee in zip(plans, committees, strict=True):
            _refuse_collapse(plan, committee)
    return TrainedModel(
        cases=used,
        source=cases.fingerprint,
        untrained=untrained,
        settings=settings,
        committees=committees,
        heads=tuple(head for committee in committees for head in fit_heads(used, committee)),
        evaluations=sum(result.evaluations for result in results),
        seconds=time.perf_counter() - started,
    )


def target_sets(cases: Cases, settings: TrainingSettings) -> list[tuple[int, ...]]:
    """The targets of each committee."""
    every = tuple(range(len(cases.targets)))
    return [every] if settings.network.joint else [(target,) for target in every]


def _chunks(plan: Plan, settings: TrainingSettings, plan_count: int) -> list[Chunk]:
    """Runs of one shape go together, as many as fit the cache and leave work for every core."""
    chunks: list[Chunk] = []
    for topology in dict.fromkeys(run.topology for run in plan.runs):
        runs = [run for run in plan.runs if run.topology == topology]
        numbers = len(runs) * numbers_per_run(topology, plan.longest, settings)
        cores = min(math.ceil(parallel.WORKERS / plan_count), numbers // LEAST_SHARED_NUMBERS)
        size = math.ceil(len(runs) / max(cores, math.ceil(numbers / CHUNK_NUMBERS)))
        for start in range(0, len(runs), size):
            chunks.append(Chunk(plan, runs[start : start + size], len(chunks)))
    return chunks


def _committee(cases: Cases, plan: Plan, fitted: dict[Chunk, Fitted]) -> Committee:
    parts = {chunk: result for chunk, result in fitted.items() if chunk.plan is plan}
    runs = [run for chunk in parts for run in chunk.runs]
    order = [runs.index(run) for run in plan.runs]
    weights = [row for result in parts.values() for row in result.weights]
    curves = []
    for pieces in zip(*(result.curves for result in parts.values()), strict=True):
        errors = stacked([piece.errors for piece in pieces])[order]
        evaluations = stacked([piece.evaluations for piece in pieces])[order]
        curves.append(Curve(pieces[0].stage, errors, evaluations))
    evidence = [result.evidence for result in parts.values() if result.evidence is not None]
    # For classes, an equal say proved more accurate.
    by_evidence = evidence and not any(cases.targets[index].levels for index in plan.targets)
    says = shares(plan, np.concatenate(evidence)[order]) if by_evidence else np.ones(len(runs))
    networks = tuple(
        Network(
            run.topology,
            run.input_steps,
            weights[index],
            run.target_steps,
            run.team.split.left_out,
            run.team.member,
            float(say),
        )
        for run, index, say in zip(plan.runs, order, says, strict=True)
    )
    return Committee(plan.label, plan.targets, networks, tuple(curves))


def stacked(histories: list[Floats]) -> Floats:
    """Runs that ended early keep their last value."""
    steps = np.arange(max(history.shape[1] for history in histories))
    return np.vstack([history.take(steps, axis=1, mode="clip") for history in histories])


def _refuse_collapse(plan: Plan, committee: Committee) -> None:
    rows = plan.runs[0].rows[:1000]
    if np.ptp(committee.outputs(plan.x[rows]), axis=0).max() < 1e-4 * np.nanstd(plan.y[rows]):
        message = _(
            "The network for {target} collapsed to a constant: it gives one answer whatever the "
            "inputs. Lower the learning rate or the weight bound, or change the activation."
        )
        raise ProblemError("collapsed", message.format(target=shown(plan.label)))
