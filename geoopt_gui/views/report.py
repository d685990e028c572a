"""Which chapters a project's report can have, before anything is worked out."""

from geoopt_gui.project.project import Project
from geoopt_gui.project.report import CHAPTERS

STATION_CHAPTERS = ("lines", "curves", "angles", "fit")
STATION_REPORT = (*STATION_CHAPTERS, "conclusions", "pegs", "remarks")
MOST_BUILDINGS_IN_CHAPTER = 30
MOST_CASES_SIDE_BY_SIDE = 4


def has_results(project: Project) -> bool:
    site = project.site
    parts = project.models, project.dataset, project.new_cases, project.reproduction
    return bool(any(parts) or site.panels or site.stations or project.face.values())


def chapters_offered(project: Project) -> list[str]:
    site, model, asked = project.site, project.model, project.questions
    new_cases = len(project.new_cases.frame) if project.new_cases else 0
    # With no model and no new cases, the classical check answers for the table itself.
    cases = new_cases or (len(project.dataset.table.frame) if project.dataset and not model else 0)
    of_the_trough = "conditions", "parameters", "method", "maps", "sections", "time"
    needs: dict[str, object] = {
        **dict.fromkeys(of_the_trough, site.panels),
        **dict.fromkeys((*STATION_CHAPTERS, "pegs"), site.stations),
        **dict.fromkeys(("reliability", "training"), model),
        "remarks": site.panels or site.stations,
        "estimate": project.face.values(),
        "objects": site.panels and (site.buildings.names or site.lines or site.towers),
        "buildings": site.panels and len(site.buildings.names) > MOST_BUILDINGS_IN_CHAPTER,
        "scenarios": site.panels and site.scenarios,
        "predictions": cases,
        "cases": cases > MOST_CASES_SIDE_BY_SIDE,
        "questions": model and new_cases and (asked.what_if or asked.goal or asked.event),
        "paper": project.reproduction,
        "comparison": project.comparison,
        "data": model or project.dataset,
        "settings": model or project.thresholds,
    }
    return [key for key in CHAPTERS if needs.get(key, True)]
