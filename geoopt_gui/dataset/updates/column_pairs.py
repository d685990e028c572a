"""Which column of a file, as it is now, is which column of the table that was read from it."""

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
from geoopt_gui.tables.parsing.headers import joined_headers, unique_names
from geoopt_gui.tables.sheet import Cell, Table, cell_text
from geoopt_gui.tables.units import convert


class ColumnPairs:
    """The old columns' places and roles in `table`, which is the file under the user's headers.

    `shared` and `own` give the new sheet column by the old one, for the columns that the file has
    and for those that the user added. `units` has the old and new unit where the file changed it.
    """

    def __init__(self, dataset: Dataset, fresh: Table) -> None:
        self._dataset, old = dataset, dataset.table
        self._originals = dataset.corrections.undone(old.sheet.cells)
        sheet, layout = replace(old.sheet, cells=self._originals), old.layout
        headers = unique_names(joined_headers(sheet, layout.header_rows, layout.columns))
        self.as_read = _under_same_header(old, fresh, headers)
        added = [at for at in layout.columns if not any(map(cell_text, self._originals[:, at]))]
        added = [at for at in added if any(map(cell_text, old.sheet.cells[:, at]))]
        added = [
            at for at in added if old.frame.columns[layout.columns.index(at)] not in fresh.frame
        ]
        self.own = {at: new for new, at in enumerate(added, self.as_read.sheet.cells.shape[1])}
        self.header_changes = self._typed_headers(dict(zip(layout.columns, headers, strict=True)))
        self.table = edited(self.as_read, self.header_changes)
        self.shared: dict[int, int] = {}
        self.units: dict[int, tuple[str, str]] = {}
        self.roles = self._paired_roles()
        names = {old.name: new.name for old, new in self._renamed}
        self.named = tuple(names.get(name, name) for name in dataset.named)
        self.problems = self._problems()

    def text(self, cell: Cell, column: int) -> str:
        """An old cell as it is to be typed into the new table, whose unit may differ."""
        number = parse_number(cell_text(cell)) if column in self.units else None
        if number is None:
            return cell_text(cell)
        return number_text(float(convert(np.array(number), *self.units[column])))

    def _typed_headers(self, file_headers: dict[int, str]) -> dict[tuple[int, int], str]:
        old, fresh = self._dataset.table, self.as_read
        rows = dict(zip(old.layout.header_rows[::-1], fresh.layout.header_rows[::-1], strict=False))
        columns = {
            at: fresh.sheet_column(it) for at, it in file_headers.items() if it in fresh.frame
        }
        columns |= self.own
        return {
            (rows[row], columns[column]): cell_text(old.sheet.cells[row, column])
            for row, column, _original in self._dataset.corrections.originals
            if row in rows and column in columns
        }

    def _paired_roles(self) -> tuple[ColumnRole, ...]:
        dataset, table = self._dataset, self.table
        found = read_like(table, STUDIES[dataset.study], every_column(dataset), dataset.roles).roles
        by_name = {it.name: (header, it) for header, it in zip(table.frame, found, strict=True)}
        self._renamed: list[tuple[ColumnRole, ColumnRole]] = []
        for role in dataset.roles:
            column = dataset.table.sheet_column(role.header)
            header, new = by_name.get(role.name, (role.header, role))
            if column in self.own:
                self._renamed.append((role, role))
            elif header in table.frame:
                unit = role.unit if header == role.header else new.unit or role.unit
                self.shared[column] = table.sheet_column(header)
                self._renamed.append((role, replace(role, header=header, unit=unit)))
                if role.unit and unit != role.unit:
                    self.units[column] = role.unit, unit
        if 2 * len(self.shared) < len(dataset.roles) - len(self.own):
            message = _(
                "The file no longer has most of this table's columns, so it was not reloaded. "
                "Open it as another table."
            )
            raise ProblemError("other-table", message)
        return tuple(new for _old, new in self._renamed)

    def _problems(self) -> list[Problem]:
        kept = {old.header for old, _new in self._renamed}
        headers = {role.header for role in self.roles}
        problems = []
        if gone := [role.header for role in self._dataset.roles if role.header not in kept]:
            message = _(
                "The file no longer has these columns, so their roles and any cells typed in them "
                "are lost: {names}."
            )
            problems.append(Problem("columns-lost", message.format(names=name_list(gone))))
        if new := [header for header in self.table.frame if header not in headers]:
            message = _("These columns are new, so check their roles: {names}.")
            problems.append(Problem("columns-new", message.format(names=name_list(new))))
        text = _("“{old}” is now called “{new}”, and keeps its role.")
        for old, role in self._renamed:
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
    return max(tables, key=lambda table: table.frame.columns.isin(headers).sum())
