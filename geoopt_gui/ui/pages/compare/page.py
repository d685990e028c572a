"""Tick methods and baselines, run them on the same folds, and read how they differ."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QStackedLayout, QTabWidget, QWidget

from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import Cases, Variable
from geoopt_gui.learning.comparison.hidden_size import SizeSearch
from geoopt_gui.learning.comparison.ranking import comparison_problems
from geoopt_gui.learning.comparison.record import Comparison
from geoopt_gui.learning.comparison.running import entrants_for, run_comparison
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.progress import Job
from geoopt_gui.ui import dialogs
from geoopt_gui.ui.latest import Latest
from geoopt_gui.ui.pages.compare.choices import Choices
from geoopt_gui.ui.pages.compare.hidden_size import HiddenSizeTab
from geoopt_gui.ui.pages.compare.tabs import ConvergenceTab, RankingTab, RunsTab, SchedulesTab
from geoopt_gui.ui.pages.data.asking import once_target_is_settled
from geoopt_gui.ui.pages.page import Page
from geoopt_gui.ui.widgets.controls import Choice, button
from geoopt_gui.ui.widgets.layout import EmptyState, column, holder, row, scrolling
from geoopt_gui.ui.widgets.notices import Notices
from geoopt_gui.ui.widgets.text import label
from geoopt_gui.views.comparison import Standings, standings_by_target


class ComparePage(Page):
    """The choice of methods, beside the project's comparison of them."""

    def build(self) -> Iterator[None]:
        session = self.session
        self.latest: Latest[list[Standings]] = Latest(session, "rankings", self)
        self._cases: Cases | None = None
        self._targets: tuple[Variable, ...] = ()
        self.choices, self.problems, self.target = Choices(), Notices(limit=2), Choice()
        self.target.setAccessibleName(_("Target"))
        self._chooser = holder(row(label(_("Target"), wrap=False), self.target))
        self.compare_button = button(_("Compare"), self.compare, "primary")
        self.stop_button = button(_("Stop"), session.stop, tip="Esc")
        self.export_button = button(_("Export to Excel…"), self._export)
        self.ranking, self.convergence, self.runs = RankingTab(session), ConvergenceTab(), RunsTab()
        yield
        self.schedules, self.hidden_size = SchedulesTab(), HiddenSizeTab(session)
        yield
        self.invitation = EmptyState(
            "",
            _(
                "Tick methods and baselines, then press Compare. All are scored on the same rows, "
                "which none of them has seen."
            ),
        )
        self.empty = EmptyState(
            _("No cases to compare methods on"),
            "",
            (_("Go to the Data page"), partial(session.show_page, "data")),
        )
        self.tabs = QTabWidget()
        self._lay_out()
        self.tabs.currentChanged.connect(self._draw_tab)
        self.target.chosen.connect(self._draw_tab)
        self.choices.changed.connect(self._follow_ticks)
        self.latest.ready.connect(self._show_results)
        self.latest.failed.connect(self._failed)
        session.busy_changed.connect(self._show_buttons)
        session.replaced.connect(self.choices.reset)

    @property
    def reviews(self) -> list[Standings]:
        return self.latest.result or []

    def _lay_out(self) -> None:
        for tab, title in (
            (self.invitation, _("Ranking")),
            (self.ranking, _("Ranking")),
            (self.convergence, _("Convergence")),
            (self.runs, _("Runs")),
            (self.schedules, _("Schedules")),
            (self.hidden_size, _("Hidden size")),
        ):
            self.tabs.addTab(tab, title)
            tab.setContentsMargins(0, 8, 0, 0)
        self.tabs.setCornerWidget(self._chooser)
        actions = row((self.compare_button, 1), (self.stop_button, 1), self.export_button)
        left = holder(column((scrolling(holder(column(self.choices))), 1), actions))
        left.setFixedWidth(max(280, self.choices.minimumSizeHint().width() + 16))
        self._content = holder(row(left, (column(self.problems, (self.tabs, 1), gap=6), 1)))
        self._states = QStackedLayout(self)
        for state in (self.empty, self._content):
            self._states.addWidget(state)

    def refresh(self) -> None:
        project, self._cases = self.session.project, None
        self.empty.text.setText(_("Open a table with one row for each case first."))
        try:
            self._cases = project.dataset.cases if project.dataset else None
        except ProblemError as error:
            self.empty.text.setText(str(error.problem))
        self._states.setCurrentWidget(self._content if self._cases else self.empty)
        if project.comparison is None:
            self.latest.forget()
        elif self.latest.ask(project.comparison, standings_by_target(project.comparison)):
            self.choices.show_those_of(project.comparison)
        self._show_results()

    def compare(self) -> None:
        once_target_is_settled(self.session, self._compare)

    def _compare(self) -> None:
        if self._cases is None or self.session.job_running or self.choices.form.errors:
            return
        own = self.session.project.settings
        try:
            entrants = entrants_for(self.choices.keys, own)
        except ProblemError as error:
            self._failed(error.problem)
            return
        self._show_problems()
        job = run_comparison(self._cases, entrants, own, self.choices.form.settings)
        self.session.run(job, self._done, on_failed=self._failed)

    def _done(self, comparison: Comparison) -> None:
        self.tabs.setCurrentIndex(0)
        self.session.update(comparison=comparison)

    def _failed(self, problem: Problem) -> None:
        if self.isVisible():
            self.problems.show_problems([problem])
        else:
            self.session.report(problem)

    def _show_results(self) -> None:
        searched = tuple(search.target for search in self.session.project.size_searches)
        self._targets = tuple(review.target for review in self.reviews) or searched
        self.target.set_options({at: target.title for at, target in enumerate(self._targets)})
        self._chooser.setVisible(len(self._targets) > 1)
        standings = self.reviews[0].standings if self.reviews else []
        shown: dict[QWidget, bool] = {
            self.invitation: not self.reviews,
            self.ranking: bool(self.reviews),
            self.convergence: any(standing.performance.convergence for standing in standings),
            self.runs: bool(standings),
        }
        current = self.tabs.currentWidget()
        if not shown.get(current, True):
            current = self.ranking if self.reviews else self.invitation
        self.tabs.blockSignals(True)
        for tab, wanted in shown.items():
            self.tabs.setTabVisible(self.tabs.indexOf(tab), wanted)
        self.tabs.setCurrentWidget(current)
        self.tabs.blockSignals(False)
        self._chooser.adjustSize()
        self._show_problems()
        self._show_buttons()
        self._draw_tab()

    def _show_problems(self) -> None:
        comparison = self.session.project.comparison
        found = comparison_problems(comparison) if comparison else []
        # The window's own badge tells of synthetic rows, as long as they are the open table's.
        shown_above = "synthetic" if self.session.project.synthetic else ""
        problems = [problem for problem in found if problem.code != shown_above]
        if comparison and self._cases and comparison.fingerprint != self._cases.fingerprint:
            message = _("Out of date: the data has changed since this comparison. Compare again.")
            problems.insert(0, Problem("stale-comparison", message))
        self.problems.show_problems(problems)

    def _show_buttons(self) -> None:
        busy = self.session.job_running
        self.compare_button.setVisible(not busy)
        self.stop_button.setVisible(busy)
        self.invitation.title.setText(_("Working…") if busy else _("Nothing compared yet"))
        self.invitation.text.setVisible(not busy)
        self.hidden_size.find_button.setEnabled(not busy)
        self.export_button.setEnabled(
            bool(self.session.project.comparison or self.session.project.size_searches)
        )

    def _follow_ticks(self) -> None:
        if self.tabs.currentWidget() is self.schedules:
            self._draw_tab()

    def _draw_tab(self) -> None:
        tab, keys = self.tabs.currentWidget(), self.choices.keys
        if tab is self.schedules:
            self.schedules.draw(entrants_for(keys, self.session.project.settings) if keys else [])
        elif tab is self.hidden_size:
            self.hidden_size.draw(self._targets[self.target.key] if self._targets else None)
        elif self.reviews and isinstance(tab, RankingTab | ConvergenceTab | RunsTab):
            tab.draw(self.reviews[self.target.key])

    def _export(self) -> None:
        synthetic = bool(self._cases and self._cases.synthetic)
        self.session.export(
            _("Export the comparison"),
            dialogs.workbook_filter(),
            _("{name} comparison").format(name=self.session.name) + ".xlsx",
            partial(
                _write,
                self.session.project.comparison,
                self.session.project.size_searches,
                synthetic,
            ),
        )


def _write(
    comparison: Comparison | None, searches: Sequence[SizeSearch], synthetic: bool, path: Path
) -> Job[None]:
    from geoopt_gui.export.comparison import comparison_sheets, hidden_size_sheet
    from geoopt_gui.export.sheets import write_workbook

    sheets = comparison_sheets(comparison) if comparison else []
    if searches:
        sheets.append(hidden_size_sheet(list(searches), synthetic))
    yield from write_workbook(path, sheets)
