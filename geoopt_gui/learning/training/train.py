"""Training a model: fit every kind to every subsample, then mix, calibrate and score them."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from geoopt_gui.arrays import Floats
from geoopt_gui.i18n import _
from geoopt_gui.learning import parallel
from geoopt_gui.learning.cases import Cases
from geoopt_gui.learning.evaluation.scores import score
from geoopt_gui.learning.model.committee import Committee
from geoopt_gui.learning.model.coverage import Coverage
from geoopt_gui.learning.model.head import Head
from geoopt_gui.learning.model.records import Curve, Scorecard, TrainingLog
from geoopt_gui.learning.model.trained import TrainedModel
from geoopt_gui.learning.settings import TrainingSettings
from geoopt_gui.learning.training.calibration import Calibration
from geoopt_gui.learning.training.checks import trainable
from geoopt_gui.learning.training.design import FittedKind, FoldDesign, Subsample
from geoopt_gui.learning.training.importance import permutation_importance
from geoopt_gui.learning.training.member_chunk import member_chunks
from geoopt_gui.learning.training.networks import gather_committees, network_chunks, refuse_collapse
from geoopt_gui.learning.training.open_ends import level_at_open_ends
from geoopt_gui.learning.training.runs import NetworkPlan, plan_networks
from geoopt_gui.learning.training.scorecards import committee_scores, validation
from geoopt_gui.learning.training.spreads import fit_spread
from geoopt_gui.network.bayesian import BayesianRegularisation
from geoopt_gui.progress import Job, Progress, within

FITTING_SHARE = 0.92


@dataclass(frozen=True, eq=False)
class FittedCommittees:
    """Every fitted committee, before any is mixed or dropped. `designs` has one for each target."""

    designs: list[FoldDesign]
    kinds: list[FittedKind]
    curves: dict[NetworkPlan, list[Curve]]
    evaluations: int

    def calibration(self, index: int) -> Calibration:
        own = [kind for kind in self.kinds if index in kind.targets]
        return Calibration(self.designs[index], index, own)


def train(cases: Cases, settings: TrainingSettings) -> Job[TrainedModel]:
    started = time.perf_counter()
    yield Progress(0.0, _("Preparing the rows"))
    used, untrained = trainable(cases, settings)
    with parallel.one_blas_thread():
        fitted = yield from within(fit_committees(used, settings), 0, FITTING_SHARE)
        parts = []
        for index in range(len(used.targets)):
            done = FITTING_SHARE + (1 - FITTING_SHARE) * index / len(used.targets)
            job = _calibrated(fitted.calibration(index), settings.validation.seed)
            parts.append((yield from within(job, done, done, _("Scoring the model"))))
    heads, left_out, scorecards = zip(*parts, strict=True)
    curves = tuple(curve for each in fitted.curves.values() for curve in each)
    model = TrainedModel(
        cases=used,
        fingerprint=cases.fingerprint,
        untrained=untrained,
        settings=settings,
        committees=tuple(level_at_open_ends(it.final, used) for it in fitted.kinds),
        heads=heads,
        coverage=Coverage.of(used),
        extents=used.extents,
        sites=used.training_sites,
        left_out=left_out,
        scorecards=scorecards,
        log=TrainingLog(curves, fitted.evaluations, time.perf_counter() - started),
    )
    return with_holdout_scores(model)


def fit_committees(
    cases: Cases, settings: TrainingSettings, folds_only: bool = False
) -> Job[FittedCommittees]:
    """`cases` are trainable. `folds_only` trains a whole model in each fold, for a comparison."""
    validation = settings.validation
    designs = [
        FoldDesign.of(cases, it, validation, folds_only) for it in target_sets(cases, settings)
    ]
    return (yield from fit_designs(designs, settings))


def fit_designs(designs: list[FoldDesign], settings: TrainingSettings) -> Job[FittedCommittees]:
    """`designs` follow `target_sets`."""
    validation = settings.validation
    plans = [plan_networks(it, settings) for it in designs if validation.has_networks]
    chunks = [chunk for plan in plans for chunk in network_chunks(plan, settings, len(plans))]
    others = [chunk for design in designs for chunk in member_chunks(design, validation)]
    works: list[Callable[[], Job[Any]]] = [partial(chunk.fit, settings) for chunk in chunks]
    results = yield from parallel.in_parallel([*works, *(other.fit for other in others)])
    fitted, kinds, curves = dict(zip(chunks, results, strict=False)), [], {}
    for plan in plans:
        networks, curves[plan] = gather_committees(plan, fitted)
        kinds.append(networks)
        # Regularisation shrinks to the mean on purpose where there is no signal.
        if not isinstance(settings.bp, BayesianRegularisation):
            refuse_collapse(plan, networks.final)
    rest: dict[tuple[int, str], dict[Subsample, Committee]] = {}
    for other, committees in zip(others, results[len(chunks) :], strict=True):
        pairs = zip(other.subsamples, committees, strict=True)
        rest.setdefault((other.target, other.kind), {}).update(pairs)
    return FittedCommittees(
        [design for design in designs for _target in design.targets],
        [*kinds, *map(FittedKind, rest.values())],
        curves,
        sum(result.evaluations for result in fitted.values()),
    )


def target_sets(cases: Cases, settings: TrainingSettings) -> list[tuple[int, ...]]:
    """The targets that share their networks and folds."""
    every = tuple(range(len(cases.targets)))
    return [every] if settings.network.joint else [(target,) for target in every]


def with_holdout_scores(model: TrainedModel) -> TrainedModel:
    cases = model.cases
    if not cases.held_out.any():
        return model
    answers, measured = model.answers(cases.x[cases.held_out]), cases.y[cases.held_out].T
    held_out = map(score, cases.targets, measured, answers)
    cards = zip(model.scorecards, held_out, strict=True)
    return replace(model, scorecards=tuple(replace(card, held_out=it) for card, it in cards))


def _calibrated(calibration: Calibration, seed: int) -> Job[tuple[Head, Floats, Scorecard]]:
    yield Progress(0.0)
    cases, index, head = calibration.design.cases, calibration.index, calibration.head()
    schemes = [calibration.left_out(scheme) for scheme in range(len(calibration.design.schemes))]
    if not schemes:
        return head, cases.no_answers(index), Scorecard.unvalidated(len(cases.inputs))
    importances, effects = yield from permutation_importance(
        cases, index, head, calibration.kinds, seed
    )
    if not calibration.target.levels:
        head = replace(head, spread=fit_spread(cases, index, schemes, effects))
    crossed, *by_row = (
        validation(view, index, head, scheme.answers, len(scheme.splits))
        for view, scheme in zip((cases, cases.ungrouped), schemes, strict=False)
    )
    kinds = committee_scores(cases, index, head, schemes[0].outputs)
    known, one_site = next(iter(by_row), None), cases.has_sites and not by_row
    card = Scorecard(crossed, bool(by_row), known, {}, kinds, importances, one_site)
    return head, schemes[0].answers, card
