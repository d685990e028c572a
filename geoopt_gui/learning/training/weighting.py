"""How much say each network has among those that trained on the same rows."""

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.learning.model.steps import Logarithm, Scale
from geoopt_gui.learning.training.runs import Plan, Run

# Raw evidence would hand everything to one network; this leaves the runners-up a voice.
TEMPERING = 1.2


def shares(plan: Plan, evidence: Floats) -> Floats:
    """They average 1 in each team, and are decided on its training rows alone."""
    result = np.ones(len(plan.runs))
    for team in dict.fromkeys(run.team for run in plan.runs):
        places = [place for place, run in enumerate(plan.runs) if run.team is team]
        scores = evidence[places] + [_log_stretch(plan, plan.runs[place]) for place in places]
        odds = np.exp(TEMPERING * (scores - scores.max()) / np.sqrt(len(team.split.training)))
        result[places] = odds / odds.mean()
    return result


def _log_stretch(plan: Plan, run: Run) -> float:
    """Evidence is for the scaled targets. This change of variable makes it the real ones'."""
    y, total = plan.y[run.rows], 0.0
    for step in run.target_steps:
        if isinstance(step, Logarithm):
            total -= np.nansum(np.log(np.hypot(y[:, step.columns], step.knees)))
        elif isinstance(step, Scale):
            total += np.sum(~np.isnan(y) * np.log(np.where(step.factor > 0, step.factor, 1)))
    return total
