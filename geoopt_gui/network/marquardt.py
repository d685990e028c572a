"""Levenberg-Marquardt, stopped early on a few of the training rows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import ClassVar, Literal

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.i18n import N_
from geoopt_gui.network.batch import RunBatch
from geoopt_gui.network.damping import MOST_DAMPING, DampedFit, DampedTrainer, Damping
from geoopt_gui.network.trainer import Epoch, epochs_setting, goal_setting
from geoopt_gui.settings import setting

DAMPING = Damping(first=1e-3, after_gain=0.1, after_loss=10, tries=20)
WATCHED_SHARE = 0.15
PATIENCE = 6


class LevenbergMarquardt(DampedTrainer):
    """The BP stage of Levenberg and Marquardt, with early stopping."""

    title: ClassVar[str] = N_("Levenberg-Marquardt")

    trainer: Literal["lm"] = "lm"
    epochs: int = epochs_setting(200)
    goal: float = goal_setting()
    early_stop: bool = setting(
        True,
        N_("Stop early"),
        N_("Watch 15 % of the training rows, and stop after they have fitted worse 6 times."),
    )

    def set_aside(self, batch: RunBatch, generators: Sequence[np.random.Generator]) -> RunBatch:
        if not self.early_stop:
            return batch
        watched = np.zeros_like(batch.mask)
        for run, generator in enumerate(generators):
            rows = np.flatnonzero(batch.mask[run].any(axis=1))
            chosen = generator.permutation(rows)[: max(1, round(WATCHED_SHARE * len(rows)))]
            watched[run, chosen] = batch.mask[run, chosen]
        return replace(batch, mask=batch.mask - watched, watched=watched)

    def refine(self, batch: RunBatch, weights: Floats) -> Iterator[Epoch]:
        watched = None if batch.watched is None else replace(batch, mask=batch.watched)
        fit = DampedFit(replace(batch, watched=None), weights, DAMPING)
        best_weights, best_score = weights.copy(), np.full(len(weights), np.inf)
        failures = np.zeros(len(weights), int)
        for epoch in range(self.epochs + 1):
            if epoch:
                fit.step()
            score = fit.error
            if watched is not None:
                score = watched.mean_square(watched.evaluate(fit.weights)[1])
            gained = score < best_score
            best_weights[gained], best_score[gained] = fit.weights[gained], score[gained]
            failures = np.where(gained, 0, failures + 1)
            fit.going &= (
                (failures < PATIENCE) & (fit.error > self.goal) & (fit.damping < MOST_DAMPING)
            )
            yield Epoch(best_weights, fit.error)
            if not fit.going.any():
                return
