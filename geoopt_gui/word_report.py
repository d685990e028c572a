"""The Word report, outside the window. It joins the api's job to the window's own plots."""

from pathlib import Path
from typing import Any

from geoopt_gui.api import export
from geoopt_gui.api.model import Model
from geoopt_gui.progress import Job, finish
from geoopt_gui.project.project import Project
from geoopt_gui.ui.plots.pictures import ensure_application
from geoopt_gui.ui.report_figures import report_figures


def export_report(model: Model, path: str | Path, new_cases: Any = None) -> None:
    """Write the Word report, with predictions for any `new_cases`. It needs no display."""
    finish(reporting(model.project_with(new_cases), path))


def reporting(project: Project, path: str | Path) -> Job[None]:
    ensure_application()
    return export.export_report(project, path, report_figures)
