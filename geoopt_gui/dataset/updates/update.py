"""What appending and reloading have in common."""

from dataclasses import dataclass

from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.dataset.labels import is_text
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
    cells = dataset.table.frame[role.header]
    if role.role != "id" or is_text(cells):
        return False
    return bool((cells.sort_values().diff().dropna() <= 1).mean() >= 0.8)


def number_text(value: float) -> str:
    """Without the noise that converting a unit leaves in the last digits."""
    return cell_text(float(f"{value:.12g}"))
