"""Numbers such as -9999, which loggers and databases write where there is no value."""

import numpy as np

from geoopt_gui.arrays import Flags, Floats

_NINES = [float("9" * count + end) for count in range(2, 10) for end in ("", ".9", ".99", ".999")]
_CODES = {*(-code for code in _NINES), *(code for code in _NINES if code >= 999), -999.25, -32768}
_FEWEST_TO_COMPARE = 3
# A gap code is at least this many times as large as any real value.
_FAR = 3


def may_hold_gap_codes(values: Floats) -> list[bool]:
    """For each column of (rows, columns), whether its least or greatest value is such a code."""
    lows, highs = np.fmin.reduce(values, initial=0), np.fmax.reduce(values, initial=0)
    return [not _CODES.isdisjoint(ends) for ends in zip(lows.tolist(), highs.tolist(), strict=True)]


def gap_codes(values: Floats) -> Flags:
    """Where a column holds such a code. A depth of 999 m among 600 and 800 is a depth."""
    found = np.zeros(len(values), bool)
    if not may_hold_gap_codes(values[:, None])[0]:
        return found
    is_code = np.isin(values, list(_CODES))
    others = values[~is_code & np.isfinite(values)]
    largest = np.abs(others).max(initial=0)
    for code in set(values[is_code].tolist()):
        if code > 0:
            is_far = len(others) >= _FEWEST_TO_COMPARE and code > _FAR * largest
        elif len(others) < _FEWEST_TO_COMPARE:
            is_far = code <= -999 and -code > _FAR * largest
        else:
            is_far = code < _FAR * others.min() or (code <= -9999 and code < 1.5 * others.min())
        if is_far:
            found |= values == code
    return found
