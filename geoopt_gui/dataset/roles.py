"""What the user has decided about a table's columns and rows."""

from dataclasses import dataclass
from typing import Literal

from geoopt_gui.i18n import N_

Role = Literal["input", "target", "source", "group", "id", "ignored"]
RowState = Literal["included", "held_out", "poor_fit", "wrong"]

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
    """`key` names the study's column, if it is one. `unit` is the unit that the values are in.

    Text is always a class or a category; `is_class` makes numbers one too.
    """

    header: str
    role: Role = "ignored"
    key: str = ""
    unit: str = ""
    is_class: bool = False

    @property
    def name(self) -> str:
        return self.key or self.header
