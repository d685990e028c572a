"""The user's own columns of new cases, such as a chainage, to stand beside the answers."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd

from geoopt_gui.dataset.values import TableValues
from geoopt_gui.i18n import _
from geoopt_gui.tables.sheet import cell_text


def own_columns(values: TableValues, used: Collection[str]) -> dict[str, Any]:
    """Under headings for people. A measured target must not be taken for the prediction."""
    outputs = {column.key for column in values.study.outputs}
    targets = {it.header for it in values.roles if it.role == "target" or it.key in outputs}
    return {
        _("{name}, as given").format(name=header) if header in targets else header: cells
        for header, cells in _unused(values, used).items()
    }


def _unused(values: TableValues, used: Collection[str]) -> dict[str, Any]:
    """The columns that neither give nor derive one of the `used` names, as they were typed."""
    table, feeding = values.table, values.with_sources(used)
    naming = [role for role in values.roles if role.role in ("id", "group")]
    columns = {}
    for role in values.roles:
        # A lone column of names is already shown as the case's name.
        if role.name in feeding or [role] == naming:
            continue
        cells = table.sheet.cells[table.frame.index, table.sheet_column(role.header)]
        read = table.frame[role.header].to_numpy()
        is_plain = read.dtype == float and not table.unread(role.header).any()
        if is_plain and not table.columns[role.header].units:
            columns[role.header] = read
        else:
            columns[role.header] = np.array(list(map(cell_text, cells)), object)
    return {header: it for header, it in columns.items() if (pd.notna(it) & (it != "")).any()}


def with_own_columns(
    frame: pd.DataFrame, values: TableValues, used: Collection[str]
) -> pd.DataFrame:
    """After the results, whose names and places programs rely on. The index counts the cases."""
    frame = frame.copy()
    for header, cells in _unused(values, used).items():
        while header in frame:
            header += "_given"
        column = pd.Series(cells[frame.index], frame.index)
        frame[header] = column.convert_dtypes() if cells.dtype == float else column
    return frame
