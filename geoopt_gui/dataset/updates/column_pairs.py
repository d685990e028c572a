"""Which column of a file, as it is now, is which column of the table that was read from it."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.dataset.new_cases import read_like
from geoopt_gui.dataset.roles import ColumnRole
from geoopt_gui.dataset.updates.update import every_column, number_text
from geoopt_gui.i18n import _, name_list
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.studies import STUDIES
from geoopt_gui.tables.cells import parse_number
from geoopt_gui.tables.edits import edited, with_header_rows
from geoopt_gui.tables.formats.grid import filled
from geoopt_gui.tables.parsing.headers import joined_headers, unique_names
from geoopt_gui.tables.sheet import Cell, Table, cell_text
from geoopt_gui.tables.units import convert


class ColumnPairs:
    """The pairing of a dataset's columns with those of its file as it is now.

    `as_read` is the file, and `table` is the file with the user's `header_changes`. `shared` and
    `own` give the new sheet column by the old one, for the columns that the file has and for those
    that the user added. `units` has the old and the new unit where the file changed it.
    """

    def __init__(self, dataset: Dataset, fresh: Table) -> None:
        self._dataset, old = dataset, dataset.table
        original = replace(old.sheet, cells=dataset.corrections.undone(old.sheet.cells))
        headers = unique_names(joined_headers(original, old.layout.header_rows, old.layout.columns))
        self.as_read = _under_same_header(old, fresh, headers)
        added = [
            column
            for header, column in zip(old.columns, old.layout.columns, strict=True)
            if filled(old.sheet.cells[:, column]).any()
            and not filled(original.cells[:, column]).any()
            and header not in fresh.columns
        ]
        self.own = {at: new for new, at in enumerate(added, self.as_read.sheet.cells.shape[1])}
        self.header_changes = self._typed_headers(headers)
        self.table = edited(self.as_read, self.header_changes)
        self._pairs = list(self._role_pairs())
        from_file = {
            old.sheet_column(before.header): (before, after)
            for before, after in self._pairs
            if old.sheet_column(before.header) not in self.own
        }
        self.shared = {
            at: self.table.sheet_column(it.header) for at, (_old, it) in from_file.items()
        }
        self.units = {
            column: (before.unit, after.unit)
            for column, (before, after) in from_file.items()
            if before.unit and before.unit != after.unit
        }
        if 2 * len(self.shared) < len(dataset.roles) - len(self.own):
            message = _(
                "The file no longer has most of this table's columns, so it was not reloaded. "
                "Open it as another table."
            )
            raise ProblemError("other-table", message)

    @property
    def roles(self) -> tuple[ColumnRole, ...]:
        return tuple(new for _old, new in self._pairs)

    @property
    def named(self) -> tuple[str, ...]:
        names = {old.name: new.name for old, new in self._pairs}
        return tuple(names.get(name, name) for name in self._dataset.named)

    def text(self, cell: Cell, column: int) -> str:
        """An old cell as it is to be typed into the new table, whose unit may differ."""
        number = parse_number(cell_text(cell)) if column in self.units else None
        if number is None:
            return cell_text(cell)
        return number_text(float(convert(np.array(number), *self.units[column])))

    def _typed_headers(self, file_headers: list[str]) -> dict[tuple[int, int], str]:
        old, fresh = self._dataset.table, self.as_read
        rows = dict(zip(old.layout.header_rows[::-1], fresh.layout.header_rows[::-1], strict=False))
        columns = {
            column: fresh.sheet_column(header)
            for column, header in zip(old.layout.columns, file_headers, strict=True)
            if header in fresh.columns
        }
        columns |= self.own
        return {
            (rows[row], columns[column]): cell_text(old.sheet.cells[row, column])
            for row, column, _original in self._dataset.corrections.originals
            if row in rows and column in columns
        }

    def _role_pairs(self) -> Iterator[tuple[ColumnRole, ColumnRole]]:
        """The old and the new role of each column that is still there."""
        dataset, table = self._dataset, self.table
        found = read_like(table, STUDIES[dataset.study], every_column(dataset), dataset.roles).roles
        by_name = {it.name: (header, it) for header, it in zip(table.columns, found, strict=True)}
        for role in dataset.roles:
            header, new = by_name.get(role.name, (role.header, role))
            if dataset.table.sheet_column(role.header) in self.own:
                yield role, role
            elif header in table.columns:
                unit = role.unit if header == role.header else new.unit or role.unit
                yield role, replace(role, header=header, unit=unit)

    def problems(self) -> list[Problem]:
        kept = {old.header for old, _new in self._pairs}
        headers = {role.header for role in self.roles}
        problems = []
        if gone := [role.header for role in self._dataset.roles if role.header not in kept]:
            message = _(
                "The file no longer has these columns, so their roles and any cells typed in them "
                "are lost: {names}."
            )
            problems.append(Problem("columns-lost", message.format(names=name_list(gone))))
        if new := [header for header in self.table.columns if header not in headers]:
            message = _("These columns are new, so check their roles: {names}.")
            problems.append(Problem("columns-new", message.format(names=name_list(new))))
        text = _("“{old}” is now called “{new}”, and keeps its role.")
        for old, role in self._pairs:
            if old.header != role.header:
                message = text.format(old=old.header, new=role.header)
                problems.append(Problem("column-renamed", message, "notice"))
        return problems


def _under_same_header(old: Table, fresh: Table, headers: list[str]) -> Table:
    """The user may have chosen other header rows than reading finds."""
    rows = old.layout.header_rows
    if rows == fresh.layout.header_rows or max(rows, default=0) >= len(fresh.sheet.cells) - 1:
        return fresh
    tables = fresh, with_header_rows(fresh, rows)
    return max(tables, key=lambda table: len(table.columns.keys() & headers))
