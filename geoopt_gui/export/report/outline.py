"""A report's title and chapters. What decides comes first, and the evidence in appendices."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from geoopt_gui.export.contents import Contents
from geoopt_gui.export.report import cases, estimate, findings, model, station
from geoopt_gui.export.report.blocks import Block
from geoopt_gui.export.report.ground import basis, objects, results
from geoopt_gui.i18n import _
from geoopt_gui.project.report import CHAPTERS
from geoopt_gui.studies import CUSTOM, STUDIES
from geoopt_gui.views.report import STATION_CHAPTERS

_WRITERS: dict[str, Callable[[Contents], Iterable[Block]]] = {
    "estimate": estimate.chapter,
    "conditions": basis.conditions,
    "parameters": basis.parameters,
    "method": basis.method,
    "maps": results.maps,
    "sections": results.sections,
    "time": results.time,
    "objects": objects.chapter,
    "scenarios": results.scenarios,
    "buildings": objects.every_building,
    "lines": station.lines,
    "curves": station.curves,
    "angles": station.angles,
    "fit": station.fit,
    "predictions": cases.predictions,
    "questions": cases.questions,
    "paper": model.paper,
    "reliability": model.reliability,
    "conclusions": findings.conclusions,
    "cases": cases.every_case,
    "pegs": station.pegs,
    "remarks": findings.remarks,
    "training": model.training,
    "comparison": model.comparison,
    "data": model.data,
    "settings": model.settings,
}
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
    return _("{study}: report").format(study=_(study.title))


def chapters_of(contents: Contents) -> list[Chapter]:
    """A chapter that has nothing to say is left out, like one that is not ticked."""
    appendices = _APPENDICES + (STATION_CHAPTERS if contents.ground else ())
    appendices += _OF_THE_MODEL if contents.model_is_evidence else ()
    chapters = [Chapter(_("Findings"), list(findings.first_page(contents)))]
    for key, title in CHAPTERS.items():
        if key not in contents.project.report.left_out and (found := list(_WRITERS[key](contents))):
            chapters.append(Chapter(_(title), found, key in appendices, key in _LANDSCAPE))
    return sorted(chapters, key=lambda it: it.is_appendix)
