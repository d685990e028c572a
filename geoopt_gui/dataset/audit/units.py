"""What the user should know about the units in which a table's columns were read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from geoopt_gui.dataset.audit.cells import cell_problems
from geoopt_gui.dataset.roles import ColumnRole
from geoopt_gui.dataset.values import TableValues
from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import Variable
from geoopt_gui.problems import Problem, Severity
from geoopt_gui.tables.columns import Column
from geoopt_gui.tables.matching import split_unit, stated_unit, states_other_unit
from geoopt_gui.tables.table_column import CellUnits, TableColumn
from geoopt_gui.tables.units import FRACTION, converts, factor, is_unusual


def unit_problems(values: TableValues, variables: Sequence[Variable] = ()) -> Iterator[Problem]:
    """For the study's columns, and for those of the variables that are not the study's."""
    units = {variable.name: variable.unit for variable in variables}
    for role in values.roles:
        wanted = values.study.columns[role.key].unit if role.key else units.get(role.name)
        if wanted == "" and not role.key:
            wanted = split_unit(role.name, role.unit)[1]
        if wanted is not None and not values.column(role.name).is_text:
            yield from _UnitAudit(values, role, wanted).problems()


@dataclass(frozen=True)
class _UnitAudit:
    """The checks of one column of numbers, which is `wanted` in a unit, or in none."""

    values: TableValues
    role: ColumnRole
    wanted: str

    def problems(self) -> Iterator[Problem]:
        role, cells = self.role, self.values.table.columns[self.role.header]
        if not (cells.units or cells.count):
            return
        is_unitless = not (role.key or self.wanted)
        if is_unitless and self.values.is_in_per_cent(role):
            text = _("“{header}” is taken in per cent, as the known cases are: 80% is 80.")
            yield self._problem("unit-converted", "notice", text)
        if failure := self._unknown_unit(cells) if is_unitless else self._foreign_unit():
            yield failure
            return
        if cells.units:
            yield from self._foreign_cells(cells.units)
        if role.key and not (cells.units and cells.units.unit == role.unit):
            yield from self._doubted_header(self.values.study.columns[role.key])
        if role.unit and not is_unitless:
            yield from self._conversion()

    def _unknown_unit(self, cells: TableColumn) -> Problem | None:
        unit = self.values.unit_of(self.role)
        if unit in ("", FRACTION, "°") or not (cells.units or is_unusual(unit)):
            return None
        text = _(
            "“{header}” is in {unit}, but the known cases state no unit, so it cannot be converted."
        )
        problem = self._problem("unit-unknown", "error" if is_unusual(unit) else "warning", text)
        return problem.advising(_("Give it as they do, with no unit."))

    def _foreign_unit(self) -> Problem | None:
        if not self.role.unit or converts(self.role.unit, self.wanted):
            return None
        text = _(
            "“{header}” is in {unit}, which cannot be converted to {wanted}. "
            "Correct its header, or choose its unit."
        )
        return self._problem("foreign-unit", "error", text)

    def _foreign_cells(self, units: CellUnits) -> Iterator[Problem]:
        header, name = self.role.header, self.role.name
        typed = self.values.table.typed(header)
        text = _("“{cell}” cannot be converted to the unit of “{header}”, so it is missing.")
        return cell_problems(
            self.values,
            "foreign-unit",
            name,
            units.rows & np.isnan(self.values.given(name, self.wanted)),
            lambda row: text.format(cell=typed[row], header=header),
        )

    def _doubted_header(self, column: Column) -> Iterator[Problem]:
        role, wanted = self.role, self.wanted
        stated, scale = stated_unit(role.header, column), factor(role.unit, wanted)
        is_foreign = wanted and scale == 1 and states_other_unit(role.header, column)
        if is_foreign or (stated not in ("", role.unit) and factor(stated, wanted) != scale):
            text = _("“{header}” is read as {unit}, not as its header would have it.")
            yield self._problem("unit-doubted", "warning", text)
        elif not stated and scale != 1:
            text = _("“{header}” states no unit, and is read as {unit}.")
            yield self._problem("unit-doubted", "warning", text)

    def _conversion(self) -> Iterator[Problem]:
        scale = factor(self.role.unit, self.wanted)
        if np.isnan(scale):
            text = _("“{header}” is converted from a slope in {unit} to one in {wanted}.")
        else:
            text = _("“{header}” is converted from {unit} to {wanted} (× {factor:g}).")
        if scale != 1:
            yield self._problem("unit-converted", "notice", text, factor=scale)

    def _problem(self, code: str, severity: Severity, text: str, **more: float) -> Problem:
        unit, wanted = self.values.unit_of(self.role) or "1", self.wanted or "1"
        message = text.format(header=self.role.header, unit=unit, wanted=wanted, **more)
        return self.values.problem(code, message, severity, self.role.name)
