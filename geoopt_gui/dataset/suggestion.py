"""A first role for every column, around whatever the user has named."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import pandas as pd

from geoopt_gui.dataset.column_kinds import gives_away, is_identifier, is_remark, is_result
from geoopt_gui.dataset.labels import is_text
from geoopt_gui.dataset.recognition import keyed_role, study_headers
from geoopt_gui.dataset.roles import ColumnRole, Role
from geoopt_gui.i18n import _, name_list
from geoopt_gui.problems import ProblemError
from geoopt_gui.studies.study import Study
from geoopt_gui.tables.columns import Column
from geoopt_gui.tables.matching import plain, split_unit
from geoopt_gui.tables.sheet import Table

_FILLED_SHARE_OF_EXTRA, _FILLED_SHARE_OF_CUSTOM = 0.8, 0.3


@dataclass(frozen=True)
class Wishes:
    """Columns named by header or by the study's key. None leaves the choice open."""

    targets: Sequence[str] | None = None
    inputs: Sequence[str] | None = None
    classes: Sequence[str] = ()
    group: Sequence[str] = ()


def suggested_roles(
    frame: pd.DataFrame, table: Table, study: Study, wishes: Wishes
) -> tuple[ColumnRole, ...]:
    """`frame` is the table's without its held-out rows, so that they decide nothing."""
    keys = _keys(frame, table.has_header, study)
    cells = dict(frame.items())
    unsettled = table.unsettled
    filled = {name: len(frame) if name in unsettled else cells[name].count() for name in frame}
    roles = {name: keyed_role(cells[name], study.columns.get(keys.get(name, ""))) for name in frame}

    def headers(names: Iterable[str] | None) -> list[str]:
        return [found for name in names or () if (found := _header(name, roles, study))]

    def assign(use: Role, chosen: Iterable[str]) -> None:
        roles.update({header: replace(roles[header], role=use) for header in chosen})

    def unassigned() -> list[str]:
        return [header for header, role in roles.items() if role.role == "ignored"]

    targets, inputs = headers(wishes.targets), headers(wishes.inputs)
    if both := [header for header in inputs if header in targets]:
        message = _("{column} cannot be both an input and a target.")
        raise ProblemError("input-is-target", message.format(column=both[0]))
    for header in headers(wishes.classes):
        roles[header] = replace(roles[header], is_class=True)
    assign("group", headers(wishes.group))
    assign("input", inputs)
    assign("target", targets)
    for header in targets:
        roles[header] = adopted(roles[header], cells[header], roles.values(), study)

    free = [header for header in unassigned() if not roles[header].key]
    free = [header for header in free if not (is_remark(cells[header]) or is_result(header))]
    if study.hindsight:
        free = [header for header in free if not re.search(study.hindsight, plain(header))]
    identifiers = [name for name in free if is_identifier(cells[name], name == frame.columns[0])]
    least = len(frame) * (_FILLED_SHARE_OF_EXTRA if study.inputs else _FILLED_SHARE_OF_CUSTOM)
    free = [name for name in free if name not in identifiers and filled[name] >= least]
    keyed = {roles[name].key: name for name in unassigned() if name in keys and filled[name]}

    if wishes.targets is None:
        varied = (name for name in free[::-1] if name in unsettled or cells[name].nunique() > 1)
        targets = _own_targets(study, keyed) if study.targets else list(islice(varied, 1))
        assign("target", targets)
    if wishes.inputs is None:
        own = (*study.inputs, *study.stand_ins)
        inputs = [keyed[column.key] for column in own if column.key in keyed]
        extras = [header for header in free if header not in targets]
        honest = [
            header
            for header in extras
            if not any(gives_away(frame, header, it, roles[it].is_class) for it in targets)
        ]
        # With nothing else to learn from, even a running number is meant as the input.
        counters = [header for header in identifiers if not is_text(cells[header])]
        assign("input", inputs + honest or extras or counters[-1:])
    assign("id", [header for header in identifiers if header in unassigned()])
    assign("source", [keyed[key] for key in _wanted_sources(study, wishes) if key in keyed])
    return tuple(roles.values())


