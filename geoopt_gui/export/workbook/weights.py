"""Every answering network's weights and scaling, as plain tables."""

from collections.abc import Iterator
from typing import Any, assert_never

import pandas as pd

from geoopt_gui.export.table import ExportTable
from geoopt_gui.export.workbook.members import ACTIVATIONS
from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import column_names
from geoopt_gui.learning.model.head import LEAST_OUTPUT
from geoopt_gui.learning.model.members.network import Network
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
from geoopt_gui.learning.model.trained import TrainedModel


def weights_table(model: TrainedModel) -> ExportTable:
    rows = []
    for label, number, share, network in _networks(model):
        topology = network.topology
        functions = [ACTIVATIONS[topology.activation].format("z")] * len(topology.hidden)
        layers = zip(network.layers, [*functions, "z"], strict=True)
        for layer, (matrix, function) in enumerate(layers, 1):
            for node, (*weights, bias) in enumerate(matrix.T.tolist(), 1):
                rows.append((label, number, share, layer, node, function, bias, *weights))
    headers = [_("Target"), _("Network"), _("Share"), _("Layer"), _("Node")]
    notes = (
        _("For each node, z = bias + w1·x1 + w2·x2 + …, where x are the layer before's values."),
        _("The first layer takes the scaled inputs, and the last gives the scaled outputs."),
        _("The networks' answer is the sum of share × output, once the scaling is undone."),
        _("Any other kinds of member are in the calculator's working."),
    )
    frame = _ragged(rows, [*headers, _("Activation"), _("Bias")], "w{}")
    return ExportTable(_("Weights"), frame, notes)


def scaling_table(model: TrainedModel) -> ExportTable:
    cases = model.cases
    rows: list[tuple[Any, ...]] = []
    for label, number, _share, network in _networks(model):
        for side, steps in (
            (_("Inputs"), network.input_steps),
            (_("Outputs"), network.target_steps[::-1]),
        ):
            for order, step in enumerate(steps, 1):
                rule = _rule(step, undone=steps is not network.input_steps)
                rows += [
                    (label, number, side, order, rule, it, *row) for it, row in _parameters(step)
                ]
    for target, head in zip(cases.targets, model.heads, strict=True):
        start = target.title, None, _("Answer"), None
        if softmax := head.softmax:
            logits = f"ln(max(y, {LEAST_OUTPUT}))" if softmax.on_logarithms else "y"
            rows.append((*start, f"softmax({logits} / T)", "T", softmax.temperature))
        else:
            rows += [(*start, "min(max(y, a), b)", "a", target.low)]
            rows += [(*start, "min(max(y, a), b)", "b", target.high)]
    headers = [_("Target"), _("Network"), _("Applies to"), _("Step"), _("Formula"), _("Parameter")]
    notes = (
        _("Take the steps in order. An empty parameter leaves its column as it is."),
        _("Input columns, from 1: {names}").format(names="; ".join(column_names(cases.inputs))),
        _("Output columns, for the targets of each network: {names}").format(
            names="; ".join(column_names(cases.targets))
        ),
    )
    frame = _ragged(rows, headers, "{}")
    return ExportTable(_("Scaling"), frame, notes, dict.fromkeys(frame.columns[6:], ".5e"))


def _networks(model: TrainedModel) -> Iterator[tuple[str, int, float, Network]]:
    """Each with its targets, its number and its share among the networks."""
    for committee in model.committees:
        label = ", ".join(model.cases.targets[index].title for index in committee.targets)
        for place, (member, share) in enumerate(
            zip(committee.members, committee.shares, strict=True)
        ):
            if isinstance(member, Network):
                yield label, place + 1, share, member


def _rule(step: InputStep | TargetStep, undone: bool) -> str:
    match step:
        case Fill():
            return _("a, where x is missing")
        case Logarithm():
            return "sinh(y)·k" if undone else "asinh(x / k)"
        case Ranks():
            return _("Straight lines through the points (x, r), level beyond the ends")
        case Scale():
            return "y / f + c" if undone else "(x − c)·f"
        case Limit():
            return "min(max(y, a), b)"
        case Components():
            return "Σ x·PC"
    assert_never(step)


def _parameters(step: InputStep | TargetStep) -> Iterator[tuple[str, Any]]:
    match step:
        case Fill():
            yield "a", step.values
        case Logarithm():
            knees = dict(zip(step.columns.tolist(), step.knees, strict=True))
            yield "k", map(knees.get, range(max(knees, default=0) + 1))
        case Ranks():
            for at, values, ranks in zip(step.columns + 1, step.values, step.ranks, strict=True):
                yield _("x of column {number}").format(number=at), values
                yield _("r of column {number}").format(number=at), ranks
        case Scale():
            yield from (("c", step.centre), ("f", step.factor))
        case Limit():
            yield from (("a", step.low), ("b", step.high))
        case Components():
            yield from ((f"PC{at}", column) for at, column in enumerate(step.loadings.T, 1))


def _ragged(rows: list[Any], headers: list[str], numbered: str) -> pd.DataFrame:
    """Columns beyond the `headers` are numbered from 1."""
    width = max(map(len, rows), default=len(headers))
    rest = [numbered.format(at + 1) for at in range(width - len(headers))]
    padded = [row + (None,) * (width - len(row)) for row in rows]
    return pd.DataFrame(padded, columns=[*headers, *rest])
