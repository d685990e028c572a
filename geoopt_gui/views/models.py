"""A project's models side by side."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from geoopt_gui.i18n import _, name_list
from geoopt_gui.learning.evaluation.scores import SCORE_LABELS, cross_validated_scores
from geoopt_gui.learning.evaluation.verdict import verdict
from geoopt_gui.learning.methods import METHODS
from geoopt_gui.learning.model.prediction import Estimate, as_labels
from geoopt_gui.project.answers import Answers
from geoopt_gui.project.models import NamedModel
from geoopt_gui.project.project import Project
from geoopt_gui.studies import STUDIES
from geoopt_gui.views.answers import marks_of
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


def predictions_table(answers: Sequence[tuple[NamedModel, Answers]]) -> dict[str, Any]:
    """A row for each case, target and model, in that order."""
    by_target: dict[str, list[dict[str, Any]]] = {}
    for model, each in answers:
        for estimate in each.estimates:
            columns = _answer_columns(model, each, estimate)
            by_target.setdefault(estimate.target.name, []).append(columns)
    blocks = [block for blocks in by_target.values() for block in blocks]
    table = {}
    for header in blocks[0] if blocks else ():
        if any(block[header] is not None for block in blocks):
            cells = np.empty((len(answers[0][1].remarks), len(blocks)), object)
            for place, block in enumerate(blocks):
                cells[:, place] = block[header]
            table[header] = cells.ravel()
    return table


def _answer_columns(model: NamedModel, answers: Answers, estimate: Estimate) -> dict[str, Any]:
    """One model's answers for one target. A column that it does not have is None."""
    target, opinion = estimate.target, answers.opinion_on(estimate.target.name)
    values, chances = as_labels(target, estimate.values), estimate.probabilities
    governing = check = None
    if opinion and not opinion.is_range:
        governing, check = (
            as_labels(opinion.target, it) for it in (opinion.governing, opinion.nearest)
        )
    # A grade that follows from the targets has no row of its own.
    others = {it.target.name for it in answers.estimates} - {target.name}
    opinions = [it for it in answers.opinions if it.target.name not in others]
    return {
        _("Case"): [name or str(number) for number, name in enumerate(answers.values.names, 1)],
        _("Target"): target.caption,
        _("Model"): model.name,
        _("Governing answer"): governing,
        _("Classical check"): check,
        _("Model's answer"): values,
        _("From"): estimate.low,
        _("To"): estimate.high,
        _("Confidence (%)"): None if chances is None else np.round(100 * chances.max(axis=1)),
        _("Marks"): marks_of(answers, opinions),
    }


def _hidden_nodes(model: NamedModel) -> str:
    targets = range(len(model.trained.cases.targets))
    networks = (network for target in targets for network in model.trained.networks_of(target))
    return name_list(dict.fromkeys("-".join(map(str, it.topology.hidden)) for it in networks))


def _trained_on(model: NamedModel, project: Project) -> str:
    if model.trained.cases.from_standard:
        return _("Your grading standard")
    if model.trained.cases.synthetic:
        return _("Synthetic cases")
    if not model.trained.has_cases:
        return _("Cases that were not handed over")
    return _("This table") if project.has_cases_of(model) else _("Other cases")
