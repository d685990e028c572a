"""Problems of whole rows among the known cases."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from geoopt_gui.arrays import Flags, Ints
from geoopt_gui.dataset.assembly import Assembly
from geoopt_gui.dataset.audit.cells import impossible_problems
from geoopt_gui.i18n import _, name_list, prose
from geoopt_gui.learning.cases import LEAST_ROWS
from geoopt_gui.learning.near_copies import identical_rows
from geoopt_gui.problems import Problem

_MOST_ROWS_LISTED = 8


def row_problems(assembly: Assembly) -> Iterator[Problem]:
    input_ids = identical_rows(assembly.x)
    yield from _left_out_rows(assembly)
    yield from _too_few_rows(assembly, input_ids)
    yield from _duplicates(assembly, input_ids)
    yield from _scaled_rows(assembly)


def _left_out_rows(assembly: Assembly) -> Iterator[Problem]:
    unanswered = assembly.lacks_targets & assembly.trusted
    if unanswered.any():
        message = _("These rows have no target, so they are not used: {rows}.")
        yield _on_rows(assembly, "no-target-value", message, unanswered)
    undescribed = assembly.lacks_inputs & assembly.trusted & ~assembly.lacks_targets
    if undescribed.any():
        message = _("These rows have no input, so they are not used: {rows}.")
        yield _on_rows(assembly, "no-input-value", message, undescribed)
    if not assembly.in_training.any():
        message = _(
            "No row is left to train on. Check the columns' units and roles; for a table that is "
            "already scaled to 0–1, choose “My own table”."
        )
        name, rows = max(assembly.impossible.items(), key=lambda pair: pair[1].sum())
        causes = impossible_problems(assembly.values, name, rows, "") if rows.any() else ()
        yield Problem("no-rows", prose([*map(str, islice(causes, 1)), message]), "error")


def _too_few_rows(assembly: Assembly, input_ids: Ints) -> Iterator[Problem]:
    """Only a warning, since the cases still serve the classical check and the similar cases."""
    rows = assembly.in_training & ~assembly.poor_fit
    known = (np.column_stack([input_ids, y])[rows & ~np.isnan(y)] for y in assembly.y.T)
    count = max(len(np.unique(identical_rows(cases))) for cases in known)
    if 0 < count < LEAST_ROWS:
        message = _(
            "Too few rows to train on: at least {least} different cases with a measured target "
            "are needed, and there are {count}. Classical checks and similar cases still work."
        )
        yield Problem("too-few-rows", message.format(least=LEAST_ROWS, count=count))


def _duplicates(assembly: Assembly, input_ids: Ints) -> Iterator[Problem]:
    """`input_ids` are the `identical_rows` of the inputs."""
    rows = assembly.used.nonzero()[0]
    inputs, y = input_ids[rows], assembly.y[rows]
    if np.bincount(inputs).max(initial=0) < 2:
        return
    repeats, conflicts = assembly.used.copy(), np.zeros(len(input_ids), bool)
    cases = identical_rows(np.column_stack([inputs, y]))
    repeats[rows[np.unique(cases, return_index=True)[1]]] = False
    lows, highs = np.full((2, *assembly.y.shape), np.nan)
    np.fmin.at(lows, inputs, y)
    np.fmax.at(highs, inputs, y)
    conflicts[rows] = (highs > lows).any(axis=1)[inputs]
    if repeats.any():
        message = _("These rows repeat an earlier one: {rows}. Repeats are kept, in one fold.")
        yield _on_rows(assembly, "duplicate-rows", message, repeats)
    if conflicts.any():
        message = _(
            "These rows share their inputs with another row, but not their targets: {rows}. "
            "No model can fit both."
        )
        yield _on_rows(assembly, "conflicting-rows", message, conflicts)


def _scaled_rows(assembly: Assembly) -> Iterator[Problem]:
    """Rows within ±1 in most of the columns whose other values lie well beyond that."""
    sizes = np.abs(assembly.x[:, [not variable.levels for variable in assembly.inputs]])
    sizes = sizes[:, 2 * (sizes >= 2).sum(axis=0) > np.isfinite(sizes).sum(axis=0)]
    if sizes.shape[1] < 2:
        return
    scaled = (3 * (sizes <= 1).sum(axis=1) >= 2 * sizes.shape[1]) & ~assembly.wrong
    if not scaled.any():
        return
    apart = sizes[:, (sizes[~scaled] < 2).sum(axis=0) <= 0.05 * len(sizes)]
    scaled &= ((apart <= 1).sum(axis=1) >= 2) & ((apart > 0) & (apart < 1)).any(axis=1)
    if scaled.any():
        message = _("These rows look already scaled to 0–1, unlike the rest: {rows}.")
        advice = _("Give their raw values, or exclude them.")
        yield _on_rows(assembly, "scaled-rows", message, scaled).advising(advice)


def _on_rows(assembly: Assembly, code: str, text: str, rows: Flags) -> Problem:
    message = text.format(rows=row_numbers(assembly, rows))
    return assembly.values.problem(code, message, "warning", row=int(rows.argmax()))


def row_numbers(assembly: Assembly, rows: Flags) -> str:
    numbers = assembly.table.rows[rows] + 1
    listed = name_list(map(str, numbers[:_MOST_ROWS_LISTED]))
    if len(numbers) <= _MOST_ROWS_LISTED:
        return listed
    return _("{rows} … ({count} in all)").format(rows=listed, count=len(numbers))