def adopted(
    target: ColumnRole, cells: pd.Series, roles: Iterable[ColumnRole], study: Study
) -> ColumnRole:
    """A column that the user points at is the study's absent class, if its values could be."""
    if target.key or any(role.key == it.key for role in roles for it in study.outputs):
        return target
    for column in study.targets:
        if column.is_class and 1 < cells.nunique() <= len(column.levels):
            return replace(target, key=column.key, is_class=True)
    return target


def _keys(frame: pd.DataFrame, has_header: bool, study: Study) -> dict[str, str]:
    if has_header:
        return study_headers(frame, list(study.columns.values()))
    in_order = (*study.inputs, *study.outputs)
    if not len(study.inputs) <= frame.shape[1] <= len(in_order):
        return {}
    keys = {header: column.key for header, column in zip(frame, in_order, strict=False)}
    # A lone target with few distinct values is the study's class.
    last = frame.columns[-1]
    if frame.shape[1] == len(study.inputs) + 1:
        pointed = adopted(ColumnRole(last), frame[last], (), study)
        keys[last] = pointed.key or keys[last]
    return keys


def role_named(name: str, roles: Collection[ColumnRole]) -> ColumnRole | None:
    """By its header, else by the study's key, else by its header without the unit."""
    for matches in (
        [role for role in roles if role.header == name],
        [role for role in roles if role.key and role.key == name],
        [role for role in roles if split_unit(role.header)[0].strip() == name],
    ):
        if len(matches) == 1:
            return matches[0]
    return None


def _header(name: str, roles: dict[str, ColumnRole], study: Study) -> str:
    """The header that a name stands for; "" if it is a column that can be derived."""
    if role := role_named(name, roles.values()):
        return role.header
    keys = {role.key for role in roles.values()}
    if any(it.key == name and keys.issuperset(it.needs) for it in study.derivations):
        return ""
    message = _("The table has no column {name}. Its columns are: {columns}.")
    raise ProblemError("no-column", message.format(name=name, columns=name_list(roles)))


def _own_targets(study: Study, keyed: dict[str, str]) -> list[str]:
    learnt = [keyed[column.key] for column in study.targets if column.key in keyed]
    return learnt or [keyed[column.key] for column in study.outputs if column.key in keyed]


def _wanted_sources(study: Study, wishes: Wishes) -> set[str]:
    """Sources derive a column unasked only where the user has left the choice open."""
    targets = {column.key for column in study.outputs}
    return {column.key for column in study.sources} & {
        key
        for derivation in study.derivations
        if (wishes.targets if derivation.key in targets else wishes.inputs) is None
        for key in (*derivation.needs, *derivation.optional)
    }


def changed_roles(
    roles: tuple[ColumnRole, ...], cells: pd.Series, study: Study, changes: dict[str, Any]
) -> tuple[ColumnRole, ...]:
    """The roles after the user has changed that of one column. No two columns share a key."""
    role = next(role for role in roles if role.header == cells.name)
    if changes.get("key", role.key) != role.key:
        column = study.columns.get(changes["key"])
        use = _usual_use(column, study) if column else role.role
        role = replace(keyed_role(cells, column), role=use)
    role = replace(role, **changes)
    if changes.get("role") == "target" and "key" not in changes:
        role = adopted(role, cells, roles, study)

    def other(old: ColumnRole) -> ColumnRole:
        return ColumnRole(old.header) if old.key and old.key == role.key else old

    return tuple(role if old.header == role.header else other(old) for old in roles)


def _usual_use(column: Column, study: Study) -> Role:
    if column in study.outputs:
        return "target"
    return "source" if column in study.sources else "input"
