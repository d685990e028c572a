"""What is asked of a typed case."""

from dataclasses import dataclass

import numpy as np

from geoopt_gui.dataset.roles import ColumnRole
from geoopt_gui.dataset.standard import Standard
from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import Extent, Variable
from geoopt_gui.project.answers import Predictor
from geoopt_gui.studies.study import Study, heading
from geoopt_gui.studies.thresholds import STANDARD
from geoopt_gui.tables.columns import Column
from geoopt_gui.tables.matching import split_unit
from geoopt_gui.tables.units import factor
from geoopt_gui.views.numbers import number, span


@dataclass(frozen=True)
class CaseField:
    """One value that the form of a new case asks for.

    `header` heads its column among the new cases, and `choices` are (saved, shown) words.
    `span` and `typical` describe the known cases.
    """

    name: str
    header: str
    title: str
    help: str = ""
    choices: tuple[tuple[str, str], ...] = ()
    span: str = ""
    typical: str = ""
    unit: str = ""
    is_input: bool = False
    is_folded: bool = False
    blank: str = ""


def case_fields(predictor: Predictor) -> tuple[CaseField, ...]:
    """The model's inputs, then whatever else can derive one or serves the classical check."""
    study, cases = predictor.study, predictor.cases
    roles = {role.name: role for role in predictor.roles}
    origin = predictor.model.trained if predictor.model else cases
    extents = {} if origin is None else origin.extents
    fields = {
        variable.name: _input_field(
            variable, extents[variable.name], study, roles.get(variable.name)
        )
        for variable in predictor.inputs
    }
    if study.takes_standard and STANDARD in predictor.thresholds:
        headers = {field.header for field in fields.values()}
        for indicator in Standard.of(predictor.thresholds[STANDARD]).indicators:
            if indicator.name not in headers:
                name, choices = indicator.name, tuple((str(it), str(it)) for it in indicator.levels)
                fields[name] = CaseField(name, name, indicator.caption, choices=choices)

    # A standard or a table may use other factors than the study's, which then stay out of the way.
    has_others = study.takes_standard and bool(fields)
    inputs = {column.key for column in study.inputs}
    sources = {
        key for it in study.derivations if it.key in inputs for key in (*it.needs, *it.optional)
    }
    for key, column in study.columns.items():
        if key not in fields and key in inputs | sources | set(study.alternatives.values()):
            fields[key] = CaseField(
                key,
                _header(column, roles.get(key)),
                heading(column),
                _(column.help),
                tuple((level.label, _(level.label)) for level in column.levels),
                unit=column.unit,
                is_folded=has_others or key not in inputs,
            )
    fields |= {field.name: field for field in _site_fields(predictor)}
    order = list(study.columns)
    return tuple(
        sorted(fields.values(), key=lambda it: order.index(it.name) if it.name in order else 999)
    )


def _site_fields(predictor: Predictor) -> list[CaseField]:
    groups = [role.header for role in predictor.roles if role.role == "group"]
    sites = predictor.model.trained.sites if predictor.model else ()
    if len(groups) != 1 or not any(sites):
        return []
    choices = tuple((site, site) for site in sorted(filter(None, sites)))
    text = _("A case at one of the known sites gets the interval for known sites.")
    return [CaseField(groups[0], groups[0], groups[0], text, choices, blank=_("A new one"))]


def _input_field(
    variable: Variable, known: Extent, study: Study, role: ColumnRole | None
) -> CaseField:
    column = study.columns.get(variable.name) if role is None or role.key else None
    is_known = not np.isnan(known.typical)
    extent = typical = ""
    if is_known and variable.levels:
        typical = str(variable.levels[int(known.typical)])
    elif is_known:
        extent = span(number(known.low), number(known.high))
        typical = number(known.typical)
    return CaseField(
        variable.name,
        _header(column, role) if column else variable.name,
        heading(column) if column else variable.caption,
        _(column.help) if column else "",
        tuple((str(level), str(level)) for level in variable.levels),
        extent,
        typical,
        variable.unit,
        is_input=True,
    )


def _header(column: Column, role: ColumnRole | None) -> str:
    """The user's own header, unless it stands for another unit than the one that is typed."""
    if role:
        units = role.unit, split_unit(role.header)[1]
        if all(factor(unit, column.unit) == 1 for unit in units):
            return role.header
    return heading(column, translate=str)
