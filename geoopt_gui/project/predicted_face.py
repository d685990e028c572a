"""A face's predicted parameters, on their way to a panel of the mine plan."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.learning.model.prediction import far_remark
from geoopt_gui.problems import ProblemError
from geoopt_gui.project.answers import Answers
from geoopt_gui.studies.subsidence import APPARENT_Q, SUBSIDENCE


@dataclass(frozen=True, eq=False)
class PredictedFace:
    """A face's known inputs and predicted parameters (`case`), by the subsidence study's keys.

    `residuals` are samples of each parameter's error.
    """

    case: Mapping[str, float]
    residuals: Mapping[str, Floats]
    name: str = ""
    synthetic: bool = False
    apparent_q: bool = False


def predicted_face(answers: Answers, row: int) -> PredictedFace | None:
    """None unless a model has answered. An answer from far outside its cases is refused."""
    model, prediction = answers.predictor.model, answers.prediction
    if model is None or prediction is None:
        return None
    if answers.is_far(row):
        raise ProblemError("far-outside", far_remark())
    given = answers.values.values
    columns = {it.key: given[it.key] for it in (*SUBSIDENCE.inputs, *SUBSIDENCE.sources)}
    columns |= {estimate.target.name: estimate.values for estimate in prediction.estimates}
    return PredictedFace(
        {key: float(values[row]) for key, values in columns.items() if np.isfinite(values[row])},
        prediction.errors(row),
        answers.values.names[row],
        model.trained.cases.synthetic,
        APPARENT_Q in model.options,
    )
