"""Case histories as plain arrays: all that learning knows of a table."""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from geoopt_gui.arrays import Flags, Floats, Ints
from geoopt_gui.i18n import N_, _

Label = str | bool | int | float

_WORDS_AS_SYMBOLS = (N_("grade"), N_("status"))


def shown(symbols: str) -> str:
    """One symbol or several, for the screen. Saved data keeps them untranslated."""
    return ", ".join(_(it) if it in _WORDS_AS_SYMBOLS else it for it in symbols.split(", "))


@dataclass(frozen=True)
class Variable:
    """An input or a target.

    `name` is a study's key or the user's header, and `symbol` is how it is shown. A category or a
    class has `levels`, spelt as the user spelt them, and its values are places in that tuple.
    `graded` levels run from the least hazardous to the most. `low` and `high` are physical limits.
    """

    name: str
    symbol: str
    unit: str = ""
    levels: tuple[Label, ...] = ()
    graded: bool = False
    low: float | None = None
    high: float | None = None

    @property
    def title(self) -> str:
        return shown(self.symbol)

    @property
    def caption(self) -> str:
        return f"{self.title} ({self.unit})" if self.unit else self.title


@dataclass(frozen=True, eq=False)
class Cases:
    """Known cases: `x` is (rows, inputs) and `y` is (rows, targets), with NaN for a gap.

    `groups` numbers each row's site, and `sites[number]` is that site's name, or empty. Held-out
    rows touch nothing but their own score. Rows set aside as a `poor_fit` train no member, yet
    stay in the scores and intervals. Rows with wrong data are not here at all.
    """

    inputs: tuple[Variable, ...]
    targets: tuple[Variable, ...]
    x: Floats
    y: Floats
    sheet_rows: Ints
    names: tuple[str, ...]
    held_out: Flags
    poor_fit: Flags
    groups: Ints | None = None
    synthetic: bool = False
    sites: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.x)

    @property
    def trains(self) -> Flags:
        """The rows that networks may be fitted to."""
        return ~self.held_out & ~self.poor_fit

    def take(self, rows: Ints) -> "Cases":
        return replace(
            self,
            x=self.x[rows],
            y=self.y[rows],
            sheet_rows=self.sheet_rows[rows],
            names=tuple(self.names[row] for row in rows),
            held_out=self.held_out[rows],
            poor_fit=self.poor_fit[rows],
            groups=None if self.groups is None else self.groups[rows],
        )

    @cached_property
    def fingerprint(self) -> str:
        """Equal for cases that would train the same model."""
        digest = hashlib.sha256(repr((self.inputs, self.targets)).encode())
        for array in (self.x, self.y, self.held_out, self.poor_fit, self.groups):
            if array is not None:
                digest.update(np.ascontiguousarray(array).tobytes())
        return digest.hexdigest()
