"""Every problem of a dataset. Those of its roles and columns are found here."""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from geoopt_gui.dataset.assembly import Assembly
from geoopt_gui.dataset.audit.cells import (
    derivation_notice,
    impossible_problems,
    reading_problems,
    unread_problems,
)
from geoopt_gui.dataset.audit.leaks import leak_problems
from geoopt_gui.dataset.audit.questions import Question
from geoopt_gui.dataset.audit.rows import row_numbers, row_problems
from geoopt_gui.dataset.audit.units import unit_problems
from geoopt_gui.dataset.labels import level_of
from geoopt_gui.dataset.suggestion.column_kinds import MOST_LEVELS, is_called_a_name
from geoopt_gui.dataset.suggestion.recognition import absent_inputs
from geoopt_gui.i18n import _, name_list
from geoopt_gui.problems import Problem
from geoopt_gui.studies.study import full_name
from geoopt_gui.tables.columns import Column

_MOST_CATEGORIES = 200
_DISAGREEMENT = 0.1


def audit(assembly: Assembly, questions: Iterable[Question]) -> Iterator[Problem]:
    for problem in reading_problems(assembly.values, assembly.variables):
        # A doubtful last row is settled once the user has marked it.
        if not (problem.code == "maybe-statistics" and problem.row in assembly.row_states):
            yield problem
    yield from (question.problem for question in questions)
    yield from _missing_roles(assembly)
    yield from _study_columns(assembly)
    yield from unit_problems(assembly.values)
    yield from _derived_columns(assembly)
    yield from _unused_columns(assembly)
    yield from leak_problems(assembly)
    yield from _grouping(assembly)
    yield from _impossible_values(assembly)
    yield from _unread_values(assembly)
    yield from _respelt_classes(assembly)
    if assembly.inputs and assembly.targets:
        yield from row_problems(assembly)
        yield from _variety(assembly)


def _missing_roles(assembly: Assembly) -> Iterator[Problem]:
    if not assembly.targets:
        message = _("No column is a target. Choose the column to be predicted.")
        if assembly.study.targets:
            message = _(
                "No column matches a target of this study ({names}). "
                "Choose the column to be predicted."
            ).format(names=_listed(assembly.study.targets))
        yield Problem("no-target", message, "error")
    if not assembly.inputs:
        message = _("No column is an input. Choose the columns to predict from.")
        yield Problem("no-input", message, "error")


def _study_columns(assembly: Assembly) -> Iterator[Problem]:
    study, inputs = assembly.study, {variable.name for variable in assembly.inputs}
    if not study.inputs:
        return
    extras = [variable.name for variable in assembly.inputs if variable.name not in study.columns]
    if study.takes_standard and len(extras) == len(inputs):
        return
    if not assembly.table.has_header and len(extras) < len(inputs):
        message = _("The table has no header, so its columns are taken in this order: {names}.")
        keyed = (study.columns[role.key] for role in assembly.roles if role.key)
        yield Problem("matched-by-position", message.format(names=_listed(keyed)))
    if absent := absent_inputs(study, inputs):
        message = _("These inputs of the study are absent, so it goes without them: {names}.")
        yield Problem("absent-inputs", message.format(names=_listed(absent)), "notice")
    targets = {variable.name for variable in assembly.targets}
    absent = [column for column in study.targets if column.key not in targets]
    if absent and targets and not (study.any_target or targets & set(assembly.named)):
        message = _("These targets of the study will not be predicted: {names}.")
        yield Problem("absent-targets", message.format(names=_listed(absent)), "notice")
    if extras:
        message = _("These columns are not the study's own, and are used as extra inputs: {names}.")
        advice = _("Keep only those that are known beforehand for a new case.")
        message = message.format(names=name_list(extras))
        yield Problem("extra-inputs", message, "notice", advice=advice)


def _derived_columns(assembly: Assembly) -> Iterator[Problem]:
    values = assembly.values
    for variable in assembly.variables:
        key = variable.name
        if key not in values.derivations or variable.levels:
            continue
        yield from derivation_notice(values, key)
        derived = values.derived(key)
        differs = np.abs(values.values[key] - derived) > _DISAGREEMENT * np.abs(derived) + 0.01
        if differs.any() and not assembly.study.columns[key].is_class:
            message = _(
                "{symbol} differs by over a tenth from what the other columns give, in rows "
                "{rows}. The table's own value is used."
            ).format(symbol=variable.symbol, rows=row_numbers(assembly, differs))
            yield values.problem("derived-differs", message, "warning", key, int(differs.argmax()))


