"""What a chapter is made of, as plain data."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from geoopt_gui.export.table import ExportTable
from geoopt_gui.i18n import prose
from geoopt_gui.problems import Problem
from geoopt_gui.views.problems import described, grouped

_MOST_SPELT_OUT = 3


@dataclass(frozen=True)
class Text:
    """A paragraph in one of the document's styles."""

    text: str
    style: str = "Normal"


@dataclass(frozen=True)
class Subheading:
    """The heading of a numbered part of a chapter."""

    text: str


@dataclass(frozen=True)
class Equation:
    """One displayed line of Office Math, as `equations` builds it."""

    markup: str


@dataclass(frozen=True, eq=False)
class PlotRequest:
    """One plot, yet to be drawn. `kind` is a key of `ui.report_figures.PLOTS`."""

    kind: str
    data: tuple[Any, ...]


@dataclass(frozen=True)
class Figure:
    """Plots under one caption. Halves and squares stand two abreast; the others fill the width."""

    caption: str
    drawings: Sequence[PlotRequest]
    shape: Literal["half", "square", "wide", "strip", "map"] = "wide"


@dataclass(frozen=True)
class Signatures:
    """The place where the report is signed."""


Block = Text | Subheading | Equation | ExportTable | Figure | Signatures
Blocks = Iterator[Block]


@dataclass
class Findings:
    """What one part of the work comes to, in sentences for the first page and the conclusions."""

    results: list[str] = field(default_factory=list)
    uncertainty: list[str] = field(default_factory=list)
    limits: list[str] = field(default_factory=list)
    conclusions: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def drawing(kind: str, *data: Any) -> PlotRequest:
    return PlotRequest(kind, data)


def bullets(texts: Iterable[str]) -> Blocks:
    return (Text(text, "List Bullet") for text in texts)


def statement(problem: Problem) -> str:
    """With its place, and without advice: a report's reader has no window in which to act."""
    return described(problem.advising(""))


def in_brief(problems: Iterable[Problem]) -> Iterator[str]:
    """One text for each kind that is more than a notice, the most serious first."""
    for group in grouped(it.advising("") for it in problems if it.severity != "notice"):
        is_few = len(group.problems) <= _MOST_SPELT_OUT
        yield prose(map(described, group.problems)) if is_few else group.headline
