"""Messages as a report words them. Its reader has no window in which to act on advice."""

import re
from collections.abc import Iterable, Iterator

from geoopt_gui.i18n import _, prose
from geoopt_gui.problems import Problem
from geoopt_gui.views.problems import described, grouped

_MOST_SPELT_OUT = 3
_UNCONFIRMED = re.compile(r" \([^()]*unconfirmed[^()]*\)|（[^（）]*未经核实）")


def without_caveat(message: str) -> str:
    """For ground movement, whose first page lists all that is unconfirmed."""
    return _UNCONFIRMED.sub("", message)


def statement(problem: Problem) -> str:
    return described(problem.advising(""))


def in_brief(problems: Iterable[Problem]) -> Iterator[str]:
    """One text for each kind that is more than a notice, the most serious first."""
    for group in grouped(it for it in problems if it.severity != "notice"):
        if len(group.problems) <= _MOST_SPELT_OUT:
            yield prose(map(statement, group.problems))
        else:
            text = _("{problem} ({count:,} of this kind)")
            yield text.format(problem=statement(group.first), count=group.count)
