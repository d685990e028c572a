"""What the user should know about a dataset before training on it."""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from geoopt_gui.arrays import Flags, Floats, Ints
from geoopt_gui.dataset.assembly import Assembly
from geoopt_gui.dataset.audit.leaks import leak_problems
from geoopt_gui.dataset.audit.units import unit_problems
from geoopt_gui.dataset.roles import rows_in
from geoopt_gui.dataset.suggestion.column_kinds import MOST_LEVELS, is_called_a_name
from geoopt_gui.dataset.suggestion.recognition import absent_inputs
from geoopt_gui.i18n import _, name_list
from geoopt_gui.learning.cases import LEAST_ROWS
from geoopt_gui.learning.near_copies import identical_rows
from geoopt_gui.problems import Problem
from geoopt_gui.studies.study import full_name
from geoopt_gui.tables.columns import Column

_MOST_ROWS_LISTED = 8
_MOST_CATEGORIES = 200
_DISAGREEMENT = 0.1


def audit(assembly: Assembly) -> Iterator[Problem]:
    yield from _missing_roles(assembly)
    yield from _study_columns(assembly)
    yield from unit_problems(assembly.values)
    yield from _derived_columns(assembly)
    yield from _unused_columns(assembly)
    yield from leak_problems(assembly)
    yield from _grouping(assembly)
    yield from _cells(assembly)
    yield from _synonyms(assembly)
    if assembly.inputs and assembly.targets:
        yield from _left_out_rows(assembly)
        twins = identical_rows(assembly.x)
        yield from _too_few_rows(assembly, twins)
        yield from _variety(assembly)
        yield from _duplicates(assembly, twins)
        yield from _scaled_rows(assembly)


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
        yield Problem(
            "extra-inputs", message.format(names=name_list(extras)), "notice", advice=advice
        )


def _derived_columns(assembly: Assembly) -> Iterator[Problem]:
    values = assembly.values
    for variable in (*assembly.inputs, *assembly.targets):
        key = variable.name
        if key not in values.derivations or variable.levels:
            continue
        yield from values.derivation_notice(key)
        derived = values.derived(key)
        differs = np.abs(values.values[key] - derived) > _DISAGREEMENT * np.abs(derived) + 0.01
        if differs.any() and not assembly.study.columns[key].is_class:
            message = _(
                "{symbol} differs by over a tenth from what the other columns give, in rows "
                "{rows}. The table's own value is used."
            ).format(symbol=variable.symbol, rows=_row_numbers(assembly, differs))
            yield values.problem("derived-differs", message, "warning", key, _first(differs))


def _unused_columns(assembly: Assembly) -> Iterator[Problem]:
    unused = [
        role.header
        for role in assembly.roles
        if role.role in ("id", "ignored")
        and not (role.key or is_called_a_name(role.header))
        and assembly.table.columns[role.header].count
    ]
    if unused and not any(variable.name in assembly.named for variable in assembly.inputs):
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


def _cells(assembly: Assembly) -> Iterator[Problem]:
    kept_out, advice = _("The row is kept out."), _("Correct it, or include it.")
    included = _("You have included the row.")
    for name, rows in assembly.impossible.items():
        if np.count_nonzero(rows):
            problems = assembly.values.impossible_problems(name, rows & assembly.kept_out, kept_out)
            yield from (problem.advising(advice) for problem in problems)
            yield from assembly.values.impossible_problems(
                name, rows & ~assembly.kept_out, included
            )
    gaps = np.isnan(assembly.matrix)
    gaps[assembly.kept_out | assembly.wrong] = False
    for place in np.flatnonzero(gaps.any(axis=0)).tolist():
        variable = assembly.variables[place]
        if len(variable.levels) <= _MOST_CATEGORIES:
            yield from assembly.values.unread_problems(
                variable.name, gaps[:, place], variable.levels
            )


def _synonyms(assembly: Assembly) -> Iterator[Problem]:
    for column, variable in enumerate(assembly.variables):
        if not (variable.levels and variable.name in assembly.study.columns):
            continue
        cells, places = assembly.values.column(variable.name), assembly.matrix[:, column]
        firsts = np.unique(cells.codes, return_index=True)[1]
        for row in sorted(firsts[np.isfinite(places[firsts])].tolist()):
            cell, level = cells.values[row], variable.levels[int(places[row])]
            if isinstance(level, str) and cell != level:
                message = _("“{cell}” is read as “{label}”.").format(cell=cell, label=level)
                yield assembly.values.problem("same-class", message, "notice", variable.name, row)


