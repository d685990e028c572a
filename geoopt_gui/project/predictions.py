"""A project's model, applied to a table of new cases."""

import pandas as pd

from geoopt_gui.dataset.new_cases import NewCases, match_new_cases
from geoopt_gui.learning.model.prediction import Prediction, predict
from geoopt_gui.project.project import Project
from geoopt_gui.studies import STUDIES
from geoopt_gui.tables.sheet import Table


def predict_table(project: Project, table: Table) -> tuple[NewCases, Prediction]:
    model = project.trained_model()
    roles = project.dataset.roles if project.dataset else ()
    cases = match_new_cases(table, project.study, model.cases.inputs, roles)
    return cases, predict(model, cases.x, project.level)


def prediction_frame(project: Project, prediction: Prediction) -> pd.DataFrame:
    """With what follows from the targets in the project's study, such as a grade from a degree."""
    values = {estimate.target.name: estimate.values for estimate in prediction.estimates}
    return prediction.frame().assign(
        **STUDIES[project.study].follow_ups(values, project.thresholds)
    )
