"""Jobs on a project's models: comparing their answers, handing one over, and taking one in."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from geoopt_gui.i18n import _
from geoopt_gui.learning.evaluation.disclosure import case_values_held
from geoopt_gui.problems import Problem
from geoopt_gui.progress import Job, Progress, within
from geoopt_gui.project.answers import Answers, Predictor, answering
from geoopt_gui.project.file import load_project, saving
from geoopt_gui.project.models import NamedModel
from geoopt_gui.project.project import Project
from geoopt_gui.views.models import predictions_table, scores_table
from geoopt_gui.views.physics import disagreement_problems


@dataclass(frozen=True, eq=False)
class SideBySide:
    """Several models' scores and their answers for the same new cases, as tables."""

    scores: pd.DataFrame
    predictions: dict[str, Any]
    problems: list[Problem]


def side_by_side(project: Project) -> Job[SideBySide]:
    models, table = project.models, project.new_cases
    answered: list[tuple[NamedModel, Answers]] = []
    problems, answers = [], None
    for place, model in enumerate(models):
        if table is None:
            break
        job = answering(Predictor.of(replace(project, chosen_id=model.id)), table, answers)
        answers = yield from within(job, place / len(models), (place + 1) / len(models))
        if answers.prediction:
            answered.append((model, answers))
            for problem in disagreement_problems(answers.opinions):
                problems.append(replace(problem, statement=f"{model.name}: {problem.statement}"))
        else:
            cause, text = answers.problems[0], _("“{name}” gives no answer. {cause}")
            problems.append(Problem(cause.code, text.format(name=model.name, cause=cause.message)))
    if len({model.trained.fingerprint for model in models}) > 1:
        text = _("The models were trained on different cases, so their scores do not compare.")
        problems.append(Problem("different-cases", text, "notice"))
    return SideBySide(scores_table(models), predictions_table(answered), problems)


def disclosure(model: NamedModel) -> list[str]:
    """In plain sentences, what a colleague who is handed the model can learn of its cases."""
    return case_values_held(model.trained)


def alone(model: NamedModel) -> Project:
    """A project to hand over: it holds this model, without its cases, and nothing else."""
    trained = model.trained.without_cases()
    empty = Project(model.study, settings=trained.settings, thresholds=model.thresholds)
    return empty.with_model(replace(model, trained=trained))


def hand_over(model: NamedModel, path: str | Path) -> Job[None]:
    yield from saving(alone(model), path)


def models_in(path: Path) -> Job[tuple[NamedModel, ...]]:
    yield Progress(0.0, _("Opening {file}").format(file=path.name))
    project = load_project(path)
    project.model_named()  # refuses a project that has none
    return project.models
