"""A model, applied to a table of new cases."""

import pandas as pd

from geoopt_gui.dataset.new_cases import NewCases, match_new_cases
from geoopt_gui.learning.model.prediction import Prediction, predict
from geoopt_gui.project.models import NamedModel
from geoopt_gui.studies import STUDIES
from geoopt_gui.tables.sheet import Table


def predict_table(model: NamedModel, table: Table, level: float) -> tuple[NewCases, Prediction]:
    cases = match_new_cases(table, model.study, model.trained.cases.inputs, model.roles)
    return cases, predict(model.trained, cases.x, level, cases.sites)


def follow_ups(model: NamedModel, prediction: Prediction) -> dict[str, list[str]]:
    """What follows from the targets in the model's study, such as a grade from a degree."""
    values = {estimate.target.name: estimate.values for estimate in prediction.estimates}
    return STUDIES[model.study].follow_ups(values, model.thresholds)


def prediction_frame(model: NamedModel, prediction: Prediction) -> pd.DataFrame:
    return prediction.frame().assign(**follow_ups(model, prediction))
