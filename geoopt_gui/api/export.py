"""The workbook and the report, as every front end starts them."""

from dataclasses import replace
from pathlib import Path

from geoopt_gui.api.estimate import estimating_face
from geoopt_gui.api.surveys import fitting_station, measuring_station
from geoopt_gui.dataset.classical import checking
from geoopt_gui.export.contents import Contents
from geoopt_gui.export.report.writing import Draw, write_report
from geoopt_gui.export.sheets import write_workbook
from geoopt_gui.export.workbook.results import worksheets
from geoopt_gui.ground.assessment import Assessment, View, assess, compare_scenarios
from geoopt_gui.ground.site import Site
from geoopt_gui.ground.surveys.station import Station
from geoopt_gui.i18n import _
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.progress import Job, Result, within
from geoopt_gui.project.answers import Predictor, answering
from geoopt_gui.project.physics.known_cases import reviewing_physics
from geoopt_gui.project.project import Project
from geoopt_gui.project.questions.results import answering_questions
from geoopt_gui.studies import STUDIES
from geoopt_gui.tables.sheet import Table
from geoopt_gui.views.report import has_results
from geoopt_gui.views.review import review


def export_workbook(project: Project, path: str | Path) -> Job[None]:
    contents = yield from within(_gather(project), 0, 0.15)
    if project.dataset and STUDIES[project.study].check:
        check = checking(project.dataset, project.study, project.thresholds)
        contents.check = yield from within(_part(contents, _("Classical check"), check), 0.15, 0.2)
    yield from within(write_workbook(path, worksheets(contents)), 0.2, 1)


def export_report(
    project: Project,
    path: str | Path,
    draw: Draw,
    view: View | None = None,
    earlier: Assessment | None = None,
) -> Job[None]:
    """`draw` is `ui.report_figures.draw`, which this layer cannot import.

    The report is on the settled trough. A `view` with a day or an azimuth adds its own maps.
    What an `earlier` assessment of the site holds is not worked out again.
    """
    view, dataset = view or View(), project.dataset
    contents = yield from within(
        _gather(project, replace(view, day=None, azimuth=None), earlier), 0, 0.3
    )
    if contents.ground and (view.day or view.azimuth is not None):
        job = assess(project.site, view, steps=())
        contents.ground_as_asked = yield from within(job, 0.3, 0.35)
    if project.face.values():
        job_of_face = _part(contents, _("Estimate of the parameters"), estimating_face(project))
        if estimate := (yield from within(job_of_face, 0.35, 0.4)):
            contents.estimation = estimate.estimation
    others = project.model, project.new_cases, project.reproduction, project.site.panels
    if dataset and STUDIES[project.study].check and not (any(others) or contents.estimation):
        # The classical check of the table's own rows is then the report's subject.
        yield from within(_add_answers(contents, dataset.table), 0.4, 0.4)
    yield from within(write_report(contents, draw, path), 0.4, 1)


def export_station_report(
    project: Project, station: Station, path: str | Path, draw: Draw
) -> Job[None]:
    """On one station alone. The project gives its panels, its estimate and its cover."""
    site = Site(project.site.panels, stations=(station,))
    contents = Contents(Project(site=site, report=project.report))
    yield from within(_add_station(contents, project, station), 0, 0.4)
    yield from within(write_report(contents, draw, path), 0.4, 1)


def _gather(
    project: Project, view: View | None = None, earlier: Assessment | None = None
) -> Job[Contents]:
    site = project.site
    if not has_results(project):
        message = _("There is nothing to export yet. Open a table or a mine plan first.")
        raise ProblemError("nothing-to-export", message)
    contents = Contents(project)

    if model := project.chosen:
        contents.review = yield from within(review(model.trained), 0, 0.1)
        contents.physics = yield from within(reviewing_physics(model, project.thresholds), 0.1, 0.3)
    if project.new_cases and len(project.new_cases.frame):
        yield from within(_add_answers(contents, project.new_cases), 0.3, 0.5)
    if site.panels:
        assessing = assess(site, view or View(), earlier=earlier)
        contents.ground = yield from within(
            _part(contents, _("Ground movement"), assessing), 0.5, 0.7
        )
    if contents.ground and site.scenarios:
        comparing = _part(contents, _("Scenarios"), compare_scenarios(site))
        contents.scenarios = (yield from within(comparing, 0.7, 0.8)) or ()
    for station in site.stations:
        yield from within(_add_station(contents, project, station), 0.8, 1)
    return contents


def _add_answers(contents: Contents, table: Table) -> Job[None]:
    project = contents.project
    answers = yield from _part(contents, _("New cases"), answering(Predictor.of(project), table))
    if answers is None:
        return
    if project.model and not answers.prediction:
        _omit(contents, _("Predictions"), answers.problems[0])
    contents.answers = answers
    contents.questions = yield from answering_questions(answers, project.questions)
    for refusal in contents.questions.refusals:
        _omit(contents, _("Further questions"), refusal)


def _add_station(contents: Contents, project: Project, station: Station) -> Job[None]:
    """One that cannot be fitted still has its readings."""
    panels = project.site.panels
    fitting = fitting_station(station, panels, project)
    results = yield from _part(contents, _("Back-analysis"), fitting)
    results = results or (
        yield from _part(contents, station.name, measuring_station(station, panels))
    )
    if results:
        contents.stations.append(results)


def _part(contents: Contents, title: str, job: Job[Result]) -> Job[Result | None]:
    """A part that cannot be worked out is left out, and the export says why."""
    try:
        return (yield from job)
    except ProblemError as error:
        _omit(contents, title, error.problem)
        return None


def _omit(contents: Contents, title: str, cause: Problem) -> None:
    contents.omissions.append(_("Left out: {part}. {cause}").format(part=title, cause=cause))
