"""All that a workbook or a report says of a project, worked out once."""

from dataclasses import dataclass, field

from geoopt_gui.dataset.classical import ClassicalCheck
from geoopt_gui.dataset.estimate.estimation import Estimation
from geoopt_gui.export.text import demonstration_mark
from geoopt_gui.ground.assessment import Assessment, Outcome
from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import Variable
from geoopt_gui.learning.evaluation.caveats import reliance_problems
from geoopt_gui.project.answers import Answers
from geoopt_gui.project.physics.known_cases import PhysicsReview
from geoopt_gui.project.project import Project
from geoopt_gui.project.questions.results import QuestionResults
from geoopt_gui.studies import STUDIES
from geoopt_gui.studies.study import long_title
from geoopt_gui.studies.subsidence import SUBSIDENCE
from geoopt_gui.views.physics import reversals_in_brief
from geoopt_gui.views.review import Review
from geoopt_gui.views.station.results import StationResults


@dataclass(eq=False)
class Contents:
    """A project with its results.

    `check` is of the known cases, for the workbook.
    `ground` is the settled trough, and `ground_as_asked` that on a
    chosen day or along an azimuth. `omissions` say what could not be worked out, and why.
    """

    project: Project
    review: Review | None = None
    physics: PhysicsReview | None = None
    answers: Answers | None = None
    questions: QuestionResults = field(default_factory=QuestionResults)
    check: ClassicalCheck | None = None
    ground: Assessment | None = None
    ground_as_asked: Assessment | None = None
    estimation: Estimation | None = None
    scenarios: tuple[Outcome, ...] = ()
    stations: list[StationResults] = field(default_factory=list)
    omissions: list[str] = field(default_factory=list)

    @property
    def synthetic(self) -> bool:
        """Whether any part is."""
        project = self.project
        of_the_table = project, project.comparison, project.reproduction
        return self._has_made_up_parts or any(part and part.synthetic for part in of_the_table)

    @property
    def from_standard(self) -> bool:
        """Whether all that is synthetic was drawn from the user's grading standard."""
        return self.project.from_standard and not self._has_made_up_parts

    @property
    def mark(self) -> str:
        return demonstration_mark(self.from_standard) if self.synthetic else ""

    @property
    def warnings(self) -> tuple[str, ...]:
        return self.marks(self.synthetic, of_model=True)

    def marks(self, synthetic: bool, of_model: bool = False) -> tuple[str, ...]:
        """What must stand above a part that is synthetic, or whose model is out of date."""
        marks = [demonstration_mark(self.from_standard)] if synthetic else []
        if of_model and self.project.model_is_stale:
            marks.append(
                _(
                    "The model is out of date: the data or the settings have changed since it was "
                    "trained."
                )
            )
        return tuple(marks)

    @property
    def model_is_evidence(self) -> bool:
        """Whether the model only stands behind the parameters of the ground movement."""
        return self.ground is not None and self.project.answering_study == SUBSIDENCE.key

    @property
    def _has_made_up_parts(self) -> bool:
        site = self.project.site
        return any(it and it.synthetic for it in (site, *site.stations, self.project.new_cases))

    @property
    def cautions(self) -> tuple[str, ...]:
        """Targets that are unreliable or go against physics, for wherever there are predictions."""
        problems = reliance_problems(self.review.model) if self.review else ()
        reversals = reversals_in_brief(self.physics) if self.physics else ""
        return *(problem.message for problem in problems), *filter(None, [reversals])


def heading_of(variable: Variable, project: Project) -> str:
    return long_title(variable, STUDIES[project.answering_study])
