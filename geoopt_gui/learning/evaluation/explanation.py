"""What drives each target, and where the model fails."""

import numpy as np

from geoopt_gui.arrays import Floats, Ints
from geoopt_gui.learning.evaluation.scores import answered, squared_errors
from geoopt_gui.learning.model.steps import Components
from geoopt_gui.learning.model.trained import TrainedModel

BACKGROUND_ROWS = 60
CURVE_POINTS = 25


def importances(model: TrainedModel) -> Floats:
    """(targets, inputs): the share by which the left-out error grows when an input is shuffled.

    The error is the RMSE, or the root of the Brier score for a class. NaN without folds.
    """
    return np.array([card.importances for card in model.scorecards])


def response_curve(model: TrainedModel, target: int, column: int) -> tuple[Floats, Floats]:
    """Values across one input's training range, and the mean answer over known cases at each.

    For a category the values are its levels' places. For a class the answers are (points, levels).
    """
    cases, levels = model.cases, model.cases.inputs[column].levels
    low, high = model.coverage.low[column], model.coverage.high[column]
    grid = np.arange(len(levels), dtype=float) if levels else np.linspace(low, high, CURVE_POINTS)
    return grid, mean_response(model, target, column, grid, cases.x[~cases.held_out])


def mean_response(
    model: TrainedModel, target: int, column: int, grid: Floats, known: Floats
) -> Floats:
    """The mean answer over `known` cases as one input takes each value of `grid`.

    A model without its cases is tried on the typical case.
    """
    if not model.has_cases:
        known = np.array([[model.extents[it.name].typical for it in model.cases.inputs]])
    x = np.tile(known[:: 1 + len(known) // BACKGROUND_ROWS], (len(grid), 1, 1))
    x[:, :, column] = grid[:, None]
    answers = model.answers_for(target, np.concatenate(x))
    return answers.reshape(*x.shape[:2], *answers.shape[1:]).mean(axis=1)


def worst_rows(model: TrainedModel, target: int, count: int = 10) -> Ints:
    """The cases whose left-out answer was furthest off, worst first."""
    measured, answers = model.cases.y[:, target], model.left_out[target]
    rows = answered(measured, answers)
    return rows[np.argsort(-squared_errors(measured[rows], answers[rows]), kind="stable")[:count]]


def principal_components(model: TrainedModel) -> Components | None:
    """The first network's PCA. Its loadings have a row for each of `column_names`."""
    steps = (step for network in model.networks_of(0)[:1] for step in network.input_steps)
    return next((step for step in steps if isinstance(step, Components)), None)
