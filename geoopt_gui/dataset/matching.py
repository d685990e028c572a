"""The step in which the user says which columns are the inputs that a table seems to lack."""

from collections.abc import Sequence
from dataclasses import dataclass

from geoopt_gui.dataset.new_cases import missing_inputs, read_like
from geoopt_gui.dataset.roles import ColumnRole, Matches
from geoopt_gui.dataset.suggestion.likeness import likely_matches, open_inputs
from geoopt_gui.learning.cases import Variable
from geoopt_gui.studies.study import Study, heading
from geoopt_gui.tables.sheet import Table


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
