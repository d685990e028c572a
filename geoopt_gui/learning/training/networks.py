"""Sharing a plan's runs out in chunks, and gathering the fitted networks into committees."""

import math
from dataclasses import replace

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.i18n import _
from geoopt_gui.learning import parallel
from geoopt_gui.learning.cases import symbol_title
from geoopt_gui.learning.model.committee import Committee
from geoopt_gui.learning.model.members.network import Network
from geoopt_gui.learning.model.records import Curve
from geoopt_gui.learning.settings import TrainingSettings
from geoopt_gui.learning.training.checks import numbers_per_run
from geoopt_gui.learning.training.design import FittedKind
from geoopt_gui.learning.training.evidence import evidence_shares, log_jacobian
from geoopt_gui.learning.training.network_chunk import FittedChunk, NetworkChunk
from geoopt_gui.learning.training.runs import NetworkPlan
from geoopt_gui.problems import ProblemError

CHUNK_NUMBERS = 500_000
# Below this, sharing the work costs more than it gains.
LEAST_SHARED_NUMBERS = 10_000


def network_chunks(
    plan: NetworkPlan, settings: TrainingSettings, plan_count: int
) -> list[NetworkChunk]:
    """Runs of one shape go together, as many as fit the cache and leave work for every core."""
    chunks: list[NetworkChunk] = []
    for topology in dict.fromkeys(run.topology for run in plan.runs):
        runs = [run for run in plan.runs if run.topology == topology]
        numbers = len(runs) * numbers_per_run(topology, plan.longest, settings)
        cores = min(math.ceil(parallel.WORKERS / plan_count), numbers // LEAST_SHARED_NUMBERS)
        size = math.ceil(len(runs) / max(cores, math.ceil(numbers / CHUNK_NUMBERS)))
        for start in range(0, len(runs), size):
            chunks.append(NetworkChunk(plan, runs[start : start + size], len(chunks)))
    return chunks


def gather_committees(
    plan: NetworkPlan, fitted: dict[NetworkChunk, FittedChunk]
) -> tuple[FittedKind, list[Curve]]:
    """The curves have their runs in the plan's order."""
    parts = {chunk: result for chunk, result in fitted.items() if chunk.plan is plan}
    runs = [run for chunk in parts for run in chunk.runs]
    order = [runs.index(run) for run in plan.runs]
    rows = [row for result in parts.values() for row in result.weights]
    weights = [rows[place] for place in order]
    curves = []
    for pieces in zip(*(result.curves for result in parts.values()), strict=True):
        errors = stack_histories([piece.errors for piece in pieces])[order]
        evaluations = stack_histories([piece.evaluations for piece in pieces])[order]
        curves.append(replace(pieces[0], errors=errors, evaluations=evaluations))
    known = [result.evidence for result in parts.values() if result.evidence is not None]
    # For classes, equal shares proved more accurate.
    evidence = np.concatenate(known)[order] if known and max(plan.widths) == 1 else None
    committees = {}
    for subsample in dict.fromkeys(run.subsample for run in plan.runs):
        places = [place for place, run in enumerate(plan.runs) if run.subsample is subsample]
        own, shares = [plan.runs[place] for place in places], np.ones(len(places))
        if evidence is not None:
            changes = [log_jacobian(run.target_steps, plan.y[run.rows]) for run in own]
            shares = evidence_shares(evidence[places] + changes, len(subsample.split.training))
        networks = (
            Network(run.input_steps, run.target_steps, float(share), run.topology, weights[place])
            for run, place, share in zip(own, places, shares, strict=True)
        )
        committees[subsample] = Committee(plan.targets, plan.widths, tuple(networks))
    return FittedKind(committees), curves


def stack_histories(histories: list[Floats]) -> Floats:
    """Runs that ended early keep their last value."""
    steps = np.arange(max(history.shape[1] for history in histories))
    return np.vstack([history.take(steps, axis=1, mode="clip") for history in histories])


def refuse_collapse(plan: NetworkPlan, committee: Committee) -> None:
    rows = plan.runs[0].rows[:1000]
    if np.ptp(committee.outputs(plan.x[rows]), axis=0).max() < 1e-4 * np.nanstd(plan.y[rows]):
        message = _(
            "The network for {target} collapsed to a constant: it gives one answer whatever the "
            "inputs. Lower the learning rate or the weight bound, or change the activation."
        )
        raise ProblemError("collapsed", message.format(target=symbol_title(plan.label)))
