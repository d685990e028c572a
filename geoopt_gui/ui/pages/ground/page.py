"""The panel's forms on the left, and what it does to the surface on the right."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QTabWidget

from geoopt_gui.ground.assessment import Assessment, View, assess
from geoopt_gui.i18n import _
from geoopt_gui.problems import Problem
from geoopt_gui.progress import Job, as_job
from geoopt_gui.ui.documents import PROJECT_SUFFIX
from geoopt_gui.ui.pages.ground.buildings_tab import BuildingsTab
from geoopt_gui.ui.pages.ground.calculator import Calculator
from geoopt_gui.ui.pages.ground.editor import PanelEditor
from geoopt_gui.ui.pages.ground.exports import export_button
from geoopt_gui.ui.pages.ground.figures_tabs import ExtremesTab, SectionsTab
from geoopt_gui.ui.pages.ground.map_tab import MapTab
from geoopt_gui.ui.pages.ground.plan import Plan
from geoopt_gui.ui.pages.ground.survey_tab import SurveyTab
from geoopt_gui.ui.pages.ground.view_bar import ViewBar
from geoopt_gui.ui.pages.page import Page
from geoopt_gui.ui.session import Session
from geoopt_gui.ui.widgets.layout import STRETCH, EmptyState, column, holder, row, scrolling
from geoopt_gui.ui.widgets.notices import Notice, Notices


class GroundPage(Page):
    """While the plan cannot be worked out, its earlier results are hidden."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.plan = Plan(session, self)
        self.calculator = Calculator(session, self)
        self.editor, self.view_bar, self.tabs = PanelEditor(self.plan), ViewBar(), QTabWidget()
        self.map, self.sections = MapTab(self.plan), SectionsTab()
        self.buildings, self.extremes = BuildingsTab(self.plan), ExtremesTab()
        self.survey, self.messages = SurveyTab(self.plan), Notices(limit=60)
        self.warning = Notice("", "warning", (_("Show all"), self._show_messages))
        self.failure = Notice("", "error", (_("Try again"), self.refresh))
        self._results = (self.map, self.sections, self.buildings, self.extremes)
        self.export = export_button(session, self._assessed, lambda: self.map.quantity.key)
        self.tabs.setCornerWidget(self.export, Qt.Corner.TopRightCorner)
        self.empty = self._empty_state()
        right = column(self.failure, self.warning, (self.tabs, 1), self.view_bar, gap=6)
        self._work = holder(row(self.editor, (right, 1)))
        self.setLayout(column(self.empty, self._work))
        # The tabs go in last, since each change of parent styles every widget anew.
        titles = (_("Map"), _("Sections"), _("Buildings"), _("Extremes and areas"))
        for tab, title in zip(self._results, titles, strict=True):
            self.tabs.addTab(holder(column(tab)), title)
        self.tabs.addTab(self.survey, _("Back-analysis"))
        self._messages_tab = self.tabs.addTab(scrolling(holder(column(self.messages, STRETCH))), "")
        self._show_results(False)

        self.editor.selected.connect(self.refresh)
        self.view_bar.changed.connect(self.refresh)
        self.tabs.currentChanged.connect(self._follow_tab)
        self.plan.asked_for_worker.connect(self.calculator.give_way)
        session.replaced.connect(self._clear)
        self.calculator.advanced.connect(self._take)
        self.calculator.failed.connect(self._fail)

    @property
    def view(self) -> View:
        return View(self.view_bar.azimuth, self.view_bar.day, self.editor.index)

    def open_dropped(self, path: Path) -> None:
        """A table is taken to hold what the tab in view is about."""
        self.session.protect(path)
        if path.suffix.lower() == PROJECT_SUFFIX:
            super().open_dropped(path)
        elif path.suffix.lower() == ".dxf":
            self.plan.open_drawing(path)
        elif self.survey.isVisible() or self.buildings.isVisible():
            self.plan.open_part("survey" if self.survey.isVisible() else "buildings", path)
        else:
            self.plan.open_panels(path)

    def refresh(self) -> None:
        site = self.plan.site
        self.empty.setVisible(not site.panels)
        self._work.setVisible(bool(site.panels))
        if not site.panels:
            self._clear()
            return
        self.editor.refresh()
        self.survey.refresh()
        if self.isVisible():
            self.calculator.want(site, self.view)
        self._show_problems()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self.calculator.rest()

    def _empty_state(self) -> EmptyState:
        plan = self.plan
        return EmptyState(
            _("What will a panel do to the surface?"),
            _(
                "Give a panel and its five parameters to see the trough and the damage to "
                "buildings. No trained model is needed, though the Predict page can send its "
                "prediction here."
            ),
            (_("Open the sample plan"), plan.open_sample),
            (_("Type a panel"), plan.add_panel),
            (_("Open a table…"), plan.open_panels),
            (_("Pick from a DXF…"), plan.open_drawing),
            (_("Blank template…"), plan.save_template),
        )

    def _assessed(self) -> Job[Assessment]:
        ready = self.calculator.assessment
        if ready and self.calculator.is_complete:
            return as_job("", lambda: ready)
        return assess(self.plan.site, self.view)

    def _clear(self) -> None:
        self.calculator.forget()
        self.failure.say("")
        self._show_results(False)

    def _take(self, assessment: Assessment) -> None:
        self.failure.say("")
        for tab in self._results:
            tab.take(assessment)
        self._show_results(True)
        self._show_problems()
        self.view_bar.set_period(assessment.basin.period(assessment.limits))

    def _fail(self, problem: Problem) -> None:
        self.failure.say(str(problem), problem.severity)
        self.failure.buttons[0].setVisible(problem.code == "stopped")
        self._show_results(self.calculator.assessment is not None)
        self._show_problems()

    def _show_results(self, shown: bool) -> None:
        for tab in self._results:
            tab.setVisible(shown)
        self.export.setEnabled(shown)

    def _show_problems(self) -> None:
        assessment, remarks = self.calculator.assessment, self.plan.remarks
        read = [*remarks.get("panels", ()), *remarks.get("buildings", ())]
        self.messages.show_problems([*read, *(assessment.problems if assessment else ())])
        problems = self.messages.problems
        self.tabs.setTabText(
            self._messages_tab, _("Messages ({count})").format(count=len(problems))
        )
        self.tabs.setTabVisible(self._messages_tab, bool(problems))
        self._follow_tab()

    def _follow_tab(self) -> None:
        """The most pressing message stands above the results."""
        on_results = self.tabs.currentIndex() < len(self._results)
        self.view_bar.setVisible(on_results)
        pressing = [
            it
            for it in self.messages.problems
            if it.severity != "notice" or it.code == "x-is-north"
        ]
        if on_results and pressing:
            self.warning.say(str(pressing[0]), pressing[0].severity)
            self.warning.buttons[0].setVisible(len(self.messages.problems) > 1)
        else:
            self.warning.say("")

    def _show_messages(self) -> None:
        self.tabs.setCurrentIndex(self._messages_tab)
