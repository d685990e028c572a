"""Problems that point at the cell of an entry."""

import pandas as pd

from geoopt_gui.problems import Problem, ProblemError, Severity


def remark_at(
    entries: pd.DataFrame, code: str, message: str, severity: Severity = "warning"
) -> Problem:
    first = entries.iloc[0]
    return Problem(code, message, severity, first["sheet"], int(first["row"]), int(first["column"]))


def refusal_at(entries: pd.DataFrame, code: str, message: str) -> ProblemError:
    return ProblemError.of(remark_at(entries, code, message))
