"""A project's models side by side."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from geoopt_gui.i18n import _, name_list
from geoopt_gui.learning.evaluation.scores import SCORE_LABELS, cross_validated_scores
from geoopt_gui.learning.evaluation.verdict import verdict
from geoopt_gui.learning.methods import METHODS
from geoopt_gui.learning.model.prediction import Estimate, Prediction, as_labels
from geoopt_gui.project.models import NamedModel
from geoopt_gui.project.project import Project
from geoopt_gui.studies import STUDIES
from geoopt_gui.views.review import short_verdict

_COMPARED_SCORES = ("rows", "rmse", "mae", "r2", "accuracy", "balanced_accuracy", "brier")


def models_table(project: Project) -> pd.DataFrame:
    rows = [
        (
            model.name,
            "✓" if model is project.chosen else "",
            _(METHODS[model.trained.settings.method].title),
            _hidden_nodes(model),
            name_list(target.title for target in model.trained.cases.targets),
            _trained_on(model, project),
            f"{model.trained_at:%Y-%m-%d %H:%M}" if model.trained_at else "",
            _(STUDIES[model.study].title),
        )
        for model in project.models
    ]
    headers = _("Model"), _("In use"), _("Method"), _("Hidden nodes"), _("Targets")
    return pd.DataFrame(rows, columns=[*headers, _("Trained on"), _("Date"), _("Study")])


def scores_table(models: Sequence[NamedModel]) -> pd.DataFrame:
    """Each model's cross-validated scores, with those of one target together."""
    by_target: dict[str, list[dict[str, Any]]] = {}
    for model in models:
        scores = cross_validated_scores(model.trained)
        for index, target in enumerate(model.trained.cases.targets):
            judged = verdict(model.trained, index)
            row = {_("Target"): target.caption, _("Model"): model.name}
            row[_("Verdict")] = short_verdict(
                bool(judged.beats_mean), bool(target.levels), judged.missed
            )
            if target.name in scores.index:
                own = scores.loc[target.name]
                row |= {_(SCORE_LABELS[key]): own[key] for key in _COMPARED_SCORES if key in own}
            by_target.setdefault(target.name, []).append(row)
    table = pd.DataFrame([row for rows in by_target.values() for row in rows])
    return table.dropna(axis=1, how="all")


def predictions_table(
    cases: Sequence[Any], predictions: Sequence[tuple[NamedModel, Prediction]]
) -> dict[str, Any]:
    """A row for each case, target and model, in that order."""
    places = {it.target.name: None for _model, each in predictions for it in each.estimates}
    answers = sorted(
        (
            (model, estimate, remarks)
            for model, prediction in predictions
            for remarks in [prediction.remarks()]
            for estimate in prediction.estimates
        ),
        key=lambda answer: list(places).index(answer[1].target.name),
    )
    columns = [
        {
            _("Case"): cases,
            _("Target"): estimate.target.caption,
            _("Model"): model.name,
            _("Value"): as_labels(estimate.target, estimate.values),
            _("From"): estimate.low,
            _("To"): estimate.high,
            _("Chance (%)"): _chance(estimate),
            _("Marks"): remarks,
        }
        for model, estimate, remarks in answers
    ]
    table = {}
    for header in columns[0] if columns else ():
        cells = np.empty((len(cases), len(columns)), object)
        for place, column in enumerate(columns):
            cells[:, place] = column[header]
        if any(column[header] is not None for column in columns):
            table[header] = cells.ravel()
    return table


def _hidden_nodes(model: NamedModel) -> str:
    targets = range(len(model.trained.cases.targets))
    networks = (network for target in targets for network in model.trained.networks_of(target))
    return name_list(dict.fromkeys("-".join(map(str, it.topology.hidden)) for it in networks))


def _chance(estimate: Estimate) -> Any:
    chances = estimate.probabilities
    return None if chances is None else np.round(100 * chances.max(axis=1))


def _trained_on(model: NamedModel, project: Project) -> str:
    if model.trained.cases.from_standard:
        return _("Your grading standard")
    if model.trained.cases.synthetic:
        return _("Synthetic cases")
    if not model.trained.has_cases:
        return _("Cases that were not handed over")
    return _("This table") if project.has_cases_of(model) else _("Other cases")
