"""The views of one target's comparison."""

from collections.abc import Sequence
from functools import partial

import pandas as pd
from PySide6.QtWidgets import QWidget

from geoopt_gui.arrays import Floats
from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import Variable
from geoopt_gui.learning.comparison.folds import error_label
from geoopt_gui.learning.comparison.hidden_size import (
    SIZES,
    SizeSearch,
    find_hidden_sizes,
    with_sizes,
)
from geoopt_gui.learning.comparison.ranking import Standing, conclusion
from geoopt_gui.learning.comparison.record import Entrant
from geoopt_gui.ui.pages.data.target_panel import once_target_is_settled
from geoopt_gui.ui.plots.comparison import OverlayPlot, RankingPlot, SchedulePlot, SizePlot
from geoopt_gui.ui.session import Session
from geoopt_gui.ui.widgets.controls import Choice, button
from geoopt_gui.ui.widgets.layout import STRETCH, clear, column, framed, holder, row
from geoopt_gui.ui.widgets.notices import Notice
from geoopt_gui.ui.widgets.table import FrameView
from geoopt_gui.ui.widgets.tabs import LazyTab
from geoopt_gui.ui.widgets.text import caption, label
from geoopt_gui.views.comparison import Standings
from geoopt_gui.views.comparison_tables import captioned, explanations
from geoopt_gui.views.numbers import number


def _show_table(view: FrameView, frame: pd.DataFrame, target: Variable) -> None:
    formats = {"p": lambda value: f"{value:.3f}" if value >= 0.001 else "< 0.001"}
    formats[_("Seconds")] = lambda value: number(value, 2)
    view.set_frame(captioned(frame, target), formats, explanations(target))


class RankingTab(LazyTab[Standings]):
    """The entrants in order of their error, as a table and a plot."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._standings: list[Standing] = []
        self.verdict, self.table, self.plot = Notice(), FrameView(), RankingPlot()
        self.table.setSelectionBehavior(FrameView.SelectionBehavior.SelectRows)
        self.table.row_chosen.connect(self._offer_adoption)
        self.table.rearranged.connect(self._offer_adoption)
        self.adopt = button("", self._adopt, tip=_("Put its settings on the Train page."))
        key = label(_("Dots are single folds. Grey is surely worse than the first."), "muted")
        foot = row((key, 1), self.adopt)
        self.setLayout(column(self.verdict, self.table, (framed(self.plot), 1), foot, gap=6))

    def draw(self, results: Standings) -> None:
        self._standings = standings = results.standings
        self.verdict.say(conclusion(standings))
        _show_table(self.table, results.ranking, results.target)
        self.table.fit_height(8 if len(standings) <= 12 else 5)
        self.plot.draw(standings, error_label(results.target))
        methods = [place for place, each in enumerate(standings) if each.entry.entrant.settings]
        self.table.selectRow(methods[0] if methods else 0)
        self.table.scrollToTop()
        self._offer_adoption()

    @property
    def _selected(self) -> Entrant | None:
        place = self.table.current_row()
        return self._standings[place].entry.entrant if 0 <= place < len(self._standings) else None

    def _offer_adoption(self) -> None:
        entrant = self._selected
        self.adopt.setEnabled(bool(entrant and entrant.settings))
        if entrant and entrant.settings:
            self.adopt.setText(caption(_("Train with {method}").format(method=entrant.title)))
        else:
            self.adopt.setText(_("Select a method to train with it"))

    def _adopt(self) -> None:
        if self._selected and self._selected.settings:
            self._session.update(settings=self._selected.settings)
            self._session.show_page("train")


class ConvergenceTab(LazyTab[Standings]):
    """Each entrant's training error against its evaluations or iterations."""

    def __init__(self) -> None:
        super().__init__()
        self.plot = OverlayPlot()
        axes = {True: _("Against evaluations"), False: _("Against iterations")}
        self.axis = Choice(axes, _("Horizontal axis"))
        self.axis.chosen.connect(self.redraw)
        note = _(
            "The median run, on its own training rows: lower here need not predict better. "
            "A point marks where BP takes over. An epoch counts as one evaluation."
        )
        self.setLayout(column(row(self.axis, (label(note, "muted"), 1)), (framed(self.plot), 1)))

    def draw(self, results: Standings) -> None:
        self.plot.draw(results.comparison, results.index, self.axis.key)


