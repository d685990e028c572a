"""With enough stations, a trained model takes over each parameter that it predicts better."""

from dataclasses import dataclass

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.dataset.estimate.stations import Stations
from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import LEAST_ROWS, Cases, Variable
from geoopt_gui.learning.methods import configure
from geoopt_gui.learning.model.prediction import DEFAULT_LEVEL, Prediction, predict
from geoopt_gui.learning.model.trained import TrainedModel
from geoopt_gui.learning.training.train import train
from geoopt_gui.problems import ProblemError
from geoopt_gui.progress import Job, within
from geoopt_gui.studies.study import Values
from geoopt_gui.studies.subsidence import SUBSIDENCE
from geoopt_gui.tables.columns import Column


@dataclass(frozen=True, eq=False)
class ModelTrial:
    """A model of the stations, and the parameters that it predicts `better` for those left out."""

    model: TrainedModel
    better: list[str]

    def predict(self, faces: Values, level: float = DEFAULT_LEVEL) -> Prediction:
        x = np.column_stack([faces[it.name] for it in self.model.cases.inputs])
        return predict(self.model, x, level)


def model_inputs(stations: Stations) -> list[str]:
    """What a face must give for a model to serve it. None, if the stations are too few for one."""
    cases = _cases(stations)
    return [it.name for it in cases.inputs] if cases.targets else []


def try_model(stations: Stations, faces: Values) -> Job[ModelTrial | None]:
    """Training takes most of an estimate's time, so it waits for a face that could use it."""
    inputs = model_inputs(stations)
    if not (inputs and np.isfinite([faces[key] for key in inputs]).all(axis=0).any()):
        return None
    try:
        text = _("Trying a trained model on the stations")
        model = yield from within(train(_cases(stations), configure()), 0, 1, text)
    except ProblemError:
        # The stations are too few or too much alike to train on.
        return None
    better = []
    for target, residuals in zip(model.cases.targets, model.residuals().T, strict=True):
        pooled = stations.values[target.name] - stations.left_out(target.name)
        both = np.array([pooled[model.cases.sheet_rows], residuals])
        both = both[:, np.isfinite(both).all(axis=0)]
        pooled_error, model_error = (both**2).sum(axis=1)
        if both.shape[1] >= LEAST_ROWS and model_error < pooled_error:
            better.append(target.name)
    return ModelTrial(model, better)


def _cases(stations: Stations) -> Cases:
    """The paper's inputs and targets, as far as enough stations have them."""
    inputs, x = _variables(stations, SUBSIDENCE.inputs)
    targets, y = _variables(stations, SUBSIDENCE.targets)
    unmarked = np.zeros(len(x), bool)
    cases = Cases(inputs, targets, x, y, np.arange(len(x)), ("",) * len(x), unmarked, unmarked)
    return cases.take(np.flatnonzero(np.isfinite(y).any(axis=1)))


def _variables(
    stations: Stations, columns: tuple[Column, ...]
) -> tuple[tuple[Variable, ...], Floats]:
    table = np.column_stack([stations.values[it.key] for it in columns])
    enough = np.isfinite(table).sum(axis=0) >= LEAST_ROWS
    variables = (Variable(it.key, it.symbol, it.unit, low=it.low, high=it.high) for it in columns)
    return tuple(it for it, kept in zip(variables, enough, strict=True) if kept), table[:, enough]
