"""Taking the file as it is now, with the user's roles, corrections and exclusions carried over."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import compress
from pathlib import Path

import numpy as np

from geoopt_gui.arrays import Flags, Ints
from geoopt_gui.dataset.corrections import Corrections, recorded
from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.dataset.roles import RowState
from geoopt_gui.dataset.updates.column_pairs import ColumnPairs
from geoopt_gui.dataset.updates.row_pairs import UNPAIRED, cell_codes, equal_rows, with_changed_rows
from geoopt_gui.dataset.updates.update import Update, is_running_number
from geoopt_gui.i18n import _, name_list, prose
from geoopt_gui.problems import Problem
from geoopt_gui.progress import Job
from geoopt_gui.tables.edits import edited, with_rows_restored
from geoopt_gui.tables.reading import reopened
from geoopt_gui.tables.sheet import Table, cell_text

_MOST_CELLS_QUOTED = 5


def reloading(dataset: Dataset, path: str | Path) -> Job[Update]:
    return reloaded(dataset, (yield from reopened(path, dataset.table)))


def reloaded(dataset: Dataset, fresh: Table) -> Update:
    reload = _Reload(dataset, fresh)
    for place in range(len(reload.rows)):
        reload.carry_row(place)
    return reload.update()


class _Reload:
    """One reload in progress: the old rows paired with the file's, and what has been carried."""

    def __init__(self, dataset: Dataset, fresh: Table) -> None:
        self.dataset, self.columns = dataset, ColumnPairs(dataset, fresh)
        self.fresh, old = self.columns.table, dataset.table
        self.cells = old.sheet.cells
        self.originals = dataset.corrections.undone(self.cells)
        self.corrected: dict[int, list[int]] = {}
        for row, column, _original in dataset.corrections.originals:
            self.corrected.setdefault(row, []).append(column)
        # A row whose cells were all deleted is no case, and must stay deleted.
        deleted = self.corrected.keys() - {*old.layout.header_rows, *old.layout.left_out}
        self.rows = np.array(sorted({*old.rows.tolist(), *deleted}))
        self.added = set(dataset.added_rows)
        self.new_rows, self.differs = self._pair_rows()
        self.is_changed = self.differs.sum(axis=1) > 0
        if restored := self.fresh.layout.left_out.keys() & set(self.new_rows.tolist()):
            self.fresh = with_rows_restored(self.fresh, restored)
        self.changes: dict[tuple[int, int], str] = {}
        self.states: dict[int, RowState] = {}
        self.kept_rows: list[int] = []
        self.problems = self.columns.problems()

    def carry_row(self, place: int) -> None:
        row, new_row = int(self.rows[place]), int(self.new_rows[place])
        state = self.dataset.row_states.get(row)
        if new_row == UNPAIRED:
            self._carry_absent_row(row, state)
            return
        if state:
            self.states[new_row] = state
        if state and self.is_changed[place]:
            text = _("This row has changed in the file. It is still marked as it was; check that.")
            self._warn("marked-row-changed", text, new_row)
        corrected = self.corrected.get(row, [])
        for column in corrected:
            self._carry_correction(row, column, new_row)
        if self._may_be_typed(row):
            for column in compress(self.columns.shared, self.differs[place]):
                if column not in corrected:
                    self._warn_of_replacement(row, column, new_row)
        if row in self.added:
            self._write(row, new_row, self.columns.own)

    def update(self) -> Update:
        read = self.columns.as_read.sheet.cells
        changes = self.columns.header_changes | self.changes
        table = edited(self.fresh, changes)
        places = [place for place in changes if place[0] < len(read)]
        dataset = replace(
            self.dataset,
            roles=self.columns.roles,
            named=self.columns.named,
            row_states=self.states,
            corrections=recorded(Corrections(), places, read, table.sheet.cells),
            added_rows=tuple(self.kept_rows),
        ).with_table(table)
        is_paired = self.new_rows != UNPAIRED
        rows = _("Reloaded. Rows that are new: {new:,}; changed: {changed:,}; gone: {gone:,}.")
        kept = _(
            "Corrected cells kept: {corrections:,}. Marked rows kept: {marked:,}. "
            "Rows kept that the file lacks: {added:,}."
        )
        summary = prose([rows, kept]).format(
            new=len(self.fresh.rows) - is_paired.sum(),
            changed=self.is_changed.sum(),
            gone=(~is_paired).sum() - len(self.kept_rows),
            corrections=len(dataset.corrections.originals),
            marked=len(dataset.row_states),
            added=len(self.kept_rows),
        )
        return Update(dataset, summary, tuple(self.problems))

    def _pair_rows(self) -> tuple[Ints, Flags]:
        """Each old row's row in the file, and which of its shared cells the file has changed."""
        fresh, shared = self.fresh, self.columns.shared
        # The user may have brought back a row that reading leaves out.
        aside = [row for row, why in fresh.layout.left_out.items() if why != "hidden"]
        rows = np.array([*fresh.rows, *aside])
        ours, theirs = (self.rows[:, None], list(shared)), (rows[:, None], list(shared.values()))
        *versions, new = cell_codes(
            self.originals[ours], self.cells[ours], fresh.sheet.cells[theirs]
        )
        roles = {self.dataset.table.sheet_column(it.header): it for it in self.dataset.roles}
        is_numbering = np.array([is_running_number(self.dataset, roles[at]) for at in shared])
        is_name = np.array([roles[at].role == "id" for at in shared]) & ~is_numbering
        pairs = equal_rows(versions, new, is_numbering)
        marked = np.isin(self.rows, [*self.corrected, *self.dataset.row_states, *self.added])
        wanted = np.flatnonzero(pairs == UNPAIRED)
        pairs = with_changed_rows(
            pairs,
            [codes[:, ~is_numbering] for codes in versions],
            new[:, ~is_numbering],
            np.setdiff1d(np.arange(len(fresh.rows)), pairs),
            is_name[~is_numbering],
            wanted[np.argsort(~marked[wanted], kind="stable")],
        )
        is_paired = pairs != UNPAIRED
        differs = np.all([codes != new[pairs] for codes in versions], axis=0)
        is_rescaled = np.isin(list(shared), list(self.columns.units))
        differs &= is_paired[:, None] & ~is_numbering & ~is_rescaled
        return np.where(is_paired, rows[pairs], UNPAIRED), differs

    def _carry_correction(self, row: int, column: int, new_row: int) -> None:
        typed, original = self.cells[row, column], self.originals[row, column]
        if column in self.columns.own:
            self._write(row, new_row, [column])
            return
        if column not in self.columns.shared:
            return  # the loss of the whole column is reported
        new_column = self.columns.shared[column]
        new = self.fresh.sheet.cells[new_row, new_column]
        texts = [self.columns.text(cell, column) or None for cell in (typed, original)]
        ((ours, before, now),) = cell_codes(np.array([*texts, new], object)[:, None])[0].T
        if now == before:
            self._write(row, new_row, [column])
        elif now != ours:
            text = _(
                "You corrected “{original}” to “{typed}”, but the file now has “{new}”, "
                "which is used."
            )
            words = {"original": original, "typed": typed, "new": new}
            message = text.format(**{name: cell_text(cell) for name, cell in words.items()})
            self._warn("correction-lost", message, new_row, new_column)

    def _may_be_typed(self, row: int) -> bool:
        """Whether the row may hold the user's work, beyond the corrections on record."""
        return row in self.added or not self.dataset.corrections.are_complete

    def _warn_of_replacement(self, row: int, column: int, new_row: int) -> None:
        new_column = self.columns.shared[column]
        old, new = self.cells[row, column], self.fresh.sheet.cells[new_row, new_column]
        text = _("This cell was “{old}”, and is now the file's “{new}”. Type it again if need be.")
        message = text.format(old=cell_text(old), new=cell_text(new))
        self._warn("cell-replaced", message, new_row, new_column)

    def _carry_absent_row(self, row: int, state: RowState | None) -> None:
        cells = [cell_text(self.cells[row, at]) for at in self.dataset.table.layout.columns]
        if not any(cells):
            return
        if self._may_be_typed(row):
            new_row = len(self.fresh.sheet.cells) + len(self.kept_rows)
            self.kept_rows.append(new_row)
            self._write(row, new_row, [*self.columns.shared, *self.columns.own])
            if row not in self.added:
                text = _(
                    "The file lacks this row, and it may have been typed here. It is kept, but "
                    "excluded. Include it if it is a case."
                )
                state = "wrong"
                self._warn("cell-replaced", text, new_row)
            if state:
                self.states[new_row] = state
        elif state or row in self.corrected:
            text = (
                _("The former row {row} ({cells}) is not in the file. Its corrections are lost.")
                if row in self.corrected
                else _("The former row {row} ({cells}) is not in the file. Its mark is lost.")
            )
            quoted = name_list([cell for cell in cells if cell][:_MOST_CELLS_QUOTED])
            code = "correction-lost" if row in self.corrected else "exclusion-lost"
            self.problems.append(Problem(code, text.format(row=row + 1, cells=quoted)))

    def _write(self, row: int, new_row: int, columns: Iterable[int]) -> None:
        places = self.columns.shared | self.columns.own
        for column in columns:
            self.changes[new_row, places[column]] = self.columns.text(
                self.cells[row, column], column
            )

    def _warn(self, code: str, message: str, row: int, column: int | None = None) -> None:
        self.problems.append(Problem(code, message, "warning", self.fresh.sheet.name, row, column))
