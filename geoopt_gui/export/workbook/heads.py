"""From committees' outputs to answers and intervals, as formulas.

It mirrors head.py, spread.py and prediction.py in learning/model/.
"""

import math
from collections.abc import Sequence

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.export.workbook.formulas import Vector, Working, span
from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import Variable
from geoopt_gui.learning.model.head import LEAST_OUTPUT, Softmax
from geoopt_gui.learning.model.spread import Spread


def mixed(working: Working, shares: Floats, outputs: Sequence[Vector]) -> Vector:
    total: Vector = ["0"] * len(outputs[0])
    for share, vector in zip(shares, outputs, strict=True):
        total = working.added(total, share, vector)
    return total


def probabilities(working: Working, softmax: Softmax, outputs: Vector) -> Vector:
    if softmax.on_logarithms:
        outputs = working.each(_("Rescaled"), f"LN(MAX({{}},{LEAST_OUTPUT}))", outputs)
    (temperature,) = working.values(_("Temperature"), [softmax.temperature])
    odds = working.each(_("Odds"), f"EXP(({{}}-MAX({span(outputs)}))/{temperature})", outputs)
    return working.each(_("Confidence"), f"{{}}/SUM({span(odds)})", odds)


def likeliest_place(vector: Vector) -> str:
    """The formula for the position of the largest value, counted from 1."""
    return f"MATCH(MAX({span(vector)}),{span(vector)},0)"


def cautious_place(working: Working, target: Variable, alarms: Floats, chances: Vector) -> str:
    """The formula for the cautious class, counted from 1. An alarm of 2 is never reached."""
    cells = working.values(_("Alarm"), np.minimum(alarms, 2))
    if target.graded:
        pattern = f"IF(SUM({{}}:{chances[-1]})>={{}},{{}},1)"
        places = [str(place + 1) for place in range(len(chances))]
        reached = working.each(_("Alarm reached"), pattern, chances, cells, places)
        return f"MAX({span(reached)},{likeliest_place(chances)})"
    excess = working.each(_("Alarm reached"), "{}/{}", chances, cells)
    return f"IF(MAX({span(excess)})>=1,{likeliest_place(excess)},{likeliest_place(chances)})"


def half_widths(
    working: Working, spread: Spread, level: float, coded: Vector, answer: str, outputs: Vector
) -> Vector:
    """Half the interval by each of the spread's laws, or none if too few rows were scored."""
    if math.isnan(spread.laws[0].quantile(level)):
        return []
    point = span(working.applied(spread.steps, coded))
    anchors = [span(working.values(_("Known case"), it)) for it in spread.anchors.tolist()]
    squares = span(working.each(_("Distance"), f"SUMXMY2({point},{{}})", anchors))
    every = span(working.formulas(_("Each kind's answer"), outputs))
    predictors = working.formulas(
        _("Size, distance and disagreement"),
        [f"ABS({answer})", f"SQRT(MIN({squares}))", f"STDEVP({every})"],
    )
    halves = []
    for law in spread.laws:
        lowest = working.values(_("Lower limit"), law.lowest)
        terms = working.values(_("Offset"), law.offsets), working.values(_("Power"), law.powers)
        factors = working.each(_("Factor"), "(MAX({},{})+{})^{}", predictors, lowest, *terms)
        (factor,) = working.values(_("Factor"), [law.scale * law.quantile(level)])
        halves.append(f"{factor}*PRODUCT({span(factors)})")
    return working.formulas(_("Half the interval"), halves)


def interval(working: Working, target: Variable, spread: Spread, answer: str, half: str) -> Vector:
    low = f"{answer}-{half}"
    if spread.least > 0:
        (least,) = working.values(_("Smallest known value"), [spread.least])
        low = f"MAX({low},MIN({answer},{least})/2)"
    ends = working.formulas(_("Interval"), [low, f"{answer}+{half}"])
    return working.limited(ends, [target.low] * 2, [target.high] * 2)
