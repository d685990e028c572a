"""Warnings of inputs that may make the scores look better than any real prediction."""

from collections.abc import Iterator

from geoopt_gui.dataset import vocabulary
from geoopt_gui.dataset.assembly import Assembly
from geoopt_gui.dataset.leaks import determines, gives_away
from geoopt_gui.dataset.standard_notes import is_from_standard
from geoopt_gui.dataset.targets import is_outcome
from geoopt_gui.i18n import _
from geoopt_gui.problems import Problem


def leak_problems(assembly: Assembly) -> Iterator[Problem]:
    """A column is named once, for the gravest of its faults."""
    # In such rows every indicator gives the grade, and is meant to.
    if is_from_standard(assembly.table):
        return
    named = set()
    for name, code, message in (
        *_copies(assembly),
        *_determining_inputs(assembly),
        *_results(assembly),
    ):
        if name not in named:
            named.add(name)
            problem = assembly.values.problem(code, message, "warning", name)
            advice = _("Keep it only if it is known beforehand for a new case.")
            yield problem.advising(advice) if code == "result-as-input" else problem


def _copies(assembly: Assembly) -> Iterator[tuple[str, str, str]]:
    frame = assembly.training_frame
    others = [role for role in assembly.roles if role.role in ("input", "ignored") and not role.key]
    for target in (role for role in assembly.roles if role.role == "target"):
        for role in others:
            if not gives_away(frame, role.header, target.header, target.is_class):
                continue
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
    rows = assembly.used & ~assembly.held_out
    text = _(
        "“{column}” alone gives “{target}” in nearly every row. If one was worked out from the "
        "other, or is not known beforehand, the scores are worthless: do not use it as an input."
    )
    for target, y in zip(assembly.targets, assembly.y[rows].T, strict=True):
        for variable, x in zip(assembly.inputs, assembly.x[rows].T, strict=True):
            if determines(x, y, bool(variable.levels), bool(target.levels)):
                message = text.format(column=variable.caption, target=target.caption)
                yield variable.name, "one-input-gives-target", message


def _results(assembly: Assembly) -> Iterator[tuple[str, str, str]]:
    frame = assembly.training_frame
    text = _("“{column}” looks like a result too, and is used as an input.")
    # Such as the strength at 7 days, beside that at 28.
    quantities = {word for it in assembly.targets for word in vocabulary.PROPERTY.found_in(it.name)}
    quantities -= {"index", "rate"}
    for role in assembly.roles if assembly.targets else ():
        is_guessed = role.role == "input" and not role.key and role.name not in assembly.named
        is_sibling = not quantities.isdisjoint(vocabulary.PROPERTY.found_in(role.header))
        if is_guessed and (is_sibling or is_outcome(frame[role.header], frame)):
            yield role.name, "result-as-input", text.format(column=role.header)
