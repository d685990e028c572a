"""Every target's scores, and beneath them the details of one."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QTabWidget, QWidget

from geoopt_gui.i18n import _, prose
from geoopt_gui.learning.evaluation.explanation import principal_components
from geoopt_gui.learning.evaluation.scores import SCORE_LABELS
from geoopt_gui.project.physics.known_cases import PhysicsReview, reviewing_physics
from geoopt_gui.studies import STUDIES
from geoopt_gui.ui import exports
from geoopt_gui.ui.latest import Latest
from geoopt_gui.ui.pages.page import Page
from geoopt_gui.ui.pages.results import tabs
from geoopt_gui.ui.session import Session
from geoopt_gui.ui.widgets.controls import Choice, button
from geoopt_gui.ui.widgets.layout import (
    EmptyState,
    add_tab,
    column,
    holder,
    row,
    show_tabs,
    stacked,
)
from geoopt_gui.ui.widgets.messages import Messages
from geoopt_gui.ui.widgets.notices import Notice
from geoopt_gui.ui.widgets.table import FrameView
from geoopt_gui.ui.widgets.text import label
from geoopt_gui.views import physics
from geoopt_gui.views.review import Review, review, score_help

PAINTING_MS = 50


class PhysicsTab(QWidget):
    """The model's trends and its scores beside the check's. `warning` is the whole page's."""

    def __init__(self, session: Session, warning: Messages) -> None:
        super().__init__()
        self._session = session
        self.latest: Latest[PhysicsReview] = Latest(session, "physics", self)
        self.trends, self.scores, self.warning = FrameView(), FrameView(), warning
        self.trends.typeset_column(1)
        self.record = label(role="muted")
        trends = column(
            label(_("Expected trends"), "heading"),
            (self.trends, 1),
            label(physics.trends_note(), "muted"),
            gap=6,
        )
        title = label(_("Model and classical check, on the same rows"), "heading")
        self.setLayout(row((trends, 6), (column(title, (self.scores, 1), self.record, gap=6), 5)))
        self.latest.ready.connect(self._show)
        self.latest.failed.connect(session.reported)

    @property
    def is_wanted(self) -> bool:
        return STUDIES[self._session.project.answering_study].check is not None

    def refresh(self) -> None:
        project = self._session.project
        model, edits = project.chosen, project.thresholds
        if model and self.is_wanted and (model, edits) != self.latest.request:
            self.clear()
            self.latest.ask((model, edits), reviewing_physics(model, edits))

    def clear(self) -> None:
        self.latest.forget()
        self.warning.clear()
        self.trends.set_frame({})
        self.scores.set_frame({})
        self.record.clear()

    def _show(self, review: PhysicsReview) -> None:
        self.trends.set_frame(physics.trends_table(review))
        self.trends.flag_rows(sorted((it.is_reversed for it in review.trends), reverse=True))
        self.scores.set_frame(physics.check_scores_table(review.scored))
        self.record.setText(prose(physics.check_notes(review)))
        self.warning.say(physics.reversals_in_brief(review), "warning")


