"""What a few cases add to a prior: a Gaussian process on their standardised deviations from it.

A deviation is the sum of a level that all cases share, a part that alike cases share, and noise.
A few cases cannot fix the sizes of the three, so the answer is averaged over a grid of sizes.
"""

from collections.abc import Iterator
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

    def row(self, place: int) -> "Mixture":
        return Mixture(self.weights[:, [place]], self.means[:, [place]], self.sds[:, [place]])

    def widened(self, sd: Floats) -> "Mixture":
        return Mixture(self.weights, self.means, np.hypot(self.sds, sd))


def pooled(known: Floats, deviations: Floats, new: Floats) -> Mixture:
    """The deviation of each new case.

    `known` and `new` are (cases, features), in units over which likeness fades, with NaN for a gap.
    `deviations` is (known,), or (new, known) if each new case sees them differently.
    """
    across = _likeness(new, known)
    deviations = np.broadcast_to(deviations, across.shape)
    parts = []
    for level, alike, noise, inverse, log_weight in _components(known):
        shared = level**2 + alike**2 * across
        pulls = shared @ inverse
        misfit = ((deviations @ inverse) * deviations).sum(axis=1)
        variance = level**2 + alike**2 + noise**2 - (pulls * shared).sum(axis=1)
        parts.append((log_weight - misfit / 2, (pulls * deviations).sum(axis=1), np.sqrt(variance)))
    return _mixture(parts)


def left_out(known: Floats, deviations: Floats) -> Mixture:
    """Each known case's deviation as the others alone would give it."""
    parts = []
    for _level, _alike, _noise, inverse, log_weight in _components(known):
        solved, precision = inverse @ deviations, np.diag(inverse)
        errors = solved / precision
        own_evidence = (np.log(precision) - errors**2 * precision) / 2
        evidence = log_weight - deviations @ solved / 2 - own_evidence
        parts.append((evidence, deviations - errors, precision**-0.5))
    return _mixture(parts)


def _mixture(parts: list[tuple[Floats, Floats, Floats]]) -> Mixture:
    evidence, means, sds = np.array(parts).swapaxes(0, 1)
    return Mixture(softmax(evidence, axis=0), means, sds)


def _components(known: Floats) -> Iterator[tuple[float, float, float, Floats, float]]:
    """The three sizes, the inverse covariance, and the log of chance over √determinant."""
    likeness = _likeness(known, known)
    np.fill_diagonal(likeness, 1)
    for sizes in product(_LEVELS, _ALIKE, _NOISE):
        (level, alike, noise), chances = zip(*sizes, strict=True)
        covariance = level**2 + alike**2 * likeness + noise**2 * np.eye(len(known))
        log_weight = np.log(chances).sum() - np.linalg.slogdet(covariance)[1] / 2
        yield level, alike, noise, np.asarray(np.linalg.inv(covariance), float), log_weight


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
