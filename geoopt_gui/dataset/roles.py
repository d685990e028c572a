"""What the user has decided about a table's columns and rows."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from geoopt_gui.arrays import Flags
from geoopt_gui.i18n import N_
from geoopt_gui.tables.sheet import Table

Role = Literal["input", "target", "source", "group", "id", "ignored"]
RowState = Literal["included", "held_out", "poor_fit", "wrong"]
Matches = Mapping[str, str]
"""The header that the user has given to each input, by the input's name; "" if it has none."""

ROLES: dict[Role, str] = {
    "input": N_("Input"),
    "target": N_("Target"),
    "source": N_("Derives another"),
    "group": N_("Group"),
    "id": N_("Name or ID"),
    "ignored": N_("Not used"),
}
ROW_STATES: dict[RowState, str] = {
    "included": N_("Included despite a problem"),
    "held_out": N_("Held out for testing"),
    "poor_fit": N_("Excluded: fits badly"),
    "wrong": N_("Excluded: wrong data"),
}


@dataclass(frozen=True)
class ColumnRole:
    """What one column of a table means, and what it is used for.

    `key` names the study's column, if it is one, and `unlike` those that the user says it is not.
    `unit` is that of its values. `low` and `high` are the user's limits for a target, in the
    model's unit.
    Text is always a class or a category; `is_class` makes numbers one too. With `by_hazard`,
    classes in plain words, such as stable and failed, are put in rising order of hazard.
    `blank_is_zero` is None until the user has said. Where a column with no unit is
    `mostly_above_one`, a new case's 80% is 80.

    A guessed target keeps its `runner_up` and `kind_in_doubt` until the user has settled it.
    """

    header: str
    role: Role = "ignored"
    key: str = ""
    unit: str = ""
    is_class: bool = False
    low: float | None = None
    high: float | None = None
    by_hazard: bool = False
    blank_is_zero: bool | None = None
    unlike: tuple[str, ...] = ()
    runner_up: str = ""
    kind_in_doubt: bool = False
    mostly_above_one: bool = False

    @property
    def name(self) -> str:
        return self.key or self.header


def rows_in(table: Table, row_states: Mapping[int, RowState], *states: RowState) -> Flags:
    rows = [row for row, state in row_states.items() if state in states]
    return np.isin(table.rows, rows) if rows else np.zeros(len(table.rows), bool)


def training_table(table: Table, row_states: Mapping[int, RowState]) -> Table:
    """The rows that may have a say in how the table is understood."""
    return table.take(~rows_in(table, row_states, "held_out", "wrong")) if row_states else table
