"""The classical check of cases that stand in no table: a model's own, or varied ones."""

import numpy as np
import pandas as pd

from geoopt_gui.arrays import Floats
from geoopt_gui.dataset.labels import as_numbers
from geoopt_gui.dataset.standard import Standard
from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import Variable
from geoopt_gui.project.models import NamedModel
from geoopt_gui.studies import STUDIES
from geoopt_gui.studies.study import Finding, Values
from geoopt_gui.studies.thresholds import STANDARD, Thresholds, look_up
from geoopt_gui.tables.columns import Column
from geoopt_gui.tables.units import factor


def study_values(model: NamedModel, x: Floats) -> dict[str, Floats]:
    """Every column of the model's study, as far as (rows, inputs) of the model give it."""
    columns = STUDIES[model.study].columns
    values = dict.fromkeys(columns, np.full(len(x), np.nan))
    others = {role.header for role in model.roles if not role.key}
    for variable, column in zip(model.trained.cases.inputs, x.T, strict=True):
        if variable.name in columns and variable.name not in others:
            values[variable.name] = as_study_value(variable, columns[variable.name], column)
    return values


def as_study_value(variable: Variable, column: Column, values: Floats) -> Floats:
    """A category counts the study's levels, and not the model's."""
    if not variable.levels:
        return values
    return look_up(as_numbers(pd.Series(variable.levels, dtype=object), column), values)


def known_ends(model: NamedModel) -> Values:
    """The ends of the known cases' ranges, which are all that a check needs of them."""
    coverage = model.trained.coverage
    return study_values(model, np.array([coverage.low, coverage.high]))


def findings_for(
    model: NamedModel, x: Floats, values: Values, edits: Thresholds
) -> tuple[Finding, ...]:
    """Those that speak of a target. `x` and `values` are the same cases."""
    study = STUDIES[model.study]
    if study.check is None:
        return ()
    possible = {
        key: np.where(study.columns[key].impossible(column), np.nan, column)
        for key, column in values.items()
    }
    withheld = np.zeros(len(x), bool)
    for key in study.check.optional:
        withheld |= study.columns[key].impossible(values[key])
    every = study.check.run(possible, known_ends(model), edits)
    findings = [finding.without(withheld) for finding in every if finding.target]
    if study.takes_standard and STANDARD in edits:
        findings += _fuzzy_grade(model, x, Standard.of(edits[STANDARD]))
    return tuple(findings)


def _fuzzy_grade(model: NamedModel, x: Floats, standard: Standard) -> list[Finding]:
    """Only where the model has every indicator of the standard."""
    headers = {role.name: role.header for role in model.roles}
    inputs = zip(model.trained.cases.inputs, x.T, strict=True)
    given = {headers.get(it.name, it.name): (it.unit, values) for it, values in inputs}
    if any(it.name not in given for it in standard.indicators):
        return []
    indicators = np.column_stack(
        [given[it.name][1] * factor(given[it.name][0], it.unit) for it in standard.indicators]
    )
    grade = standard.memberships(indicators).argmax(axis=1)
    grades = np.where(np.isnan(indicators).any(axis=1), np.nan, grade)
    return [Finding("fuzzy_grade", _("Fuzzy grade"), grades, target="grade", words=standard.grades)]
