"""The Word report, outside the window. It joins the api's job to the window's own plots."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from geoopt_gui.api import export
from geoopt_gui.api.model import Model
from geoopt_gui.ground.assessment import Assessment, View
from geoopt_gui.ground.surveys.station import Station
from geoopt_gui.progress import Job, finish
from geoopt_gui.project.file import load_project
from geoopt_gui.project.project import Project
from geoopt_gui.ui.report_figures import draw


def export_report(
    model: Model | str | Path,
    path: str | Path,
    new_cases: Any = None,
    *,
    columns: Mapping[str, str | None] | None = None,
    leave_out: Sequence[str] | None = None,
    **cover: object,
) -> None:
    """Write the Word report of a model or a project file, with predictions for any `new_cases`.

    `cover` takes project, client, author, checker and date, and `leave_out` the keys of chapters.
    What is not given is as the project keeps it. It needs no display.
    """
    if not isinstance(model, Model):
        model = Model(load_project(model))
    project = model.with_report(leave_out, **cover).project_with(new_cases, columns)
    finish(reporting(project, path))


def reporting(
    project: Project, path: str | Path, view: View | None = None, earlier: Assessment | None = None
) -> Job[None]:
    return export.export_report(project, path, draw, view, earlier)


def reporting_station(project: Project, station: Station, path: str | Path) -> Job[None]:
    return export.export_station_report(project, station, path, draw)
