"""A report's title and chapters. What decides comes first, and the evidence in appendices."""

from dataclasses import dataclass

from geoopt_gui.export.contents import Contents
from geoopt_gui.export.report import cases, estimate, findings, model, station
from geoopt_gui.export.report.blocks import Block, Blocks
from geoopt_gui.export.report.ground import basis, objects, results
from geoopt_gui.i18n import _
from geoopt_gui.project.report import CHAPTERS
from geoopt_gui.studies import CUSTOM, STUDIES
from geoopt_gui.views.report import STATION_CHAPTERS

_APPENDICES = (
    "buildings",
    "cases",
    "pegs",
    "remarks",
    "training",
    "comparison",
    "data",
    "settings",
)
_OF_THE_MODEL = ("predictions", "questions", "paper", "reliability")
_LANDSCAPE = ("buildings", "cases")


@dataclass(frozen=True)
class Chapter:
    """One chapter or appendix, ready to be set."""

    title: str
    blocks: list[Block]
    is_appendix: bool = False
    is_landscape: bool = False


def title_of(contents: Contents) -> str:
    project, study = contents.project, STUDIES[contents.project.answering_study]
    if contents.ground:
        has_buildings = contents.ground.damage
        return (
            _("Mining subsidence and damage to buildings")
            if has_buildings
            else _("Prediction of mining subsidence")
        )
    if not (project.model or contents.answers):
        if contents.stations:
            return _("Report on the observation station")
        if contents.estimation:
            return _("Estimate of the subsidence parameters")
    if study is CUSTOM:
        return _("Prediction report")
    return _("{study}: assessment report").format(study=_(study.title))


def chapters_of(contents: Contents) -> list[Chapter]:
    """A chapter that has nothing to say is left out, like one that is not ticked."""
    appendices = _APPENDICES + (STATION_CHAPTERS if contents.ground else ())
    appendices += _OF_THE_MODEL if contents.model_is_evidence else ()
    chapters = [Chapter(_("Findings"), list(findings.first_page(contents)))]
    blocks = _blocks_by_chapter(contents)
    for key, title in CHAPTERS.items():
        if key not in contents.project.report.left_out and (found := list(blocks.get(key, ()))):
            chapters.append(Chapter(_(title), found, key in appendices, key in _LANDSCAPE))
    return sorted(chapters, key=lambda it: it.is_appendix)


def _blocks_by_chapter(contents: Contents) -> dict[str, Blocks]:
    """They are generators, so a chapter that is left out costs nothing."""
    project = contents.project
    chapters = {
        "estimate": estimate.chapter(contents),
        "lines": station.lines(contents),
        "curves": station.curves(contents),
        "angles": station.angles(contents),
        "fit": station.fit(contents),
        "pegs": station.pegs(contents),
        "questions": cases.questions(contents.questions),
        "conclusions": findings.conclusions(contents),
        "remarks": findings.remarks(contents),
        "data": model.data(contents),
        "settings": model.settings(project),
    }
    if ground := contents.ground:
        chapters |= {
            "conditions": basis.conditions(ground),
            "parameters": basis.parameters(ground),
            "method": basis.method(ground),
            "maps": results.maps(ground, contents.ground_as_asked),
            "sections": results.sections(ground),
            "time": results.time(ground),
            "objects": objects.chapter(ground, "buildings" not in project.report.left_out),
            "scenarios": results.scenarios(ground.site, contents.scenarios),
            "buildings": objects.every_building(ground),
        }
    if (answers := contents.answers) and (answers.estimates or answers.findings):
        chapters["predictions"] = cases.predictions(answers, contents.questions)
        chapters["cases"] = cases.every_case(answers)
    if review := contents.review:
        chapters["reliability"] = model.reliability(review, contents)
        chapters["training"] = model.training(review, project.answering_study)
    if project.reproduction:
        chapters["paper"] = model.paper(project.reproduction)
    if project.comparison:
        chapters["comparison"] = model.comparison(project.comparison, project)
    return chapters
