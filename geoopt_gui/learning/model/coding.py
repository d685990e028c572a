"""Variables as columns of numbers: one for a number, and one for each level of a category."""

from collections.abc import Sequence

import numpy as np

from geoopt_gui.arrays import Flags, Floats
from geoopt_gui.learning.cases import Variable


def encode(variables: Sequence[Variable], values: Floats) -> Floats:
    """A missing category is missing in all of its columns."""
    if not any(variable.levels for variable in variables):
        return values
    parts = []
    for variable, column in zip(variables, values.T[:, :, None], strict=True):
        if variable.levels:
            column = np.where(np.isnan(column), np.nan, column == np.arange(len(variable.levels)))
        parts.append(column)
    return np.hstack(parts)


def column_names(variables: Sequence[Variable]) -> list[str]:
    return [
        name
        for variable in variables
        for name in [f"{variable.title} = {level}" for level in variable.levels] or [variable.title]
    ]


def number_columns(variables: Sequence[Variable]) -> Flags:
    return np.array([not variable.levels for variable in variables for _ in variable.levels or [0]])
