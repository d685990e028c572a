"""Fitting Gaussian processes. NumPy alone does it, since SciPy takes longer to load than to run."""

import numpy as np

from geoopt_gui.arrays import Flags, Floats, Ints
from geoopt_gui.learning.model.members.process import Process, matern, softened_distances
from geoopt_gui.learning.model.steps import Scale, apply_steps
from geoopt_gui.learning.settings import PreprocessingSettings
from geoopt_gui.learning.training.evidence import evidence_shares, log_jacobian
from geoopt_gui.learning.training.preprocessing import (
    INPUT_DEVIATION,
    Warp,
    fit_input_steps,
    fit_target_steps,
)
from geoopt_gui.progress import Job, Progress

VARIANTS: tuple[tuple[Warp, Warp, bool], ...] = (
    ("plain", "plain", True),
    ("logarithm", "plain", True),
    ("logarithm", "logarithm", False),
)
"""The warp of the inputs, that of the target, and whether the kernel is smooth."""
STEPS = 20
LEAST_NOISE = 1e-4
LEAST_SHARE = 0.06
BLOCK_ROWS, MOST_BLOCKS = 160, 8
MOST_EXACT_ROWS, SPARSE_CENTRES, MOST_ROWS = 1000, 500, 10_000


def fit_processes(
    x: Floats, y: Floats, numbers: Flags, generator: np.random.Generator
) -> Job[list[Process]]:
    """One of each variant, with shares by evidence. Those with next to none are dropped."""
    rows = generator.permutation(len(x))[:MOST_ROWS]
    x, y, standard = x[rows], y[rows], PreprocessingSettings(scaling="standard")
    is_number = np.full(y.shape[1], y.shape[1] == 1)
    input_steps = [fit_input_steps(x, numbers, standard, it[0], limited=True) for it in VARIANTS]
    target_steps = [fit_target_steps(y, is_number, standard, it[1], True) for it in VARIANTS]
    inputs = np.array([apply_steps(steps, x) / INPUT_DEVIATION for steps in input_steps])
    targets = np.array([apply_steps(steps, y) for steps in target_steps])
    smooth, blocks = np.array([it[2] for it in VARIANTS]), _neighbourhoods(inputs[0])
    parameters, evidence = yield from _likeliest(inputs[:, blocks], targets[:, blocks], smooth)
    evidence += [log_jacobian(steps, y[blocks.ravel()]) for steps in target_steps]
    shares, members = evidence_shares(evidence, blocks.size), []
    for at in np.flatnonzero(shares > LEAST_SHARE):
        yield Progress(1.0)
        factors = np.exp(-parameters[at, :-3])
        steps = (*input_steps[at], Scale(np.zeros(len(factors)), factors / INPUT_DEVIATION))
        mean = _posterior_mean(inputs[at], targets[at], parameters[at], smooth[at])
        members.append(Process(steps, target_steps[at], float(shares[at]), bool(smooth[at]), *mean))
    return members


