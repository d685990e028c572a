"""The questions that the user has set up. An empty name or a None stands for the default."""

from dataclasses import dataclass
from typing import Literal

Side = Literal["above", "below"]


@dataclass(frozen=True)
class Axis:
    """An input that is swept from `low` to `high`."""

    name: str = ""
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class WhatIf:
    """A curve along `across`, a map over both axes, or a tornado of every input.

    A tornado moves each input by the share `change` of its value, or else over its known range.
    """

    kind: Literal["curve", "map", "tornado"] = "curve"
    target: str = ""
    across: Axis = Axis()
    up: Axis = Axis()
    change: float | None = None


@dataclass(frozen=True)
class Goal:
    """What the input `vary` must achieve: a target on one `side` of `value`, or a class `label`."""

    target: str = ""
    vary: str = ""
    side: Side | None = None
    value: float | None = None
    label: str = ""


@dataclass(frozen=True)
class Uncertain:
    """An uncertain input: a mean and a deviation if it is `normal`, else the ends of a range.

    With no mean, the case's own value is the mean.
    """

    name: str
    kind: Literal["normal", "range"]
    first: float | None
    second: float


@dataclass(frozen=True)
class Event:
    """What the chance is wanted of: a target on one `side` of `limit`, or among some `labels`."""

    target: str = ""
    side: Side | None = None
    limit: float | None = None
    labels: tuple[str, ...] = ()
    uncertain: tuple[Uncertain, ...] = ()


@dataclass(frozen=True)
class Overview:
    """How many cases are summed up: by which `result`, and along or over which of their columns.

    Of a number, the worst are those on the `worst` side.
    """

    result: str = ""
    worst: Side | None = None
    limit: float | None = None
    chainage: str = ""
    east: str = ""
    north: str = ""


@dataclass(frozen=True)
class Questions:
    """All that is asked of the new cases. `row` is the place of the case that is asked about."""

    row: int = 0
    what_if: WhatIf | None = None
    goal: Goal | None = None
    event: Event | None = None
    overview: Overview = Overview()
