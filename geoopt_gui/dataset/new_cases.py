"""Finding a model's inputs in a table of new cases."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.dataset.column_kinds import is_identifier, is_remark
from geoopt_gui.dataset.recognition import keyed_role, study_headers
from geoopt_gui.dataset.roles import ColumnRole
from geoopt_gui.dataset.values import TableValues
from geoopt_gui.i18n import _, name_list
from geoopt_gui.learning.cases import Variable
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.studies import STUDIES
from geoopt_gui.studies.study import Study, full_name
from geoopt_gui.tables.matching import plain, split_unit
from geoopt_gui.tables.sheet import Table
from geoopt_gui.tables.units import units_like


@dataclass(frozen=True, eq=False)
class NewCases:
    """`x` is (rows, inputs), with a row for every row of the table."""

    x: Floats
    names: tuple[str, ...]
    problems: tuple[Problem, ...]


def match_new_cases(
    table: Table, study: str, inputs: tuple[Variable, ...], roles: Sequence[ColumnRole] = ()
) -> NewCases:
    """`roles` are those of the training table, whose headers and units are tried first."""
    values = read_like(table, STUDIES[study], inputs, roles)
    if missing := missing_inputs(values, inputs):
        message = _("The new cases lack these inputs: {names}. Add a column for each.")
        names = name_list(_described(variable, values.study) for variable in missing)
        raise ProblemError("missing-input", message.format(names=names), table.sheet.name)
    x = values.matrix(inputs)
    unused = values.unused_columns(inputs)
    problems = (
        *(problem for problem in table.problems if problem.column not in unused),
        *_unit_changes(values, roles),
        *_problems(values, inputs, x),
    )
    return NewCases(x, values.names, problems)


def missing_inputs(values: TableValues, inputs: Sequence[Variable]) -> list[Variable]:
    found = values.by_name.keys() | values.derivations.keys()
    return [variable for variable in inputs if variable.name not in found]


def read_like(
    table: Table, study: Study, inputs: Sequence[Variable], training: Sequence[ColumnRole]
) -> TableValues:
    """Give a table's columns the meanings that they have in the training table."""
    frame = table.frame
    own = {role.header: role for role in training}
    is_own = {role.name for role in training if not role.key}
    extras = [it for it in inputs if it.name in is_own or it.name not in study.columns]
    own |= {it.name: ColumnRole(it.name, "input") for it in extras if it.name not in own}
    if not table.has_header:
        own = _by_position(table, study, inputs, training)
    roles = {header: own[header] for header in frame if header in own}

    def free() -> list[str]:
        return [header for header in frame if header not in roles]

    taken = {role.name for role in roles.values()}
    for variable in extras:
        alike = [header for header in free() if _is_respelt(header, variable)]
        if variable.name not in taken and len(alike) == 1:
            roles[alike[0]] = ColumnRole(variable.name, "input", unit=split_unit(alike[0])[1])
    open_columns = [column for key, column in study.columns.items() if key not in taken]
    for header, key in study_headers(frame[free()], open_columns).items():
        roles[header] = ColumnRole(header, key=key)
    for header in free():
        cells = frame[header]
        is_name = is_identifier(cells, header == frame.columns[0]) and not is_remark(cells)
        roles[header] = ColumnRole(header, "id" if is_name else "ignored")

    renamed, settled = {}, []
    for header in frame:
        role = roles[header]
        if role.key:
            found = keyed_role(frame[header], study.columns[role.key], role.unit)
            role = replace(found, role=role.role)
        renamed[header] = role.header
        settled.append(role)
    return TableValues(replace(table, frame=frame.rename(columns=renamed)), study, tuple(settled))


def _by_position(
    table: Table, study: Study, inputs: Sequence[Variable], training: Sequence[ColumnRole]
) -> dict[str, ColumnRole]:
    """With no header, the columns must be the training table's, or just the inputs."""
    by_name = {role.name: role for role in training}
    only_inputs = [
        by_name.get(it.name) or ColumnRole(it.name, key=it.name if it.name in study.columns else "")
        for it in inputs
    ]
    for roles in (training, [role for role in training if role.role != "target"], only_inputs):
        if len(roles) == table.frame.shape[1]:
            return dict(zip(table.frame, roles, strict=True))
    return {}


def _is_respelt(header: str, variable: Variable) -> bool:
    name, unit = split_unit(header)
    is_convertible = not unit or not variable.unit or unit in units_like(variable.unit)
    known = split_unit(variable.name)[0]
    # H and h are different symbols.
    is_other_symbol = len(plain(name)) == 1 and name.isupper() != known.isupper()
    return is_convertible and not is_other_symbol and plain(name) == plain(known) != ""


def _unit_changes(values: TableValues, training: Sequence[ColumnRole]) -> Iterator[Problem]:
    """A header with no unit may be meant in the known cases' unit, and not the study's."""
    for known in training:
        role = values.by_name.get(known.key) if known.key else None
        if role and role.unit != known.unit and not split_unit(role.header)[1]:
            text = _("“{header}” is read as {unit}, though the known cases are in {known}.")
            message = text.format(header=role.header, unit=role.unit or 1, known=known.unit or 1)
            yield values.problem("unit-differs", message, "warning", role.name)


def _described(variable: Variable, study: Study) -> str:
    column = study.columns.get(variable.name)
    if column is None:
        return variable.name
    return full_name(column) + ("" if column.key == column.symbol else f" ({column.key})")


def _problems(values: TableValues, inputs: Sequence[Variable], x: Floats) -> Iterator[Problem]:
    if not values.table.has_header:
        message = _(
            "The new cases have no header, so their columns are taken in this order: {names}."
        )
        names = name_list(role.name for role in values.roles)
        yield Problem("matched-by-position", message.format(names=names))
    yield from values.unit_problems(inputs)
    for variable, column in zip(inputs, x.T, strict=True):
        name = variable.name
        if name in values.derivations:
            yield from values.derivation_notice(name)
        if (impossible := values.impossible(name)).any():
            yield from values.impossible_problems(name, impossible, _("Check the value."))
        yield from values.unread_problems(name, column, variable.levels)
        if (gaps := np.isnan(column)).any():
            text = _("{name} is missing, so a typical value stands in. Rows affected: {count}.")
            message = text.format(name=variable.caption, count=gaps.sum())
            yield values.problem("missing-value", message, "warning", name, int(gaps.argmax()))
