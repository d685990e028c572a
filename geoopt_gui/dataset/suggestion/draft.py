"""A first role for every column, around whatever the user has named."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from geoopt_gui.dataset.naming import no_column, role_named
from geoopt_gui.dataset.roles import ColumnRole, Matches
from geoopt_gui.dataset.standard_notes import is_from_standard
from geoopt_gui.dataset.suggestion import column_kinds
from geoopt_gui.dataset.suggestion.column_kinds import is_identifier, is_remark, is_result
from geoopt_gui.dataset.suggestion.leaks import copies_of
from geoopt_gui.dataset.suggestion.recognition import keyed_role, study_headers
from geoopt_gui.dataset.suggestion.role_changes import as_study_class, as_target
from geoopt_gui.dataset.suggestion.targets import guessed_target, holds_water_sources, outcomes
from geoopt_gui.i18n import _
from geoopt_gui.problems import ProblemError
from geoopt_gui.studies.study import Study
from geoopt_gui.tables.sheet import Table

_FILLED_SHARE_OF_EXTRA, _FILLED_SHARE_OF_CUSTOM = 0.8, 0.3


@dataclass(frozen=True)
class NamedColumns:
    """The columns that the user has named, by header or by the study's key.

    None leaves the choice open.
    """

    targets: Sequence[str] | None = None
    inputs: Sequence[str] | None = None
    group: Sequence[str] | None = None
    classes: Sequence[str] = ()
    numbers: Sequence[str] = ()
    blank_is_zero: Sequence[str] = ()
    matches: Matches = field(default_factory=dict)


def suggested_roles(table: Table, study: Study, stated: NamedColumns) -> tuple[ColumnRole, ...]:
    """`table` is without its held-out rows, so that they decide nothing."""
    draft = _RoleDraft(table, study, stated)
    draft.take_stated()
    if stated.targets is None:
        draft.choose_targets()
    if stated.group is None:
        draft.choose_group()
    if stated.inputs is None:
        draft.choose_inputs()
    draft.finish()
    return tuple(draft.roles.values())


class _RoleDraft:
    """The roles while they are being chosen. A column is free until it has a use."""

    def __init__(self, table: Table, study: Study, stated: NamedColumns) -> None:
        self.table, self.study, self.stated = table, study, stated
        self.cells = table.columns
        keys = _keys(table, study, stated.matches)
        self.roles = {
            header: keyed_role(cells, study.columns.get(keys.get(header, "")))
            for header, cells in self.cells.items()
        }
        if unlike := tuple(key for key, header in stated.matches.items() if not header):
            self._change(self.cells, unlike=unlike)
        others = {header: cells for header, cells in self.cells.items() if header not in keys}
        self.remarks = {it for it in others if is_remark(others[it]) or is_result(it)}
        self.identifiers = {
            it for it in others.keys() - self.remarks if is_identifier(others[it], table)
        }

    def take_stated(self) -> None:
        stated = self.stated
        targets, inputs = self._named(stated.targets), self._named(stated.inputs)
        if both := [header for header in inputs if header in targets]:
            message = _("{column} cannot be both an input and a target.")
            raise ProblemError("input-is-target", message.format(column=both[0]))
        self._change([it.header for it in self.cells.values() if it.is_categorical], is_class=True)
        self._change(self._named(stated.blank_is_zero), blank_is_zero=True)
        self._change(self._named(stated.group), role="group")
        self._change(inputs, role="input")
        for header in targets:
            self._make_target(header)

    def choose_targets(self) -> None:
        keyed = self._keyed()
        for columns in (self.study.targets, self.study.outputs):
            if own := [keyed[column.key] for column in columns if column.key in keyed]:
                self._change(own, role="target")
                return
        usable = self._usable()
        candidates = [
            header
            for header in self._free()
            if (header in usable or holds_water_sources(self.cells[header], self.table))
            and (self.cells[header].is_unsettled or len(self.cells[header].distinct) > 1)
            and not self.roles[header].blank_is_zero
        ]
        if self.study.targets:
            candidates = outcomes(candidates, self.table)
        # Where the user says what kind a column is, it is most likely the target.
        typed = self._named((*self.stated.classes, *self.stated.numbers))
        if candidates and candidates[-1] in typed:
            candidates = candidates[-1:]
        if candidates:
            guess = guessed_target(self.table, candidates)
            self._make_target(guess.header)
            self._change([guess.header], runner_up=guess.runner_up)

    def choose_group(self) -> None:
        free = [self.cells[header] for header in self._free() if not self.roles[header].key]
        if header := column_kinds.site_column(free):
            self._change([header], role="group")

    def choose_inputs(self) -> None:
        keyed, extras = self._keyed(), self._usable()
        own = [
            keyed[it.key] for it in (*self.study.inputs, *self.study.stand_ins) if it.key in keyed
        ]
        self._settle_kinds()
        targets = [role for role in self.roles.values() if role.role == "target"]
        targets = targets if not is_from_standard(self.table) else []
        # A result that could as well be the target is hardly known beforehand.
        leaks = outcomes([it.runner_up for it in targets if it.runner_up], self.table)
        leaks += [header for target in targets for header in copies_of(target, extras, self.table)]
        honest = [header for header in extras if header not in leaks]
        # With nothing else to learn from, even a running number is meant as the input.
        counters = [it for it in self._free() if it in self.identifiers]
        counters = [header for header in counters if not self.cells[header].is_text]
        self._change(own + honest or extras or counters[-1:], role="input")

    def finish(self) -> None:
        keyed = self._keyed()
        self._change([it for it in self._free() if it in self.identifiers], role="id")
        self._change([keyed[key] for key in self._wanted_sources() if key in keyed], role="source")
        inputs = [it.header for it in self.roles.values() if it.role == "input" and not it.key]
        coded = [header for header in inputs if column_kinds.is_coded_category(self.cells[header])]
        self._change(coded, is_class=True)
        self._settle_kinds()

    def _settle_kinds(self) -> None:
        self._change(self._named(self.stated.classes), is_class=True, kind_in_doubt=False)
        self._change(self._named(self.stated.numbers), is_class=False, kind_in_doubt=False)

    def _make_target(self, header: str) -> None:
        roles = self.roles
        roles[header] = as_target(roles[header], self.cells[header], roles.values(), self.study)

    def _change(self, headers: Iterable[str], **changes: Any) -> None:
        for header in headers:
            self.roles[header] = replace(self.roles[header], **changes)

    def _free(self) -> list[str]:
        return [header for header, role in self.roles.items() if role.role == "ignored"]

    def _filled(self, header: str) -> int:
        is_whole = self.cells[header].is_unsettled or self.roles[header].blank_is_zero
        return len(self.table.rows) if is_whole else self.cells[header].count

    def _keyed(self) -> dict[str, str]:
        """The free columns of the study that hold anything, by key."""
        free = (self.roles[header] for header in self._free())
        return {role.key: role.header for role in free if role.key and self._filled(role.header)}

    def _usable(self) -> list[str]:
        """The free columns that are not the study's, and are worth learning from."""
        share = _FILLED_SHARE_OF_EXTRA if self.study.inputs else _FILLED_SHARE_OF_CUSTOM
        return [
            header
            for header in self._free()
            if not (self.roles[header].key or header in self.identifiers)
            and not (header in self.remarks or self.study.is_hindsight(header))
            and self._filled(header) >= share * len(self.table.rows)
        ]

    def _named(self, names: Iterable[str] | None) -> list[str]:
        """The headers that names stand for. A column that can be derived has none."""
        headers = []
        for name in names or ():
            if role := role_named(name, self.roles.values()):
                headers.append(role.header)
            elif not self._can_derive(name):
                raise no_column(name, self.roles)
        return headers

    def _can_derive(self, key: str) -> bool:
        keys = {role.key for role in self.roles.values()}
        return any(it.key == key and keys.issuperset(it.needs) for it in self.study.derivations)

    def _wanted_sources(self) -> set[str]:
        """Sources derive a column unasked only where the user has left the choice open."""
        study, stated = self.study, self.stated
        targets = {column.key for column in study.outputs}
        return {column.key for column in study.sources} & {
            key
            for derivation in study.derivations
            if (stated.targets if derivation.key in targets else stated.inputs) is None
            for key in (*derivation.needs, *derivation.optional)
        }


def _keys(table: Table, study: Study, matches: Matches) -> dict[str, str]:
    headers = list(table.columns)
    if table.has_header or matches:
        given = {header: key for key, header in matches.items() if header}
        columns = [column for key, column in study.columns.items() if key not in matches]
        return study_headers(table, [it for it in headers if it not in given], columns) | given
    in_order = (*study.inputs, *study.outputs)
    if not len(study.inputs) <= len(headers) <= len(in_order):
        return {}
    keys = {header: column.key for header, column in zip(headers, in_order, strict=False)}
    # A lone target with few distinct values is the study's class.
    last = headers[-1]
    if len(headers) == len(study.inputs) + 1:
        pointed = as_study_class(ColumnRole(last), table.columns[last], (), study)
        keys[last] = pointed.key or keys[last]
    return keys
