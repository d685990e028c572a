"""What the user should know about the units in which a table's columns were read."""

from collections.abc import Iterator, Sequence

import numpy as np

from geoopt_gui.dataset.roles import ColumnRole
from geoopt_gui.dataset.values import TableValues
from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import Variable
from geoopt_gui.problems import Problem, Severity
from geoopt_gui.tables.matching import split_unit, stated_unit, states_other_unit
from geoopt_gui.tables.units import FRACTION, converts, factor, is_unusual


def unit_problems(values: TableValues, variables: Sequence[Variable] = ()) -> Iterator[Problem]:
    """For the study's columns, and for those of the variables that are not the study's."""
    units = {variable.name: variable.unit for variable in variables}
    for role in values.roles:
        wanted = values.study.columns[role.key].unit if role.key else units.get(role.name)
        if wanted == "" and not role.key:
            wanted = split_unit(role.name, role.unit)[1]
        if wanted is not None and not values.column(role.name).is_text:
            yield from _of_column(values, role, wanted)


def _of_column(values: TableValues, role: ColumnRole, wanted: str) -> Iterator[Problem]:
    column = values.study.columns.get(role.key)
    in_cells = values.table.columns[role.header].units
    if not (in_cells or values.column(role.name).count):
        return
    unit = values.unit_of(role)

    def problem(code: str, severity: Severity, text: str, **more: float) -> Problem:
        words = {"header": role.header, "unit": unit or "1", "wanted": wanted or "1"}
        return values.problem(code, text.format(**words, **more), severity, role.name)

    if not (column or wanted):
        if values.is_in_per_cent(role):
            text = _("“{header}” is taken in per cent, as the known cases are: 80% is 80.")
            yield problem("unit-converted", "notice", text)
        if unit not in ("", FRACTION, "°") and (in_cells or is_unusual(unit)):
            text = _(
                "“{header}” is in {unit}, but the known cases state no unit, so it cannot be "
                "converted."
            )
            unknown = problem("unit-unknown", "error" if is_unusual(unit) else "warning", text)
            yield unknown.advising(_("Give it as they do, with no unit."))
            return
    elif role.unit and not converts(role.unit, wanted):
        text = _(
            "“{header}” is in {unit}, which cannot be converted to {wanted}. "
            "Correct its header, or choose its unit."
        )
        yield problem("foreign-unit", "error", text)
        return
    if in_cells:
        typed = values.table.typed(role.header)
        text = _("“{cell}” cannot be converted to the unit of “{header}”, so it is missing.")
        yield from values.cell_problems(
            "foreign-unit",
            role.name,
            in_cells.rows & np.isnan(values.given(role.name, wanted)),
            lambda row: text.format(cell=typed[row], header=role.header),
        )
    is_converted = bool(role.unit and wanted != role.unit and (column or wanted))
    scale = factor(role.unit, wanted)
    if column and not (in_cells and in_cells.unit == role.unit):
        stated = stated_unit(role.header, column)
        is_foreign = wanted and scale == 1 and states_other_unit(role.header, column)
        if is_foreign or (stated not in ("", role.unit) and factor(stated, wanted) != scale):
            text = _("“{header}” is read as {unit}, not as its header would have it.")
            yield problem("unit-doubted", "warning", text)
        elif not stated and scale != 1:
            text = _("“{header}” states no unit, and is read as {unit}.")
            yield problem("unit-doubted", "warning", text)
    if is_converted and np.isnan(scale):
        text = _("“{header}” is converted from a slope in {unit} to one in {wanted}.")
        yield problem("unit-converted", "notice", text)
    elif is_converted and scale != 1:
        text = _("“{header}” is converted from {unit} to {wanted} (× {factor:g}).")
        yield problem("unit-converted", "notice", text, factor=scale)
