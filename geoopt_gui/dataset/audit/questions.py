"""What a table leaves open, so that only the user can settle it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from geoopt_gui.dataset import vocabulary
from geoopt_gui.dataset.assembly import Assembly
from geoopt_gui.dataset.roles import ColumnRole, Matches
from geoopt_gui.dataset.suggestion.likeness import open_inputs
from geoopt_gui.dataset.values import TableValues
from geoopt_gui.i18n import _
from geoopt_gui.problems import Problem
from geoopt_gui.studies.study import full_name, with_key
from geoopt_gui.tables.matching import match_columns

_MOST_OFFERED = 3
_LEAST_BLANK_SHARE = 0.1


@dataclass(frozen=True)
class Answer:
    """One way to settle a question: another `target`, or `changes` to roles, by header."""

    text: str
    changes: dict[str, dict[str, Any]] = field(default_factory=dict)
    target: str = ""


@dataclass(frozen=True)
class Question:
    """A short question for the window, and the problem that states it everywhere else.

    One that `decides_target` is asked before training.
    """

    text: str
    answers: tuple[Answer, ...]
    problem: Problem
    decides_target: bool = False


def questions(assembly: Assembly) -> Iterator[Question]:
    for role in assembly.roles:
        if role.role == "target" and role.runner_up in assembly.table.columns:
            yield _which_target(assembly.values, role)
        elif role.role == "target" and role.kind_in_doubt:
            yield _which_kind(assembly.values, role)
    if not assembly.has_named_inputs:
        yield from which_columns(assembly.values)
    yield from _blanks(assembly)


def which_columns(values: TableValues) -> Iterator[Question]:
    for key, headers in open_inputs(values).items():
        column = values.study.columns[key]
        none = {it: {"unlike": (*values.by_name[it].unlike, key)} for it in headers}
        answers = [Answer(header, {header: {"key": key}}) for header in headers[:_MOST_OFFERED]]
        message = _("No column matches {name}, but “{header}” could be it.")
        message = message.format(name=with_key(column), header=headers[0])
        yield Question(
            _("Which column is {name}?").format(name=full_name(column)),
            (*answers, Answer(_("None of them"), none)),
            values.problem("unmatched-input", message, "warning", headers[0]),
        )


def rival_columns(values: TableValues, matches: Matches | None) -> Iterator[Problem]:
    """Of two headers that fit an input equally, such as peak and residual cohesion, one is used."""
    free = [it.header for it in values.roles if not it.key and values.column(it.name).count]
    for role in values.roles if free else ():
        if role.key and role.role != "target" and role.key not in (matches or {}):
            column = values.study.columns[role.key]
            # A tie goes to the header that is given first.
            if (rival := match_columns([*free, role.header], [column]).get(role.key)) in free:
                message = _("“{header}” is taken as {name}, but “{other}” could be it too.")
                text = message.format(header=role.header, name=with_key(column), other=rival)
                yield values.problem("rival-column", text, "warning", role.key)


def _which_target(values: TableValues, role: ColumnRole) -> Question:
    message = _("“{target}” is taken as the column to predict. The runner-up is “{other}”.")
    text = message.format(target=role.header, other=role.runner_up)
    return Question(
        _("Which column is to be predicted?"),
        tuple(Answer(header, target=header) for header in (role.header, role.runner_up)),
        values.problem("target-in-doubt", text, "warning", role.name),
        decides_target=True,
    )


def _which_kind(values: TableValues, role: ColumnRole) -> Question:
    message = (
        _("The numbers in “{target}” are taken as classes. They could also be amounts.")
        if role.is_class
        else _("The numbers in “{target}” are taken as amounts. They could also be classes.")
    )
    kinds = {True: _("Classes"), False: _("Amounts")}
    return Question(
        _("Are the numbers in “{target}” classes or amounts?").format(target=role.header),
        tuple(
            Answer(kinds[is_class], {role.header: {"is_class": is_class}})
            for is_class in (role.is_class, not role.is_class)
        ),
        values.problem("kind-in-doubt", message.format(target=role.header), "warning", role.name),
        decides_target=True,
    )


def _blanks(assembly: Assembly) -> Iterator[Question]:
    """In a table of mixes, what was not added is usually left blank."""
    columns = assembly.table.columns
    uses = ("input",) if assembly.has_named_inputs else ("input", "ignored")
    blanks = {
        role.header: assembly.values.blanks(role.name)
        for role in assembly.roles
        if role.role in uses
        and role.blank_is_zero is None
        and not (role.key or role.is_class or (cells := columns[role.header]).is_text)
        and 0 < cells.count < len(cells.values)
        and cells.known.min() > 0
    }
    for header, blank in blanks.items():
        takes_turns = any(np.array_equal(blank, ~other) for other in blanks.values())
        is_additive = vocabulary.ADDITIVE.occurs_in(header) and blank.mean() >= _LEAST_BLANK_SHARE
        if not (takes_turns or is_additive):
            continue
        message = _("“{header}” is blank in {count} rows and never 0. A blank counts as unknown.")
        text = message.format(header=header, count=blank.sum())
        yield Question(
            _("Does a blank in “{header}” mean 0?").format(header=header),
            (
                Answer(_("Blank means 0"), {header: {"blank_is_zero": True}}),
                Answer(_("Blank means unknown"), {header: {"blank_is_zero": False}}),
            ),
            assembly.values.problem("blank-may-be-zero", text, "warning", header),
        )
