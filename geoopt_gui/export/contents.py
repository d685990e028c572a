"""All that a workbook or a report says of a project, worked out once."""

from dataclasses import dataclass, field

from geoopt_gui.arrays import Floats
from geoopt_gui.dataset.classical import ClassicalCheck, checking
from geoopt_gui.export.text import demonstration_mark, stale_mark
from geoopt_gui.ground.assessment import Assessment, View, assess
from geoopt_gui.ground.surveys.back_analysis import BackAnalysis, back_analyse
from geoopt_gui.i18n import _, name_list
from geoopt_gui.learning.cases import Variable
from geoopt_gui.learning.evaluation.explanation import importances
from geoopt_gui.learning.evaluation.review import Review, review
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.progress import Job, Result, within
from geoopt_gui.project.answers import Answers, Predictor, answering
from geoopt_gui.project.project import Project
from geoopt_gui.studies import STUDIES
from geoopt_gui.studies.study import heading


@dataclass(eq=False)
class Contents:
    """`check` is of the known cases. `omissions` say what could not be worked out, and why."""

    project: Project
    review: Review | None = None
    importances: Floats | None = None
    answers: Answers | None = None
    check: ClassicalCheck | None = None
    ground: Assessment | None = None
    back_analysis: BackAnalysis | None = None
    omissions: list[str] = field(default_factory=list)

    @property
    def synthetic(self) -> bool:
        """Whether any part is."""
        project = self.project
        parts = project, project.site, project.site.survey, project.new_cases, project.comparison
        return any(part and part.synthetic for part in parts)

    @property
    def warnings(self) -> tuple[str, ...]:
        return marks(self.synthetic, self.project.model_is_stale)

    @property
    def cautions(self) -> tuple[str, ...]:
        """For wherever there are predictions."""
        if not self.review:
            return ()
        if not self.review.model.validated:
            return (self.review.verdicts[0].text,)
        verdicts = zip(self.review.model.cases.targets, self.review.verdicts, strict=True)
        names = name_list(target.title for target, it in verdicts if not it.beats_mean)
        return (_("Do not rely on these targets: {names}.").format(names=names),) if names else ()


def marks(synthetic: bool, stale: bool = False) -> tuple[str, ...]:
    return (*[demonstration_mark()] * synthetic, *[stale_mark()] * stale)


def heading_of(variable: Variable, project: Project) -> str:
    column = STUDIES[project.answering_study].columns.get(variable.name)
    return heading(column) if column else variable.caption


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
    if model and model.validated:
        contents.importances = yield from within(importances(model), 0.1, 0.3)
    if project.new_cases and len(project.new_cases.frame):
        job = answering(Predictor.of(project), project.new_cases)
        contents.answers = yield from part(_("New cases"), job, 0.3, 0.4)
    if (answers := contents.answers) and model and not answers.prediction:
        omit(_("Predictions"), answers.problems[0])
    if dataset and STUDIES[project.study].check:
        check = checking(dataset, project.study, project.thresholds)
        contents.check = yield from part(_("Classical check"), check, 0.4, 0.5)
    if site.panels:
        contents.ground = yield from part(_("Ground movement"), assess(site, View()), 0.5, 0.8)
    if site.panels and site.survey:
        contents.back_analysis = yield from part(_("Back-analysis"), back_analyse(site), 0.8, 1)
    return contents
