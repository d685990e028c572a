"""What value do I need?"""

from geoopt_gui.i18n import _
from geoopt_gui.project.question_setup import Goal
from geoopt_gui.project.questions.case import Case
from geoopt_gui.project.questions.results import adapted_goal
from geoopt_gui.project.questions.solve import Solved, solving
from geoopt_gui.ui.pages.predict.questions.tab import Headlines, QuestionTab, input_titles
from geoopt_gui.ui.plots.sweep_curve import CurvePlot
from geoopt_gui.ui.session import Session
from geoopt_gui.ui.widgets.controls import Choice
from geoopt_gui.ui.widgets.layout import STRETCH, column, framed, row
from geoopt_gui.ui.widgets.symbols import SymbolChoice
from geoopt_gui.ui.widgets.text import label
from geoopt_gui.views.questions import solve


class GoalTab(QuestionTab[Goal, Solved]):
    """The values of one input that meet a goal, above the curve that they lie on."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, "goal", Goal(), adapted_goal, solving)
        self.vary, self.label = SymbolChoice(_("Input")), Choice(name=_("Class"))
        self.side = Choice({"above": _("at least"), "below": _("at most")}, _("Limit"))
        self.value = self.number_box(_("Value"), 80)
        self.headlines, self.plot = Headlines(), CurvePlot()
        find, wanted = label(_("Solve for"), wrap=False), label(_("Goal"), wrap=False)
        goal = wanted, self.target, self.side, self.value, self.label
        controls = row(find, self.vary, *goal, STRETCH, gap=8)
        self.lay_out(column(controls, self.headlines, (framed(self.plot), 1), gap=6))
        self.vary.chosen.connect(lambda name: self.change(vary=name))
        self.target.chosen.connect(lambda name: self.change(target=name, value=None, side=None))
        self.side.chosen.connect(lambda side: self.change(side=side))
        self.label.chosen.connect(lambda text: self.change(label=text))
        self.value.entered.connect(lambda value: self.change(value=value))

    def show_question(self, case: Case, question: Goal) -> None:
        place = case.target_place(question.target)
        target = case.targets[place]
        self.vary.set_options(input_titles(case, case.numbers))
        self.label.set_options({str(it): solve.class_goal(target, it) for it in target.levels})
        self.vary.set_key(question.vary)
        self.target.set_key(question.target)
        self.side.set_key(question.side)
        self.label.set_key(question.label)
        self.value.show_value(question.value, case.usual_limit(place))
        self.label.setVisible(bool(target.levels))
        for control in (self.side, self.value):
            control.setVisible(not target.levels)

    def show_answer(self, answer: Solved) -> None:
        self.plot.draw_solved(answer)
        self.headlines.show_lines(solve.headlines(answer))
        text = _("The cautious value allows for the model's error, but not for uncertain inputs.")
        self.tell(solve.solve_problems(answer), text)

    def clear(self) -> None:
        self.plot.reset()
        self.headlines.show_lines([])
