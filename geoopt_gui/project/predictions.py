"""A model, applied to a table of new cases."""

from collections.abc import Mapping

import pandas as pd

from geoopt_gui.dataset.naming import checked_matches
from geoopt_gui.dataset.new_cases import NewCases, match_new_cases
from geoopt_gui.dataset.roles import Matches
from geoopt_gui.learning.model.prediction import Prediction, predict
from geoopt_gui.project.models import NamedModel
from geoopt_gui.studies import STUDIES
from geoopt_gui.tables.sheet import Table


def predict_table(
    model: NamedModel, table: Table, level: float, matches: Matches | None = None
) -> tuple[NewCases, Prediction]:
    cases = match_new_cases(table, model.study, model.trained.cases.inputs, model.roles, matches)
    return cases, predict(model.trained, cases.x, level, cases.values.sites)


def matches_for(
    model: NamedModel, table: Table, columns: Mapping[str, str | None] | None
) -> dict[str, str]:
    """A user's mapping to the table's headers, of the model's own columns and its study's."""
    others = (role.name for role in model.roles if role.role in ("group", "target"))
    inputs = (variable.name for variable in model.trained.cases.inputs)
    names = dict.fromkeys((*inputs, *others, *STUDIES[model.study].columns))
    return checked_matches(columns, names, table.frame)


def follow_ups(model: NamedModel, prediction: Prediction) -> dict[str, list[str]]:
    """What follows from the targets in the model's study, such as a grade from a degree."""
    values = {estimate.target.name: estimate.values for estimate in prediction.estimates}
    return STUDIES[model.study].follow_ups(values, model.thresholds)


def prediction_frame(model: NamedModel, prediction: Prediction) -> pd.DataFrame:
    return prediction.frame().assign(**follow_ups(model, prediction))