class RunsTab(LazyTab[Standings]):
    """Each run's score, beneath a summary for each entrant."""

    def __init__(self) -> None:
        super().__init__()
        self.summary, self.runs, self._note = FrameView(), FrameView(), label(role="muted")
        self.setLayout(column(self._note, self.summary, (self.runs, 1), gap=6))

    def draw(self, results: Standings) -> None:
        note = _("A run is one fold of one seed, scored on its left-out rows by: {score}.")
        self._note.setText(note.format(score=error_label(results.target)))
        _show_table(self.summary, results.summary, results.target)
        self.summary.fit_height(8)
        _show_table(self.runs, results.runs, results.target)


class SchedulesTab(QWidget):
    """How the ticked methods change their coefficients. It needs no finished comparison."""

    def __init__(self) -> None:
        super().__init__()
        self.plots: list[SchedulePlot] = []
        self._stack, self._note = column(), label(role="muted")
        self.setLayout(column(self._note, (self._stack, 1)))

    def draw(self, entrants: Sequence[Entrant]) -> None:
        by_name: dict[str, dict[str, Floats]] = {}
        for entrant in entrants:
            if entrant.settings and entrant.settings.swarm:
                for name, values in entrant.settings.swarm.schedules().items():
                    by_name.setdefault(_(name), {})[entrant.title] = values
        clear(self._stack)
        self.plots = [SchedulePlot(name, schedules) for name, schedules in by_name.items()]
        for plot in self.plots:
            self._stack.addWidget(framed(plot))
        self._note.setText(
            _("How the ticked methods change their swarms' coefficients as the search goes on.")
            if self.plots
            else _("Tick a method with a particle swarm, wolves or fish to see its schedule.")
        )


class HiddenSizeTab(QWidget):
    """The project's search for a hidden size, and the button that starts one."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.find_button = button(
            _("Find hidden size"), partial(once_target_is_settled, session, self._search)
        )
        self.use_button = button(_("Train with these sizes"), self._use)
        self.outcome, self.table, self.plot = Notice(), FrameView(), SizePlot()
        self.sizes = label()
        text = _(
            "Tries one hidden layer of {least} to {most} nodes with the Train page's method. "
            "The choice is repeated inside each training fold, so that its score is fair."
        ).format(least=SIZES[0], most=SIZES[-1])
        views, foot = row(self.table, (framed(self.plot), 1)), row((self.sizes, 1), self.use_button)
        self._result = holder(column((views, 1), foot))
        self.table.setMinimumWidth(420)
        self._result.hide()
        top = row(self.find_button, (label(text, "muted"), 1))
        self.setLayout(column(top, self.outcome, (self._result, 100), STRETCH))

    def draw(self, target: Variable | None) -> None:
        project = self._session.project
        searches = project.size_searches
        self._result.setVisible(bool(searches))
        if not searches:
            self.outcome.say("")
            return
        search = next((each for each in searches if each.target == target), searches[0])
        if project.dataset and project.dataset.assembly.cases.fingerprint == project.searched:
            self.outcome.say(search.conclusion())
        else:
            self.outcome.say(_("Out of date: the data has changed since this search."), "warning")
        _show_table(self.table, search.table(), search.target)
        self.plot.draw(search)
        self.sizes.setText(", ".join(f"{s.target.title}: {s.size}" for s in searches))

    def _search(self) -> None:
        dataset = self._session.project.dataset
        if dataset is None:
            return
        cases = dataset.cases

        def done(searches: list[SizeSearch]) -> None:
            self._session.update(size_searches=tuple(searches), searched=cases.fingerprint)

        job = find_hidden_sizes(cases, self._session.project.settings)
        self._session.run(job, done, on_failed=self.outcome.show_problem)

    def _use(self) -> None:
        project = self._session.project
        self._session.update(settings=with_sizes(project.settings, list(project.size_searches)))
        self._session.show_page("train")
