"""Reading a table from Python."""

from pathlib import Path

import pandas as pd

from geoopt_gui.progress import finish
from geoopt_gui.tables.dataframes import as_dataframe
from geoopt_gui.tables.reading import open_table
from geoopt_gui.tables.sheet import DecimalMark, Orientation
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
