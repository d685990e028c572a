"""A table together with what the user has decided about it, and the cases that it gives."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from geoopt_gui.arrays import Ints
from geoopt_gui.dataset.corrections import UNRECORDED, Corrections, recorded
from geoopt_gui.dataset.naming import checked_matches, role_named
from geoopt_gui.dataset.roles import ColumnRole, RowState, training_table
from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import Cases
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.studies import STUDIES, study_named
from geoopt_gui.tables.sheet import Table

if TYPE_CHECKING:
    from geoopt_gui.dataset.assembly import Assembly
    from geoopt_gui.dataset.audit.questions import Answer, Question

Names = str | Sequence[str] | None


@dataclass(frozen=True, eq=False)
class Dataset:
    """A table of known cases, with all that the user has decided about it.

    `roles` are in the table's order and `row_states` are by sheet row.
    `named` are the inputs and targets that were asked for by name: they come first, in that
    order, and are derived if need be. `options` are the keys of the study's options that hold.
    `corrections` and `added_rows` tell the user's own cells from the file's.
    Methods import the readers and the vocabulary late, so that the window starts without them.
    """

    table: Table
    study: str
    roles: tuple[ColumnRole, ...]
    row_states: dict[int, RowState] = field(default_factory=dict)
    named: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    corrections: Corrections = UNRECORDED
    added_rows: tuple[int, ...] = ()

    @classmethod
    def suggest(cls, table: Table, study: str | None = None, **choices: Any) -> "Dataset":
        """With no `study`, it is recognised from the columns. `choices` are those of `choose`."""
        from geoopt_gui.dataset.suggestion.recognition import recognised_study
        from geoopt_gui.tables.dataframes import without_summaries

        whole, table = table, without_summaries(table)
        if (holdout := choices.get("holdout")) is not None and np.ndim(holdout):
            # Positions and masks count the caller's rows, summaries included.
            choices["holdout"] = np.isin(table.rows, _held_out_rows(whole, holdout))
        targets = _names(choices.get("targets"))
        declared = recognised_study(table, targets) if study is None else study_named(study)
        dataset = cls(table, declared.key, (), corrections=Corrections()).choose(**choices)
        headers = " ".join(role.header for role in dataset.roles if role.key).casefold()
        options = (it.key for it in declared.options if any(sign in headers for sign in it.signs))
        return replace(dataset, options=tuple(options))

    def choose(
        self,
        targets: Names = None,
        inputs: Names = None,
        classes: Names = None,
        group: str | Literal[False] | None = None,
        holdout: Any = None,
        numbers: Names = None,
        blank_is_zero: Names = None,
        columns: Mapping[str, str | None] | None = None,
    ) -> "Dataset":
        """Set all roles afresh: as named, by header or key, and by suggestion for the rest.

        `holdout` is a count of last rows, a list of positions, or a mask. With `group` False, no
        column groups the rows. `columns` gives the header of a study's column, by key.
        """
        from geoopt_gui.dataset.suggestion.draft import NamedColumns, suggested_roles

        dataset, study = self, STUDIES[self.study]
        if holdout is not None:
            dataset = self.with_row_states(_held_out_rows(self.table, holdout), "held_out")
        stated = NamedColumns(
            _names(targets),
            _names(inputs),
            () if group is False else _names(group),
            _names(classes) or (),
            _names(numbers) or (),
            _names(blank_is_zero) or (),
            checked_matches(columns, study.columns, self.table.columns),
        )
        roles = suggested_roles(dataset.training_table, study, stated)
        asked = (*(stated.inputs or ()), *(stated.targets or ()))
        found = ((name, role_named(name, roles)) for name in asked)
        named = tuple(role.name if role else name for name, role in found)
        return replace(dataset, roles=roles, named=named)

    def suggested_again(self, table: Table, study: str) -> "Dataset":
        """New roles for the same sheet, read another way. All that concerns its rows stays."""
        fresh = Dataset.suggest(table, study)
        kept = replace(self, study=study, roles=fresh.roles, named=(), options=fresh.options)
        return kept.with_table(table)

    def with_cells(self, changes: Mapping[tuple[int, int], str]) -> "Dataset":
        """Type text into cells, by sheet row and column, and remember what the file had there.

        A renamed column keeps its role, unless the new name may make it one of the study's.
        """
        from geoopt_gui.tables.edits import edited

        table, old = edited(self.table, changes), self.table.sheet.cells
        headers = dict(zip(table.layout.columns, table.columns, strict=True))
        roles = tuple(
            replace(role, header=headers[self.table.sheet_column(role.header)])
            if role.key or not STUDIES[self.study].columns
            else role
            for role in self.roles
        )
        added = (*self.added_rows, *sorted({row for row, _column in changes if row >= len(old)}))
        own = set(added)
        places = [place for place in changes if place[0] not in own]
        corrections = recorded(self.corrections, places, old, table.sheet.cells)
        dataset = replace(self, roles=roles, corrections=corrections, added_rows=added)
        return dataset.with_table(table)

    def with_table(self, table: Table) -> "Dataset":
        """The roles and row states that still apply stay, and new columns get a suggestion."""
        rows = set(table.rows.tolist()) if self.row_states else set()
        states = {row: state for row, state in self.row_states.items() if row in rows}
        kept = {role.header: role for role in self.roles if role.header in table.columns}
        dataset = replace(self, table=table, row_states=states)
        if len(kept) == len(table.columns):
            return replace(dataset, roles=tuple(kept[header] for header in table.columns))
        return replace(dataset, roles=dataset._roles_around(kept))

    def with_role(self, header: str, **changes: Any) -> "Dataset":
        """Change fields of one column's role. A new key brings its unit and its usual use."""
        from geoopt_gui.dataset.suggestion.role_changes import changed_roles

        study = STUDIES[self.study]
        roles = changed_roles(self.roles, self.training_table.columns[header], study, changes)
        return replace(self, roles=roles)

    def with_target(self, header: str) -> "Dataset":
        """Predict this column, in place of all present targets."""
        from geoopt_gui.dataset.suggestion.role_changes import with_sole_target

        roles = with_sole_target(self.roles, self.training_table, STUDIES[self.study], header)
        return replace(self, roles=roles)

    def with_answer(self, answer: "Answer") -> "Dataset":
        dataset = self.with_target(answer.target) if answer.target else self
        for header, changes in answer.changes.items():
            dataset = dataset.with_role(header, **changes)
        return dataset

    def with_row_states(self, sheet_rows: Iterable[int], state: RowState | None) -> "Dataset":
        rows = set(map(int, sheet_rows))
        states = {row: old for row, old in self.row_states.items() if row not in rows}
        if state:
            states |= dict.fromkeys(sorted(rows), state)
        return replace(self, row_states=states)

    def with_rows_marked(self, sheet_rows: Sequence[int], state: RowState) -> "Dataset":
        """Including brings back a row that was left out, and insists on one that was kept out."""
        from geoopt_gui.tables.edits import with_rows_restored

        dataset = self
        if state == "included" and not self.table.layout.left_out.keys().isdisjoint(sheet_rows):
            dataset = self.with_table(with_rows_restored(self.table, sheet_rows))
        cases = np.intersect1d(dataset.table.rows, sheet_rows)
        if state != "included":
            return dataset.with_row_states(cases, state)
        plain = dataset.with_row_states(cases, None)
        return plain.with_row_states(np.intersect1d(cases, plain.kept_out), "included")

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

    def _roles_around(self, kept: Mapping[str, ColumnRole]) -> tuple[ColumnRole, ...]:
        """Suggestions for the other columns, none of which takes the place of a kept one."""
        uses, keys = {it.role for it in kept.values()}, {it.key for it in kept.values() if it.key}

        def without_rivalry(role: ColumnRole) -> ColumnRole:
            if role.role == "group" and "group" in uses:
                return replace(role, role="id")
            is_second_target = role.role == "target" and "target" in uses and not role.key
            return ColumnRole(role.header) if role.key in keys or is_second_target else role

        targets = [role.header for role in kept.values() if role.role == "target" and not role.key]
        fresh = self.choose(targets or None).roles
        return tuple(kept.get(role.header) or without_rivalry(role) for role in fresh)

    @property
    def training_table(self) -> Table:
        return training_table(self.table, self.row_states)

    @cached_property
    def assembly(self) -> "Assembly":
        """The cases as far as they go, even while an error blocks training."""
        from geoopt_gui.dataset.assembly import Assembly

        return Assembly(self.table, STUDIES[self.study], self.roles, self.row_states, self.named)

    @property
    def kept_out(self) -> tuple[int, ...]:
        """The sheet rows that an impossible value keeps out until the user decides."""
        return tuple(self.table.rows[self.assembly.kept_out].tolist())

    @cached_property
    def questions(self) -> tuple["Question", ...]:
        from geoopt_gui.dataset.audit.questions import questions

        return tuple(questions(self.assembly))

    @cached_property
    def problems(self) -> tuple[Problem, ...]:
        from geoopt_gui.dataset.audit.problems import audit

        return tuple(audit(self.assembly, self.questions))

    @cached_property
    def cases(self) -> Cases:
        """The cases to train on. Any error among the `problems` is raised."""
        for problem in self.problems:
            if problem.severity == "error":
                raise ProblemError.of(problem)
        return self.assembly.cases


def _names(names: Names) -> tuple[str, ...] | None:
    if names is None:
        return None
    listed: Iterable[Any] = [names] if np.isscalar(names) else names
    return tuple(" ".join(str(name).split()) for name in listed)


def _held_out_rows(table: Table, holdout: Any) -> Ints:
    """The sheet rows that a count of last rows, a list of positions or a mask stands for."""
    chosen, rows = np.asarray(holdout), len(table.rows)
    if chosen.dtype == bool and chosen.shape == (rows,):
        return table.rows[chosen]
    if chosen.dtype.kind in "iu" or not chosen.size:
        if chosen.ndim == 0 and 0 <= chosen < rows:
            return table.rows[rows - int(chosen) :]
        if chosen.ndim == 1 and ((-rows <= chosen) & (chosen < rows)).all():
            return table.rows[chosen.astype(int)]
    message = _(
        "The rows to hold out must be a count below {rows}, a list of positions in the table, "
        "or a mask with one entry for each row."
    )
    raise ProblemError("bad-holdout", message.format(rows=rows))
