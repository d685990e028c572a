"""Whether a table that is opened belongs to the open project, or starts a clean one."""

from dataclasses import replace

from geoopt_gui.project.project import Project
from geoopt_gui.studies import CUSTOM
from geoopt_gui.studies.subsidence import SUBSIDENCE


def awaits_table(project: Project, study: str) -> bool:
    """Whether the project has no cases yet, and nothing in it is about another study."""
    fits_the_mine = study in (SUBSIDENCE.key, CUSTOM.key) or not project.site.panels
    return project.dataset is None and project.study in (CUSTOM.key, study) and fits_the_mine


def has_work_for(project: Project, study: str) -> bool:
    """Whether the project holds real work that another table of this study could go on with."""
    has_models = any(not model.trained.cases.synthetic for model in project.models)
    has_mine = bool(project.site.panels) and not project.site.synthetic
    has_mine |= bool(project.face.values()) or any(not it.synthetic for it in project.site.stations)
    return project.study == study and (has_models or has_mine)


def with_table_of(project: Project, opened: Project) -> Project:
    return replace(
        project,
        study=opened.study,
        source=opened.source,
        dataset=opened.dataset,
        thresholds=project.thresholds | opened.thresholds,
    )
