"""Levenberg-Marquardt with weight decays that the training rows set themselves (MacKay)."""

from collections.abc import Iterator
from typing import ClassVar, Literal

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.i18n import N_
from geoopt_gui.network.batch import RunBatch
from geoopt_gui.network.damping import DampedFit, DampedTrainer, Damping, Linearisation
from geoopt_gui.network.forward import matrices
from geoopt_gui.network.trainer import Epoch, epochs_setting

DAMPING = Damping(first=1.0, after_gain=0.3, after_loss=5, tries=2)
FIRST_DECAY = 0.03
LEAST_DECAY = 1e-4
MOST_DECAY = 10.0
# Class labels look so noisy to least squares that a higher decay flattens the network for good.
MOST_CLASS_DECAY = 1.0
EPOCHS_PER_ESTIMATE = 4
# With more weights than rows, MacKay's estimate of the decay runs a little low.
CAUTION = 1.2
# An input's own prior is drawn toward the common one, as if by this many determined weights.
COMMON_PULL = 0.5
LEAST_PRIOR = 0.03
TINY = 1e-12


class BayesianRegularisation(DampedTrainer):
    """The BP stage that sets its own weight decays."""

    title: ClassVar[str] = N_("Bayesian regularisation")

    trainer: Literal["bayes"] = "bayes"
    epochs: int = epochs_setting(50)

    def refine(self, batch: RunBatch, weights: Floats) -> Iterator[Epoch]:
        fit = DampedFit(batch, weights, DAMPING, FIRST_DECAY)
        yield Epoch(fit.weights, fit.error)
        for epoch in range(1, self.epochs):
            local = fit.step()
            if epoch % EPOCHS_PER_ESTIMATE == 0:
                determined = determined_shares(local, fit.decay)
                if epoch > EPOCHS_PER_ESTIMATE:
                    _weigh_inputs(fit, determined)
                fit.decay = _likeliest_decay(fit, determined.sum(axis=1))
            yield Epoch(fit.weights, fit.error)
        evidence = _log_evidence(fit, fit.step())
        yield Epoch(fit.weights, fit.error, evidence)


def determined_shares(local: Linearisation, decay: Floats) -> Floats:
    """How far the data, not the prior, fix each weight: 0 to 1, and summing to MacKay's γ."""
    inverse = np.linalg.inv(local.shifted(decay))
    if local.by_rows:
        return np.vecdot(local.slopes @ inverse, local.slopes)
    return np.maximum(1 - decay[:, None] * np.diagonal(inverse, axis1=1, axis2=2), 0)


def _weigh_inputs(fit: DampedFit, determined: Floats) -> None:
    """Give each input's weights a prior of their own, so that an idle input fades away."""
    counts, squares = (
        matrices(fit.batch.topology, values)[0][:, :-1].sum(axis=2)
        for values in (determined, fit.weights**2)
    )
    common = (squares.sum(axis=1, keepdims=True) + TINY) / (
        counts.sum(axis=1, keepdims=True) + TINY
    )
    variances = (squares + COMMON_PULL * common) / (counts + COMMON_PULL)
    priors = np.sqrt(variances / variances.mean(axis=1, keepdims=True))
    matrices(fit.batch.topology, fit.prior)[0][:, :-1] = np.maximum(priors, LEAST_PRIOR)[..., None]


def _likeliest_decay(fit: DampedFit, determined: Floats) -> Floats:
    counts = fit.batch.counts
    noise = fit.error * counts / np.maximum(counts * fit.batch.freedom - determined, 1)
    squares = np.sum((fit.weights / fit.prior) ** 2, axis=1)
    most = MOST_CLASS_DECAY if fit.batch.freedom < 1 else MOST_DECAY
    return np.clip(CAUTION * determined * noise / (squares + TINY), LEAST_DECAY, most)


def _log_evidence(fit: DampedFit, local: Linearisation) -> Floats:
    """Laplace's approximation at the likeliest noise, less what depends on the row count alone."""
    cost = fit.cost(slice(None), fit.weights, fit.error) + TINY
    complexity = np.linalg.slogdet(local.shifted(fit.decay) / fit.decay[:, None, None])[1]
    return -0.5 * (fit.batch.counts * np.log(cost) + complexity)
