"""What a study declares. All text in a declaration is untranslated."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np

from geoopt_gui.arrays import Flags, Floats
from geoopt_gui.i18n import _, sample_file, unit_caption
from geoopt_gui.learning.cases import Variable
from geoopt_gui.learning.methods import configure
from geoopt_gui.learning.settings import TrainingSettings
from geoopt_gui.studies.thresholds import STANDARD, Thresholds, ThresholdTable
from geoopt_gui.tables.columns import Column
from geoopt_gui.tables.spelling import plain

Values = Mapping[str, Floats]
"""Columns by key, in the study's units, NaN where unknown. Words count their level from 1."""


@dataclass(frozen=True)
class Derivation:
    """A formula that gives the column `key` where a table does not give it."""

    key: str
    needs: tuple[str, ...]
    formula: Callable[[Values], Floats]
    text: str
    optional: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Finding:
    """One result of a classical check, for every row. Its text is already translated.

    With `upper` it is a range. With `words`, `values` are places among them.
    `target` is the key of the target that it gives a second opinion on.
    """

    key: str
    title: str
    values: Floats
    unit: str = ""
    target: str = ""
    upper: Floats | None = None
    words: tuple[str, ...] = ()
    decimals: int = 2

    @property
    def caption(self) -> str:
        return unit_caption(self.title, self.unit)

    def without(self, rows: Flags) -> "Finding":
        upper = None if self.upper is None else np.where(rows, np.nan, self.upper)
        return replace(self, values=np.where(rows, np.nan, self.values), upper=upper)

    def text(self, row: int) -> str:
        value = self.values[row]
        if np.isnan(value):
            return ""
        if self.words:
            return self.words[int(value)]
        ends = dict.fromkeys([value] if self.upper is None else [value, self.upper[row]])
        return " – ".join(f"{end:.{self.decimals}f}" for end in ends)


@dataclass(frozen=True)
class Check:
    """A study's classical check, which needs no model.

    `run` takes the values to check, those of the known cases, and the edited thresholds. It gives
    a result even without the `optional` columns, unless a header that matches `tells_of_optional`
    gives the same thing in another form.
    """

    title: str
    note: str
    needs: str
    run: Callable[[Values, Values, Thresholds], list[Finding]]
    tables: tuple[ThresholdTable, ...] = ()
    rows_per_step: int = 50_000
    optional: tuple[str, ...] = ()
    tells_of_optional: str = ""


@dataclass(frozen=True)
class Sample:
    """A study's synthetic table: `draw` makes up cases from the check, as `recipe` states."""

    recipe: str
    draw: Callable[[np.random.Generator], Values]


@dataclass(frozen=True)
class Option:
    """A fact about a table that its values cannot show. A header holding a `sign` suggests it."""

    key: str
    label: str
    help: str
    signs: tuple[str, ...] = ()


@dataclass(frozen=True)
class FollowUp:
    """A grade that follows from a target by the threshold table `cuts`, and need not be learnt."""

    column: Column
    target: str
    places: Callable[[Floats, Thresholds], Floats]
    cuts: str


@dataclass(frozen=True)
class Expectation:
    """How one target should follow its inputs, all else being equal.

    A class rises as it becomes more hazardous. `hazard` is 1 where higher is worse, -1 where lower
    is, and 0 where neither is. `limits` gives the values at which a decision turns. The
    `designed` inputs are those that an engineer can choose.
    """

    rises_with: tuple[str, ...] = ()
    falls_with: tuple[str, ...] = ()
    hazard: Literal[-1, 0, 1] = 1
    limits: Callable[[Thresholds], Sequence[float]] = lambda edits: ()
    designed: tuple[str, ...] = ()

    @property
    def trends(self) -> dict[str, int]:
        return dict.fromkeys(self.rises_with, 1) | dict.fromkeys(self.falls_with, -1)


