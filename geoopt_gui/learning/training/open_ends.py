"""Answering within a grading standard's open ranges, such as >20, past the rows drawn from them."""

from dataclasses import replace

import numpy as np

from geoopt_gui.learning.cases import Cases, encode
from geoopt_gui.learning.model.committee import Committee
from geoopt_gui.learning.model.steps import Limit

# A workbook's formulas cannot hold infinity.
_NO_LIMIT = 1e300


def level_at_open_ends(committee: Committee, cases: Cases) -> Committee:
    """The standard grades all of an open range alike, so members follow no trend beyond it."""
    if not (cases.open_below or cases.open_above) or committee.kind in ("trees", "boosted"):
        return committee
    x = encode(cases.inputs, cases.x[cases.trains])
    names = [it.name for it in cases.inputs for _column in it.levels or [0]]
    limit = Limit(
        np.where(np.isin(names, cases.open_below), np.fmin.reduce(x), -_NO_LIMIT),
        np.where(np.isin(names, cases.open_above), np.fmax.reduce(x), _NO_LIMIT),
    )
    members = (
        replace(it, input_steps=(it.input_steps[0], limit, *it.input_steps[1:]))
        for it in committee.members
    )
    return replace(committee, members=tuple(members))
