"""Finding a model's inputs in a table of new cases."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from geoopt_gui.arrays import Floats
from geoopt_gui.dataset.column_kinds import is_identifier, is_remark, names_origin
from geoopt_gui.dataset.labels import is_text
from geoopt_gui.dataset.likeness import likely_matches
from geoopt_gui.dataset.recognition import keyed_role, study_headers
from geoopt_gui.dataset.roles import ColumnRole, Matches
from geoopt_gui.dataset.values import TableValues
from geoopt_gui.i18n import _, name_list, prose
from geoopt_gui.learning.cases import Variable
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.studies import STUDIES
from geoopt_gui.studies.study import Study, full_name
from geoopt_gui.tables.matching import plain, split_unit
from geoopt_gui.tables.sheet import Table
from geoopt_gui.tables.units import converts


@dataclass(frozen=True, eq=False)
class NewCases:
    """A model's inputs for every row of a table: `x` is (rows, inputs).

    `sites` names each row's site, or is "" where the table does not.
    """

    x: Floats
    names: tuple[str, ...]
    problems: tuple[Problem, ...]
    sites: tuple[str, ...]
    values: TableValues


def match_new_cases(
    table: Table,
    study: str,
    inputs: tuple[Variable, ...],
    roles: Sequence[ColumnRole] = (),
    matches: Matches | None = None,
) -> NewCases:
    """`roles` are those of the training table, whose headers and units are tried first."""
    values = read_like(table, STUDIES[study], inputs, roles, matches)
    if missing := missing_inputs(values, inputs, matches):
        raise _refusal(values, missing, inputs)
    x = values.matrix(inputs)
    unused = values.unused_columns(inputs)
    problems = (
        *(it for it in values.reading_problems(inputs) if it.column not in unused),
        *_unit_changes(values, roles),
        *(it for it in _problems(values, inputs, x) if it.column not in unused),
    )
    refuse_foreign_units(problems)
    return NewCases(x, values.names, problems, values.sites, values)


def refuse_foreign_units(problems: Iterable[Problem]) -> None:
    """No typical value may stand in for a whole column that was given."""
    for it in problems:
        if it.severity == "error" and it.code in ("foreign-unit", "unit-unknown"):
            raise ProblemError(it.code, it.message, it.sheet, it.row, it.column)


def missing_inputs(
    values: TableValues, inputs: Sequence[Variable], matches: Matches | None = None
) -> list[Variable]:
    """An input that the user has matched to no column is a gap in every row, and not missing."""
    waived = {name for name, header in (matches or {}).items() if not header}
    found = values.by_name.keys() | values.derivations.keys() | waived
    return [variable for variable in inputs if variable.name not in found]


def read_like(
    table: Table,
    study: Study,
    inputs: Sequence[Variable],
    training: Sequence[ColumnRole],
    matches: Matches | None = None,
) -> TableValues:
    """Give a table's columns the meanings that they have in the training table.

    The user's `matches` come first. Those that name no header of this table are passed over, and
    none hides a column that has the input's own name.
    """
    frame, known = table.frame, {role.name: role for role in training}
    is_own = {role.name for role in training if not role.key}
    extras = [it for it in inputs if it.name in is_own or it.name not in study.columns]
    own = {role.header: role for role in training}
    own |= {it.name: ColumnRole(it.name, "input") for it in extras if it.name not in own}
    if not table.has_header:
        own = _by_position(table, study, inputs, training)

    def under(header: str, name: str) -> ColumnRole:
        """The role of a column that stands for `name` under another header."""
        if name in study.columns and name not in is_own:
            return replace(known.get(name, ColumnRole("")), header=header, key=name, unit="")
        return replace(known.get(name, ColumnRole(name, "input")), unit=split_unit(header)[1])

    names = {*known, *study.columns, *(it.name for it in inputs)}
    needed = {it.name for it in extras}
    matches = {
        name: header
        for name, header in (matches or {}).items()
        if name in names and (not header or header in frame)
        if name in needed or header not in needed or name in {it.name for it in inputs}
    }
    roles = {it: own[it] for it in frame if it in own and not matches.get(own[it].name)}
    roles |= {header: under(header, name) for name, header in matches.items() if header}

    def free() -> list[str]:
        return [header for header in frame if header not in roles]

    taken = {role.name for role in roles.values()}
    sites = [Variable(role.name, role.name) for role in training if role.role == "group"]
    for variable in (it for it in (*extras, *sites) if it.name not in taken):
        alike = [header for header in free() if is_respelt(header, variable)]
        if variable in sites and not alike:
            alike = [it for it in free() if is_text(frame[it]) and names_origin(frame[it])]
        if len(alike) == 1:
            roles[alike[0]] = under(alike[0], variable.name)
    open_columns = [column for key, column in study.columns.items() if key not in taken]
    for header, key in study_headers(frame[free()], open_columns).items():
        roles[header] = replace(under(header, key), header=header, key=key, unit="")
    for header in free():
        cells = frame[header]
        is_name = is_identifier(cells, header == frame.columns[0]) and not is_remark(cells)
        roles[header] = replace(keyed_role(cells, None), role="id" if is_name else "ignored")

    unlike = tuple(name for name, header in matches.items() if not header)
    settled = [_settled(roles[header], frame[header], study, unlike) for header in frame]
    settled = _with_distinct_headers(settled)
    renamed = frame.set_axis([role.header for role in settled], axis=1)
    return TableValues(replace(table, frame=renamed), study, tuple(settled))


def _settled(role: ColumnRole, cells: pd.Series, study: Study, unlike: Sequence[str]) -> ColumnRole:
    if not role.key:
        return replace(role, unlike=(*role.unlike, *unlike))
    found = keyed_role(cells, study.columns[role.key], role.unit)
    return replace(role, header=found.header, unit=found.unit, is_class=found.is_class)


def _with_distinct_headers(roles: list[ColumnRole]) -> list[ColumnRole]:
    """A column that has lost its meaning to another gives up the name as well."""
    used = {role.header for role in roles if role.role != "ignored"}
    return [
        replace(role, header=f"{role.header} #2")
        if role.role == "ignored" and not role.key and role.header in used
        else role
        for role in roles
    ]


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


def is_respelt(header: str, variable: Variable) -> bool:
    name, unit = split_unit(header)
    is_convertible = not unit or not variable.unit or converts(unit, variable.unit)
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


def _refusal(
    values: TableValues, missing: Sequence[Variable], inputs: Sequence[Variable]
) -> ProblemError:
    names = name_list(described(variable, values.study) for variable in missing)
    sentences = [_("The new cases lack these inputs: {names}.").format(names=names)]
    likely = likely_matches(values, missing, (it.name for it in inputs))
    for name, header in likely.items():
        sentences.append(_("“{header}” may be {name}.").format(header=header, name=name))
    sentences.append(_("Match a column to each, or add one."))
    return ProblemError("missing-input", prose(sentences), values.table.sheet.name)


def described(variable: Variable, study: Study) -> str:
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
        if np.isfinite(column).any() and (impossible := values.impossible(name)).any():
            yield from values.impossible_problems(name, impossible, _("Check the value."))
        yield from values.unread_problems(name, column, variable.levels)
        if (gaps := np.isnan(column)).any():
            text = _("{name} is missing, so a typical value stands in. Rows affected: {count}.")
            message = text.format(name=variable.caption, count=gaps.sum())
            yield values.problem("missing-value", message, "warning", name, int(gaps.argmax()))