class ResultsPage(Page):
    """The page of the chosen model's scores and plots."""

    def build(self) -> Iterator[None]:
        session = self.session
        self.latest: Latest[Review] = Latest(session, "review", self)
        self.scores = FrameView()
        self.scores.setSelectionBehavior(FrameView.SelectionBehavior.SelectRows)
        self.target, self.verdict, self.warnings = (
            Choice(name=_("Target")),
            Notice(),
            Messages(self),
        )
        self.target.setMinimumWidth(110)
        self.tabs = QTabWidget()
        self.fit = add_tab(self.tabs, tabs.AgreementTab(), _("Measured and predicted"))
        yield
        self.classes = add_tab(self.tabs, tabs.ClassesTab(), _("Recall and ROC"))
        self.kinds = add_tab(self.tabs, tabs.KindsTab(), _("Kinds of member"))
        yield
        self.drivers = add_tab(self.tabs, tabs.DriversTab(session), _("What drives it"))
        self.physics = add_tab(self.tabs, PhysicsTab(session, Messages(self)), _("Physics"))
        yield
        self.worst = add_tab(self.tabs, tabs.WorstRowsTab(session), _("Worst rows"))
        self.components = add_tab(self.tabs, tabs.ComponentsTab(), _("Principal components"))
        self.notes = add_tab(self.tabs, tabs.NotesTab(), "")
        yield
        self.export = button(_("Export to Excel…"), partial(exports.workbook, session), "link")
        self.report = button(_("Word report…"), partial(exports.report, session), "link")
        self.tabs.setCornerWidget(holder(row(self.export, self.report, gap=4)))
        self.empty = EmptyState(
            _("No model yet"),
            _("Train a model, and its scores and plots appear here."),
            (_("Go to the Train page"), partial(session.show_page, "train")),
        )
        self.waiting = EmptyState(_("Scoring the model"), "", (_("Start again"), self.refresh))
        chooser = row(label(_("Target"), "heading", wrap=False), self.target, (self.verdict, 1))
        self._content = holder(column(self.scores, chooser, (self.tabs, 1), gap=8))
        self._states = stacked(self, self.empty, self.waiting, self._content)
        self.target.chosen.connect(self._show_target)
        self.tabs.currentChanged.connect(self._draw_tab)
        self.scores.row_chosen.connect(self._follow_scores)
        session.busy_changed.connect(self._offer_restart)
        session.replaced.connect(self._start_over)
        self.latest.ready.connect(self._show)
        self.physics.latest.ready.connect(self._show_verdict)
        self.latest.failed.connect(session.reported)

    @property
    def review(self) -> Review | None:
        return self.latest.result

    def refresh(self) -> None:
        model = self.session.project.model
        if model is None:
            self.latest.forget()
            self.warnings.clear()
            self.physics.clear()
            self._states.setCurrentWidget(self.empty)
        elif self.latest.ask(model, review(model)):
            self.physics.clear()
            self._states.setCurrentWidget(self.waiting)
        elif self.review:
            self.physics.refresh()
            if self.tabs.currentWidget() is self.worst:
                self._draw_tab()

    def _start_over(self) -> None:
        self.target.set_options({})
        self.tabs.setCurrentWidget(self.fit)

    def _offer_restart(self) -> None:
        self.waiting.buttons[0].setVisible(not self.session.busy)

    def _show(self, result: Review) -> None:
        model = result.model
        self.warnings.show_problems(each for each in result.problems if each.severity != "notice")
        self.scores.set_frame(result.scores, _score_formats(), score_help())
        self.scores.flag_rows(result.failures)
        self.scores.fit_height(5)
        self.scores.setVisible(bool(result.score_targets))
        self.target.set_options({at: each.title for at, each in enumerate(model.cases.targets)})
        wanted = {
            self.physics: self.physics.is_wanted,
            self.fit: result.score_targets and model.has_cases,
            self.kinds: model.settings.validation.kinds == "mix",
            self.worst: model.validated and model.has_cases,
            self.components: principal_components(model) is not None,
        }
        show_tabs(self.tabs, wanted)
        notes = _("Notes ({count})").format(count=len(result.problems))
        self.tabs.setTabText(
            self.tabs.indexOf(self.notes), notes if result.problems else _("Notes")
        )
        self._states.setCurrentWidget(self._content)
        QTimer.singleShot(0, self, self._show_plots)

    def _show_plots(self) -> None:
        """In a turn of their own, and painted before the physics' worker can slow that."""
        self._show_target()
        QTimer.singleShot(PAINTING_MS, self, self.physics.refresh)

    def _follow_scores(self, row: int) -> None:
        if self.review:
            target = self.review.score_targets[row]
            if target != self.target.key:
                self.target.choose(target)

    def _show_target(self) -> None:
        if self.review is None:
            return
        target, targets = self.target.key, self.review.score_targets
        self._show_verdict()
        model = self.review.model
        has_classes = model.validated and bool(model.cases.targets[target].levels)
        show_tabs(self.tabs, {self.classes: has_classes})
        current = self.scores.current_row()
        if target in targets and not (current >= 0 and targets[current] == target):
            self.scores.selectRow(targets.index(target))
        self._draw_tab()

    def _show_verdict(self) -> None:
        if self.review and self.target.key in range(len(self.review.verdicts)):
            is_warned_of = bool(self.warnings.current or self.physics.warning.current)
            self.verdict.say(*self.review.judgement(self.target.key, is_warned_of))

    def _draw_tab(self) -> None:
        tab = self.tabs.currentWidget()
        if self.review and isinstance(tab, tabs.ResultsTab):
            tab.draw(self.review, self.target.key)


def _score_formats() -> dict[str, Callable[[float], str]]:
    shares = ("r2", "willmott", "accuracy", "balanced_accuracy", "brier", "auc", "underrated")
    patterns = dict.fromkeys(shares, "{:z.3f}") | {"mape": "{:.1f}", "max_relative_error": "{:.1f}"}
    return {_(SCORE_LABELS[key]): pattern.format for key, pattern in patterns.items()}
