"""The mine plan, and what it does to the surface."""

from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from geoopt_gui.files import is_drawing
from geoopt_gui.ground.assessment import Assessment, View
from geoopt_gui.ground.imports.merging import OBJECTS
from geoopt_gui.ground.panel import Position
from geoopt_gui.i18n import _
from geoopt_gui.problems import Problem
from geoopt_gui.ui.pages.ground.assessor import Assessor
from geoopt_gui.ui.pages.ground.editor import PanelEditor
from geoopt_gui.ui.pages.ground.exports import export_button
from geoopt_gui.ui.pages.ground.faces_tab import FacesTab
from geoopt_gui.ui.pages.ground.figures_tabs import ExtremesTab, SectionsTab, TimeTab
from geoopt_gui.ui.pages.ground.limits_tab import LimitsTab
from geoopt_gui.ui.pages.ground.map_tab import MapTab
from geoopt_gui.ui.pages.ground.object_tabs import BuildingsTab, LinesTab, TowersTab
from geoopt_gui.ui.pages.ground.plan import OpenSite
from geoopt_gui.ui.pages.ground.scenarios_tab import ScenariosTab
from geoopt_gui.ui.pages.ground.view_bar import ViewBar
from geoopt_gui.ui.pages.page import Page
from geoopt_gui.ui.widgets.layout import EmptyState, column, holder, row, turn_to
from geoopt_gui.ui.widgets.messages import Messages


class GroundPage(Page):
    """Tabs of the site and its results. While it cannot be worked out, earlier ones are hidden."""

    def build(self) -> Iterator[None]:
        session = self.session
        self.plan, self.assessor = OpenSite(session, self), Assessor(session, self)
        self._point: Position | None = None
        self.editor, self.view_bar = PanelEditor(self.plan), ViewBar(self.plan)
        self.tabs = QTabWidget()
        yield
        self.map, self.buildings = MapTab(self.plan), BuildingsTab(self.plan)
        yield
        self.lines, self.towers = LinesTab(self.plan), TowersTab(self.plan)
        yield
        self.time = TimeTab()
        yield
        self.sections, self.extremes = SectionsTab(), ExtremesTab()
        self.scenarios, self.limits = ScenariosTab(self.plan), LimitsTab(self.plan)
        yield
        self.faces = FacesTab(self.plan)
        self.failure, self.messages = Messages(self, leading=True), Messages(self)
        self._results = (
            *(self.map, self.buildings, self.lines, self.towers),
            *(self.time, self.sections, self.extremes),
        )
        self.export = export_button(session, lambda: self.view, lambda: self.map.key)
        self.tabs.setCornerWidget(self.export, Qt.Corner.TopRightCorner)
        self.empty = self._empty_state()
        self._work = holder(column((self.tabs, 1), self.view_bar, gap=6))
        self.setLayout(column(self.empty, self._work))
        yield
        # The tabs go in last, since each change of parent styles every widget anew.
        self.tabs.addTab(holder(row(self.editor, (holder(column(self.map)), 1))), _("Map"))
        for tab, title in (
            (self.faces, _("Faces")),
            (self.buildings, _("Buildings")),
            (self.lines, _("Lines")),
            (self.towers, _("Towers")),
            (self.time, _("Time")),
            (self.scenarios, _("Scenarios")),
            (self.sections, _("Sections")),
            (self.extremes, _("Extremes")),
            (self.limits, _("Limits")),
        ):
            self.tabs.addTab(holder(column(tab)), title)
        yield
        self._show_results(False)

        self.editor.selected.connect(self.refresh)
        self.faces.selected.connect(self.editor.choice.choose)
        self.plan.needs_values.connect(lambda: self.show_tab(self.faces))
        self.view_bar.changed.connect(self._ask)
        self.map.map.clicked.connect(self._follow_click)
        self.time.point_chosen.connect(self._follow)
        session.replaced.connect(self._clear)
        self.assessor.advanced.connect(self._take)
        self.assessor.failed.connect(self._fail)

    @property
    def view(self) -> View:
        bar = self.view_bar
        return View(bar.azimuth, bar.day, self.editor.panel.id, point=self._point)

    def show_tab(self, tab: QWidget) -> None:
        turn_to(self.tabs, tab)

    def open_dropped(self, path: Path) -> None:
        """A table is taken to hold what the tab in view is about."""
        if is_drawing(path):
            self.plan.open_drawing(path)
        elif part := next((it for it in OBJECTS if getattr(self, it).isVisible()), None):
            self.plan.open_part(part, path)
        else:
            self.plan.open_panels(path)

    def refresh(self) -> None:
        site = self.plan.site
        self.empty.setVisible(not site.panels)
        self._work.setVisible(bool(site.panels))
        if not site.panels:
            self._clear()
            return
        for part in (self.editor, self.faces, self.view_bar, self.scenarios, self.limits):
            part.refresh()
        self._ask()
        self._show_problems()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self.assessor.rest()

    def heightForWidth(self, width: int) -> int:
        # Tabs would ask for their preferred height, and the page would scroll.
        return -1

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
            (_("Open a drawing…"), plan.open_drawing),
            (_("Blank template…"), plan.save_template),
        )

    def _ask(self) -> None:
        if self.isVisible() and self.plan.site.panels:
            self.assessor.want(self.plan.site, self.view)

    def _follow(self, point: Position | None) -> None:
        self._point = point
        self._ask()

    def _follow_click(self, east: float, north: float) -> None:
        self.time.point.setText(f"{north:.0f}, {east:.0f}")
        self._follow((round(east), round(north)))

    def _clear(self) -> None:
        self.assessor.forget()
        self._point = None
        self.time.point.clear()
        self.messages.clear()
        self.failure.clear()
        self._show_results(False)

    def _take(self, assessment: Assessment) -> None:
        self.failure.clear()
        for tab in self._results:
            tab.take(assessment)
        self._show_results(True)
        self._show_problems()
        self.view_bar.show_readings(assessment.readings)

    def _fail(self, problem: Problem) -> None:
        again = [(_("Try again"), self.refresh)] if problem.code == "stopped" else []
        self.failure.show_problems([problem], *again)
        self._show_results(self.assessor.assessment is not None)
        self._show_problems()

    def _show_results(self, shown: bool) -> None:
        for tab in self._results:
            tab.setVisible(shown)
        self.export.setEnabled(shown)

    def _show_problems(self) -> None:
        assessment = self.assessor.assessment
        assessed = assessment.problems if assessment else ()
        self.messages.show_problems([*self.plan.problems, *assessed])
