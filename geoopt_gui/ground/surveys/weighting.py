"""How much each reading counts in a fit. Arrays are shaped like `Survey.measured`."""

import numpy as np

from geoopt_gui.arrays import Flags, Floats
from geoopt_gui.ground.surveys.survey import HORIZONTAL, VERTICAL, Survey

_LEAST_SIGMA = 1.0
_FEW_PEGS = 10
_MOST_ALIKE = 0.9


def whitened(residuals: Floats, used: Flags, has_baseline: bool, datum: Floats) -> Floats:
    """With 0 where not used, and without what readings have in common.

    The error of a peg's first reading is in all its later movements. That of a survey's datum is in
    all its pegs, and `datum` is its variance for each component, over that of one reading.
    """
    own = np.where(used, residuals, 0)
    for axis, shared in ((0, float(has_baseline)), (1, datum)):
        counts = np.maximum(used.sum(axis=axis, keepdims=True), 1)
        share = 1 - (1 + counts * shared) ** -0.5
        own = own - used * share * own.sum(axis=axis, keepdims=True) / counts
    return own


def datum_variances(white: Floats, used: Flags) -> Floats:
    """For `whitened`, from how far all pegs err together on each date. It takes several dates."""
    ratios = np.zeros(white.shape[-1])
    for component in range(len(ratios)):
        counts = used[..., component].sum(axis=1)
        if (dates := counts > _FEW_PEGS).sum() > 2:
            own, counts = white[dates, :, component], counts[dates]
            means = own.sum(axis=1) / counts
            within = ((own**2).sum() - counts @ means**2) / (counts - 1).sum()
            ratios[component] = np.mean(means**2 / max(within, _LEAST_SIGMA**2) - 1 / counts)
    return np.maximum(ratios, 0)


def sigmas(white: Floats, used: Flags, survey: Survey, unknowns: int) -> Floats:
    """For each component, the error of a reading as if all were independent.

    Neighbouring pegs and dates that err alike count as fewer readings, and so do errors that
    gather where the ground moves most.
    """
    result = np.ones(white.shape[-1])
    # Levelling and horizontal positions each have an accuracy of their own.
    for group in (VERTICAL, HORIZONTAL):
        own, known = white[..., group], used[..., group]
        if not (total := float((own**2).sum())):
            continue
        along = sum((own[:, it.pegs[1:]] * own[:, it.pegs[:-1]]).sum() for it in survey.lines)
        dated = own[known.any(axis=(1, 2))]
        inflation = _inflation(along / total, np.inf)
        inflation *= _inflation((dated[1:] * dated[:-1]).sum() / total, len(dated))
        weights = np.where(known, abs(survey.measured[..., group]), 0)
        spare = max(1 - unknowns / used.sum(), 0.1)
        variance = max(total / known.sum(), (weights * own**2).sum() / (weights.sum() or 1))
        result[group] = max(np.sqrt(variance * inflation / spare), _LEAST_SIGMA)
    return result


def _inflation(correlation: float, most: float) -> float:
    alike = float(np.clip(correlation, 0, _MOST_ALIKE))
    return min((1 + alike) / (1 - alike), most)
