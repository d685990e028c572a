"""A table as a user's DataFrame and back, with nothing lost that its cells stated."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd

from geoopt_gui.tables.matching import split_unit
from geoopt_gui.tables.sheet import Table
from geoopt_gui.tables.table_column import CellUnits
from geoopt_gui.tables.units import FRACTION

# A header is read in these anyway, so it can stay as it is.
_GO_WITHOUT_SAYING = ("m", "°", FRACTION)


def as_dataframe(table: Table) -> pd.DataFrame:
    """A unit that only the cells state moves into the header, where no later step can lose it.

    Where other cells go without, only a study can tell what they are in, so the text stays.
    """
    frame = table.frame.reset_index(drop=True)
    headers, units, unread = {}, {}, {}
    for header, column in table.columns.items():
        stated = column.units
        if stated and not split_unit(header, stated.unit)[1]:
            if stated.unit in _GO_WITHOUT_SAYING:
                units[header] = stated.unit
            elif stated.unit and f"{header} ({stated.unit})" not in frame:
                headers[header] = f"{header} ({stated.unit})"
            elif stated.unit or frame[header][stated.rows].isna().any():
                typed = np.array(table.typed(header), object)
                frame[header] = np.where(stated.rows, typed, frame[header].astype(object))
        if column.unreadable is not None:
            unread[headers.get(header, header)] = np.flatnonzero(column.unreadable).tolist()
    frame = frame.rename(columns=headers)
    # pandas copies attrs at every step, which costs nothing for text.
    attrs = {"synthetic": table.synthetic, "units": units, "unread": unread and json.dumps(unread)}
    attrs["origin"] = table.synthetic and "\n".join(table.notes)
    frame.attrs = {name: value for name, value in attrs.items() if value}
    return frame


def with_attributes(table: Table, source: pd.DataFrame, notes: tuple[str, ...]) -> Table:
    """The table read from `source`, with what `as_dataframe` noted in its attrs."""
    if not source.attrs:
        return table
    columns = dict(table.columns)
    for header, unit in source.attrs.get("units", {}).items():
        if (column := columns.get(header)) and not (column.is_text or column.units):
            columns[header] = replace(column, units=CellUnits(unit, {unit: column.values}))
    for header, labels in json.loads(source.attrs.get("unread", "{}")).items():
        if column := columns.get(header):
            unreadable = source.index.isin(labels) | table.unread(header)
            columns[header] = replace(column, unreadable=unreadable)
    return replace(table, columns=columns, notes=notes)
