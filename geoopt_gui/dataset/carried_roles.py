"""Giving the columns of another table the roles that they have among the known cases."""

import re
from collections.abc import Sequence
from dataclasses import replace

from geoopt_gui.dataset.roles import ColumnRole, Matches
from geoopt_gui.dataset.suggestion.column_kinds import holds_origins, is_identifier, is_remark
from geoopt_gui.dataset.suggestion.recognition import keyed_role, study_headers
from geoopt_gui.learning.cases import Variable
from geoopt_gui.studies.study import Study
from geoopt_gui.tables.matching import split_unit
from geoopt_gui.tables.sheet import Table
from geoopt_gui.tables.spelling import plain
from geoopt_gui.tables.units import converts, known_unit

_LAST_BRACKET = re.compile(r"[(（\[]([^()（）\[\]]+)[)）\]]$")


def carried_roles(
    table: Table,
    study: Study,
    inputs: Sequence[Variable],
    training: Sequence[ColumnRole],
    matches: Matches,
) -> tuple[ColumnRole, ...]:
    """A role for each column. One that is not the study's bears its known header."""
    matcher = _Matcher(table, study, inputs, training)
    matcher.match_as_told(matches)
    matcher.match_by_spelling()
    matcher.match_to_study()
    return matcher.settled(unlike=tuple(name for name, header in matches.items() if not header))


class _Matcher:
    """A search for the known role of each column. `roles` are those found so far, by header."""

    def __init__(
        self, table: Table, study: Study, inputs: Sequence[Variable], training: Sequence[ColumnRole]
    ) -> None:
        self.table, self.study, self.inputs = table, study, {it.name for it in inputs}
        self.known = {role.name: role for role in training}
        for it in inputs:
            key = it.name if it.name in study.columns else ""
            self.known.setdefault(it.name, ColumnRole(it.name, "input", key, it.unit))
        by_header = {role.header: role for role in training}
        by_header = {it.header: it for it in self.known.values() if not it.key} | by_header
        if not table.has_header:
            by_header = _by_position(table, [self.known[it.name] for it in inputs], training)
        self.roles = {
            header: by_header[header] for header in self.table.columns if header in by_header
        }

    def match_as_told(self, matches: Matches) -> None:
        for name, header in matches.items():
            # The check may take one of the model's own inputs for the study's; the model may not.
            takes_input = header in self.inputs and name not in self.inputs
            is_known = name in self.known or name in self.study.columns
            if header in self.table.columns and is_known and not takes_input:
                self.roles = {it: role for it, role in self.roles.items() if role.name != name}
                self.roles[header] = self._standing_for(header, name)

    def match_by_spelling(self) -> None:
        taken = {role.name for role in self.roles.values()}
        for name, role in self.known.items():
            is_wanted = name in self.inputs or role.role in ("group", "target")
            if role.key or name in taken or not is_wanted:
                continue
            alike = [header for header in self._free() if _is_respelt(header, role)]
            if role.role == "group" and not alike:
                free = (self.table.columns[header] for header in self._free())
                alike = [cells.header for cells in free if cells.is_text and holds_origins(cells)]
            if len(alike) == 1:
                self.roles[alike[0]] = self._standing_for(alike[0], name)

    def match_to_study(self) -> None:
        taken = {role.name for role in self.roles.values()}
        columns = [column for key, column in self.study.columns.items() if key not in taken]
        if columns and (free := self._free()):
            for header, key in study_headers(self.table, free, columns).items():
                self.roles[header] = self._as_study_column(header, key)

    def settled(self, unlike: tuple[str, ...]) -> tuple[ColumnRole, ...]:
        borne = {role.header for role in self.roles.values()}
        roles = []
        for header, cells in self.table.columns.items():
            role = self.roles.get(header)
            if role is None:
                is_name = is_identifier(cells, self.table) and not is_remark(cells)
                # A column that has lost its meaning to another gives up the name as well.
                own = f"{header} #2" if header in borne else header
                role = ColumnRole(own, "id" if is_name else "ignored", unit=split_unit(header)[1])
            if role.key:
                found = keyed_role(cells, self.study.columns[role.key], role.unit)
                role = replace(role, header=header, unit=found.unit, is_class=found.is_class)
            roles.append(replace(role, unlike=(*role.unlike, *unlike)) if unlike else role)
        return tuple(roles)

    def _free(self) -> list[str]:
        return [header for header in self.table.columns if header not in self.roles]

    def _standing_for(self, header: str, name: str) -> ColumnRole:
        role = self.known.get(name)
        if role is None or role.key:
            return self._as_study_column(header, name)
        return replace(role, unit=split_unit(header, _likely_unit(role))[1])

    def _as_study_column(self, header: str, key: str) -> ColumnRole:
        return replace(self.known.get(key, ColumnRole("")), header=header, key=key, unit="")


def _by_position(
    table: Table, inputs: Sequence[ColumnRole], training: Sequence[ColumnRole]
) -> dict[str, ColumnRole]:
    """With no header, the columns must be the training table's, or just the inputs."""
    for roles in (training, [role for role in training if role.role != "target"], inputs):
        if len(roles) == len(table.columns):
            return dict(zip(table.columns, roles, strict=True))
    return {}


def _likely_unit(role: ColumnRole) -> str:
    """Alone, (g) or (d) may be a symbol. Beside the same quantity in kg or h, it is a unit."""
    bracket = _LAST_BRACKET.search(role.header)
    return role.unit or (known_unit(bracket[1]) if bracket else "")


def _is_respelt(header: str, role: ColumnRole) -> bool:
    name, unit = split_unit(header, _likely_unit(role))
    known, wanted = split_unit(role.header, unit)
    is_convertible = not (unit and wanted) or converts(unit, wanted)
    # H and h are different symbols.
    is_other_symbol = len(plain(name)) == 1 and name.isupper() != known.isupper()
    return is_convertible and not is_other_symbol and plain(name) == plain(known) != ""
