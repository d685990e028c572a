"""With enough stations, a trained model takes over each parameter that it predicts better."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.dataset.estimate.stations import Stations
from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import LEAST_ROWS, Cases, Variable
from geoopt_gui.learning.methods import configure
from geoopt_gui.learning.model.trained import TrainedModel
from geoopt_gui.learning.training.train import train
from geoopt_gui.problems import ProblemError
from geoopt_gui.progress import Job, within
from geoopt_gui.studies.subsidence import SUBSIDENCE
from geoopt_gui.tables.columns import Column


class Errors(NamedTuple):
    """Root mean square errors on the same stations, each left out."""

    pooled: float
    model: float


@dataclass(frozen=True, eq=False)
class Contest:
    """The stations, a model of them if they are enough for one, and the errors by parameter."""

    stations: Stations
    model: TrainedModel | None
    errors: dict[str, Errors]

    @property
    def won_by_model(self) -> list[str]:
        return [key for key, errors in self.errors.items() if errors.model < errors.pooled]


def hold_contest(stations: Stations) -> Job[Contest]:
    cases = _cases(stations)
    if not (cases.inputs and cases.targets):
        return Contest(stations, None, {})
    try:
        text = _("Trying a trained model on the stations")
        model = yield from within(train(cases, configure()), 0, 1, text)
    except ProblemError:
        # The stations are too few or too much alike to train on.
        return Contest(stations, None, {})
    errors = {}
    for target, residuals in zip(model.cases.targets, model.residuals().T, strict=True):
        pooled = stations.values[target.name] - stations.left_out(target.name)
        both = np.array([pooled[model.cases.sheet_rows], residuals])
        both = both[:, np.isfinite(both).all(axis=0)]
        if both.shape[1] >= LEAST_ROWS:
            errors[target.name] = Errors(*np.sqrt((both**2).mean(axis=1)).tolist())
    return Contest(stations, model, errors)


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
