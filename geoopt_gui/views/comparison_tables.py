"""A comparison as tables, for one target at a time. Headers are keys; `captioned` words them."""

import numpy as np
import pandas as pd

from geoopt_gui.i18n import N_, _
from geoopt_gui.learning.cases import Variable
from geoopt_gui.learning.comparison.folds import error_label
from geoopt_gui.learning.comparison.ranking import Standing, deviation, ranking
from geoopt_gui.learning.comparison.record import Comparison
from geoopt_gui.learning.evaluation.scores import SCORE_LABELS

_CAPTIONS = SCORE_LABELS | {
    "target": N_("Target"),
    "measure": N_("Measure"),
    "method": N_("Method"),
    "error": N_("Prediction error"),
    "spread": N_("± folds"),
    "seed_spread": N_("± seeds"),
    "judgement": N_("Against the first"),
    "p_value": "p",
    "seconds": N_("Seconds"),
    "evaluations": N_("Evaluations"),
    "runs": N_("Run count"),
    "best": N_("Best"),
    "mean": N_("Average"),
    "deviation": N_("Deviation"),
    "worst": N_("Worst"),
    "reached": N_("At the goal"),
    "seed": N_("Seed"),
    "fold": N_("Fold"),
    "training_error": N_("Training error"),
    "iterations_to_goal": N_("Iterations to the goal"),
    "evaluations_to_goal": N_("Evaluations to the goal"),
    "stage": N_("Stage"),
    "iteration": N_("Iteration"),
    "spent": N_("Evaluations for each network"),
    "hidden": N_("Hidden nodes"),
    "standard_error": N_("Standard error"),
    "picked": N_("Picked in folds"),
}
_EXPLANATIONS = {
    "error": N_("On rows that the method did not see. Lower is better."),
    "spread": N_("The standard deviation of the error from fold to fold."),
    "seed_spread": N_("The standard deviation of the whole score from seed to seed."),
    "p_value": N_(
        "From a corrected paired test over the folds, allowing for the number of rivals. "
        "Below 0.05, the difference is larger than the noise."
    ),
    "seconds": N_("The time to train one fold."),
    "reached": N_("How many runs reached the error goal."),
    "evaluations": N_("How many networks the swarms scored in one fold."),
    "training_error": N_(
        "The last squared error on the training rows, as a share of that of answering the mean."
    ),
    "iterations_to_goal": N_(
        "Swarm iterations plus BP epochs. Of several runs, the median of those that got there."
    ),
    "evaluations_to_goal": N_("For each network. An epoch of BP counts as one evaluation."),
}


def captioned(frame: pd.DataFrame, target: Variable | None = None) -> pd.DataFrame:
    return frame.rename(columns=lambda key: _caption(key, target))


def explanations(target: Variable | None = None) -> dict[str, str]:
    """By caption."""
    return {_caption(key, target): _(text) for key, text in _EXPLANATIONS.items()}


def ranking_table(comparison: Comparison, index: int) -> pd.DataFrame:
    is_class = bool(comparison.targets[index].levels)
    main, unit, second = ("accuracy", 100, "balanced_accuracy") if is_class else ("rmse", 1, "r2")
    return pd.DataFrame(
        {
            "method": standing.title,
            "error": standing.error,
            "spread": standing.spread,
            "seed_spread": unit * deviation(standing.performance.scores[main]),
            second: standing.performance.scores[second].mean(),
            "judgement": standing.judgement,
            "p_value": standing.p_value,
            "seconds": standing.entry.seconds,
            "evaluations": round(standing.entry.evaluations),
        }
        for standing in ranking(comparison, index)
    )


def summary_table(comparison: Comparison, index: int) -> pd.DataFrame:
    """The best, mean and deviation of each entrant's runs, as papers report them."""
    rows = []
    for standing in ranking(comparison, index):
        runs = _runs(comparison, standing)
        errors, iterations = runs["error"], runs["iterations_to_goal"].dropna()
        rows.append(
            {
                "method": standing.title,
                "runs": len(runs),
                "best": errors.min(),
                "mean": errors.mean(),
                "deviation": errors.std(),
                "worst": errors.max(),
                "training_error": runs["training_error"].mean(),
                "reached": len(iterations) if standing.performance.convergence else np.nan,
                "iterations_to_goal": iterations.median(),
            }
        )
    return pd.DataFrame(rows)


def runs_table(comparison: Comparison, index: int) -> pd.DataFrame:
    """A run is one fold of one seed."""
    return _joined([_runs(comparison, standing) for standing in ranking(comparison, index)])


def curves_table(comparison: Comparison, index: int) -> pd.DataFrame:
    return _joined(
        [
            pd.DataFrame(
                {
                    "method": standing.title,
                    "stage": _("Swarm") if trace.stage == "swarm" else "BP",
                    "iteration": trace.iterations,
                    "spent": trace.evaluations,
                    "training_error": trace.errors,
                }
            )
            for standing in ranking(comparison, index)
            if standing.performance.convergence
            for trace in standing.performance.convergence.traces
        ]
    )


def _runs(comparison: Comparison, standing: Standing) -> pd.DataFrame:
    errors, course = standing.performance.fold_errors, standing.performance.convergence
    seeds, folds = np.indices(errors.shape).reshape(2, -1)
    return pd.DataFrame(
        {
            "method": standing.title,
            "seed": np.array(comparison.seeds)[seeds],
            "fold": folds + 1,
            "error": errors.ravel(),
            "training_error": course.last_errors.ravel() if course else np.nan,
            "iterations_to_goal": course.iterations_to_goal.ravel() if course else np.nan,
            "evaluations_to_goal": course.evaluations_to_goal.ravel() if course else np.nan,
        }
    )


def _joined(frames: list[pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(frames, ignore_index=True) if frames else pd.DataFrame()


def _caption(key: str, target: Variable | None) -> str:
    return error_label(target) if target and key == "error" else _(_CAPTIONS[key])
