"""The answers to all of a project's saved questions, for its exports."""

from dataclasses import dataclass, field

from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.progress import Job, Result
from geoopt_gui.project.answers import Answers
from geoopt_gui.project.question_setup import Questions
from geoopt_gui.project.questions import defaults
from geoopt_gui.project.questions.case import Case
from geoopt_gui.project.questions.chance import Chance, sampling
from geoopt_gui.project.questions.outside_test import OutsideTest, outside_test_of
from geoopt_gui.project.questions.overview import Batch, batch_of
from geoopt_gui.project.questions.solve import Solved, solving
from geoopt_gui.project.questions.sweep import Sweep, Tornado, varying


@dataclass(eq=False)
class QuestionResults:
    """Each is None if it was not asked. `refusals` say why one that was asked has no answer."""

    batch: Batch | None = None
    test: OutsideTest | None = None
    what_if: Sweep | Tornado | None = None
    solved: Solved | None = None
    chance: Chance | None = None
    refusals: list[Problem] = field(default_factory=list)


def answering_questions(answers: Answers, questions: Questions) -> Job[QuestionResults]:
    rows = len(answers.table.frame)
    replies = QuestionResults(batch_of(answers, questions.overview) if rows > 1 else None)
    replies.test = outside_test_of(answers)
    case = Case.answered_in(answers, questions.row if questions.row < rows else 0)
    if case is None:
        return replies

    def reply(job: Job[Result]) -> Job[Result | None]:
        try:
            return (yield from job)
        except ProblemError as error:
            # A question that still waits for its value was only looked at.
            if error.problem.code != "no-value":
                replies.refusals.append(error.problem)
            return None

    if questions.what_if:
        what_if = defaults.adapted_what_if(case, questions.what_if)
        replies.what_if = yield from reply(varying(case, what_if))
    if questions.goal:
        replies.solved = yield from reply(
            solving(case, defaults.adapted_goal(case, questions.goal))
        )
    if questions.event:
        event = defaults.adapted_event(case, questions.event)
        replies.chance = yield from reply(sampling(case, event))
    return replies
