"""What shuffling one input does to the left-out answers."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.learning.cases import Cases, encode
from geoopt_gui.learning.evaluation.scores import squared_errors
from geoopt_gui.learning.model.head import Head
from geoopt_gui.learning.training.design import FittedKind
from geoopt_gui.progress import Job, Progress

LEAST_ROWS_IN_A_FOLD, MOST_ROWS_IN_A_FOLD = 48, 300
MOST_ANSWERS_IN_A_FOLD = 4000


class Importance(NamedTuple):
    """For each input: the share by which the error grows, and how far the answer moves.

    The error is the RMSE, or the root of the Brier score for a class.
    """

    importances: Floats
    effects: Floats


def permutation_importance(
    cases: Cases, index: int, head: Head, kinds: Sequence[FittedKind], seed: int
) -> Job[Importance]:
    generator, inputs = np.random.default_rng(seed), len(cases.inputs)
    donors, (losses, moves) = np.flatnonzero(~cases.held_out), np.zeros((2, inputs + 1))
    folds, counted = (kind.in_scheme(0) for kind in kinds), 0
    for fold in zip(*folds, strict=False):  # only networks repeat their K-fold
        yield Progress(0.0)
        left_out = fold[0][0]
        most = min(MOST_ROWS_IN_A_FOLD, MOST_ANSWERS_IN_A_FOLD // inputs, len(left_out))
        rows = np.resize(generator.permutation(left_out), max(most, LEAST_ROWS_IN_A_FOLD))
        x = np.tile(cases.x[rows], (inputs + 1, 1, 1))
        for column in range(inputs):
            x[column + 1, :, column] = cases.x[generator.choice(donors, len(rows)), column]
        coded = encode(cases.inputs, np.concatenate(x))
        outputs = np.array([committee.outputs_for(index, coded) for _rows, committee in fold])
        answers = head.answers(cases.targets[index], outputs)
        errors = squared_errors(np.tile(cases.y[rows, index], inputs + 1), answers)
        losses += len(left_out) / len(rows) * np.nansum(errors.reshape(inputs + 1, -1), axis=1)
        answers = answers.reshape(inputs + 1, -1)
        moves += len(left_out) * np.mean((answers - answers[0]) ** 2, axis=1)
        counted += len(left_out)
    # A swap for another case's value moves an answer √2 times as far as a swap for the mean.
    growth = np.sqrt(losses[1:] / max(losses[0], np.finfo(float).tiny)) - 1
    return Importance(growth, np.sqrt(moves[1:] / (2 * counted)))
