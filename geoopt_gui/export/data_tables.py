"""The cases as they were used, and what the checks found, for workbooks and reports."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from geoopt_gui.dataset.classical import ClassicalCheck
from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.dataset.roles import ROLES, ROW_STATES, rows_in
from geoopt_gui.export.contents import heading_of
from geoopt_gui.export.table import ExportTable
from geoopt_gui.i18n import N_, _
from geoopt_gui.learning.cases import Cases
from geoopt_gui.learning.model.prediction import as_labels
from geoopt_gui.problems import Problem
from geoopt_gui.project.answers import Answers
from geoopt_gui.project.project import Project
from geoopt_gui.views.frames import Columns, frame_of
from geoopt_gui.views.problems import problem_rows


def case_columns(sheet_rows: Any, names: tuple[str, ...]) -> Columns:
    """The row in the user's sheet, and the name if cases have one."""
    rows: Columns = [(_("Row"), np.asarray(sheet_rows) + 1)]
    return [*rows, (_("Case"), np.array(names, object))] if any(names) else rows


def current_dataset(project: Project) -> Dataset | None:
    """The project's dataset, unless the model was trained on other data."""
    model = project.chosen
    return None if model and not project.has_cases_of(model) else project.dataset


def used_cases(project: Project) -> Cases | None:
    if project.model:
        return project.model.cases
    return project.dataset.assembly.cases if project.dataset else None


def data_table(project: Project, cases: Cases) -> ExportTable:
    """Every row in the model's units, with how it was used in the last column."""
    dataset = current_dataset(project)
    notes = [_("The values are in the units that the model uses. Row is the row in the source.")]
    if dataset:
        every = dataset.assembly
        rows, names = dataset.table.frame.index.to_numpy(), every.values.names
        variables, values = (*every.inputs, *every.targets), (*every.x.T, *every.y.T)
        uses = {
            ROW_STATES["wrong"]: every.wrong,
            N_("Excluded: an impossible value"): every.kept_out,
            N_("Excluded: no target"): every.lacks_targets,
            ROW_STATES["included"]: rows_in(dataset.table, dataset.row_states, "included"),
        }
        groups = [role.header for role in dataset.roles if role.role == "group"]
        extra: Columns = [(header, dataset.table.frame[header].to_numpy()) for header in groups]
    else:
        rows, names, uses, extra = cases.sheet_rows, cases.names, {}, []
        variables, values = (*cases.inputs, *cases.targets), (*cases.x.T, *cases.y.T)
        notes.append(_("These rows trained the model. The table has been changed since."))
    uses = {
        ROW_STATES["held_out"]: np.isin(rows, cases.sheet_rows[cases.held_out]),
        ROW_STATES["poor_fit"]: np.isin(rows, cases.sheet_rows[cases.poor_fit]),
    } | uses
    words = np.array([*map(_, uses), _("Used")], object)
    columns = [
        *case_columns(rows, names),
        *extra,
        *(
            (heading_of(variable, project), as_labels(variable, column))
            for variable, column in zip(variables, values, strict=True)
        ),
        (_("Note"), words[np.select(list(uses.values()), range(len(uses)), len(uses))]),
    ]
    return ExportTable(_("Data"), frame_of(columns), tuple(notes))


def roles_table(project: Project, dataset: Dataset) -> ExportTable:
    variables = {it.name: it for it in (*dataset.assembly.inputs, *dataset.assembly.targets)}
    rows = []
    for role in dataset.roles:
        variable = variables.pop(role.name, None) if role.role in ("input", "target") else None
        used_as = heading_of(variable, project) if variable else ""
        rows.append((role.header, role.unit, _(ROLES[role.role]), used_as))
    rows += [("", "", _("Derived"), heading_of(it, project)) for it in variables.values()]
    headers = [_("Column in the source"), _("Unit"), _("Role"), _("Used as")]
    return ExportTable(_("Columns"), pd.DataFrame(rows, columns=headers))


def problems_table(name: str, problems: Iterable[Problem]) -> ExportTable:
    return ExportTable(name, pd.DataFrame(problem_rows(problems)))


def check_table(check: ClassicalCheck, sheet_rows: Any) -> ExportTable:
    findings = [(str(name), it.to_numpy()) for name, it in check.frame(titled=True).items()]
    frame = frame_of([*case_columns(sheet_rows, check.names), *findings])
    gaps = [it.message for it in check.problems if it.code == "check-incomplete"]
    return ExportTable(_("Classical check"), frame, (check.title, *check.notes, *gaps))


def interval_notes(answers: Answers) -> tuple[str, ...]:
    if all(it.low is None or np.isnan(it.low).all() for it in answers.estimates):
        return ()
    note = _("The intervals are at {percent:g} %, from the errors on unseen cases.")
    return (note.format(percent=100 * answers.predictor.level),)