def _unused_columns(assembly: Assembly) -> Iterator[Problem]:
    unused = [
        role.header
        for role in assembly.roles
        if role.role in ("id", "ignored")
        and not (role.key or is_called_a_name(role.header))
        and assembly.table.columns[role.header].count
    ]
    if unused and not assembly.has_named_inputs:
        message = _("These columns are not inputs: {names}.")
        yield Problem("unused-columns", message.format(names=name_list(unused)), "notice")


def _grouping(assembly: Assembly) -> Iterator[Problem]:
    for role in (role for role in assembly.roles if role.role == "group"):
        message = _(
            "“{header}” groups the cases: rows that share a value stay in one fold, so the scores "
            "are those for a new site."
        )
        yield assembly.values.problem(
            "grouped", message.format(header=role.header), "notice", role.name
        )


def _impossible_values(assembly: Assembly) -> Iterator[Problem]:
    kept_out, advice = _("The row is kept out."), _("Correct it, or include it.")
    included = _("You have included the row.")
    for name, rows in assembly.impossible.items():
        if np.count_nonzero(rows):
            problems = impossible_problems(
                assembly.values, name, rows & assembly.kept_out, kept_out
            )
            yield from (problem.advising(advice) for problem in problems)
            yield from impossible_problems(assembly.values, name, rows & assembly.trusted, included)


def _unread_values(assembly: Assembly) -> Iterator[Problem]:
    gaps = np.isnan(assembly.matrix) & assembly.trusted[:, None]
    for place in np.flatnonzero(gaps.any(axis=0)).tolist():
        variable = assembly.variables[place]
        if len(variable.levels) <= _MOST_CATEGORIES:
            yield from unread_problems(
                assembly.values, variable.name, gaps[:, place], variable.levels
            )


def _respelt_classes(assembly: Assembly) -> Iterator[Problem]:
    for column, variable in enumerate(assembly.variables):
        if not (variable.levels and variable.name in assembly.study.columns):
            continue
        cells, places = assembly.values.column(variable.name), assembly.matrix[:, column]
        declared = assembly.values.study_column(variable.name)
        odd = [
            str(it)
            for it in variable.levels
            if declared and declared.is_class and not level_of(it, declared)
        ]
        if 0 < len(odd) < len(variable.levels):
            text = _("Beside the grades in words, each of these is a class of its own: {names}.")
            message, advice = text.format(names=name_list(odd)), _("Write each grade in one way.")
            problem = assembly.values.problem("mixed-grades", message, "warning", variable.name)
            yield problem.advising(advice)
        firsts = np.unique(cells.codes, return_index=True)[1]
        for row in sorted(firsts[np.isfinite(places[firsts])].tolist()):
            cell, level = cells.values[row], variable.levels[int(places[row])]
            if isinstance(level, str) and cell != level:
                message = _("“{cell}” is read as “{label}”.").format(cell=cell, label=level)
                yield assembly.values.problem("same-class", message, "notice", variable.name, row)


def _variety(assembly: Assembly) -> Iterator[Problem]:
    values = np.ascontiguousarray(assembly.matrix[assembly.in_training].T)
    if values.shape[1] < 2:
        return
    lows, highs = np.fmin.reduce(values, 1).tolist(), np.fmax.reduce(values, 1).tolist()
    for place, variable in enumerate(assembly.variables):
        is_target = place >= len(assembly.inputs)
        most = MOST_LEVELS if is_target else _MOST_CATEGORIES
        if len(variable.levels) > most:
            code, blocks = "too-many-levels", True
            text = _("{name} has {count} different labels, and the most allowed is {most}.")
        elif math.isnan(lows[place]):
            code, blocks = "empty-column", True
            text = _("{name} has no value in any training row. Fill it in, or do not use it.")
        elif lows[place] < highs[place]:
            continue
        elif is_target and variable.levels:
            code, blocks = "one-class", True
            text = _("{name} holds only one class, and at least two are needed.")
        else:
            code, blocks = "constant-column", False
            text = _("{name} is the same in every row, so nothing can be learnt from it.")
        message = text.format(name=variable.caption, count=len(variable.levels), most=most)
        yield assembly.values.problem(
            code, message, "error" if blocks else "warning", variable.name
        )


def _listed(columns: Iterable[Column]) -> str:
    return name_list(map(full_name, columns))
