"""What drives each target, and where the model fails."""

import numpy as np

from geoopt_gui.arrays import Floats, Ints
from geoopt_gui.i18n import _
from geoopt_gui.learning.evaluation.scores import answered, squared_errors
from geoopt_gui.learning.model.coding import encode
from geoopt_gui.learning.model.steps import Components
from geoopt_gui.learning.model.trained import TrainedModel, answer
from geoopt_gui.progress import Job, Progress

MOST_SHUFFLED_ROWS = 400
BACKGROUND_ROWS = 60
CURVE_POINTS = 25


def importances(model: TrainedModel) -> Job[Floats]:
    """(targets, inputs): the share by which the left-out error grows when an input is shuffled.

    The error is the RMSE, or the root of the Brier score for a class. NaN without folds.
    """
    cases = model.cases
    generator = np.random.default_rng(model.settings.validation.seed)
    donors = np.flatnonzero(~cases.held_out)
    result = np.full((len(cases.targets), len(cases.inputs)), np.nan)
    for index, target in enumerate(cases.targets if model.validated else ()):
        committee, columns = model.place_of(index)
        losses = np.zeros(len(cases.inputs) + 1)
        for network in (each for each in committee.networks if len(each.left_out)):
            yield Progress(index / len(cases.targets), _("Weighing the inputs"))
            rows = generator.permutation(network.left_out)
            rows = np.resize(rows, MOST_SHUFFLED_ROWS)
            x = np.tile(cases.x[rows], (len(losses), 1, 1))
            for column in range(len(cases.inputs)):
                x[column + 1, :, column] = cases.x[generator.choice(donors, len(rows)), column]
            outputs = network.outputs(encode(cases.inputs, np.concatenate(x)))
            answers = answer(target, outputs[:, columns], model.heads[index].sharpness)
            errors = squared_errors(np.tile(cases.y[rows, index], len(losses)), answers)
            losses += (
                network.share
                * len(network.left_out)
                * np.nansum(errors.reshape(len(losses), -1), axis=1)
            )
        result[index] = np.sqrt(losses[1:] / max(losses[0], np.finfo(float).tiny)) - 1
    return result


def response_curve(model: TrainedModel, target: int, column: int) -> tuple[Floats, Floats]:
    """Values across one input's training range, and the mean answer over known cases at each.

    For a category the values are its levels' places. For a class the answers are (points, levels).
    """
    cases, levels = model.cases, model.cases.inputs[column].levels
    low, high = model.coverage.low[column], model.coverage.high[column]
    grid = np.arange(len(levels), dtype=float) if levels else np.linspace(low, high, CURVE_POINTS)
    known = cases.x[~cases.held_out]
    x = np.tile(known[:: 1 + len(known) // BACKGROUND_ROWS], (len(grid), 1, 1))
    x[:, :, column] = grid[:, None]
    committee, columns = model.place_of(target)
    outputs = committee.outputs(encode(cases.inputs, np.concatenate(x)))[:, columns]
    answers = answer(cases.targets[target], outputs, model.heads[target].sharpness)
    return grid, answers.reshape(*x.shape[:2], *answers.shape[1:]).mean(axis=1)


def worst_rows(model: TrainedModel, target: int, count: int = 10) -> Ints:
    """The cases whose left-out answer was furthest off, worst first."""
    measured, answers = model.cases.y[:, target], model.heads[target].left_out
    rows = answered(measured, answers)
    return rows[np.argsort(-squared_errors(measured[rows], answers[rows]), kind="stable")[:count]]


def principal_components(model: TrainedModel) -> Components | None:
    """The first member's PCA. Its loadings have a row for each of `coding.column_names`."""
    steps = model.committees[0].members[0].input_steps
    return next((step for step in steps if isinstance(step, Components)), None)
