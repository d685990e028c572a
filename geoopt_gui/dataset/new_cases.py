"""Finding a model's inputs in a table of new cases."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.dataset.audit.cells import (
    derivation_notice,
    impossible_problems,
    reading_problems,
    unread_problems,
)
from geoopt_gui.dataset.audit.questions import rival_columns
from geoopt_gui.dataset.audit.units import unit_problems
from geoopt_gui.dataset.carried_roles import carried_roles
from geoopt_gui.dataset.roles import ColumnRole, Matches
from geoopt_gui.dataset.suggestion.likeness import likely_matches, open_inputs
from geoopt_gui.dataset.values import TableValues
from geoopt_gui.i18n import _, name_list, prose
from geoopt_gui.learning.cases import Variable
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.studies import STUDIES
from geoopt_gui.studies.study import Study, heading, with_key
from geoopt_gui.tables.matching import split_unit
from geoopt_gui.tables.sheet import Table


@dataclass(frozen=True, eq=False)
class NewCases:
    """A model's inputs for every row of a table: `x` is (rows, inputs)."""

    x: Floats
    problems: tuple[Problem, ...]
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
        *(it for it in reading_problems(values, inputs) if it.column not in unused),
        *_unit_changes(values, roles),
        *rival_columns(values, matches),
        *_matched(table, inputs, matches or {}),
        *(it for it in _problems(values, inputs, x) if it.column not in unused),
    )
    refuse_foreign_units(problems)
    return NewCases(x, problems, values)


@dataclass(frozen=True)
class Matching:
    """The inputs that no header matches by name, and the `headers` that are free to be them.

    `titles` and `proposed` are by input. A proposal is the user's own choice where there is one,
    and else a suggestion. It `is_settled` once the user has chosen for every input.
    """

    titles: dict[str, str]
    headers: tuple[str, ...]
    proposed: dict[str, str]
    is_settled: bool


def matching_of(
    table: Table,
    study: Study,
    inputs: Sequence[Variable],
    roles: Sequence[ColumnRole],
    matches: Matches,
    for_check: bool = True,
) -> Matching:
    """With `for_check`, the inputs of the study's classical check are asked for as well."""
    values = read_like(table, study, inputs, roles)
    headers = dict(zip((role.header for role in values.roles), table.columns, strict=True))
    absent = missing_inputs(values, inputs)
    used = values.with_sources([variable.name for variable in inputs])
    candidates = open_inputs(values) if for_check and study.check else {}
    suggested = likely_matches(values, absent, used)
    # The check's own inputs come first, and no column is suggested twice.
    for key, found in candidates.items():
        spoken_for = {header for name, header in suggested.items() if name in study.columns}
        if key not in suggested and found[0] not in spoken_for:
            suggested = {name: it for name, it in suggested.items() if it != found[0]}
            suggested[key] = found[0]
    free = {role.header for role in values.roles if not (role.key or role.name in used)}
    free |= {header for found in candidates.values() for header in found}
    chosen = {name: it for name, it in matches.items() if not it or it in table.columns}
    wanted = {*study.columns, *(variable.name for variable in inputs)}
    names = [*(it.name for it in absent), *candidates, *(it for it in chosen if chosen[it])]
    titles = {
        name: heading(study.columns[name]) if name in study.columns else name
        for name in names
        if name in wanted
    }
    proposed = {name: headers[header] for name, header in suggested.items()} | chosen
    offered = {headers[header] for header in free} | set(chosen.values())
    return Matching(
        titles,
        tuple(header for header in table.columns if header in offered),
        {name: header for name, header in proposed.items() if name in titles},
        titles.keys() <= chosen.keys(),
    )


def refuse_foreign_units(problems: Iterable[Problem]) -> None:
    """No typical value may stand in for a whole column that was given."""
    for it in problems:
        if it.severity == "error" and it.code in ("foreign-unit", "unit-unknown"):
            raise ProblemError.of(it)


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
    found = carried_roles(table, study, inputs, training, matches or {})
    columns = {
        role.header: replace(column, header=role.header)
        for role, column in zip(found, table.columns.values(), strict=True)
    }
    return TableValues(replace(table, columns=columns), study, found)


def _matched(table: Table, inputs: Sequence[Variable], matches: Matches) -> Iterator[Problem]:
    """A project remembers its matches, and whoever reads the answers may not know of them."""
    for variable in inputs:
        if (header := matches.get(variable.name, "")) in table.columns:
            message = _("“{cell}” is read as “{label}”.").format(
                cell=header, label=variable.caption
            )
            yield Problem("matched-by-user", message, "notice")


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
    columns = values.study.columns
    names = name_list(
        with_key(columns[it.name]) if it.name in columns else it.name for it in missing
    )
    sentences = [_("The new cases lack these inputs: {names}.").format(names=names)]
    likely = likely_matches(values, missing, (it.name for it in inputs))
    for name, header in likely.items():
        sentences.append(_("“{header}” may be {name}.").format(header=header, name=name))
    sentences.append(_("Match a column to each, or add one."))
    return ProblemError("missing-input", prose(sentences), values.table.sheet.name)


def _problems(values: TableValues, inputs: Sequence[Variable], x: Floats) -> Iterator[Problem]:
    if not values.table.has_header:
        message = _(
            "The new cases have no header, so their columns are taken in this order: {names}."
        )
        names = name_list(role.name for role in values.roles)
        yield Problem("matched-by-position", message.format(names=names))
    yield from unit_problems(values, inputs)
    for variable, column in zip(inputs, x.T, strict=True):
        name = variable.name
        if name in values.derivations:
            yield from derivation_notice(values, name)
        if np.isfinite(column).any() and (impossible := values.impossible(name)).any():
            problems = impossible_problems(values, name, impossible, "")
            yield from (problem.advising(_("Check the value.")) for problem in problems)
        yield from unread_problems(values, name, np.isnan(column), variable.levels)
        if (gaps := np.isnan(column)).any():
            text = _("{name} is missing, so a typical value stands in. Rows affected: {count}.")
            message = text.format(name=variable.caption, count=gaps.sum())
            yield values.problem("missing-value", message, "warning", name, int(gaps.argmax()))
