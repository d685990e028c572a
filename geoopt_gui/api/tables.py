"""Tables from Python: reading a file, and taking what a program passes in."""

from pathlib import Path
from typing import Any

import pandas as pd

from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.progress import finish
from geoopt_gui.tables.dataframes import as_dataframe, table_from_frame
from geoopt_gui.tables.reading import open_table
from geoopt_gui.tables.sheet import DecimalMark, Orientation, Table
from geoopt_gui.views.problems import warn_of


def read_table(
    path: str | Path,
    sheet: str | int | None = None,
    encoding: str | None = None,
    decimal: DecimalMark = "",
    cases_in: Orientation = "",
    skip_hidden: bool = False,
) -> pd.DataFrame:
    """The cases in a workbook or text file, under the file's own headers.

    A unit that only a column's cells state is added to its header, as in `cohesion (Pa)`.
    `cases_in` is "rows" or "columns", and `skip_hidden` leaves out hidden and filtered rows.
    Whatever was left out, changed or not understood comes as a `ProblemWarning`.
    """
    table = finish(open_table(path, sheet, encoding, decimal, cases_in, skip_hidden))
    warn_of(table.problems)
    return as_dataframe(table)


def table_of(table: Any) -> Table:
    return table_from_frame(as_frame(table))


def as_frame(table: Any) -> pd.DataFrame:
    """A DataFrame, anything that makes one, or a single case as a mapping or a Series."""
    if isinstance(table, pd.DataFrame):
        return table
    is_one_case = isinstance(table, pd.Series) or (
        isinstance(table, dict) and all(map(pd.api.types.is_scalar, table.values()))
    )
    frame = pd.DataFrame([table] if is_one_case else table)
    frame.attrs = getattr(table, "attrs", {})  # what `read_table` noted of a row's cells
    return frame


def dataset_of(table: Any, study: str | None, **choices: Any) -> Dataset:
    return Dataset.suggest(table_of(table), study, **choices)
