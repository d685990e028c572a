"""Sentences about a table of known cases."""

from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.dataset.roles import ColumnRole
from geoopt_gui.i18n import _, name_list, prose, unit_caption
from geoopt_gui.problems import Problem
from geoopt_gui.studies import STUDIES
from geoopt_gui.studies.study import Study
from geoopt_gui.tables.table_column import TableColumn
from geoopt_gui.views.numbers import number
from geoopt_gui.views.problems import ranked


def target_summary(dataset: Dataset) -> str:
    """The targets, and the kind of a lone one."""
    targets = dataset.assembly.targets
    if len(targets) != 1:
        return name_list(target.title for target in targets)
    (target,) = targets
    text = _("{name}: one of {count} classes") if target.levels else _("{name}: a number")
    return text.format(name=target.caption, count=len(target.levels))


def limit_hints(dataset: Dataset, role: ColumnRole) -> tuple[str, str]:
    """The lower and upper limit of a target, for as long as the user sets none."""
    column = STUDIES[dataset.study].columns.get(role.key)
    low, high = (column.low, column.high) if column else (None, None)
    cells = dataset.training_table.columns[role.header]
    if low is None and not cells.is_text and cells.count and cells.known.min() >= 0:
        low = 0
    lower, upper = (_("no limit") if it is None else f"{it:g}" for it in (low, high))
    return lower, upper


def obstacle(dataset: Dataset) -> Problem | None:
    """What stops training, if anything does."""
    stopping = (
        it for it in dataset.problems if it.severity == "error" or it.code == "too-few-rows"
    )
    return next(iter(ranked(stopping)), None)


def use_summary(dataset: Dataset) -> str:
    cases = dataset.assembly.cases
    text = _("Cases used: {used:,} of {rows:,}. Held out: {held:,}. Inputs: {inputs}.").format(
        used=len(cases),
        rows=len(dataset.table.rows),
        held=cases.held_out.sum(),
        inputs=len(cases.inputs),
    )
    groups = name_list(role.header for role in dataset.roles if role.role == "group")
    return prose([text, _("Grouped by: {names}.").format(names=groups)]) if groups else text


def column_title(role: ColumnRole, study: Study) -> str:
    """A study's column shows its symbol, and any conversion of its unit."""
    if (column := study.columns.get(role.key)) is None:
        return role.header
    name = _(column.label) if column.is_class else column.symbol
    if role.unit and role.unit != column.unit:
        return f"{name} ({role.unit} → {column.unit or 1})"
    return unit_caption(name, column.unit)


def column_summary(cells: TableColumn) -> str:
    missing = len(cells.values) - cells.count
    if not cells.count:
        return _("It holds no values.")
    if cells.is_text:
        text = _("Text. Different values: {count}. Missing: {missing}.")
        return text.format(count=len(cells.distinct), missing=missing)
    text = _("From {low} to {high}. Missing: {missing}.")
    low, high = number(cells.known.min()), number(cells.known.max())
    return text.format(low=low, high=high, missing=missing)
