"""The workbook and the report, as every front end starts them."""

from collections.abc import Callable
from pathlib import Path

from geoopt_gui.api.surveys import fitted_account
from geoopt_gui.dataset.classical import checking
from geoopt_gui.export.contents import Contents
from geoopt_gui.export.report.chapters import Figure, write_report
from geoopt_gui.export.sheets import write_workbook
from geoopt_gui.export.workbook.results import worksheets
from geoopt_gui.ground.assessment import View, assess
from geoopt_gui.ground.scenarios.comparison import compare_scenarios
from geoopt_gui.i18n import _
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.progress import Job, Result, within
from geoopt_gui.project.answers import Predictor, answering
from geoopt_gui.project.physics.known_cases import reviewing_physics
from geoopt_gui.project.project import Project
from geoopt_gui.project.questions.replies import replying
from geoopt_gui.studies import STUDIES
from geoopt_gui.views.review import review


def export_workbook(project: Project, path: str | Path) -> Job[None]:
    contents = yield from within(gather(project), 0, 0.2)
    yield from within(write_workbook(path, worksheets(contents)), 0.2, 1)


def export_report(
    project: Project, path: str | Path, figures: Callable[[Contents], Job[list[Figure]]]
) -> Job[None]:
    """`figures` is `ui.report_figures.report_figures`, which this layer cannot import."""
    contents = yield from within(gather(project), 0, 0.3)
    drawn = yield from within(figures(contents), 0.3, 0.8)
    yield from within(write_report(contents, drawn, path), 0.8, 1)


def gather(project: Project) -> Job[Contents]:
    model, dataset, site = project.model, project.dataset, project.site
    if not (model or dataset or project.new_cases or site.panels):
        message = _("There is nothing to export yet. Open a table or a mine plan first.")
        raise ProblemError("nothing-to-export", message)
    contents = Contents(project)

    def omit(title: str, cause: Problem) -> None:
        contents.omissions.append(_("Left out: {part}. {cause}").format(part=title, cause=cause))

    def part(title: str, job: Job[Result], start: float, end: float) -> Job[Result | None]:
        try:
            return (yield from within(job, start, end))
        except ProblemError as error:
            omit(title, error.problem)
            return None

    if model:
        contents.review = yield from within(review(model), 0, 0.1)
    if project.chosen:
        physics = reviewing_physics(project.chosen, project.thresholds)
        contents.physics = yield from within(physics, 0.1, 0.15)
    if project.new_cases and len(project.new_cases.frame):
        job = answering(Predictor.of(project), project.new_cases)
        contents.answers = yield from part(_("New cases"), job, 0.3, 0.4)
    if (answers := contents.answers) and model and not answers.prediction:
        omit(_("Predictions"), answers.problems[0])
    if answers:
        contents.replies = yield from within(replying(answers, project.questions), 0.4, 0.4)
        for refusal in contents.replies.refusals:
            omit(_("Further questions"), refusal)
    if dataset and STUDIES[project.study].check:
        check = checking(dataset, project.study, project.thresholds)
        contents.check = yield from part(_("Classical check"), check, 0.4, 0.5)
    if site.panels:
        contents.ground = yield from part(_("Ground movement"), assess(site, View()), 0.5, 0.7)
    if contents.ground and site.scenarios:
        contents.scenarios = (
            yield from part(_("Scenarios"), compare_scenarios(site), 0.7, 0.8)
        ) or ()
    for station in site.stations if site.panels else ():
        fitting = fitted_account(station, site.panels, dataset, project.thresholds)
        if account := (yield from part(_("Back-analysis"), fitting, 0.8, 1)):
            contents.stations.append(account)
    return contents
