"""A model's arithmetic as rows of spreadsheet formulas, one vector to a row.

The steps mirror learning/model/steps.py.
"""

from collections.abc import Iterable, Sequence
from typing import Any, assert_never

from xlsxwriter.utility import xl_col_to_name

from geoopt_gui.arrays import Floats
from geoopt_gui.export.sheet_cells import Formula
from geoopt_gui.i18n import _
from geoopt_gui.learning.model.steps import (
    Components,
    Fill,
    InputStep,
    Limit,
    Logarithm,
    Ranks,
    Scale,
    TargetStep,
)

Vector = Sequence[str]
"""The addresses of neighbouring cells in one row."""


def span(vector: Vector) -> str:
    return f"{vector[0]}:{vector[-1]}"


class Working:
    """A calculator's rows of working: each a label, and then values or formulas.

    Methods return the cells that they add.
    """

    def __init__(self, first_row: int) -> None:
        self.first_row = first_row
        self.rows: list[list[Any]] = []

    def values(self, label: str, values: Iterable[Any] = ()) -> Vector:
        row, number = [label, *values], self.first_row + len(self.rows)
        self.rows.append(row)
        return [f"${xl_col_to_name(place)}${number}" for place in range(1, len(row))]

    def formulas(self, label: str, formulas: Iterable[str]) -> Vector:
        return self.values(label, map(Formula, formulas))

    def each(self, label: str, pattern: str, *vectors: Vector) -> Vector:
        return self.formulas(label, map(pattern.format, *vectors))

    def next_address(self, place: int) -> str:
        """Of a value in the row that is added next."""
        return f"${xl_col_to_name(place + 1)}${self.first_row + len(self.rows)}"

    def added(self, total: Vector, share: float, x: Vector) -> Vector:
        (cell,) = self.values(_("Share"), [share])
        return self.each(_("Weighted sum so far"), f"{{}}+{cell}*{{}}", total, x)

    def limited(self, x: Vector, low: Iterable[Any], high: Iterable[Any]) -> Vector:
        """MIN and MAX pass over the empty cell of a limit that does not exist."""
        ends = self.values(_("Lower limit"), low), self.values(_("Upper limit"), high)
        return self.each(_("Within the limits"), "MIN(MAX({},{}),{})", x, *ends)

    def products(self, label: str, x: Vector, matrix: Floats) -> list[str]:
        """Formulas, not yet in any cell."""
        return [f"SUMPRODUCT({span(x)},{span(self.values(label, row))})" for row in matrix.T]

    def affine(self, x: Vector, matrix: Floats) -> Vector:
        """The last row of `matrix` holds the biases."""
        products = self.products(_("Weights"), x, matrix[:-1])
        return self.each(_("Sum"), "{}+{}", products, self.values(_("Bias"), matrix[-1]))

    def applied(self, steps: Sequence[InputStep], x: Vector) -> Vector:
        for step in steps:
            x = self._apply(step, x)
        return x

    def undone(self, steps: Sequence[TargetStep], y: Vector) -> Vector:
        for step in reversed(steps):
            y = self._undo(step, y)
        return y

    def _apply(self, step: InputStep, x: Vector) -> Vector:
        match step:
            case Fill():  # every input must be typed
                return x
            case Logarithm():  # Excel's ASINH loses digits on large negative numbers
                return self._on_knees(step, x, "SIGN({0})*ASINH(ABS({0})/{1})")
            case Scale():
                return self._on_scale(step, x, "({0}-{1})*{2}")
            case Ranks():
                ranked = list(x)
                for at, values, ranks in zip(step.columns, step.values, step.ranks, strict=True):
                    ranked[at] = self._interpolated(x[at], values, ranks)
                return self.formulas(_("Ranks"), ranked)
            case Limit():
                return self.limited(x, step.low, step.high)
            case Components():
                products = self.products(_("Loadings"), x, step.loadings)
                return self.formulas(_("Principal components"), products)
        assert_never(step)

    def _undo(self, step: TargetStep, y: Vector) -> Vector:
        match step:
            case Logarithm():  # an overflow is an error in a spreadsheet, not infinity
                return self._on_knees(step, y, "SINH(MIN(MAX({0},-600),600))*{1}")
            case Scale():
                return self._on_scale(step, y, "IF({2}=0,0,{0}/{2})+{1}")
            case Limit():
                return self.limited(y, step.low, step.high)
        assert_never(step)

    def _interpolated(self, x: str, values: Iterable[float], ranks: Iterable[float]) -> str:
        """The first rank, and as much of each rise as `x` has climbed."""
        across, up = self.values(_("Values"), values), self.values(_("Ranks"), ranks)
        if len(across) == 1:
            return up[0]
        start, end = span(across[:-1]), span(across[1:])
        climbed = f"({x}>={end})+({x}>{start})*(1-({x}>={end}))*({x}-{start})/({end}-{start})"
        return f"{up[0]}+SUMPRODUCT({span(up[1:])}-{span(up[:-1])},{climbed})"

    def _on_scale(self, step: Scale, x: Vector, pattern: str) -> Vector:
        centre, factor = (
            self.values(_("Centre"), step.centre),
            self.values(_("Factor"), step.factor),
        )
        return self.each(_("Rescaled"), pattern, x, centre, factor)

    def _on_knees(self, step: Logarithm, x: Vector, pattern: str) -> Vector:
        knees = dict(zip(step.columns.tolist(), step.knees, strict=True))
        cells = self.values(_("Knee"), map(knees.get, range(len(x))))
        return self.formulas(
            _("Rescaled"),
            [pattern.format(it, cells[at]) if at in knees else it for at, it in enumerate(x)],
        )
