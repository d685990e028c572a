"""A model's facts, members, settings and trends, for workbooks and reports."""

import platform
from collections.abc import Iterator, Mapping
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
from geoopt_gui.project.physics.known_cases import PhysicsReview
from geoopt_gui.project.project import Project
from geoopt_gui.studies import STUDIES
from geoopt_gui.views import physics, review


def facts(contents: Contents) -> list[tuple[str, Any]]:
    project, cases = contents.project, used_cases(contents.project)
    rows: list[tuple[str, Any]] = []
    if cases is not None:
        method = _("No model has been trained.")
        if project.model:
            method = _(METHODS[project.model.settings.method].title)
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
            (_("Method"), method),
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
    python = platform.python_version()
    record = {
        _("Fingerprint of the data (SHA-256)"): model.fingerprint,
        _("Swarm evaluations"): str(model.log.evaluations),
        _("Training time (s)"): f"{model.log.seconds:.1f}",
        _("Exported with"): f"GeoOpt {__version__}, Python {python}, NumPy {np.__version__}",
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


def _setting_text(value: Any) -> str:
    if isinstance(value, Mapping):
        return "; ".join(f"{key}: {_setting_text(each)}" for key, each in value.items())
    return ", ".join(map(str, value)) if isinstance(value, tuple) else str(value)


def kinds_tables(model: TrainedModel) -> Iterator[ExportTable]:
    if model.settings.validation.kinds == "mix":
        frame = pd.DataFrame(review.kinds_table(model))
        yield ExportTable(_("Kinds of member"), frame, (review.kinds_note(),), keys=2)


def recall_tables(model: TrainedModel, index: int) -> Iterator[ExportTable]:
    if classes := review.classes_table(model, index):
        name = _("Recall of {target}").format(target=model.cases.targets[index].title)
        yield ExportTable(name, pd.DataFrame(classes), review.classes_notes(model, index))


def physics_tables(found: PhysicsReview | None) -> Iterator[ExportTable]:
    if found and found.trends:
        frame = physics.trends_table(found).dropna(axis=1, how="all")
        notes = (physics.trends_note(),) if any(it.is_reversed for it in found.trends) else ()
        yield ExportTable(_("Expected trends"), frame, notes, keys=2)
    if found and found.scored:
        frame = physics.check_scores_table(found.scored)
        yield ExportTable(_("Model and check"), frame, tuple(physics.check_notes(found)), keys=2)
