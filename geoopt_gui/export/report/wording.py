"""Messages as a report words them. Its reader has no window in which to act on a prompt."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from geoopt_gui.i18n import _, prose
from geoopt_gui.problems import Problem
from geoopt_gui.views.problems import described, grouped

_MOST_SPELT_OUT = 3
_COMMANDS = (
    "add|check|choose|date|exclude|fill|fit|give|include|keep|lower|match|move|name|open|put|save"
    "|search|send|tick|type|use|write"
)
_REST = r".*?\.(?= [A-Z“]|$)"
# A message first says what is so, and may then say what to do about it, in either language.
_PROMPTS = re.compile(
    "|".join(
        (
            rf"(?<=\.) (?:(?:If|To) [^.]*, (?i:{_COMMANDS})|{_COMMANDS.title()}|You) {_REST}",
            rf"(?:, so|[:;]) (?:{_COMMANDS}) [^.]*(?=\.)",
            r",? until you [^.:]*(?=\.)",
            r"(?<=。)(?:[若如][^。]*|[^。，：；]*)请(?!勿)[^。]*。",
            r"[，：；]请(?!勿)[^。]*(?=。)",
            r"(?<=。)在您[^。，]*之前，",
        )
    )
)
_UNCONFIRMED = re.compile(r" \([^()]*unconfirmed[^()]*\)|（[^（）]*未经核实）")


def for_readers(message: str) -> str:
    return _PROMPTS.sub("", message)


def without_caveat(message: str) -> str:
    """For ground movement, whose first page lists all that is unconfirmed."""
    return _UNCONFIRMED.sub("", message)


def statement(problem: Problem) -> str:
    return described(replace(problem, message=for_readers(problem.message)))


def in_brief(problems: Iterable[Problem]) -> Iterator[str]:
    """One text for each kind that is more than a notice, the most serious first."""
    for group in grouped(it for it in problems if it.severity != "notice"):
        if len(group.problems) <= _MOST_SPELT_OUT:
            yield prose(map(statement, group.problems))
        else:
            text = _("{problem} ({count:,} of this kind)")
            yield text.format(problem=statement(group.first), count=group.count)
