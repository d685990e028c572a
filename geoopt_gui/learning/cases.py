"""Case histories as plain arrays: all that learning knows of a table."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from geoopt_gui.arrays import Flags, Floats, Ints
from geoopt_gui.i18n import N_, _, unit_caption
from geoopt_gui.learning.near_copies import near_copies

Label = str | bool | int | float

LEAST_ROWS = 12
"""A target needs this many different measured cases to be trained."""

_WORDS_AS_SYMBOLS = (N_("grade"), N_("status"))


def symbol_title(symbols: str) -> str:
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
        return symbol_title(self.symbol)

    @property
    def caption(self) -> str:
        return unit_caption(self.title, self.unit)


def encode(variables: Sequence[Variable], values: Floats) -> Floats:
    """A column for each number, and one for each level of a category, which a gap leaves NaN."""
    if not any(variable.levels for variable in variables):
        return values
    parts = []
    for variable, column in zip(variables, values.T[:, :, None], strict=True):
        if variable.levels:
            column = np.where(np.isnan(column), np.nan, column == np.arange(len(variable.levels)))
        parts.append(column)
    return np.hstack(parts)


def column_names(variables: Sequence[Variable]) -> list[str]:
    return [
        name
        for variable in variables
        for name in [f"{variable.title} = {level}" for level in variable.levels] or [variable.title]
    ]


def number_columns(variables: Sequence[Variable]) -> Flags:
    return np.array([not variable.levels for variable in variables for _ in variable.levels or [0]])


@dataclass(frozen=True)
class Extent:
    """A variable's smallest, typical and largest known value: NaN if it has none.

    The typical one is the median, or the commonest level.
    """

    low: float
    typical: float
    high: float

    @classmethod
    def of(cls, values: Floats, has_levels: bool = False) -> "Extent":
        known = np.sort(values[~np.isnan(values)])
        if not len(known):
            return cls(np.nan, np.nan, np.nan)
        median = (known[(len(known) - 1) // 2] + known[len(known) // 2]) / 2
        typical = np.bincount(known.astype(int)).argmax() if has_levels else median
        return cls(float(known[0]), float(typical), float(known[-1]))


@dataclass(frozen=True, eq=False)
class Cases:
    """Known cases: `x` is (rows, inputs) and `y` is (rows, targets), with NaN for a gap.

    `groups` numbers each row's site, and `sites[number]` is that site's name, or empty. Held-out
    rows touch nothing but their own score. Rows set aside as a `poor_fit` train no member, yet
    stay in the scores and intervals. Rows with wrong data are not here at all. Synthetic rows may
    be drawn `from_standard`, whose ranges are `open_below` or `open_above` for the named inputs.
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
    from_standard: bool = False
    open_below: tuple[str, ...] = ()
    open_above: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.x)

    @property
    def trains(self) -> Flags:
        """The rows that members may be fitted to."""
        return ~self.held_out & ~self.poor_fit

    @property
    def has_sites(self) -> bool:
        """Whether some rows share a site."""
        return self.groups is not None and bool(
            np.any(np.bincount(self.groups[~self.held_out]) > 1)
        )

    @property
    def training_sites(self) -> tuple[str, ...]:
        if self.groups is None or not self.sites:
            return ()
        return tuple(filter(None, (self.sites[it] for it in np.unique(self.groups[self.trains]))))

    @property
    def number_inputs(self) -> Flags:
        return np.array([not variable.levels for variable in self.inputs])

    @property
    def coded(self) -> Floats:
        return encode(self.inputs, self.x)

    def no_answers(self, target: int) -> Floats:
        """NaN in the shape of a target's answers: (rows,) numbers or (rows, levels) chances."""
        levels = len(self.targets[target].levels)
        return np.full((len(self), levels) if levels else len(self), np.nan)

    @cached_property
    def ungrouped(self) -> "Cases":
        return replace(self, groups=None)

    @cached_property
    def copies(self) -> Ints:
        """A number for each row, which near-copies share. Held-out rows take no part."""
        result = len(self) + np.arange(len(self))
        result[~self.held_out] = near_copies(self.x[~self.held_out], self.number_inputs)
        return result

    @property
    def extents(self) -> dict[str, Extent]:
        """Of the inputs and the targets, by name."""
        columns = zip((*self.inputs, *self.targets), (*self.x.T, *self.y.T), strict=True)
        return {it.name: Extent.of(values, bool(it.levels)) for it, values in columns}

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
