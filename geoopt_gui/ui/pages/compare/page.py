"""Tick methods and baselines, run them on the same folds, and read how they differ."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QTabWidget

from geoopt_gui.api.reproducing import reproducing
from geoopt_gui.i18n import _, name_list
from geoopt_gui.learning.cases import Cases, Variable
from geoopt_gui.learning.comparison.record import Comparison
from geoopt_gui.learning.comparison.reproduction import Reproduction
from geoopt_gui.learning.comparison.running import run_comparison
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.progress import Job
from geoopt_gui.project.entrants import chosen_entrants
from geoopt_gui.project.papers import standard_of
from geoopt_gui.project.project import Project
from geoopt_gui.studies.papers import PAPERS
from geoopt_gui.ui import dialogs
from geoopt_gui.ui.latest import Latest
from geoopt_gui.ui.pages.compare.choices import EntrantChoices, EntrySettingsTab
from geoopt_gui.ui.pages.compare.paper import PaperTab
from geoopt_gui.ui.pages.compare.tabs import (
    ConvergenceTab,
    HiddenSizeTab,
    RankingTab,
    RunsTab,
    SchedulesTab,
)
from geoopt_gui.ui.pages.data.target_panel import once_target_is_settled
from geoopt_gui.ui.pages.page import Page
from geoopt_gui.ui.widgets.controls import Choice, button
from geoopt_gui.ui.widgets.layout import (
    EmptyState,
    add_tab,
    column,
    holder,
    row,
    scrolling,
    show_tabs,
    stacked,
)
from geoopt_gui.ui.widgets.messages import Messages
from geoopt_gui.ui.widgets.tabs import LazyTab
from geoopt_gui.ui.widgets.text import label
from geoopt_gui.views.comparison import Standings, page_problems, standings_by_target


class ComparePage(Page):
    """The choice of methods, beside the project's comparison of them."""

    def build(self) -> Iterator[None]:
        session = self.session
        self.latest: Latest[list[Standings]] = Latest(session, "rankings", self)
        self._cases: Cases | None = None
        self._targets: tuple[Variable, ...] = ()
        self.choices, self.problems = EntrantChoices(session), Messages(self)
        yield from self._add_tabs()
        self.target = Choice(name=_("Target"))
        self._chooser = holder(row(label(_("Target"), wrap=False), self.target))
        self.tabs.setCornerWidget(self._chooser)
        self.paper_button = button(_("Run the paper's comparison"), self.reproduce)
        self.compare_button = button(_("Compare"), self.compare, "primary")
        self.stop_button = button(_("Stop"), session.stop, tip="Esc")
        self.export_button = button(_("Export to Excel…"), self._export)
        actions = row((self.compare_button, 1), (self.stop_button, 1), self.export_button)
        choices = scrolling(holder(column(self.choices)))
        left = holder(column((choices, 1), self.paper_button, actions, gap=6))
        left.setFixedWidth(max(280, self.choices.minimumSizeHint().width() + 16))
        to_data = _("Go to the Data page"), partial(session.show_page, "data")
        self.empty = EmptyState(_("No cases to compare methods on"), "", to_data)
        self._content = holder(row(left, (self.tabs, 1)))
        self._states = stacked(self, self.empty, self._content)
        self.tabs.currentChanged.connect(self._draw_tab)
        self.target.chosen.connect(self._draw_tab)
        self.latest.ready.connect(self._show_results)
        self.latest.failed.connect(self._failed)
        session.busy_changed.connect(self._show_buttons)

    @property
    def rankings(self) -> list[Standings]:
        return self.latest.result or []

    def _add_tabs(self) -> Iterator[None]:
        session, tabs = self.session, QTabWidget()
        text = _(
            "Tick methods and baselines, then press Compare. All are scored on the same rows, "
            "which none of them has seen."
        )
        self.tabs, self.invitation = tabs, add_tab(tabs, EmptyState("", text), _("Ranking"))
        self.ranking = add_tab(tabs, RankingTab(session), _("Ranking"))
        self.convergence = add_tab(tabs, ConvergenceTab(), _("Convergence"))
        yield
        self.runs = add_tab(tabs, RunsTab(), _("Runs"))
        self.paper = add_tab(tabs, PaperTab(session), _("The paper"))
        yield
        self.entries = add_tab(tabs, EntrySettingsTab(session), _("Settings"))
        yield
        self.schedules = add_tab(tabs, SchedulesTab(), _("Schedules"))
        self.hidden_size = add_tab(tabs, HiddenSizeTab(session), _("Hidden size"))
        yield

    def refresh(self) -> None:
        project, self._cases = self.session.project, None
        self.empty.text.setText(_("Open a table with one row for each case first."))
        try:
            self._cases = project.dataset.cases if project.dataset else None
        except ProblemError as error:
            self.empty.text.setText(str(error.problem))
        has_work = self._cases or standard_of(project) or project.reproduction
        self._states.setCurrentWidget(self._content if has_work else self.empty)
        self.choices.refresh()
        if project.comparison is None:
            self.latest.forget()
        else:
            self.latest.ask(project.comparison, standings_by_target(project.comparison))
        self._show_results()

    def compare(self) -> None:
        once_target_is_settled(self.session, self._compare)

    def _compare(self) -> None:
        if self._cases is None or self.session.job_running or self.choices.form.errors:
            return
        own = self.session.project.settings
        try:
            if mistakes := self.entries.panels.mistakes:
                message = _("Mend these on the Settings tab first: {names}.")
                raise ProblemError("bad-setting", message.format(names=name_list(mistakes)))
            entrants = chosen_entrants(self.session.project, self.choices.keys)
        except ProblemError as error:
            self._failed(error.problem)
            return
        self._show_problems()
        job = run_comparison(self._cases, entrants, own, self.choices.form.settings)
        self.session.run(job, self._done, on_failed=self._failed)

    def reproduce(self) -> None:
        if standard_of(self.session.project):
            self._reproduce()
        else:
            once_target_is_settled(self.session, self._reproduce)

    def _reproduce(self) -> None:
        if not (self.session.job_running or self.choices.form.errors):
            self._show_problems()
            job = reproducing(self.session.project, self.choices.form.settings)
            self.session.run(job, self._reproduced, on_failed=self._failed)

    def _reproduced(self, reproduction: Reproduction) -> None:
        self.session.update(reproduction=reproduction)
        self._show_results()
        self.tabs.setCurrentWidget(self.paper)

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
        self._targets = tuple(it.target for it in self.rankings) or searched
        self.target.set_options({at: target.title for at, target in enumerate(self._targets)})
        first = self.rankings[0].standings if self.rankings else []
        shown = {
            self.invitation: not self.rankings,
            self.ranking: self.rankings,
            self.convergence: any(standing.performance.convergence for standing in first),
            self.runs: first,
            self.paper: self.session.project.reproduction is not None,
        }
        show_tabs(self.tabs, shown)
        self._show_problems()
        self._show_buttons()
        self._draw_tab()

    def _show_problems(self) -> None:
        self.problems.show_problems(page_problems(self.session.project))

    def _show_buttons(self) -> None:
        busy = self.session.job_running
        project = self.session.project
        self.compare_button.setVisible(not busy)
        self.compare_button.setEnabled(self._cases is not None)
        self.paper_button.setEnabled(not busy)
        self.paper_button.setVisible(project.study in PAPERS)
        if paper := PAPERS.get(project.study):
            self.paper_button.setToolTip(_(paper.title))
        self.stop_button.setVisible(busy)
        self.invitation.title.setText(_("Working…") if busy else _("Nothing compared yet"))
        self.invitation.text.setVisible(not busy)
        self.hidden_size.find_button.setEnabled(not busy)
        self.export_button.setEnabled(
            bool(project.comparison or project.size_searches or project.reproduction)
        )

    def _draw_tab(self) -> None:
        tab, keys = self.tabs.currentWidget(), self.choices.keys
        by_target = self.ranking, self.convergence, self.runs, self.hidden_size
        self._chooser.setVisible(len(self._targets) > 1 and tab in by_target)
        self._chooser.adjustSize()
        entrants = chosen_entrants(self.session.project, keys) if keys else []
        if tab is self.schedules:
            self.schedules.draw(entrants)
        elif tab is self.entries and self._cases:
            self.entries.draw(self._cases, entrants)
        elif tab is self.paper:
            self.paper.draw()
        elif tab is self.hidden_size:
            self.hidden_size.draw(self._targets[self.target.key] if self._targets else None)
        elif self.rankings and isinstance(tab, LazyTab):
            tab.take(self.rankings[self.target.key])

    def _export(self) -> None:
        self.session.export(
            _("Export the comparison"),
            dialogs.workbook_filter(),
            _("{name} comparison").format(name=self.session.name) + ".xlsx",
            partial(_write, self.session.project),
        )


def _write(project: Project, path: Path) -> Job[None]:
    from geoopt_gui.export.comparison import compare_page_sheets
    from geoopt_gui.export.sheets import write_workbook

    yield from write_workbook(path, compare_page_sheets(project))
