"""Which records are of one peg, and which pegs form a line."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from geoopt_gui.arrays import Floats, Ints

_PREFIX = re.compile(r"([^\W\d]+\d*(?=-\d)|[^\W\d]+|\d+(?=-\d))[- ]?\d")
_NAME_PADDING = re.compile(r"(?<!\d)0+(?=\d)|[ -](?=\d+[#号点]*$)|(?<=\d) ?[#号]点?$")
_STRAIGHT = 0.04
"""A line is straight if its pegs scatter across it by less than this share of its length."""

_LEAST_PEGS = 3


def with_pegs(records: pd.DataFrame) -> pd.DataFrame:
    """Adds `peg`, a number for each, and settles `line`. Q01 and q1 are one peg.

    A column of lines decides, then the prefix of the name, and then a caption. A list of
    coordinates may name no line, so a peg takes the one that it has elsewhere.
    """
    spelling = ["name", "line", "has_line_column"]
    spellings = records[spelling].drop_duplicates()
    written = [
        (_NAME_PADDING.sub("", name.casefold()), line if stated else _prefix(name) or line, stated)
        for name, line, stated in spellings.itertuples(index=False)
    ]
    in_a_column = _only_lines((name, line) for name, line, stated in written if stated)
    anywhere = _only_lines((name, line) for name, line, _stated in written if line)
    pegs = [
        (name, (line if stated else in_a_column.get(name, line)) or anywhere.get(name, ""))
        for name, line, stated in written
    ]
    numbers = {peg: number for number, peg in enumerate(dict.fromkeys(pegs))}
    own = records.groupby(spelling, sort=False).ngroup().to_numpy()
    return records.assign(
        peg=np.array([numbers[peg] for peg in pegs])[own],
        line=np.array([line for _name, line in pegs], object)[own],
    )


def _prefix(name: str) -> str:
    found = _PREFIX.match(name)
    return found[1].upper() if found else ""


def _only_lines(pegs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """The line of each name that stands on only one."""
    distinct = set(pegs)
    counts = Counter(name for name, _line in distinct)
    return {name: line for name, line in distinct if counts[name] == 1}


def straight_lines(names: list[str], positions: Floats) -> list[str]:
    """Pegs under one prefix that stand on several straight lines become S, S-2 and so on."""
    result = list(names)
    for name in dict.fromkeys(names):
        pegs = np.flatnonzero([it == name for it in names])
        if np.isfinite(positions[pegs]).all():
            for number, piece in enumerate(_pieces(pegs, positions), 1):
                for peg in piece:
                    result[peg] = name if number == 1 else f"{name}-{number}".lstrip("-")
    return result


def _pieces(pegs: Ints, positions: Floats) -> Iterator[Ints]:
    """The listed pegs, cut at the longest leaps and sharpest turns until each piece is straight."""
    if _is_straight(positions[pegs]) or len(pegs) < 2 * _LEAST_PEGS:
        yield pegs
        return
    steps = np.diff(positions[pegs] @ (1, 1j))
    breaks = abs(np.diff(steps))
    scores = (breaks[:-1] + breaks[1:])[1 : len(pegs) - 4]
    cut = int(np.argmax(scores)) + _LEAST_PEGS
    if scores.max() < 6 * np.median(breaks):
        yield pegs
        return
    yield from _pieces(pegs[:cut], positions)
    yield from _pieces(pegs[cut:], positions)


def _is_straight(points: Floats) -> bool:
    centred = points - points.mean(axis=0)
    across, along = np.linalg.eigvalsh(centred.T @ centred)
    return bool(across <= 12 * _STRAIGHT**2 * along)
