"""The views of one target's results."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget

from geoopt_gui.dataset.marking import with_cases_marked
from geoopt_gui.dataset.roles import RowState
from geoopt_gui.i18n import _, prose
from geoopt_gui.learning.cases import column_names
from geoopt_gui.learning.evaluation import explanation, scores
from geoopt_gui.learning.methods import METHODS
from geoopt_gui.learning.model.head import likeliest
from geoopt_gui.progress import as_job
from geoopt_gui.ui.plots.explanation import ComponentsPlot, ImportancePlot, ResponsePlot
from geoopt_gui.ui.plots.fit import AgreementPlot, ConfusionPlot, ResidualPlot, RocPlot
from geoopt_gui.ui.session import Session
from geoopt_gui.ui.widgets.controls import button
from geoopt_gui.ui.widgets.layout import column, framed, row, scrolling
from geoopt_gui.ui.widgets.notices import Notices
from geoopt_gui.ui.widgets.symbols import SymbolChoice
from geoopt_gui.ui.widgets.table import FrameView
from geoopt_gui.ui.widgets.text import label
from geoopt_gui.views.review import (
    Review,
    classes_notes,
    classes_table,
    components_table,
    kinds_note,
    kinds_table,
)


class ResultsTab(QWidget):
    """One view of one target's results."""

    def draw(self, review: Review, target: int) -> None:
        raise NotImplementedError


class AgreementTab(ResultsTab):
    """Measured against predicted, as plots and by row."""

    def __init__(self) -> None:
        super().__init__()
        self.agreement, self.residuals = AgreementPlot(), ResidualPlot()
        self.confusion, self.table = ConfusionPlot(), FrameView()
        plots = row((self.agreement, 1), (self.residuals, 1), (self.confusion, 1))
        self.setLayout(row((framed(plots), 4), (self.table, 3)))

    def draw(self, review: Review, target: int) -> None:
        cases, answers = review.model.cases, review.answers[target]
        variable, measured = cases.targets[target], cases.y[:, target]
        self.table.set_frame(review.rows_table(target, scores.answered(measured, answers)))
        self.confusion.setVisible(bool(variable.levels))
        for plot in (self.agreement, self.residuals):
            plot.setVisible(not variable.levels)
            if not variable.levels:
                plot.draw(cases, target, answers)
        if variable.levels:
            self.confusion.draw(
                variable,
                scores.confusion_matrix(measured, likeliest(answers), len(variable.levels)),
            )


class ClassesTab(ResultsTab):
    """How often each class is found, and its ROC curve."""

    def __init__(self) -> None:
        super().__init__()
        self.roc, self.table, self.note = RocPlot(), FrameView(), label(role="muted")
        self._picture = framed(self.roc)
        self.setLayout(row((self._picture, 1), (column((self.table, 1), self.note, gap=6), 2)))

    def draw(self, review: Review, target: int) -> None:
        model = review.model
        self.table.set_frame(classes_table(model, target))
        self.note.setText(prose(classes_notes(model, target)))
        self._picture.setVisible(model.has_cases)
        if model.has_cases:
            self.roc.draw(model.cases, target, model.left_out[target])


class KindsTab(ResultsTab):
    """Each kind of member's share and own score."""

    def __init__(self) -> None:
        super().__init__()
        self.table = FrameView()
        alone = _("To train one kind alone, choose it as the method on the Train page.")
        self.setLayout(column((self.table, 1), label(prose([kinds_note(), alone]), "muted"), gap=6))

    def draw(self, review: Review, target: int) -> None:
        self.table.set_frame(kinds_table(review.model, [target]))