def _neighbourhoods(x: Floats) -> Ints:
    """(blocks, rows), by halving along the main axis. Neighbours tell most of a length scale."""
    blocks = [np.arange(len(x))]
    while len(blocks[0]) > BLOCK_ROWS:
        halves = []
        for rows in blocks:
            centred = x[rows] - x[rows].mean(axis=0)
            along = centred @ np.linalg.eigh(centred.T @ centred)[1][:, -1]
            ordered, half = rows[np.argsort(along, kind="stable")], len(rows) // 2
            halves += [ordered[:half], ordered[-half:]]
        blocks = halves
    return np.array(blocks[:: max(len(blocks) // MOST_BLOCKS, 1)])


def _likeliest(x: Floats, y: Floats, smooth: Flags) -> Job[tuple[Floats, Floats]]:
    """Each variant's most probable parameters, found by Rprop, and its log evidence.

    `x` and `y` are (variants, blocks, rows, columns), and the blocks count as independent. The
    parameters are logarithms: of each length, then of the kernel's, plane's and noise's variance.
    """
    inputs = x.shape[-1]
    lengths = np.repeat(1.75 * np.sqrt(inputs / np.where(smooth, 5, 1))[:, None], inputs, axis=1)
    prior = np.log(np.hstack([lengths, np.tile([1, 0.2, 0.1], (len(x), 1))]))
    deviations = np.array([1.0] * inputs + [1.5, 2, 2])
    parameters, steps, last = prior.copy(), np.full(prior.shape, 0.4), np.zeros(prior.shape)
    linear, identity = x @ x.mT / inputs + 1, np.eye(x.shape[2])
    for step in range(STEPS + 1):
        yield Progress(step / STEPS)
        scaled = x * np.exp(-parameters[:, None, None, :-3])
        signal, plane, noise = np.exp(parameters[:, -3:]).T[:, :, None, None, None]
        distances = softened_distances(scaled, scaled)
        kernel, falls = (signal * it for it in _kernel_and_fall(distances, smooth))
        covariance = kernel + plane * linear + (noise + LEAST_NOISE) * identity
        inverse = np.linalg.inv(covariance)
        weights = inverse @ y
        if step == STEPS:
            break
        pull = weights @ weights.mT - y.shape[-1] * inverse
        falls *= pull
        by_length = scaled * (falls.sum(axis=-1)[..., None] * scaled - falls @ scaled)
        by_variance = [
            np.sum(pull * part, axis=(1, 2, 3)) / 2
            for part in (kernel, plane * linear, noise * identity)
        ]
        slopes = np.column_stack([by_length.sum(axis=(1, 2)), *by_variance])
        signs = np.sign(slopes - (parameters - prior) / deviations**2)
        steps *= np.where(signs * last > 0, 1.2, np.where(signs * last < 0, 0.5, 1))
        last = np.where(signs * last < 0, 0, signs)
        parameters += steps * last
    misfit = np.sum(weights * y, axis=(1, 2, 3))
    complexity = y.shape[-1] * np.linalg.slogdet(covariance)[1].sum(axis=1)
    surprise = np.sum(((parameters - prior) / deviations) ** 2, axis=1)
    return parameters, -(misfit + complexity + surprise) / 2


def _kernel_and_fall(distances: Floats, smooth: Flags) -> tuple[Floats, Floats]:
    """The Matérn kernel k(r) of each variant, and -k'(r) / r."""
    kernel, fall = np.empty_like(distances), np.empty_like(distances)
    for at, r in enumerate(distances):
        kernel[at] = matern(r, smooth[at])
        fall[at] = kernel[at] * ((1 + r) / (3 + r * (3 + r)) if smooth[at] else 1 / r)
    return kernel, fall


def _posterior_mean(
    x: Floats, y: Floats, parameters: Floats, smooth: bool
) -> tuple[Floats, Floats, Floats]:
    """The centres, their weights and the plane. Many rows are fitted through a few centres."""
    factors, (signal, plane, noise) = np.exp(-parameters[:-3]), np.exp(parameters[-3:])
    count = len(x) if len(x) <= MOST_EXACT_ROWS else SPARSE_CENTRES
    scaled, linear = x * factors, np.column_stack([x / np.sqrt(x.shape[1]), np.ones(len(x))])
    covariance = signal * matern(softened_distances(scaled, scaled[:count]), smooth)
    covariance += plane * linear @ linear[:count].T
    if count == len(x):
        weights = np.linalg.solve(covariance + (noise + LEAST_NOISE) * np.eye(count), y)
    else:
        root = np.linalg.cholesky(covariance[:count] + LEAST_NOISE * np.eye(count))
        whitening = np.linalg.inv(root).T
        basis = covariance @ whitening
        gram = basis.T @ basis + (noise + LEAST_NOISE) * np.eye(count)
        weights = whitening @ np.linalg.solve(gram, basis.T @ y)
    slopes = plane * linear[:count].T @ weights
    slopes[:-1] /= (np.sqrt(x.shape[1]) * factors)[:, None]
    return scaled[:count], signal * weights, slopes
