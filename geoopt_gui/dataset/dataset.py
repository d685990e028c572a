"""A table together with what the user has decided about it, and the cases that it gives."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from geoopt_gui.arrays import Flags
from geoopt_gui.dataset.roles import ColumnRole, RowState
from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import Cases
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.studies import STUDIES, study_named
from geoopt_gui.tables.sheet import Table

if TYPE_CHECKING:
    import pandas as pd

    from geoopt_gui.dataset.assembly import Assembly

__all__ = ["ColumnRole", "Dataset", "RowState"]

Names = str | Sequence[str] | None


@dataclass(frozen=True, eq=False)
class Dataset:
    """`roles` are in the table's order and `row_states` are by sheet row.

    `named` are the inputs and targets that were asked for by name: they come first, in that
    order, and are derived if need be. `options` are the keys of the study's options that hold.
    Methods import what needs pandas, so that a project can be declared without it.
    """

    table: Table
    study: str
    roles: tuple[ColumnRole, ...]
    row_states: dict[int, RowState] = field(default_factory=dict)
    named: tuple[str, ...] = ()
    options: tuple[str, ...] = ()

    @classmethod
    def suggest(cls, table: Table, study: str | None = None, **choices: Any) -> "Dataset":
        """With no `study`, it is recognised from the columns. `choices` are those of `choose`."""
        from geoopt_gui.dataset.recognition import recognised_study

        targets = _names(choices.get("targets"))
        declared = recognised_study(table.frame, targets) if study is None else study_named(study)
        dataset = cls(table, declared.key, ()).choose(**choices)
        headers = " ".join(role.header for role in dataset.roles if role.key).casefold()
        options = (it.key for it in declared.options if any(sign in headers for sign in it.signs))
        return replace(dataset, options=tuple(options))

    def choose(
        self,
        targets: Names = None,
        inputs: Names = None,
        classes: Names = None,
        group: str | None = None,
        holdout: Any = None,
    ) -> "Dataset":
        """Set all roles afresh: as named, by header or key, and by suggestion for the rest.

        `holdout` is a count of last rows, a list of positions, or a mask.
        """
        from geoopt_gui.dataset.suggestion import Wishes, role_named, suggested_roles

        dataset = self
        if holdout is not None:
            index = self.table.frame.index
            dataset = self.with_row_states(index[_positions(holdout, len(index))], "held_out")
        labelled = (*(_names(classes) or ()), *self.table.labelled)
        wishes = Wishes(_names(targets), _names(inputs), labelled, _names(group) or ())
        training = dataset.training_frame
        roles = suggested_roles(training, self.table, STUDIES[self.study], wishes)
        asked = (*(wishes.inputs or ()), *(wishes.targets or ()))
        found = ((name, role_named(name, roles)) for name in asked)
        named = tuple(role.name if role else name for name, role in found)
        return replace(dataset, roles=roles, named=named)

    def with_table(self, table: Table) -> "Dataset":
        """The roles and row states that still apply stay, and new columns get a suggestion."""
        rows = set(table.frame.index.tolist()) if self.row_states else set()
        states = {row: state for row, state in self.row_states.items() if row in rows}
        kept = {role.header: role for role in self.roles if role.header in table.frame}
        dataset = replace(self, table=table, row_states=states)
        if len(kept) == table.frame.shape[1]:
            return replace(dataset, roles=tuple(kept[header] for header in table.frame))
        has_target = any(role.role == "target" for role in kept.values())
        taken = {role.key for role in kept.values() if role.key}

        def newcomer(role: ColumnRole) -> ColumnRole:
            is_rival = role.key in taken or (has_target and role.role == "target" and not role.key)
            return ColumnRole(role.header) if is_rival else role

        roles = (kept.get(role.header) or newcomer(role) for role in dataset.choose().roles)
        return replace(dataset, roles=tuple(roles))

    def with_role(self, header: str, **changes: Any) -> "Dataset":
        """Change fields of one column's role. A new key brings its unit and its usual use."""
        from geoopt_gui.dataset.suggestion import changed_roles

        study = STUDIES[self.study]
        roles = changed_roles(self.roles, self.table.frame[header], study, changes)
        return replace(self, roles=roles)

    def with_row_states(self, sheet_rows: Iterable[int], state: RowState | None) -> "Dataset":
        rows = set(map(int, sheet_rows))
        states = {row: old for row, old in self.row_states.items() if row not in rows}
        if state:
            states |= dict.fromkeys(sorted(rows), state)
        return replace(self, row_states=states)

    def as_published(self) -> "Dataset":
        """Only the paper's inputs, and the grade as a numeric target where the paper has it so."""
        study = STUDIES[self.study]
        inputs = {column.key for column in study.inputs}
        if study.takes_standard or not inputs:
            return self
        grade = study.follow_up.column.key if study.follow_up else None

        def published(role: ColumnRole) -> ColumnRole:
            if role.key == grade:
                return replace(role, role="target", is_class=False)
            is_extra = role.role == "input" and role.key not in inputs
            return replace(role, role="ignored") if is_extra else role

        named = tuple(column.key for column in (*study.inputs, *study.outputs)) if grade else ()
        return replace(self, roles=tuple(map(published, self.roles)), named=named)

    @property
    def training_frame(self) -> "pd.DataFrame":
        """The rows that may have a say in how the table is understood."""
        frame = self.table.frame
        return frame[~self.rows_in("held_out", "wrong")] if self.row_states else frame

    def rows_in(self, *states: RowState) -> Flags:
        rows = [row for row, state in self.row_states.items() if state in states]
        return np.isin(self.table.frame.index.to_numpy(), rows)

    @cached_property
    def assembly(self) -> "Assembly":
        """The cases as far as they go, even while an error blocks training."""
        from geoopt_gui.dataset.assembly import Assembly

        return Assembly(self)

    @property
    def kept_out(self) -> tuple[int, ...]:
        """The sheet rows that an impossible value keeps out until the user decides."""
        return tuple(self.table.frame.index[self.assembly.kept_out].tolist())

    @cached_property
    def problems(self) -> tuple[Problem, ...]:
        from geoopt_gui.dataset.audit import audit

        return (*self._reading_problems(), *audit(self))

    def _reading_problems(self) -> Iterator[Problem]:
        """A cell that takes no part in training cannot block it."""
        data = self.assembly
        unused = data.values.unused_columns((*data.inputs, *data.targets))
        for problem in self.table.problems:
            if problem.code == "maybe-statistics" and problem.row in self.row_states:
                continue
            if problem.column not in unused:
                yield problem
            elif problem.code != "empty-cells":
                yield replace(problem, severity="notice")

    @cached_property
    def cases(self) -> Cases:
        for it in self.problems:
            if it.severity == "error":
                raise ProblemError(it.code, it.message, it.sheet, it.row, it.column)
        return self.assembly.cases


def _names(names: Names) -> tuple[str, ...] | None:
    if names is None:
        return None
    listed: Iterable[Any] = [names] if np.isscalar(names) else names
    return tuple(" ".join(str(name).split()) for name in listed)


def _positions(holdout: Any, rows: int) -> Any:
    chosen = np.asarray(holdout)
    if chosen.dtype == bool and chosen.shape == (rows,):
        return chosen
    if chosen.dtype.kind in "iu" or not chosen.size:
        if chosen.ndim == 0 and 0 <= chosen < rows:
            return slice(rows - int(chosen), rows)
        if chosen.ndim == 1 and ((-rows <= chosen) & (chosen < rows)).all():
            return chosen.astype(int)
    message = _(
        "The rows to hold out must be a count below {rows}, a list of positions in the table, "
        "or a mask with one entry for each row."
    )
    raise ProblemError("bad-holdout", message.format(rows=rows))
