"""What a few cases add to a prior: a Gaussian process on their standardised deviations from it.

A deviation is the sum of a level that all cases share, a part that alike cases share, and noise.
A few cases cannot fix the sizes of the three, so the answer is averaged over a grid of sizes.
"""

import math
from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.special import ndtr, softmax

from geoopt_gui.arrays import Floats

# Standard deviations, as shares of the prior's, each with its chance before any case is seen.
_LEVELS = ((0.7, 0.9), (1.8, 0.1))
_ALIKE = ((0.15, 0.2), (0.3, 0.35), (0.6, 0.35), (1.2, 0.1))
_NOISE = ((0.15, 0.15), (0.25, 0.3), (0.42, 0.3), (0.7, 0.2), (1.2, 0.05))
_LIKENESS_PER_GAP = 0.85
_BISECTIONS = 22


@dataclass(frozen=True, eq=False)
class Mixture:
    """A mixture of normal distributions for each row. The arrays are (components, rows)."""

    weights: Floats
    means: Floats
    sds: Floats

    def quantile(self, share: float | Floats) -> Floats:
        low, high = (self.means - 6 * self.sds).min(axis=0), (self.means + 6 * self.sds).max(axis=0)
        for _step in range(_BISECTIONS):
            middle = (low + high) / 2
            below = (self.weights * ndtr((middle - self.means) / self.sds)).sum(axis=0) < share
            low, high = np.where(below, middle, low), np.where(below, high, middle)
        return (low + high) / 2

    def widened(self, sd: Floats) -> "Mixture":
        return Mixture(self.weights, self.means, np.hypot(self.sds, sd))


@dataclass(frozen=True, eq=False)
class _Component:
    """One set of the three sizes. Its vectors are on the axes of the known cases' likeness.

    On those axes the covariance is diagonal but for the shared level, which `correction` takes out
    of its inverse (Sherman and Morrison). `log_weight` is the log of chance over √determinant.
    """

    level: float
    alike: float
    noise: float
    precisions: Floats
    correction: Floats
    log_weight: float

    def product(self, one: Floats, other: Floats) -> Floats:
        """one · inverse covariance · other, for each row."""
        return (one * other) @ self.precisions - (one @ self.correction) * (other @ self.correction)


def pooled(known: Floats, deviations: Floats, new: Floats) -> Mixture:
    """The deviation of each new case.

    `known` and `new` are (cases, features), in units over which likeness fades, with NaN for a gap.
    `deviations` is (known,), or (new, known) if each new case sees them differently.
    """
    axes, components = _components(known)
    across, ones = _likeness(new, known) @ axes, axes.sum(axis=0)
    deviations = np.broadcast_to(deviations @ axes, across.shape)
    parts = []
    for it in components:
        shared = it.level**2 * ones + it.alike**2 * across
        evidence = it.log_weight - it.product(deviations, deviations) / 2
        variance = it.level**2 + it.alike**2 + it.noise**2 - it.product(shared, shared)
        parts.append((evidence, it.product(shared, deviations), np.sqrt(variance)))
    return _mixture(parts)


def left_out(known: Floats, deviations: Floats) -> Mixture:
    """Each known case's deviation as the others alone would give it."""
    axes, components = _components(known)
    turned, parts = deviations @ axes, []
    for it in components:
        precision = it.product(axes, axes)
        errors = it.product(axes, turned) / precision
        own_evidence = (np.log(precision) - errors**2 * precision) / 2
        evidence = it.log_weight - it.product(turned, turned) / 2 - own_evidence
        parts.append((evidence, deviations - errors, precision**-0.5))
    return _mixture(parts)


def _mixture(parts: list[tuple[Floats, Floats, Floats]]) -> Mixture:
    evidence, means, sds = np.array(parts).swapaxes(0, 1)
    return Mixture(softmax(evidence, axis=0), means, sds)


def _components(known: Floats) -> tuple[Floats, list[_Component]]:
    """The axes of the known cases' likeness, which save an inversion for every set of sizes."""
    likeness = _likeness(known, known)
    np.fill_diagonal(likeness, 1)
    eigenvalues, axes = np.linalg.eigh(likeness)
    ones, components = axes.sum(axis=0), []
    for sizes in product(_LEVELS, _ALIKE, _NOISE):
        (level, alike, noise), chances = zip(*sizes, strict=True)
        precisions = 1 / (alike**2 * eigenvalues + noise**2)
        gain = 1 + level**2 * (ones**2 @ precisions)
        correction = level * ones * precisions / math.sqrt(gain)
        log_weight = math.log(math.prod(chances) / math.sqrt(gain)) + np.log(precisions).sum() / 2
        components.append(_Component(level, alike, noise, precisions, correction, log_weight))
    return axes, components


def _likeness(new: Floats, known: Floats) -> Floats:
    """A gap counts as the known cases' median, and makes its case less like any other."""
    likeness = np.ones((len(new), len(known)))
    for one, other in zip(new.T, known.T, strict=True):
        if np.isfinite(other).any():
            median = np.nanmedian(other)
            distance = np.subtract.outer(*(np.nan_to_num(it, nan=median) for it in (one, other)))
            gaps = np.add.outer(np.isnan(one) * 1, np.isnan(other) * 1)
            likeness *= np.exp(-(distance**2) / 2) * _LIKENESS_PER_GAP**gaps
    return likeness
