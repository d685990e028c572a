"""Why a file gives no table."""

from geoopt_gui.i18n import _
from geoopt_gui.problems import ProblemError


def not_a_table() -> ProblemError:
    message = _(
        "This file is not a table that GeoOpt can read. Save the table as .xlsx or .csv, "
        "or copy its cells and paste them."
    )
    return ProblemError("not-a-table", message)


def no_cases(sheet: str = "") -> ProblemError:
    message = _("No cases were found. A table needs a row of values for each case.")
    return ProblemError("empty", message, sheet)
