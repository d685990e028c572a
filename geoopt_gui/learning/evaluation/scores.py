"""Scores, always on rows that the networks did not see."""

import math

import numpy as np
import pandas as pd

from geoopt_gui.arrays import Floats, Ints
from geoopt_gui.i18n import N_
from geoopt_gui.learning.cases import Variable
from geoopt_gui.learning.model.prediction import likeliest
from geoopt_gui.learning.model.trained import TrainedModel

SCORE_LABELS = {
    "rows": N_("Rows"),
    "rmse": "RMSE",
    "mae": "MAE",
    "r2": "R²",
    "mape": "MAPE (%)",
    "max_relative_error": N_("Largest relative error (%)"),
    "willmott": N_("Willmott's index"),
    "accuracy": N_("Accuracy"),
    "balanced_accuracy": N_("Balanced accuracy"),
    "brier": N_("Brier score"),
    "underrated": N_("Share underrated"),
}


def score(target: Variable, measured: Floats, answers: Floats) -> dict[str, float]:
    """`answers` is (rows,) numbers or (rows, levels) probabilities. Rows with a gap are skipped."""
    rows = answered(measured, answers)
    if not len(rows):
        return {"rows": 0}
    if target.levels:
        return _class_scores(target, measured[rows], answers[rows])
    return _number_scores(measured[rows], answers[rows])


def answered(measured: Floats, answers: Floats) -> Ints:
    return np.flatnonzero(~np.isnan(np.column_stack([measured, answers])).any(axis=1))


def cross_validated_scores(model: TrainedModel) -> pd.DataFrame:
    """A row for each target and a column for each score. Empty without folds."""
    return _score_table(model, model.cases.y, [head.left_out for head in model.heads])


def holdout_scores(model: TrainedModel) -> pd.DataFrame:
    rows = model.cases.held_out
    return _score_table(model, model.cases.y[rows], model.answers(model.cases.x[rows]))


def unseen_answers(model: TrainedModel) -> list[Floats]:
    """For each target, every case's cross-validated answer, or the model's if it was held out."""
    rows = model.cases.held_out
    results = [head.left_out.copy() for head in model.heads]
    for result, answers in zip(results, model.answers(model.cases.x[rows]), strict=True):
        result[rows] = answers
    return results


def confusion_matrix(measured: Floats, probabilities: Floats) -> Ints:
    """Counts, with the measured class down the side and the predicted class along the top."""
    rows, levels = answered(measured, probabilities), probabilities.shape[1]
    cells = measured[rows].astype(int) * levels + probabilities[rows].argmax(axis=1)
    return np.bincount(cells, minlength=levels**2).reshape(levels, levels)


def squared_errors(measured: Floats, answers: Floats) -> Floats:
    """For each row; of the probabilities (Brier) for a class. NaN where there is a gap."""
    if answers.ndim == 1:
        return (answers - measured) ** 2
    truth = measured[:, None] == np.arange(answers.shape[1])
    return np.where(np.isnan(measured), np.nan, np.sum((answers - truth) ** 2, axis=1))


def _score_table(model: TrainedModel, y: Floats, answers: list[Floats]) -> pd.DataFrame:
    scores = {
        target.name: score(target, measured, answer)
        for target, measured, answer in zip(model.cases.targets, y.T, answers, strict=True)
    }
    scored = {name: values for name, values in scores.items() if values["rows"]}
    return pd.DataFrame.from_dict(scored, orient="index").rename_axis("target")


def _number_scores(measured: Floats, predicted: Floats) -> dict[str, float]:
    errors, mean = np.abs(predicted - measured), measured.mean()
    relative = 100 * errors / np.abs(np.where(measured == 0, np.nan, measured))
    squares = float(np.sum(errors**2))
    spread = float(np.sum((measured - mean) ** 2))
    potential = float(np.sum((np.abs(predicted - mean) + np.abs(measured - mean)) ** 2))
    return {
        "rows": len(measured),
        "rmse": math.sqrt(squares / len(measured)),
        "mae": float(errors.mean()),
        "r2": 1 - squares / spread if spread else math.nan,
        "mape": float(relative.mean()),
        "max_relative_error": float(relative.max()),
        "willmott": 1 - squares / potential if potential else math.nan,
    }


def _class_scores(target: Variable, measured: Floats, probabilities: Floats) -> dict[str, float]:
    matrix = confusion_matrix(measured, probabilities)
    seen = matrix.sum(axis=1) > 0
    scores = {
        "rows": len(measured),
        "accuracy": float(np.trace(matrix) / len(measured)),
        "balanced_accuracy": float(np.mean(np.diag(matrix)[seen] / matrix.sum(axis=1)[seen])),
        "brier": float(squared_errors(measured, probabilities).mean()),
    }
    if target.graded:
        scores["underrated"] = float(np.mean(likeliest(probabilities) < measured))
    return scores
