"""Pegs that were set late or set again take from their neighbours what nobody measured."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from geoopt_gui.arrays import Flags, Floats
from geoopt_gui.ground.surveys.profiles import noise, spikes, without_spikes
from geoopt_gui.ground.surveys.survey import PegLine, first_known

_LEAST_JUMP, _JUMP_SIGMAS = 30.0, 8
_LEAST_UNEXPLAINED = 100.0
"""mm. Beside a crack, the ground itself can drop by less than this under one peg."""

_FEWEST_IN_TROUGH = 4


class Reset(NamedTuple):
    """A jump in one peg's subsidence, in mm, that its neighbours did not make."""

    peg: int
    date: int
    size: float


def start_late_pegs(moved: Floats, line: PegLine) -> list[int]:
    """Give each peg that was first read late what its neighbours had moved by then, in place."""
    own = moved[:, line.pegs]
    known = np.isfinite(own)
    starts = np.where(known.any(axis=0), known.argmax(axis=0), len(own))
    late = np.flatnonzero((starts > starts.min()) & (starts < len(own)))
    for peg in late[np.argsort(starts[late])].tolist():
        others = np.where(starts < starts[peg], own[starts[peg] :: -1], np.nan)
        others = others[0] if np.isfinite(others[0]).any() else first_known(others)
        own[:, peg] += _interpolated(line.chainage, others, peg)
    moved[:, line.pegs] = own
    return line.pegs[late].tolist()


def find_resets(sunk: Floats, line: PegLine, marked: Flags, is_levelled: bool) -> Iterator[Reset]:
    """Each peg's largest jump, if it lasts and is not the trough's own doing.

    `marked` are the pegs that the workbook shows to have been set again. Another jump counts if it
    is a rise, follows a gap or is large. On the last date it must be large, and the subsidence
    levelled, since a surveyor carries totals over a reset.
    """
    own = sunk[:, line.pegs]
    least = max(_LEAST_JUMP, _JUMP_SIGMAS * noise(own))
    has_spike = np.any([spikes(change, least) for change in np.diff(own, axis=0)], axis=0)
    for peg, history in enumerate(own.T):
        read, is_marked = np.flatnonzero(np.isfinite(history)), marked[line.pegs[peg]]
        follows_gap = np.diff(read) > 1
        if len(read) < 2 or not (is_marked or follows_gap.any() or has_spike[peg]):
            continue
        changes = np.diff(own[read], axis=0)
        jumps = np.array([_excess(line, change, peg, least) for change in changes])
        at = int(np.argmax(abs(jumps)))
        size, is_last = float(jumps[at]), at == len(jumps) - 1
        is_undone = abs(jumps[max(at - 1, 0) : at + 2].sum()) < abs(size) / 2
        if abs(size) <= least or is_undone:
            continue
        if is_last and not (is_marked or (is_levelled and at > 0)):
            continue
        is_spike = spikes(changes[at], least)[peg]
        stands_out = is_spike or _is_sudden(changes[at], peg, abs(size) - least)
        has_risen = is_spike and size < 0 and changes[at, peg] < 0
        has_cause = has_risen or (stands_out and follows_gap[at])
        # A peak of the trough, or a neighbour's blunder, can make a peg stand out too. But then it
        # differs on other dates as well, or no longer does in the end.
        is_unexplained = (
            stands_out
            and abs(size) > max(_LEAST_UNEXPLAINED, 3 * abs(np.delete(jumps, at)).max(initial=0))
            and _excess(line, own[read[-1]] - own[read[0]], peg, least) / size > 1 / 2
            and _shows_the_trough(np.delete(own[read[at + 1]], peg))
        )
        if is_marked or (has_cause and not is_last) or is_unexplained:
            yield Reset(int(line.pegs[peg]), int(read[at + 1]), size)


def bridge_reset(moved: Floats, line: PegLine, reset: Reset) -> None:
    """Across the reset, let the peg move as its neighbours did, in place."""
    read = np.flatnonzero(np.isfinite(moved[:, reset.peg]))
    before, after = read[read < reset.date], read[read >= reset.date]
    if len(before) and len(after):
        change = (moved[after[0]] - moved[before[-1]])[line.pegs]
        peg = int(np.flatnonzero(line.pegs == reset.peg)[0])
        moved[after, reset.peg] -= _excess(line, change, peg, _LEAST_JUMP)


def _is_sudden(change: Floats, peg: int, size: float) -> bool:
    """Whether a jump is larger than the step from peg to peg at that place."""
    around = np.delete(change, peg)[max(peg - 1, 0) : peg + 1]
    return len(around) > 1 and size > abs(around[1] - around[0]) / 2


def _shows_the_trough(subsidence: Floats) -> bool:
    """Whether the pegs stand close enough for several to lie in the trough's deeper half."""
    deepest = np.nanmax(subsidence, initial=0)
    return bool((subsidence > deepest / 2).sum() >= _FEWEST_IN_TROUGH)


def _excess(line: PegLine, change: Floats, peg: int, least: float) -> float:
    """How much more a peg moved than its neighbours suggest."""
    others = without_spikes(np.where(np.arange(len(change)) == peg, np.nan, change), least)
    return float(np.nan_to_num(change[peg] - _interpolated(line.chainage, others, peg)))


def _interpolated(chainage: Floats, values: Floats, peg: int) -> float:
    """One peg's value from two others on each side, or beyond the line's end from the nearest."""
    known = np.flatnonzero(np.isfinite(values) & (chainage != chainage[peg]))
    before, after = known[known < peg][-2:], known[known > peg][:2]
    near = np.append(before, after)
    if not (len(before) and len(after)):
        return float(values[near[np.argmin(abs(near - peg))]]) if len(near) else np.nan
    distances = chainage[near] - chainage[peg]
    degree = len(set(distances)) - 1
    return float(np.polyfit(distances / abs(distances).max(), values[near], degree)[-1])
