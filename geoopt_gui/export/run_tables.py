"""What a project is, and what is needed to repeat its run, for workbooks and reports."""

import platform
from collections.abc import Mapping
from datetime import date
from pathlib import PureWindowsPath
from typing import Any

import numpy as np
import pandas as pd

from geoopt_gui import __version__
from geoopt_gui.export.contents import Contents, heading_of
from geoopt_gui.export.data_tables import used_cases
from geoopt_gui.export.table import ExportTable
from geoopt_gui.i18n import _, name_list
from geoopt_gui.learning.methods import METHODS
from geoopt_gui.learning.model.trained import TrainedModel
from geoopt_gui.project.project import Project
from geoopt_gui.studies import STUDIES


def facts(contents: Contents) -> list[tuple[str, Any]]:
    project, cases = contents.project, used_cases(contents.project)
    rows: list[tuple[str, Any]] = []
    if cases is not None:
        rows += [
            (_("Study"), _(STUDIES[project.answering_study].title)),
            # Either kind of slash ends a folder's name, wherever the project was saved.
            (_("Source file"), PureWindowsPath(project.source).name),
            (_("Sheet"), project.dataset.table.sheet.name if project.dataset else ""),
            (_("Cases used"), len(cases)),
            (_("Held out for testing"), int(cases.held_out.sum())),
            (_("Inputs"), name_list(heading_of(it, project) for it in cases.inputs)),
            (_("Targets"), name_list(heading_of(it, project) for it in cases.targets)),
            (_("Model"), project.chosen.name if project.chosen else ""),
            (_("Method"), _method(project)),
        ]
    rows += [
        (_("New cases"), len(project.new_cases.frame) if project.new_cases else 0),
        (_("Panels"), len(project.site.panels)),
        (_("Buildings"), len(project.site.buildings.names)),
        (_("Date"), date.today().isoformat()),
        (_("Program"), f"GeoOpt {__version__}"),
    ]
    return [(item, value) for item, value in rows if value]


def settings_table(model: TrainedModel, level: float) -> ExportTable:
    settings = model.settings
    declared = {
        name: declaration
        for section in settings.sections.values()
        for name, declaration in section.declarations().items()
    }
    labels = {name: _(declaration.label) for name, declaration in declared.items()} | {
        "method": _("Method"),
        "optimiser": _("Swarm"),
        "trainer": _("Back-propagation"),
        "hidden_by_target": _("Hidden nodes by target"),
        "level": _("Level of the intervals"),
    }
    values = {"method": settings.method, "seed": None} | settings.flat() | {"level": level}
    words = {
        "method": _(METHODS[settings.method].title),
        "optimiser": _(settings.swarm.title) if settings.swarm else _("Not used"),
        "trainer": _(settings.bp.title) if settings.bp else _("Not used"),
        "hidden_by_target": _setting_text(
            {it.title: settings.network.widths_for(it.name) for it in model.cases.targets}
        ),
    }
    for name, value in values.items():
        if isinstance(value, bool):
            words[name] = _("Yes") if value else _("No")
        elif name in declared and declared[name].choices and name not in words:
            words[name] = _(declared[name].choices.get(str(value), ""))
    rows = [
        (labels[name], name, _setting_text(value), words.get(name, _setting_text(value)))
        for name, value in values.items()
        if value is not None and value != {}
    ]
    record = {
        _("Fingerprint of the data (SHA-256)"): model.fingerprint,
        _("Swarm evaluations"): str(model.log.evaluations),
        _("Training time (s)"): f"{model.log.seconds:.1f}",
        _("Exported with"): _versions(),
    }
    rows += [(label, "", text, text) for label, text in record.items()]
    note = _("Python and the command line take each setting under the name beside it.")
    frame = pd.DataFrame(rows, columns=[_("Setting"), _("Name"), _("Value"), _("In words")])
    return ExportTable(_("Settings"), frame, (note,))


def thresholds_table(project: Project) -> ExportTable:
    """The user's own figures, without which a classical check could not be repeated."""
    edited = STUDIES[project.study].own_thresholds(project.thresholds)
    rows = [(key, *row) for key, table in edited.items() for row in table]
    frame = pd.DataFrame(rows, dtype=object).rename(columns=lambda at: str(at or _("Table")))
    return ExportTable(_("Edited thresholds"), frame)


def _method(project: Project) -> str:
    if project.model is None:
        return _("No model has been trained.")
    return _(METHODS[project.model.settings.method].title)


def _setting_text(value: Any) -> str:
    if isinstance(value, Mapping):
        return "; ".join(f"{key}: {_setting_text(each)}" for key, each in value.items())
    return ", ".join(map(str, value)) if isinstance(value, tuple) else str(value)


def _versions() -> str:
    return f"GeoOpt {__version__}, Python {platform.python_version()}, NumPy {np.__version__}"
