"""Marking a model's cases in a table that may have been edited since it was trained."""

import numpy as np

from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.dataset.roles import RowState
from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import Cases
from geoopt_gui.problems import ProblemError


def with_cases_marked(chosen: Cases, state: RowState | None, dataset: Dataset) -> Dataset:
    """The model's cases are marked only where the sheet still holds them."""
    now = dataset.with_row_states(chosen.sheet_rows, "included").assembly.cases
    for place, sheet_row in enumerate(chosen.sheet_rows):
        found = np.flatnonzero(now.sheet_rows == sheet_row)
        trained, present = _values(chosen, place), _values(now, found[0]) if len(found) else {}
        shared = trained.keys() & present.keys()
        if not shared or any(trained[name] != present[name] for name in shared):
            message = _("Row {number} has changed since training. Train again before marking it.")
            raise ProblemError("row-changed", message.format(number=sheet_row + 1))
    return dataset.with_row_states(chosen.sheet_rows, state)


def _values(cases: Cases, place: int) -> dict[str, object]:
    pairs = zip((*cases.inputs, *cases.targets), (*cases.x[place], *cases.y[place]), strict=True)
    return {
        variable.name: variable.levels[int(value)] if variable.levels else value
        for variable, value in pairs
        if not np.isnan(value)
    }
