"""What can be trained, and the quick refusal of what cannot."""

from dataclasses import replace

import numpy as np

from geoopt_gui.arrays import Flags, Floats
from geoopt_gui.i18n import _, name_list
from geoopt_gui.learning.cases import LEAST_ROWS, Cases, Variable
from geoopt_gui.learning.near_copies import identical_rows
from geoopt_gui.learning.settings import TrainingSettings
from geoopt_gui.network.topology import Topology
from geoopt_gui.problems import ProblemError

MOST_SWARM_NUMBERS = 2_000_000
MOST_BP_NUMBERS = 40_000_000


def trainable(cases: Cases, settings: TrainingSettings) -> tuple[Cases, tuple[Variable, ...]]:
    """The cases with the last rows held out, less the targets that nothing can be learnt of."""
    last_rows = np.arange(len(cases)) >= len(cases) - settings.validation.holdout_last
    cases = replace(cases, held_out=cases.held_out | last_rows)
    inputs, x = _without_held_out_levels(cases.inputs, cases.x, cases.held_out)
    targets, y = _without_held_out_levels(cases.targets, cases.y, cases.held_out)
    cases = replace(cases, inputs=inputs, x=x, targets=targets, y=y)
    twins, y = identical_rows(cases.x[cases.trains]), cases.y[cases.trains]
    counts = [len(np.unique((twins + 1j * column)[~np.isnan(column)])) for column in y.T]
    if max(counts) < LEAST_ROWS:
        message = _(
            "Too few rows to train on: at least {least} different cases with a measured target "
            "are needed, and there are {count}. Classical checks and similar cases still work."
        )
        raise ProblemError("too-few-rows", message.format(least=LEAST_ROWS, count=max(counts)))
    kept = (np.array(counts) >= LEAST_ROWS) & (np.fmax.reduce(y) > np.fmin.reduce(y))
    untrained = tuple(cases.targets[index] for index in np.flatnonzero(~kept))
    if not kept.any():
        message = _("There is nothing to learn: {targets} has the same value in every row.")
        names = name_list(target.title for target in untrained)
        raise ProblemError("constant-target", message.format(targets=names))
    least = np.fmin.reduce(cases.y[~cases.held_out])
    targets = tuple(_limited(cases.targets[at], least[at]) for at in np.flatnonzero(kept))
    return replace(cases, targets=targets, y=cases.y[:, kept]), untrained


def _limited(target: Variable, least: float) -> Variable:
    """A number that has never been negative stops at 0, unless it has a lower limit of its own."""
    is_open = target.low is None and not target.levels
    return replace(target, low=0.0) if is_open and least >= 0 else target


def _without_held_out_levels(
    variables: tuple[Variable, ...], values: Floats, held_out: Flags
) -> tuple[tuple[Variable, ...], Floats]:
    """A level that only held-out rows have must not shape the network, so it becomes a gap."""
    kept, values = list(variables), values.copy()
    for column, variable in enumerate(variables):
        if variable.levels and held_out.any():
            codes = values[:, column]
            unseen = np.setdiff1d(codes[held_out & ~np.isnan(codes)], codes[~held_out])
            levels = tuple(each for code, each in enumerate(variable.levels) if code not in unseen)
            kept[column] = replace(variable, levels=levels)
            shifted = codes - np.searchsorted(unseen, codes)
            values[:, column] = np.where(np.isin(codes, unseen), np.nan, shifted)
    return tuple(kept), values


def numbers_per_run(topology: Topology, rows: int, settings: TrainingSettings) -> int:
    """Roughly how many numbers one run holds at a time. Refuses a run that would not fit."""
    weights = topology.weight_count
    in_swarm = weights * settings.swarm.population if settings.swarm else 0
    if in_swarm > MOST_SWARM_NUMBERS:
        message = _(
            "A {topology} network has {weights:,} weights, and weights × population may not pass "
            "{limit:,}. Use fewer nodes or a smaller population."
        )
        raise ProblemError(
            "too-large",
            message.format(topology=topology, weights=weights, limit=MOST_SWARM_NUMBERS),
        )
    in_bp = rows * sum(topology.widths)
    if settings.bp:
        in_bp += settings.bp.memory(rows * topology.outputs, weights)
    if in_bp > MOST_BP_NUMBERS:
        message = _(
            "A {topology} network on {rows:,} rows needs too much memory. "
            "Use fewer nodes, inputs or rows, or gradient descent."
        )
        raise ProblemError("too-large", message.format(topology=topology, rows=rows))
    return max(in_swarm, in_bp)
