"""Predicting a table of new cases, for Python and the command line."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from geoopt_gui.dataset.new_cases import NewCases
from geoopt_gui.learning.evaluation.caveats import reliance_problems, synthetic_problems
from geoopt_gui.problems import Problem
from geoopt_gui.progress import Job
from geoopt_gui.project.answers import (
    Predictor,
    checking_prediction,
    matches_for,
    predict_table,
    prediction_frame,
)
from geoopt_gui.project.project import Project
from geoopt_gui.tables.sheet import Table
from geoopt_gui.views.physics import disagreement_problems, opinion_columns

Headers = Mapping[str, str | None] | None
"""The header of each input that is not found in the table by its name."""


def with_cases(project: Project, table: Table, columns: Headers) -> Project:
    """With `table` as its new cases, matched to the chosen model's inputs."""
    project = project.with_new_cases(table)
    matches = matches_for(project.model_named(), table, columns)
    return replace(project, matches=project.matches | matches)


def predicting(project: Project, table: Table) -> Job[tuple[pd.DataFrame, NewCases, list[Problem]]]:
    """The model's and the classical check's answers, the cases as read, and the problems."""
    model = project.model_named()
    cases, prediction = predict_table(model, table, project.level, project.matches)
    opinions = yield from checking_prediction(Predictor.of(project), table, prediction)
    problems = [
        *synthetic_problems(model.trained),
        *reliance_problems(model.trained),
        *cases.problems,
        *prediction.problems,
        *disagreement_problems(opinions),
    ]
    return prediction_frame(model, prediction).assign(**opinion_columns(opinions)), cases, problems
