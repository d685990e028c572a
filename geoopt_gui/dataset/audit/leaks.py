"""Warnings of inputs that may make the scores look better than any real prediction."""

from collections.abc import Iterator
from itertools import compress

from geoopt_gui.dataset import vocabulary
from geoopt_gui.dataset.assembly import Assembly
from geoopt_gui.dataset.roles import training_table
from geoopt_gui.dataset.standard_notes import is_from_standard
from geoopt_gui.dataset.suggestion.leaks import copies_of, determining
from geoopt_gui.dataset.suggestion.targets import outcomes
from geoopt_gui.i18n import _
from geoopt_gui.problems import Problem
from geoopt_gui.tables.sheet import Table


def leak_problems(assembly: Assembly) -> Iterator[Problem]:
    """A column is named once, for the gravest of its faults."""
    # In such rows every indicator gives the grade, and is meant to.
    if is_from_standard(assembly.table):
        return
    table, named = training_table(assembly.table, assembly.row_states), set()
    for name, code, message in (
        *_copies(assembly, table),
        *_determining_inputs(assembly),
        *_results(assembly, table),
    ):
        if name not in named:
            named.add(name)
            problem = assembly.values.problem(code, message, "warning", name)
            advice = _("Keep it only if it is known beforehand for a new case.")
            yield problem.advising(advice) if code == "result-as-input" else problem


def _copies(assembly: Assembly, table: Table) -> Iterator[tuple[str, str, str]]:
    others = {
        role.header: role
        for role in assembly.roles
        if role.role in ("input", "ignored") and not role.key
    }
    for target in (role for role in assembly.roles if role.role == "target"):
        for header in copies_of(target, list(others), table):
            role = others[header]
            text = (
                _("“{column}” gives away “{target}”. As an input it makes the scores worthless.")
                if role.role == "input"
                else _("“{column}” gives away “{target}”, so it is not an input.")
            )
            message = text.format(column=role.header, target=target.header)
            yield role.name, "gives-away-target", message


def _determining_inputs(assembly: Assembly) -> Iterator[tuple[str, str, str]]:
    if len(assembly.inputs) < 2:
        return
    x, y = assembly.x[assembly.in_training].T, assembly.y[assembly.in_training].T
    have_levels = [bool(variable.levels) for variable in assembly.inputs]
    text = _(
        "“{column}” alone gives “{target}” in nearly every row. If one was worked out from the "
        "other, or is not known beforehand, the scores are worthless: do not use it as an input."
    )
    for target, answers in zip(assembly.targets, y, strict=True):
        found = determining(x, answers, have_levels, bool(target.levels))
        for variable in compress(assembly.inputs, found.tolist()):
            message = text.format(column=variable.caption, target=target.caption)
            yield variable.name, "one-input-gives-target", message


def _results(assembly: Assembly, table: Table) -> Iterator[tuple[str, str, str]]:
    text = _("“{column}” looks like a result too, and is used as an input.")
    # Such as the strength at 7 days, beside that at 28.
    quantities = {word for it in assembly.targets for word in vocabulary.PROPERTY.found_in(it.name)}
    quantities -= {"index", "rate"}
    guessed = [
        role.header
        for role in (assembly.roles if assembly.targets else ())
        if role.role == "input" and not role.key and role.name not in assembly.named
    ]
    results = outcomes(guessed, table)
    for header in guessed:
        if header in results or (quantities and quantities & vocabulary.PROPERTY.found_in(header)):
            yield header, "result-as-input", text.format(column=header)
