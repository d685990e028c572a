"""A table as a user's DataFrame and back, with nothing lost that its cells stated."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd

from geoopt_gui.tables.matching import split_unit
from geoopt_gui.tables.sheet import CellUnits, Table
from geoopt_gui.tables.units import FRACTION

# A header is read in these anyway, so it can stay as it is.
_GO_WITHOUT_SAYING = ("m", "°", FRACTION)


def as_dataframe(table: Table) -> pd.DataFrame:
    """A unit that only the cells state moves into the header, where no later step can lose it.

    Where other cells go without, only a study can tell what they are in, so the text stays.
    """
    frame = table.frame.reset_index(drop=True)
    headers, units, unread = {}, {}, {}
    for header, column in zip(table.frame, table.layout.columns, strict=True):
        stated = table.cell_units.get(column)
        if stated and not split_unit(header, stated.unit)[1]:
            if stated.unit in _GO_WITHOUT_SAYING:
                units[header] = stated.unit
            elif stated.unit and f"{header} ({stated.unit})" not in frame:
                headers[header] = f"{header} ({stated.unit})"
            elif stated.unit or frame[header][stated.rows].isna().any():
                typed = np.array(table.typed(header), object)
                frame[header] = np.where(stated.rows, typed, frame[header].astype(object))
        if places := table.unreadable.get(column):
            unread[headers.get(header, header)] = places
    frame = frame.rename(columns=headers)
    # pandas copies attrs at every step, which costs nothing for text.
    attrs = {"synthetic": table.synthetic, "units": units, "unread": unread and json.dumps(unread)}
    attrs["origin"] = table.synthetic and "\n".join(table.notes)
    frame.attrs = {name: value for name, value in attrs.items() if value}
    return frame


def with_attributes(table: Table, source: pd.DataFrame) -> Table:
    """The table read from `source`, with what `as_dataframe` noted in its attrs."""
    units, unreadable = dict(table.cell_units), dict(table.unreadable)
    for header, unit in source.attrs.get("units", {}).items():
        if header in table.frame and table.frame[header].dtype == float:
            column = table.sheet_column(header)
            units.setdefault(column, CellUnits(unit, {unit: table.frame[header].to_numpy()}))
            table.frame.attrs.setdefault("units", {})[header] = units[column].unit
    for header, labels in json.loads(source.attrs.get("unread", "{}")).items():
        if header in table.frame:
            column = table.sheet_column(header)
            places = np.flatnonzero(source.index.isin(labels)).tolist()
            unreadable[column] = [*unreadable.get(column, ()), *places]
    return replace(table, cell_units=units, unreadable=unreadable)
