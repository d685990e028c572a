"""The shares of members that trained on the same rows, by their evidence."""

from collections.abc import Sequence

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.learning.model.steps import Logarithm, Scale, TargetStep

# Raw evidence would hand everything to one member; this leaves the runners-up some weight.
TEMPERING = 1.2


def evidence_shares(evidence: Floats, rows: int) -> Floats:
    """A share for each member, scaled so that the shares average 1."""
    odds = np.exp(TEMPERING * (evidence - evidence.max()) / np.sqrt(rows))
    return odds / odds.mean()


def log_jacobian(steps: Sequence[TargetStep], y: Floats) -> float:
    """What to add to the log evidence of scaled targets to get that of the targets themselves."""
    total = 0.0
    for step in steps:
        if isinstance(step, Logarithm):
            total -= np.nansum(np.log(np.hypot(y[:, step.columns], step.knees)))
        elif isinstance(step, Scale):
            total += np.sum(~np.isnan(y) * np.log(np.where(step.factor > 0, step.factor, 1)))
    return total
