"""Which entries are of one peg, and which pegs form a line."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from geoopt_gui.arrays import Floats, Ints

_PREFIX = re.compile(r"([^\W\d]+\d*(?=-\d)|[^\W\d]+|\d+(?=-\d))[- ]?\d")
_STRAIGHT = 0.04
"""A line is straight if its pegs scatter across it by less than this share of its length."""

_LEAST_PEGS = 3


def with_pegs(entries: pd.DataFrame) -> pd.DataFrame:
    """Adds `peg`, a number for each, and settles `line`. Q01 and q1 are one peg.

    A column of lines decides, then the prefix of the name, and then a caption.
    """
    pairs = entries[["line", "name"]].drop_duplicates()
    lines = [_line(line, name) for line, name in pairs.itertuples(index=False)]
    names = [re.sub(r"(?<!\d)0+(?=\d)|[ -](?=\d+$)", "", it.casefold()) for it in pairs["name"]]
    table = pairs.assign(settled=lines, key=names)
    # A list of coordinates names no line, so a peg takes the one that it has elsewhere.
    elsewhere = table[table["settled"] != ""].drop_duplicates(["settled", "key"])
    only = elsewhere.drop_duplicates("key", keep=False).set_index("key")["settled"]
    stated = table[~table["line"].str.startswith(" ")].drop_duplicates(["settled", "key"])
    only_stated = stated.drop_duplicates("key", keep=False).set_index("key")["settled"]
    is_open = table["line"].str.startswith(" ")
    table.loc[is_open, "settled"] = [
        only_stated.get(key, line)
        for key, line in table.loc[is_open, ["key", "settled"]].to_numpy()
    ]
    table["settled"] = [
        line or only.get(key, "") for key, line in table[["key", "settled"]].to_numpy()
    ]
    table["peg"] = table.groupby(["settled", "key"], sort=False).ngroup()
    merged = entries.merge(table, on=["line", "name"], how="left")
    return merged.assign(line=merged["settled"]).drop(columns=["settled", "key"])


def _line(stated: str, name: str) -> str:
    if not stated.startswith(" "):
        return stated
    prefix = _PREFIX.match(name)
    return prefix[1].upper() if prefix else stated.strip()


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
