"""A model's results as tables, the same for the window and for exports."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from geoopt_gui.arrays import Floats, Ints
from geoopt_gui.i18n import _
from geoopt_gui.learning.evaluation import scores
from geoopt_gui.learning.evaluation.caveats import score_problems, training_problems
from geoopt_gui.learning.evaluation.explanation import principal_components
from geoopt_gui.learning.evaluation.verdict import Verdict, verdict
from geoopt_gui.learning.model.coding import column_names
from geoopt_gui.learning.model.prediction import likeliest, spelt
from geoopt_gui.learning.model.trained import TrainedModel
from geoopt_gui.problems import Problem
from geoopt_gui.progress import Job, Progress


@dataclass(frozen=True, eq=False)
class Review:
    """Lists have an entry for each target. `score_targets` has one for each row of `scores`."""

    model: TrainedModel
    verdicts: list[Verdict]
    answers: list[Floats]
    scores: dict[str, list[Any]]
    score_targets: list[int]
    problems: list[Problem]

    def rows_table(self, index: int, rows: Ints) -> dict[str, Any]:
        """Measured against predicted, for some of the cases."""
        cases = self.model.cases
        target, measured = cases.targets[index], cases.y[rows, index]
        answers = self.answers[index][rows]
        unit = f"\n({target.unit})" if target.unit and not target.levels else ""
        table: dict[str, Any] = {_("Row"): cases.sheet_rows[rows] + 1}
        if any(cases.names):
            table[_("Case")] = np.array(cases.names, object)[rows]
        table[_("Measured") + unit] = spelt(target, measured)
        if target.levels:
            table[_("Predicted")] = spelt(target, likeliest(answers))
            table[_("Probability")] = answers.max(axis=1)
        else:
            table[_("Predicted") + unit] = answers
            table[_("Residual") + unit] = measured - answers
            sizes = np.abs(np.where(measured == 0, np.nan, measured))
            table[_("Error (%)")] = np.round(100 * np.abs(measured - answers) / sizes, 1)
        if cases.held_out.any() or cases.poor_fit.any():
            uses = np.array(["", _("Held out"), _("Poor fit")], object)
            table[_("Note")] = uses[np.where(cases.held_out, 1, 2 * cases.poor_fit)[rows]]
        return table


def review(model: TrainedModel) -> Job[Review]:
    verdicts = []
    for index in range(len(model.cases.targets)):
        yield Progress(index / len(model.cases.targets), _("Scoring the model"))
        verdicts.append(verdict(model, index))
    table, targets = _score_table(model, verdicts)
    # Synthetic data has a more prominent notice of its own, wherever a review is shown.
    problems = training_problems(model) + score_problems(model)
    return Review(model, verdicts, scores.unseen_answers(model), table, targets, problems)


def components_table(model: TrainedModel) -> dict[str, Any]:
    """Each component's share of the variance and, if kept, its loadings. Empty without PCA."""
    components = principal_components(model)
    if components is None:
        return {}
    shares, kept = components.shares, components.loadings.shape[1]
    table = {
        _("Component"): [f"PC{place + 1}" for place in range(len(shares))],
        _("Share (%)"): 100 * shares,
        _("Cumulative (%)"): 100 * np.cumsum(shares),
    }
    for name, loadings in zip(column_names(model.cases.inputs), components.loadings, strict=True):
        table.setdefault(name, np.append(loadings, [np.nan] * (len(shares) - kept)))
    return table


def score_help() -> dict[str, str]:
    helps = {
        "rmse": _("Root mean squared error: the typical error, in the target's unit."),
        "mae": _("Mean absolute error, in the target's unit."),
        "r2": _("1 is perfect; 0 is no better than always answering the mean."),
        "mape": _("The mean error as a percentage of the measured value."),
        "willmott": _("Agreement, from 0 (none) to 1 (perfect)."),
        "accuracy": _("The share of cases that were given the right class."),
        "balanced_accuracy": _("The mean of each class's own accuracy, so rare classes count."),
        "brier": _("The squared error of the probabilities; 0 is perfect."),
        "underrated": _("The share of cases that were called less hazardous than they were."),
    }
    return {_(scores.SCORE_LABELS[key]): text for key, text in helps.items()}


def _score_table(
    model: TrainedModel, verdicts: list[Verdict]
) -> tuple[dict[str, list[Any]], list[int]]:
    targets = model.cases.targets
    crossed, held = scores.cross_validated_scores(model), scores.holdout_scores(model)
    rows = [
        (index, frame)
        for index, target in enumerate(targets)
        for frame in (crossed, held)
        if target.name in frame.index
    ]
    table: dict[str, list[Any]] = {_("Target"): [targets[index].caption for index, _frame in rows]}
    if model.validated:
        table[_("Verdict")] = [
            _in_brief(verdicts[index], bool(targets[index].levels)) if frame is crossed else ""
            for index, frame in rows
        ]
    if len(held):
        table[_("Scored on")] = [
            _("Held-out rows") if frame is held else _("Cross-validation") for _index, frame in rows
        ]
    for key, title in scores.SCORE_LABELS.items():
        values = [frame.loc[targets[index].name].get(key, np.nan) for index, frame in rows]
        if not np.isnan(values).all():
            table[_(title)] = values
    return table, [index for index, _frame in rows]


def _in_brief(judged: Verdict, is_class: bool) -> str:
    if not judged.beats_mean:
        return _("Do not rely on it")
    return _("Beats the commonest class") if is_class else _("Beats the mean")
