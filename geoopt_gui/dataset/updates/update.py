"""What appending and reloading have in common."""

from dataclasses import dataclass

import numpy as np

from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.dataset.roles import ColumnRole
from geoopt_gui.learning.cases import Variable
from geoopt_gui.problems import Problem
from geoopt_gui.tables.sheet import cell_text


@dataclass(frozen=True)
class Update:
    """A dataset after appending or reloading, and what the user should know of it."""

    dataset: Dataset
    summary: str
    problems: tuple[Problem, ...]


def every_column(dataset: Dataset) -> tuple[Variable, ...]:
    """The table's columns, as another table's are matched to them."""
    return tuple(Variable(role.name, role.header, role.unit) for role in dataset.roles)


def is_running_number(dataset: Dataset, role: ColumnRole) -> bool:
    """It may start again or be renumbered, so it does not tell one case from another."""
    cells = dataset.table.columns[role.header]
    if role.role != "id" or cells.is_text or cells.count < 2:
        return False
    return bool((np.diff(np.sort(cells.known)) <= 1).mean() >= 0.8)


def number_text(value: float) -> str:
    """Without the noise that converting a unit leaves in the last digits."""
    return cell_text(float(f"{value:.12g}"))
