"""The roles after the user has changed one, with all that follows from it."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from geoopt_gui.dataset.roles import ColumnRole, Role
from geoopt_gui.dataset.suggestion.leaks import copies_of
from geoopt_gui.dataset.suggestion.recognition import keyed_role
from geoopt_gui.dataset.suggestion.targets import guessed_kind, outcomes
from geoopt_gui.i18n import _
from geoopt_gui.problems import ProblemError
from geoopt_gui.studies.study import Study
from geoopt_gui.tables.columns import Column
from geoopt_gui.tables.sheet import Table
from geoopt_gui.tables.table_column import TableColumn

Roles = tuple[ColumnRole, ...]


def as_study_class(
    target: ColumnRole, cells: TableColumn, roles: Iterable[ColumnRole], study: Study
) -> ColumnRole:
    """A column that the user points at is the study's absent class, if its values could be."""
    if target.key or any(role.key == it.key for role in roles for it in study.outputs):
        return target
    for column in study.targets:
        if column.is_class and 1 < len(cells.distinct) <= len(column.levels):
            return replace(target, key=column.key, is_class=True)
    return target


def as_target(
    role: ColumnRole, cells: TableColumn, roles: Iterable[ColumnRole], study: Study
) -> ColumnRole:
    role = as_study_class(replace(role, role="target"), cells, roles, study)
    if role.key:
        return role
    is_class, in_doubt = (True, False) if role.is_class else guessed_kind(cells)
    return replace(role, is_class=is_class, kind_in_doubt=in_doubt, by_hazard=True)


def changed_roles(roles: Roles, cells: TableColumn, study: Study, changes: dict[str, Any]) -> Roles:
    """No two columns share a key, and a new group takes the place of the old one."""
    old = role = next(role for role in roles if role.header == cells.header)
    if changes.get("key", role.key) != role.key:
        column = study.columns.get(changes["key"])
        use = _usual_use(column, study) if column else role.role
        # A column that has lost its key is not offered for it again.
        unlike = (*role.unlike, role.key) if role.key else role.unlike
        role = replace(keyed_role(cells, column), role=use, unlike=unlike)
    if changes.get("role") == "target" and old.role != "target" and "key" not in changes:
        role = as_target(role, cells, roles, study)
    if changes.get("blank_is_zero") and role.role == "ignored":
        role = replace(role, role="input")
    if "is_class" in changes:
        role = replace(role, kind_in_doubt=False)
    role = replace(role, **changes)
    if role.low is not None and role.high is not None and role.low >= role.high:
        raise ProblemError("bad-limits", _("The lower limit must be below the upper limit."))
    chose_target = "role" in changes and "target" in (old.role, role.role)

    def settled(each: ColumnRole) -> ColumnRole:
        if each is old:
            each = role
        elif each.key and each.key == role.key:
            each = ColumnRole(each.header, unlike=(*each.unlike, each.key))
        elif each.role == "group" and changes.get("role") == "group":
            each = replace(each, role="id")
        return replace(each, runner_up="") if chose_target else each

    return tuple(map(settled, roles))


def with_sole_target(roles: Roles, table: Table, study: Study, header: str) -> Roles:
    """A former target becomes an input, unless it is plainly a result. No copy stays an input."""
    former = [role for role in roles if role.role == "target" and role.header != header]
    for role in former:
        cells = table.columns[role.header]
        is_result = role.key or outcomes([role.header], table)
        changes = {"role": "ignored" if is_result else "input", "is_class": False}
        roles = changed_roles(roles, cells, study, {"role": "ignored"} if role.key else changes)
    roles = changed_roles(roles, table.columns[header], study, {"role": "target"})
    target = next(role for role in roles if role.header == header)
    extras = [role.header for role in roles if role.role == "input" and not role.key]
    copies = copies_of(target, extras, table)
    return tuple(replace(role, role="ignored") if role.header in copies else role for role in roles)


def _usual_use(column: Column, study: Study) -> Role:
    if column in study.outputs:
        return "target"
    return "source" if column in study.sources else "input"
