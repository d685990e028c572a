"""Jobs on a project's models: comparing their answers, handing one over, and taking one in."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from geoopt_gui.i18n import _
from geoopt_gui.learning.evaluation.disclosure import case_values_held
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.progress import Job, Progress
from geoopt_gui.project.file import load_project, saving
from geoopt_gui.project.models import NamedModel
from geoopt_gui.project.predictions import predict_table
from geoopt_gui.project.project import Project
from geoopt_gui.tables.sheet import Table
from geoopt_gui.views.models import predictions_table, scores_table


@dataclass(frozen=True, eq=False)
class SideBySide:
    """Several models' scores and their answers for the same new cases, as tables."""

    scores: pd.DataFrame
    predictions: dict[str, Any]
    problems: list[Problem]


def side_by_side(
    models: tuple[NamedModel, ...], new_cases: Table | None, level: float, matches: dict[str, str]
) -> Job[SideBySide]:
    predictions, problems, names = [], [], []
    for place, model in enumerate(models):
        yield Progress(place / len(models), _("Working out the new cases"))
        if new_cases is None:
            break
        try:
            cases, prediction = predict_table(model, new_cases, level, matches)
        except ProblemError as error:
            message = _("“{name}” gives no answer. {cause}")
            text = message.format(name=model.name, cause=error.problem.message)
            problems.append(Problem(error.problem.code, text))
        else:
            names = [name or str(number) for number, name in enumerate(cases.names, 1)]
            predictions.append((model, prediction))
    if len({model.trained.fingerprint for model in models}) > 1:
        text = _("The models were trained on different cases, so their scores do not compare.")
        problems.append(Problem("different-cases", text, "notice"))
    return SideBySide(scores_table(models), predictions_table(names, predictions), problems)


def disclosure(model: NamedModel) -> list[str]:
    """In plain sentences, what a colleague who is handed the model can learn of its cases."""
    return case_values_held(model.trained)


def alone(model: NamedModel) -> Project:
    """A project to hand over: it holds this model, without its cases, and nothing else."""
    trained = model.trained.without_cases()
    empty = Project(model.study, settings=trained.settings, thresholds=model.thresholds)
    return empty.with_model(replace(model, trained=trained))


def hand_over(model: NamedModel, path: str | Path) -> Job[None]:
    yield Progress(0.0, _("Saving {file}").format(file=Path(path).name))
    yield from saving(alone(model), path)


def models_in(path: Path) -> Job[tuple[NamedModel, ...]]:
    yield Progress(0.0, _("Opening {file}").format(file=path.name))
    project = load_project(path)
    project.model_named()  # refuses a project that has none
    return project.models