class DriversTab(ResultsTab):
    """Each input's importance, and the response to one of them."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.importance, self.response, self.input = (
            ImportancePlot(),
            ResponsePlot(),
            SymbolChoice(_("Response to")),
        )
        self.input.chosen.connect(self._trace)
        caution = label(_("These show what the model has learnt, not cause and effect."), "muted")
        plots = row((framed(self.importance), 1), (framed(self.response), 1))
        chooser = row((caution, 1), label(_("Response to"), wrap=False), self.input)
        self.setLayout(column((plots, 1), chooser, gap=6))

    def draw(self, review: Review, target: int) -> None:
        self._model, self._target = review.model, target
        self.importance.reset()
        self.response.reset()
        model, cases = review.model, review.model.cases
        growth = explanation.importances(model)
        if model.validated:
            self.importance.draw(cases.inputs, cases.targets[self._target], growth[self._target])
        else:
            self.importance.set_labels("", "", _("Importance needs 2 folds or more"))
        self.input.set_options({at: each.symbol for at, each in enumerate(cases.inputs)})
        self.input.choose(int(np.nan_to_num(growth[self._target]).argmax()))

    def _trace(self, varied: int) -> None:
        model, target = self._model, self._target
        job = as_job(
            _("Weighing the inputs"), lambda: explanation.response_curve(model, target, varied)
        )
        variables = model.cases.inputs[varied], model.cases.targets[target]
        self._session.run_beside(job, lambda curve: self.response.draw(*variables, *curve))


class WorstRowsTab(ResultsTab):
    """The rows that were furthest off, which the user may exclude."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.table = FrameView()
        self.table.setSelectionBehavior(FrameView.SelectionBehavior.SelectRows)
        self.buttons = {
            "poor_fit": button(_("Exclude as a poor fit"), partial(self._mark, "poor_fit")),
            "wrong": button(_("Exclude as wrong data"), partial(self._mark, "wrong")),
            None: button(_("Include again"), partial(self._mark, None)),
        }
        rule = _(
            "Select rows to exclude them, then train again. A poor fit trains no member but "
            "stays in the scores, so that dropping it cannot flatter them. Wrong data, such as a "
            "typing error, leaves the scores too."
        )
        self.rule = label(rule, "muted")
        self.setLayout(column((self.table, 1), row((self.rule, 1), *self.buttons.values()), gap=6))
        self.table.selectionModel().selectionChanged.connect(self._enable)

    def draw(self, review: Review, target: int) -> None:
        cases, dataset = review.model.cases, self._session.project.dataset
        self._cases, self._rows = cases, explanation.worst_rows(review.model, target)
        states = dataset.row_states if dataset else {}
        self.table.set_frame(review.worst_table(target, self._rows, states))
        self._enable()

    def _enable(self) -> None:
        for each in self.buttons.values():
            each.setEnabled(bool(self.table.selected_rows()))

    def _mark(self, state: RowState | None) -> None:
        chosen = self._cases.take(self._rows[self.table.selected_rows()])
        self._session.table_edits.apply(partial(with_cases_marked, chosen, state))


class ComponentsTab(ResultsTab):
    """The principal components."""

    def __init__(self) -> None:
        super().__init__()
        self.plot, self.table = ComponentsPlot(), FrameView()
        note = _("From the first network's training rows. Each input's column holds its loadings.")
        table = column((self.table, 1), label(note, "muted"), gap=6)
        self.setLayout(row((framed(self.plot), 2), (table, 3)))

    def draw(self, review: Review, target: int) -> None:
        if components := explanation.principal_components(review.model):
            self.plot.draw(components.shares, components.loadings.shape[1])
            loadings = dict.fromkeys(column_names(review.model.cases.inputs), "{:z.3f}".format)
            self.table.set_frame(components_table(review.model), loadings)


class NotesTab(ResultsTab):
    """What was filled in or left out, and how the model was trained."""

    def __init__(self) -> None:
        super().__init__()
        self.notes, self.facts = Notices(), label(role="muted")
        self.setLayout(column(self.facts, (scrolling(self.notes), 1)))

    def draw(self, review: Review, target: int) -> None:
        model = review.model
        self.notes.show_problems(review.problems)
        facts = _(
            "Method: {method}. Networks for each target: {members}. Folds: {folds}. Seed: {seed}. "
            "Swarm evaluations: {evaluations:,}. Training time: {seconds:.2f} s."
        )
        self.facts.setText(
            facts.format(
                method=_(METHODS[model.settings.method].title),
                evaluations=model.log.evaluations,
                seconds=model.log.seconds,
                members=len(model.networks_of(target)),
                folds=crossed.folds if (crossed := model.scorecards[target].crossed) else 0,
                seed=model.settings.validation.seed,
            )
        )