def _left_out_rows(assembly: Assembly) -> Iterator[Problem]:
    unanswered = assembly.unanswered & ~(assembly.wrong | assembly.kept_out)
    if unanswered.any():
        message = _("These rows have no target, so they are not used: {rows}.")
        yield _on_rows(assembly, "no-target-value", message, unanswered)
    undescribed = assembly.undescribed & ~(assembly.wrong | assembly.kept_out | assembly.unanswered)
    if undescribed.any():
        message = _("These rows have no input, so they are not used: {rows}.")
        yield _on_rows(assembly, "no-input-value", message, undescribed)
    if not assembly.trains.any():
        message = _(
            "No row is left to train on. Check the columns' units and roles; for a table that is "
            "already scaled to 0–1, choose “My own table”."
        )
        yield Problem("no-rows", message, "error")


def _too_few_rows(assembly: Assembly, twins: Ints) -> Iterator[Problem]:
    """Only a warning, since the cases still serve the classical check and the similar cases."""
    rows = assembly.trains & ~rows_in(assembly.table, assembly.row_states, "poor_fit")
    count = max(_different_cases(twins[rows], y[rows]) for y in assembly.y.T)
    if 0 < count < LEAST_ROWS:
        message = _(
            "Too few rows to train on: at least {least} different cases with a measured target "
            "are needed, and there are {count}. Classical checks and similar cases still work."
        )
        yield Problem("too-few-rows", message.format(least=LEAST_ROWS, count=count))


def _different_cases(twins: Ints, y: Floats) -> int:
    """Counted only until there are enough."""
    cases: set[tuple[int, float]] = set()
    for inputs, answer in zip(twins, y, strict=True):
        if len(cases) == LEAST_ROWS:
            break
        if not math.isnan(answer):
            cases.add((inputs, answer))
    return len(cases)


def _variety(assembly: Assembly) -> Iterator[Problem]:
    values = np.ascontiguousarray(assembly.matrix[assembly.trains].T)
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


def _duplicates(assembly: Assembly, twins: Ints) -> Iterator[Problem]:
    """`twins` are the `identical_rows` of the inputs."""
    rows = assembly.used.nonzero()[0]
    inputs, y = twins[rows], assembly.y[rows]
    if np.bincount(inputs).max(initial=0) < 2:
        return
    repeats, conflicts = assembly.used.copy(), np.zeros(len(twins), bool)
    cases = identical_rows(np.column_stack([inputs, y]))
    repeats[rows[np.unique(cases, return_index=True)[1]]] = False
    lows, highs = np.full((2, *assembly.y.shape), np.nan)
    np.fmin.at(lows, inputs, y)
    np.fmax.at(highs, inputs, y)
    conflicts[rows] = (highs > lows).any(axis=1)[inputs]
    if repeats.any():
        message = _("These rows repeat an earlier one: {rows}. Repeats are kept, in one fold.")
        yield _on_rows(assembly, "duplicate-rows", message, repeats)
    if conflicts.any():
        message = _(
            "These rows share their inputs with another row, but not their targets: {rows}. "
            "No model can fit both."
        )
        yield _on_rows(assembly, "conflicting-rows", message, conflicts)


def _scaled_rows(assembly: Assembly) -> Iterator[Problem]:
    """Rows within ±1 in most of the columns whose other values lie well beyond that."""
    sizes = np.abs(assembly.x[:, [not variable.levels for variable in assembly.inputs]])
    sizes = sizes[:, 2 * (sizes >= 2).sum(axis=0) > np.isfinite(sizes).sum(axis=0)]
    if sizes.shape[1] < 2:
        return
    scaled = (3 * (sizes <= 1).sum(axis=1) >= 2 * sizes.shape[1]) & ~assembly.wrong
    if not scaled.any():
        return
    apart = sizes[:, (sizes[~scaled] < 2).sum(axis=0) <= 0.05 * len(sizes)]
    scaled &= ((apart <= 1).sum(axis=1) >= 2) & ((apart > 0) & (apart < 1)).any(axis=1)
    if scaled.any():
        message = _("These rows look already scaled to 0–1, unlike the rest: {rows}.")
        advice = _("Give their raw values, or exclude them.")
        yield _on_rows(assembly, "scaled-rows", message, scaled).advising(advice)


def _on_rows(assembly: Assembly, code: str, text: str, rows: Flags) -> Problem:
    message = text.format(rows=_row_numbers(assembly, rows))
    return assembly.values.problem(code, message, "warning", row=_first(rows))


def _row_numbers(assembly: Assembly, rows: Flags) -> str:
    numbers = assembly.table.rows[rows] + 1
    listed = name_list(map(str, numbers[:_MOST_ROWS_LISTED]))
    if len(numbers) <= _MOST_ROWS_LISTED:
        return listed
    return _("{rows} … ({count} in all)").format(rows=listed, count=len(numbers))


def _first(rows: Flags) -> int:
    return int(rows.argmax())


def _listed(columns: Iterable[Column]) -> str:
    return name_list(map(full_name, columns))
