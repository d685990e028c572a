"""The folds that every entrant is scored on, and the error in each."""

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.i18n import _, unit_caption
from geoopt_gui.learning.cases import Cases, Variable
from geoopt_gui.learning.evaluation.scores import score
from geoopt_gui.learning.settings import TrainingSettings
from geoopt_gui.learning.training.folds import Split, k_folds
from geoopt_gui.learning.training.train import target_sets

Folds = list[Split]


def common_folds(cases: Cases, settings: TrainingSettings) -> list[Folds]:
    """For each target, the folds that `fit_committees` uses."""
    validation, result = settings.validation, []
    for targets in target_sets(cases, settings):
        folds = next(k_folds(cases, targets, validation.folds, validation.seed))
        result += [folds] * len(targets)
    return result


def fold_errors(cases: Cases, index: int, answers: Floats, folds: Folds) -> Floats:
    """The RMSE, or the percentage of wrong classes. NaN for a fold with no measured value."""
    target, measured = cases.targets[index], cases.y[:, index]
    scores = [score(target, measured[rows], answers[rows]) for _training, rows in folds]
    if target.levels:
        return np.array([100 - 100 * each.get("accuracy", np.nan) for each in scores])
    return np.array([each.get("rmse", np.nan) for each in scores])


def error_label(target: Variable) -> str:
    if target.levels:
        return _("Wrong classes (%)")
    return unit_caption("RMSE", target.unit)
