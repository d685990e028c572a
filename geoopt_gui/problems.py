"""Problems are values: a stable code, a message, and the cell that they concern."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from geoopt_gui.i18n import prose

Severity = Literal["notice", "warning", "error"]


def column_letters(column: int) -> str:
    """Excel's name for a column counted from 0."""
    higher, letter = divmod(column, 26)
    return (column_letters(higher - 1) if higher else "") + chr(ord("A") + letter)


@dataclass(frozen=True)
class Problem:
    """Something that the user should know of, and where it is.

    The `statement` says what is so, and the `advice` what to do about it in the program. A report,
    whose reader cannot act on that, gives the statement alone. Both are already translated, so
    problems are found again rather than saved. `row` and `column` count from 0 on the sheet.
    `count` is the number of cells that it stands for.
    """

    code: str
    statement: str
    severity: Severity = "warning"
    sheet: str = ""
    row: int | None = None
    column: int | None = None
    count: int = field(default=1, kw_only=True)
    advice: str = field(default="", kw_only=True)

    @property
    def message(self) -> str:
        return prose([self.statement, self.advice]) if self.advice else self.statement

    def advising(self, advice: str) -> "Problem":
        return replace(self, advice=advice)

    @property
    def place(self) -> str:
        """Such as `Sheet1!C5`, `Sheet1!C:C` or `Sheet1!5:5`; empty when it concerns no cell."""
        letters = "" if self.column is None else column_letters(self.column)
        number = "" if self.row is None else str(self.row + 1)
        cell = letters + number
        if not cell:
            return ""
        reference = cell if letters and number else f"{cell}:{cell}"
        return f"{self.sheet}!{reference}" if self.sheet else reference

    def __str__(self) -> str:
        return f"{self.place}: {self.message}" if self.place else self.message


class ProblemError(ValueError):
    """A problem that stops the job and that the user can mend."""

    def __init__(
        self,
        code: str,
        message: str,
        sheet: str = "",
        row: int | None = None,
        column: int | None = None,
    ) -> None:
        self.problem = Problem(code, message, "error", sheet, row, column)
        super().__init__(code, message, sheet, row, column)

    @classmethod
    def of(cls, problem: Problem) -> "ProblemError":
        return cls(problem.code, problem.message, problem.sheet, problem.row, problem.column)

    def __str__(self) -> str:
        return str(self.problem)


class ProblemWarning(UserWarning):
    """How Python callers hear of a problem that does not stop the job.

    Where it sums up many of one kind, `problems` has each of them.
    """

    def __init__(self, problem: Problem, summed_up: Sequence[Problem] = ()) -> None:
        self.problem, self.problems = problem, tuple(summed_up) or (problem,)
        super().__init__(str(problem))
