"""Problems by kind, the most serious first, for the window, the commands, Python and exports."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from geoopt_gui.i18n import N_, _, about, name_list, prose
from geoopt_gui.problems import Problem, ProblemError, ProblemWarning, Severity, column_letters

SEVERITIES: dict[Severity, str] = {
    "error": N_("Error"),
    "warning": N_("Warning"),
    "notice": N_("Notice"),
}
MOST_SPELT_OUT, _MOST_PLACES_LISTED = 5, 20

# Within one severity, by what it costs to overlook them. Kinds that are not listed come at "".
# fmt: off
_BY_CONSEQUENCE = (
    # The whole model or check answers the wrong question.
    "synthetic", "too-few-rows", "target-in-doubt", "kind-in-doubt", "gives-away-target",
    "one-input-gives-target", "result-as-input", "unmatched-input", "check-waits",
    # A result on the surface is missing, or rests on values that nobody gave.
    "misplaced", "assumed-values", "kind-without-limits", "shallow", "mined-once",
    # A whole column is misread, or the user's work is at stake.
    "encoding", "garbled-text", "rival-column", "unit-doubted", "unit-differs", "unit-unknown",
    "blank-may-be-zero", "scaled-rows", "correction-lost", "exclusion-lost", "cell-replaced",
    "mixed-grades", "grouped",
    "",
    # Single rows and cells.
    "impossible-value", "unread-value", "conflicting-rows", "duplicate-rows", "no-target-value",
    "not-a-number", "unknown-category", "gap-code", "error-cell", "formula-without-value",
    "no-input-value", "missing-value", "missing-marker", "empty-cells", "note",
)
# How a question is answered without the window: by a command's option, and in Python.
_ANSWERS = {
    "target-in-doubt": ("--target COLUMN", "targets=[...]"),
    "no-target": ("--target COLUMN", "targets=[...]"),
    "kind-in-doubt": ("--class COLUMN, --number COLUMN", "classes=[...], numbers=[...]"),
    "blank-may-be-zero": ("--blank-is-zero COLUMN", "blank_is_zero=[...]"),
    "unmatched-input": ("--match INPUT=COLUMN, --match INPUT=", "columns={input: column or None}"),
    "missing-input": ("--match INPUT=COLUMN", "columns={input: column}"),
    "rival-column": ("--match INPUT=COLUMN", "columns={input: column}"),
    "grouped": ("--group COLUMN, --no-group", "group=..., group=False"),
}
# fmt: on


@dataclass(frozen=True)
class ProblemGroup:
    """All the problems of one kind and severity, with one of each wording first."""

    problems: tuple[Problem, ...]

    @property
    def first(self) -> Problem:
        return self.problems[0]

    @property
    def count(self) -> int:
        return sum(problem.count for problem in self.problems)

    @property
    def headline(self) -> str:
        if self.count == 1:
            return described(self.first)
        text = _("{problem} ({count:,} of this kind)")
        return text.format(problem=described(self.first), count=self.count)


def grouped(problems: Iterable[Problem]) -> list[ProblemGroup]:
    kinds: dict[tuple[Severity, str], list[Problem]] = {}
    for problem in dict.fromkeys(problems):
        kinds.setdefault((problem.severity, problem.code), []).append(problem)
    return [ProblemGroup(_varied_first(kinds[kind])) for kind in sorted(kinds, key=_rank)]


def ranked(problems: Iterable[Problem]) -> list[Problem]:
    return [problem for group in grouped(problems) for problem in group.problems]


def described(problem: Problem) -> str:
    """Excel's `5:5` and `C:C` read badly in a sentence."""
    if problem.row is not None and problem.column is None:
        place = _("Row {number}").format(number=problem.row + 1)
    elif problem.row is None and problem.column is not None:
        place = _("Column {letters}").format(letters=column_letters(problem.column))
    else:
        return str(problem)
    if problem.sheet:
        place = _("{sheet}, {place}").format(sheet=problem.sheet, place=place)
    return about(place, problem.message)


def console_lines(problems: Iterable[Problem], every: bool = False) -> Iterator[str]:
    """A line for each of a kind's first few problems, or for `every` one, and then its count."""
    for group in grouped(problems):
        for problem, _rest in _summary(group, every):
            yield str(with_remedy(problem, in_python=False))


def warn_of(problems: Iterable[Problem]) -> None:
    for group in grouped(problems):
        for problem, rest in _summary(group, every=False):
            warning = ProblemWarning(with_remedy(problem, in_python=True), rest)
            warnings.warn(warning, stacklevel=3)


def with_remedy(problem: Problem, in_python: bool) -> Problem:
    if problem.code not in _ANSWERS:
        return problem
    remedy = _("To choose, use {option}.").format(option=_ANSWERS[problem.code][in_python])
    return problem.advising(prose(filter(None, [problem.advice, remedy])))


@contextmanager
def python_remedies() -> Iterator[None]:
    """A refusal that an argument would settle says which."""
    try:
        yield
    except ProblemError as error:
        error.problem = with_remedy(error.problem, in_python=True)
        raise


def problem_rows(problems: Iterable[Problem]) -> dict[str, list[str | int | None]]:
    """A table of every problem. The first row of each kind has its count."""
    rows = [
        (_(SEVERITIES[it.severity]), it.place, it.message, None if place else group.count)
        for group in grouped(problems)
        for place, it in enumerate(group.problems)
    ]
    headers = _("Kind"), _("Cell"), _("Finding"), _("Of this kind")
    return {header: [row[place] for row in rows] for place, header in enumerate(headers)}


def _summary(group: ProblemGroup, every: bool) -> Iterator[tuple[Problem, Sequence[Problem]]]:
    """Each problem to tell, with those that it stands for. Only single cells are cut short."""
    problems = group.problems
    by_cell = [] if every else [it for it in problems if it.row is not None]
    rest = by_cell[MOST_SPELT_OUT:] if len(by_cell) > MOST_SPELT_OUT + 1 else []
    untold = set(rest)
    yield from ((problem, ()) for problem in problems if problem not in untold)
    if rest:
        some = rest[:_MOST_PLACES_LISTED]
        listed = [it.place.removeprefix(f"{some[0].sheet}!") for it in some]
        count = sum(problem.count for problem in rest)
        text = _("Of this kind there are {count:,} in all. The others are at {places}.")
        places = name_list(listed) + (" …" if count > len(listed) else "")
        message = text.format(count=group.count, places=places)
        yield replace(rest[0], statement=message, row=None, column=None, count=count), rest


def _varied_first(problems: list[Problem]) -> tuple[Problem, ...]:
    examples: dict[str, Problem] = {}
    for problem in problems:
        if problem.count == 1:
            examples.setdefault(problem.message, problem)
    return tuple(dict.fromkeys((*examples.values(), *problems)))


def _rank(kind: tuple[Severity, str]) -> tuple[int, int]:
    severity, code = kind
    place = _BY_CONSEQUENCE.index(code if code in _BY_CONSEQUENCE else "")
    return list(SEVERITIES).index(severity), place
