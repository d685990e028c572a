"""The notice that what is shown rests on synthetic data."""

from typing import Literal

from geoopt_gui.i18n import _
from geoopt_gui.project.project import Project
from geoopt_gui.studies.subsidence import SUBSIDENCE

Subject = Literal["cases", "estimate", "plan", "stations"]
"""The part of a project that a page shows."""


def demonstration_notice(from_standard: bool = False) -> str:
    if from_standard:
        return _("Drawn from your grading standard")
    return _("Demonstration data, not for design")


def notice_for(project: Project, subject: Subject) -> str:
    """Empty where the data are real."""
    site, dataset = project.site, project.dataset
    is_synthetic = {
        "cases": project.synthetic,
        "estimate": dataset and dataset.table.synthetic and project.study == SUBSIDENCE.key,
        "plan": site.synthetic,
        "stations": site.synthetic or any(station.synthetic for station in site.stations),
    }
    if not is_synthetic[subject]:
        return ""
    return demonstration_notice(subject == "cases" and project.from_standard)
