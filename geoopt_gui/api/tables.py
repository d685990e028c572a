"""Reading a table from Python."""

from pathlib import Path

import pandas as pd

from geoopt_gui.problems import warn_of
from geoopt_gui.progress import finish
from geoopt_gui.tables.dataframes import as_dataframe
from geoopt_gui.tables.reading import open_table
from geoopt_gui.tables.sheet import DecimalMark


def read_table(
    path: str | Path,
    sheet: str | int | None = None,
    encoding: str | None = None,
    decimal: DecimalMark = "",
) -> pd.DataFrame:
    """The cases in a workbook or text file, under the file's own headers.

    Whatever was left out, changed or not understood comes as a `ProblemWarning`.
    """
    table = finish(open_table(path, sheet, encoding, decimal))
    warn_of(table.problems)
    return as_dataframe(table)
