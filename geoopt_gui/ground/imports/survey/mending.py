"""Pegs that were booked under another name, set late or set again."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from geoopt_gui.arrays import Flags, Floats, Ints
from geoopt_gui.ground.surveys.neighbours import interpolated, noise, spikes
from geoopt_gui.ground.surveys.survey import PegLine

FARTHEST_MOVE = 8.0
"""Metres. A peg that seems to have gone further in plan is another peg, or a slip of the pen."""

_ZONE = 1e6
_LEAST_STEP, _LEAST_RISE = 30.0, 100.0
_STEP_SIGMAS = 8


class Step(NamedTuple):
    """A jump in one peg's record, in mm, that its neighbours did not make."""

    peg: int
    date: int
    size: float


def in_one_grid(coordinates: Floats) -> tuple[Floats, list[int]]:
    """(dates, pegs, 2), with any date mended that has X and Y exchanged or another zone number."""
    mended, dates = coordinates.copy(), []
    first = first_known(coordinates)
    for date, own in enumerate(coordinates):
        for turned in (own, own[:, ::-1]):
            apart = (turned - first)[np.isfinite(turned - first).all(axis=1)]
            if not len(apart):
                break
            zone = np.round(np.median(apart, axis=0) / _ZONE) * _ZONE
            if np.median(np.hypot(*(apart - zone).T)) < FARTHEST_MOVE:
                mended[date] = turned - zone
                dates += [date] if turned is not own or zone.any() else []
                break
    return mended, dates


def swapped_pegs(coordinates: Floats) -> Iterator[tuple[int, Ints, Ints]]:
    """For each date, the pegs whose coordinates are those of other pegs, and those others."""
    placed = np.flatnonzero(np.isfinite(coordinates).all(axis=2).any(axis=0))
    if len(placed) < 2:
        return
    homes = usual_places(coordinates)
    tree = KDTree(homes[placed])
    for date, own in enumerate(coordinates):
        strayed = np.flatnonzero(np.hypot(*(own - homes).T) > FARTHEST_MOVE)
        distances, nearest = tree.query(own[strayed])
        owners = placed[nearest]
        is_free = np.isin(owners, strayed) | np.isnan(own[owners]).any(axis=1)
        if (moved := (distances < FARTHEST_MOVE / 2) & is_free).any():
            yield date, strayed[moved], owners[moved]


def usual_places(coordinates: Floats) -> Floats:
    """Each peg's first coordinates, unless most of its later ones lie far from those."""
    first = first_known(coordinates)
    middle = np.ma.median(np.ma.masked_invalid(coordinates), axis=0).filled(np.nan)
    is_outvoted = (np.hypot(*(first - middle).T) > FARTHEST_MOVE) & (
        np.isfinite(coordinates[..., 0]).sum(axis=0) > 2
    )
    return np.where(is_outvoted[:, None], middle, first)


def first_known(values: Floats) -> Floats:
    """The first value that is not NaN, along the first axis."""
    return np.take_along_axis(values, np.isfinite(values).argmax(axis=0)[None], 0)[0]


def misdated_surveys(sunk: Floats) -> list[int]:
    """The dates of (dates, pegs) before or after which much of the ground seems to have risen.

    Each is at odds with several others, as a survey with a mistyped year is.
    """
    spans = np.fmax.reduce(sunk) - np.fmin.reduce(sunk)
    least = max(_LEAST_RISE, float(np.quantile(np.nan_to_num(spans), 0.8)) / 10)
    clashes = np.zeros((len(sunk), len(sunk)), bool)
    for date, own in enumerate(sunk):
        rises = own - sunk[date:]
        counts = (rises > least).sum(axis=1)
        clashes[date, date:] = (counts > 2) & (4 * counts > np.isfinite(rises).sum(axis=1))
    clashes |= clashes.T
    found = []
    while clashes.sum(axis=0).max() > 1:
        found.append(worst := int(clashes.sum(axis=0).argmax()))
        clashes[worst] = clashes[:, worst] = False
    return found


def start_late_pegs(moved: Floats, line: PegLine) -> list[int]:
    """Give each peg that was first read late what its neighbours had moved by then, in place."""
    own = moved[:, line.pegs]
    known = np.isfinite(own)
    starts = np.where(known.any(axis=0), known.argmax(axis=0), len(own))
    late = np.flatnonzero((starts > starts.min()) & (starts < len(own)))
    for peg in late[np.argsort(starts[late])].tolist():
        others = np.where(starts < starts[peg], own[starts[peg]], np.nan)
        own[:, peg] += interpolated(line.chainage, others, peg)
    moved[:, line.pegs] = own
    return line.pegs[late].tolist()


def resets(subsidence: Floats, line: PegLine, suspects: Flags) -> Iterator[Step]:
    """Jumps that last. `suspects` are the pegs that the workbook shows to have been set again.

    Other jumps count only if they are upward or follow a gap, since ground can drop by itself.
    """
    own = subsidence[:, line.pegs]
    least = max(_LEAST_STEP, _STEP_SIGMAS * noise(own))
    dates = [np.flatnonzero(np.isfinite(history)) for history in own.T]
    jumps = np.array([spikes(change, least) for change in np.diff(own, axis=0)], bool)
    for peg, read in enumerate(dates):
        is_suspect, has_gap = suspects[line.pegs[peg]], np.diff(read) > 1
        if len(read) < 2 or not (is_suspect or has_gap.any() or jumps[:, peg].any()):
            continue
        changes = own[read[1:]] - own[read[:-1]]
        sizes = np.array([_excess(line, change, peg, least) for change in changes])
        at = int(np.argmax(abs(sizes)))
        is_undone = abs(sizes[max(at - 1, 0) : at + 2].sum()) < abs(sizes[at]) / 2
        around = np.delete(changes[at], peg)[max(peg - 1, 0) : peg + 1]
        is_sudden = len(around) > 1 and abs(sizes[at]) > least + abs(around[1] - around[0]) / 2
        is_spike = spikes(changes[at], least)[peg]
        is_telling = (is_spike or is_sudden) if has_gap[at] else (is_spike and sizes[at] < 0)
        is_confirmed = is_suspect or (is_telling and at + 1 < len(sizes))
        if abs(sizes[at]) > least and is_confirmed and not is_undone:
            yield Step(int(line.pegs[peg]), int(read[at + 1]), float(sizes[at]))


def bridge_reset(moved: Floats, line: PegLine, step: Step) -> None:
    """Across the step, let the peg move as its neighbours did, in place."""
    read = np.flatnonzero(np.isfinite(moved[:, step.peg]))
    before, after = read[read < step.date], read[read >= step.date]
    if len(before) and len(after):
        change = (moved[after[0]] - moved[before[-1]])[line.pegs]
        peg = int(np.flatnonzero(line.pegs == step.peg)[0])
        moved[after, step.peg] -= _excess(line, change, peg, _LEAST_STEP)


def _excess(line: PegLine, change: Floats, peg: int, least: float) -> float:
    others = np.where(np.arange(len(change)) == peg, np.nan, change)
    others[spikes(others, least)] = np.nan
    return float(np.nan_to_num(change[peg] - interpolated(line.chainage, others, peg)))
