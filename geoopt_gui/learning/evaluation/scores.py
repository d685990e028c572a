"""Scores, always on rows that the members did not see."""

import math
from collections.abc import Iterable
from itertools import zip_longest

import numpy as np
import pandas as pd

from geoopt_gui.arrays import Flags, Floats, Ints
from geoopt_gui.i18n import N_
from geoopt_gui.learning.cases import Variable
from geoopt_gui.learning.model.head import likeliest
from geoopt_gui.learning.model.records import Scores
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
    "auc": N_("Area under ROC"),
    "underrated": N_("Share underrated"),
}


def score(target: Variable, measured: Floats, answers: Floats) -> Scores:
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
    return _table(model, (it.crossed.scores if it.crossed else {} for it in model.scorecards))


def known_site_scores(model: TrainedModel) -> pd.DataFrame:
    """Empty unless the cases have sites, for which `cross_validated_scores` are at a new one."""
    known = (card.at_known_sites for card in model.scorecards)
    return _table(model, (it.scores if it else {} for it in known))


def holdout_scores(model: TrainedModel) -> pd.DataFrame:
    return _table(model, (card.held_out for card in model.scorecards))


def kind_scores(model: TrainedModel) -> pd.DataFrame:
    """A row for each target and kind of member: its share, and its own cross-validated scores."""
    rows = {
        (target.name, committee.kind): {"share": share, **(own or {})}
        for index, target in enumerate(model.cases.targets)
        for committee, share, own in zip_longest(
            model.committees_of(index), model.heads[index].shares, model.scorecards[index].kinds
        )
    }
    frame = pd.DataFrame.from_dict(rows, orient="index").rename_axis(["target", "kind"])
    return frame.drop(columns="rows", errors="ignore")


def class_scores(model: TrainedModel) -> pd.DataFrame:
    """A row for each class of each target, cross-validated. Empty if there are none."""
    frames = {}
    for target, card in zip(model.cases.targets, model.scorecards, strict=True):
        if card.crossed and (record := card.crossed.classes):
            columns = {"cases": record.confusion.sum(axis=1), **_rates(record.confusion)}
            columns["auc"] = record.areas
            if record.cautious_confusion is not None:
                rates = _rates(record.cautious_confusion)
                columns |= {f"cautious_{name}": values for name, values in rates.items()}
            frames[target.name] = pd.DataFrame(columns, pd.Index(target.levels, object))
    return pd.concat(frames, names=["target", "class"]) if frames else pd.DataFrame()


def unseen_answers(model: TrainedModel) -> list[Floats]:
    """For each target, every case's cross-validated answer, or the model's if it was held out."""
    rows = model.cases.held_out
    results = [answers.copy() for answers in model.left_out]
    for result, answers in zip(results, model.answers(model.cases.x[rows]), strict=True):
        result[rows] = answers
    return results


def confusion_matrix(measured: Floats, predicted: Floats, levels: int) -> Ints:
    """Counts, with the measured class down the side and the predicted class along the top."""
    rows = answered(measured, predicted)
    cells = (measured[rows] * levels + predicted[rows]).astype(int)
    return np.bincount(cells, minlength=levels**2).reshape(levels, levels)


def roc_curve(is_class: Flags, chances: Floats) -> tuple[Floats, Floats]:
    """The shares of false alarms and of cases found, as the chance that raises an alarm falls."""
    places = np.unique(-chances, return_inverse=True)[1]
    false, found = (np.append(0, np.bincount(places, it).cumsum()) for it in (~is_class, is_class))
    return false / (false[-1] or np.nan), found / (found[-1] or np.nan)


def roc_areas(measured: Floats, probabilities: Floats) -> Floats:
    """Of each class against the rest. NaN for a class that has no rows, or all of them."""
    curves = (roc_curve(measured == at, chances) for at, chances in enumerate(probabilities.T))
    return np.array([np.trapezoid(found, false) for false, found in curves])


def relative_errors(measured: Floats, answers: Floats) -> Floats:
    """In per cent, and positive for an answer that is too high. A measured 0 has none."""
    return 100 * (answers - measured) / np.abs(np.where(measured == 0, np.nan, measured))


def squared_errors(measured: Floats, answers: Floats) -> Floats:
    """For each row; of the probabilities (Brier) for a class. NaN where there is a gap."""
    if answers.ndim == 1:
        return (answers - measured) ** 2
    truth = measured[:, None] == np.arange(answers.shape[1])
    return np.where(np.isnan(measured), np.nan, np.sum((answers - truth) ** 2, axis=1))


def _table(model: TrainedModel, scores: Iterable[Scores]) -> pd.DataFrame:
    pairs = zip(model.cases.targets, scores, strict=True)
    scored = {target.name: values for target, values in pairs if values.get("rows")}
    frame = pd.DataFrame.from_dict(scored, orient="index").rename_axis("target")
    return frame.astype({"rows": int}) if scored else frame


def _rates(confusion: Ints) -> dict[str, np.ndarray]:
    """A false alarm is a case of another class that was given this one."""
    right, cases = np.diag(confusion), confusion.sum(axis=1)
    return {
        "recall": right / np.where(cases > 0, cases, np.nan),
        "false_alarms": confusion.sum(axis=0) - right,
    }


def _number_scores(measured: Floats, predicted: Floats) -> Scores:
    errors, mean = np.abs(predicted - measured), measured.mean()
    relative = np.abs(relative_errors(measured, predicted))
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


def _class_scores(target: Variable, measured: Floats, probabilities: Floats) -> Scores:
    matrix = confusion_matrix(measured, likeliest(probabilities), len(target.levels))
    seen = matrix.sum(axis=1) > 0
    scores = {
        "rows": len(measured),
        "accuracy": float(np.trace(matrix) / len(measured)),
        "balanced_accuracy": float(np.mean(np.diag(matrix)[seen] / matrix.sum(axis=1)[seen])),
        "brier": float(squared_errors(measured, probabilities).mean()),
        "auc": float(roc_areas(measured, probabilities)[seen].mean()),
    }
    if target.graded:
        scores["underrated"] = float(np.mean(likeliest(probabilities) < measured))
    return scores
