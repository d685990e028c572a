"""An observation station, from its raw records to its parameters."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QTabWidget, QWidget

from geoopt_gui.api.library import with_case
from geoopt_gui.api.surveys import analysing, measuring_station
from geoopt_gui.export.ground.fit import write_station_workbook
from geoopt_gui.ground.imports.plan import read_plan
from geoopt_gui.ground.imports.survey.reading import open_station
from geoopt_gui.ground.surveys.analysis import BackAnalysis, applied, is_served
from geoopt_gui.ground.surveys.station import Station
from geoopt_gui.i18n import _, sample_file
from geoopt_gui.problems import Problem
from geoopt_gui.ui import dialogs, exports
from geoopt_gui.ui.latest import Latest
from geoopt_gui.ui.pages.estimate.adding import add_case
from geoopt_gui.ui.pages.ground.plan import OpenSite
from geoopt_gui.ui.pages.page import Page
from geoopt_gui.ui.pages.station.fit_tab import FitTab
from geoopt_gui.ui.pages.station.measured_tabs import AnglesTab, PegLinesTab, PegsTab
from geoopt_gui.ui.pages.station.records_tab import RecordsTab
from geoopt_gui.ui.pages.station.tab import edit_station
from geoopt_gui.ui.widgets.controls import Choice, button
from geoopt_gui.ui.widgets.layout import STRETCH, EmptyState, column, holder, row, turn_to
from geoopt_gui.ui.widgets.messages import Messages
from geoopt_gui.views.station.findings import applied_problem, station_problems
from geoopt_gui.views.station.results import StationResults


class StationPage(Page):
    """One of the project's stations at a time. It is fitted against the mine plan's panels."""

    def build(self) -> Iterator[None]:
        session = self.session
        self.plan = OpenSite(session, self)
        self.latest = Latest[StationResults](session, "station", self)
        self._listed: set[str] = set()
        self._new_fit: BackAnalysis | None = None
        self.choice, self.tabs = Choice(), QTabWidget()
        self.records, self.lines = RecordsTab(session), PegLinesTab(session)
        yield
        self.pegs, self.angles = PegsTab(session), AnglesTab(session)
        yield
        self.parameters = FitTab(session)
        yield
        self._views = {
            _("Records"): self.records,
            _("Along the lines"): self.lines,
            _("Pegs"): self.pegs,
            _("Angles and speeds"): self.angles,
            _("Parameters"): self.parameters,
        }
        self.failure, self.messages = Messages(self, leading=True), Messages(self)
        self.open_panels = button(_("Open the panels…"), self.plan.open_panels, "primary")
        self.fit = button(_("Fit"), self._fit, "primary")
        self.use = button(
            _("Use for the panels"), self._use, tip=_("Give the panels these values.")
        )
        self.keep = button(
            _("Add to the case table"),
            self._keep,
            tip=_("Add this panel and its well-determined parameters to your cases."),
        )
        self.save = button(_("Export…"), self._save)
        self.report = button(_("Word report…"), self._report)
        self.another = button(_("Open another…"), self.open_survey, "link")
        self.remove = button(_("Remove"), self._remove, "link")
        actions = self.open_panels, self.fit, self.use, self.keep, self.save, self.report
        bar = row(self.choice, self.another, self.remove, STRETCH, *actions, gap=6)
        self.empty = EmptyState(
            _("What do the station's records say?"),
            _(
                "Open the surveyor's workbook as it is kept, with all its sheets and dates. It "
                "gives the curves and the angles and, with the mined panel, the five parameters."
            ),
            (_("Open a survey…"), self.open_survey),
            (_("Open the sample station"), self._open_sample),
            (_("Blank template…"), self.plan.save_template),
        )
        self._work = holder(column(bar, (self.tabs, 1), gap=6))
        self.setLayout(column(self.empty, self._work))
        for title, tab in self._views.items():
            self.tabs.addTab(holder(column(tab)), title)
            yield
        self.choice.chosen.connect(self.refresh)
        self.latest.ready.connect(self._show)
        self.latest.failed.connect(self._show_failure)
        self.latest.stopped.connect(partial(self._show_failure, Problem("stopped", _("Stopped."))))

    @property
    def station(self) -> Station | None:
        return next((it for it in self.plan.site.stations if it.id == self.choice.key), None)

    @property
    def analysis(self) -> BackAnalysis | None:
        station = self.station
        return station.current_analysis(self.plan.site.panels) if station else None

    def show_tab(self, tab: QWidget) -> None:
        turn_to(self.tabs, tab)

    def open_survey(self, path: Path | None = None) -> None:
        if path := path or self.session.choose_file(_("Open a survey")):
            self.session.run_beside(open_station(path), self._add)

    def open_dropped(self, path: Path) -> None:
        self.open_survey(path)

    def refresh(self) -> None:
        site = self.plan.site
        self.choice.set_options({it.id: it.name for it in site.stations})
        for it in site.stations:
            if it.id not in self._listed:
                self.choice.set_key(it.id)
        self._listed = {it.id for it in site.stations}
        self.empty.setVisible(not site.stations)
        self._work.setVisible(bool(site.stations))
        if station := self.station:
            self.latest.ask((station, site.panels), measuring_station(station, site.panels))
        else:
            self.latest.forget()
            self.failure.clear()
            self.messages.clear()
        self._show_actions()

    def _show_actions(self) -> None:
        results, analysis = self.latest.result, self.analysis
        has_panels = bool(self.plan.site.panels)
        self.open_panels.setVisible(not has_panels)
        self.fit.setVisible(has_panels)
        self.fit.setEnabled(bool(self.records.result and not (results and results.obstacle)))
        self.use.setEnabled(analysis is not None)
        self.keep.setEnabled(bool(analysis and analysis.parameters(determined_only=True)))
        self.save.setEnabled(results is not None)
        self.report.setEnabled(results is not None)

    def _show(self, results: StationResults) -> None:
        self.failure.clear()
        for place in range(len(self._views)):
            self.tabs.setTabEnabled(place, True)
        if self._new_fit and results.analysis is self._new_fit:
            # Only now, so that neither the tab that is left nor the old results are drawn.
            self._new_fit = None
            self.parameters.take(results)
            self.show_tab(self.parameters)
        for view in self._views.values():
            view.take(results)
        self.messages.show_problems(station_problems(results))
        self._show_actions()

    def _show_failure(self, problem: Problem) -> None:
        """The records cannot be read, so only the choice of sheets stays."""
        again = [(_("Try again"), self.refresh)] if problem.code == "stopped" else []
        self.failure.show_problems([problem], *again)
        self.messages.clear()
        self.show_tab(self.records)
        for place in range(1, len(self._views)):
            self.tabs.setTabEnabled(place, False)
        if station := self.station:
            self.records.show_unread(station)
        self._show_actions()

    def _add(self, station: Station) -> None:
        site = self.session.project.site
        self.session.update(site=replace(site, stations=(*site.stations, station)))

    def _open_sample(self) -> None:
        job = read_plan(sample_file("station.xlsx"), need_parameters=False)
        self.session.run_beside(job, lambda read: self.plan.take(*read))

    def _remove(self) -> None:
        others = (it for it in self.plan.site.stations if it.id != self.choice.key)
        self.plan.change(stations=tuple(others))

    def _fit(self) -> None:
        station, project = self.station, self.session.project
        if station is None or self.parameters.bounds.error.text():
            return

        def take(analysis: BackAnalysis) -> None:
            self._new_fit = analysis
            edit_station(self.session, station.id, lambda it: replace(it, analysis=analysis))

        self.session.run(analysing(station, project.site.panels, project), take)

    def _use(self) -> None:
        if analysis := self.analysis:
            panels = self.plan.site.panels
            self.plan.put_panels(applied(analysis, it) for it in panels if is_served(analysis, it))
            self.session.report(applied_problem(analysis, panels))

    def _keep(self) -> None:
        if analysis := self.analysis:
            add_case(self.session, partial(with_case, analysis=analysis))

    def _report(self) -> None:
        if results := self.latest.result:
            exports.report(self.session, results.station)

    def _save(self) -> None:
        if results := self.latest.result:
            name = _("{name} back-analysis").format(name=results.station.name) + ".xlsx"
            write = partial(write_station_workbook, results)
            self.session.export(
                _("Export the back-analysis"), dialogs.workbook_filter(), name, write
            )