@dataclass(frozen=True)
class Study:
    """One kind of case table: its columns, its classical check and its paper's set-up.

    `sources` serve to derive other columns. `stand_ins` do too, or are inputs themselves.
    `alternatives` gives, by an input's key, the stand-in that makes it unnecessary.
    `hindsight` is a pattern for the headers of things that are known only after the event.
    With `any_target`, the targets are alternatives, and a table needs only one.
    `wording` gives the field's own terms for the window's general ones, untranslated.
    """

    key: str
    title: str
    summary: str
    inputs: tuple[Column, ...] = ()
    targets: tuple[Column, ...] = ()
    sources: tuple[Column, ...] = ()
    stand_ins: tuple[Column, ...] = ()
    derivations: tuple[Derivation, ...] = ()
    follow_up: FollowUp | None = None
    options: tuple[Option, ...] = ()
    published_method: str = ""
    published: Mapping[str, Any] = field(default_factory=dict)
    expectations: Mapping[str, Expectation] = field(default_factory=dict)
    check: Check | None = None
    sample: Sample | None = None
    advice: str = ""
    hindsight: str = ""
    any_target: bool = False
    takes_standard: bool = False
    alternatives: Mapping[str, str] = field(default_factory=dict)
    wording: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def outputs(self) -> tuple[Column, ...]:
        return (*self.targets, self.follow_up.column) if self.follow_up else self.targets

    @cached_property
    def columns(self) -> dict[str, Column]:
        every = (*self.inputs, *self.stand_ins, *self.outputs, *self.sources)
        return {column.key: column for column in every}

    @property
    def sample_path(self) -> Path | None:
        return sample_file(f"{self.key}.xlsx") if self.sample else None

    def term(self, general: str) -> str:
        return _(self.wording.get(general, general))

    @property
    def published_settings(self) -> TrainingSettings:
        return configure(self.published_method, **self.published)

    def expected(self, target: str) -> Expectation:
        """Nothing is expected of a target that is not the study's own."""
        return self.expectations.get(target, Expectation(hazard=0))

    def own_thresholds(self, edits: Thresholds) -> Thresholds:
        keys = [table.key for table in self.check.tables] if self.check else []
        keys += [STANDARD] * self.takes_standard
        return {key: rows for key, rows in edits.items() if key in keys}

    def grade_cuts(self, edits: Thresholds) -> Thresholds:
        cuts = self.follow_up and self.follow_up.cuts
        return {key: rows for key, rows in edits.items() if key == cuts}

    def is_hindsight(self, header: str) -> bool:
        return bool(self.hindsight and re.search(self.hindsight, plain(header)))

    def follow_ups(self, values: Values, edits: Thresholds | None = None) -> dict[str, list[str]]:
        """The grades that follow from predicted targets, unless they were predicted too."""
        follow_up = self.follow_up
        if not follow_up or follow_up.target not in values or follow_up.column.key in values:
            return {}
        words = level_words(follow_up.column)
        places = follow_up.places(values[follow_up.target], edits or {})
        return {follow_up.column.key: ["" if np.isnan(at) else words[int(at)] for at in places]}


def level_words(column: Column) -> tuple[str, ...]:
    return tuple(_(level.label) for level in column.levels)


def full_name(column: Column, translate: Callable[[str], str] = _) -> str:
    """Such as `Mining depth H`."""
    label = translate(column.label)
    return label if column.levels else f"{label} {column.symbol}"


def with_key(column: Column) -> str:
    """Such as `Slope height H (height)`, for a message that a program's author may read."""
    return full_name(column) + ("" if column.key == column.symbol else f" ({column.key})")


def heading(column: Column, translate: Callable[[str], str] = _) -> str:
    """Such as `Mining depth H (m)`, which matches the column again when it is read."""
    return unit_caption(full_name(column, translate), column.unit)


def long_title(variable: Variable, study: Study) -> str:
    column = study.columns.get(variable.name)
    return heading(column) if column else variable.caption
