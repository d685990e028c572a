"""The known cases that most resemble new ones, as a table. No model is needed."""

import numpy as np
import pandas as pd

from geoopt_gui.arrays import Floats
from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.dataset.new_cases import read_like
from geoopt_gui.dataset.roles import Matches
from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import Cases
from geoopt_gui.learning.model.prediction import as_labels
from geoopt_gui.learning.model.similar import similar_cases
from geoopt_gui.tables.sheet import Table


def comparable_inputs(known: Dataset, table: Table, matches: Matches | None = None) -> Floats:
    """The known cases' inputs for each row of a table; NaN for any that it lacks."""
    inputs = known.assembly.inputs
    return read_like(table, known.assembly.study, inputs, known.roles, matches).matrix(inputs)


def similar_table(known: Cases, x: Floats, count: int = 5) -> pd.DataFrame:
    """For each row of `x`, which the index counts, its nearest known cases and their values."""
    found = [similar_cases(known, case, count) for case in x]
    nearest = known.take(np.concatenate([np.empty(0, int), *(places for places, _far in found)]))
    distances = np.concatenate([np.empty(0), *(far for _places, far in found)])
    index = np.repeat(np.arange(len(x)), [len(places) for places, _far in found])
    return cases_table(nearest, distances, titled=False).set_axis(index)


def cases_table(cases: Cases, distances: Floats, titled: bool) -> pd.DataFrame:
    """Under the names that programs use or, if `titled`, under headings for people."""
    variables = (*cases.targets, *cases.inputs)
    values = map(as_labels, variables, (*cases.y.T, *cases.x.T))
    frame = pd.DataFrame(dict(enumerate((cases.sheet_rows + 1, cases.names, distances, *values))))
    frame.columns = (
        [_("Row"), _("Known case"), _("Distance"), *(variable.caption for variable in variables)]
        if titled
        else ["row", "name", "distance", *(variable.name for variable in variables)]
    )
    return frame
