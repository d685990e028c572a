"""The views of one target's comparison."""

from collections.abc import Sequence

import pandas as pd
from PySide6.QtWidgets import QWidget

from geoopt_gui.arrays import Floats
from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import Variable
from geoopt_gui.learning.comparison.folds import error_label
from geoopt_gui.learning.comparison.ranking import Standing, conclusion
from geoopt_gui.learning.comparison.record import Entrant
from geoopt_gui.ui.plots.comparison import OverlayPlot, RankingPlot, SchedulePlot
from geoopt_gui.ui.session import Session
from geoopt_gui.ui.widgets.controls import Choice, button
from geoopt_gui.ui.widgets.layout import clear, column, framed, row
from geoopt_gui.ui.widgets.notices import Notice
from geoopt_gui.ui.widgets.table import FrameView
from geoopt_gui.ui.widgets.text import caption, label
from geoopt_gui.views.comparison import Standings
from geoopt_gui.views.comparison_tables import captioned, explanations
from geoopt_gui.views.numbers import number


def show_table(view: FrameView, frame: pd.DataFrame, target: Variable) -> None:
    formats = {"p": lambda value: f"{value:.3f}" if value >= 0.001 else "< 0.001"}
    formats[_("Seconds")] = lambda value: number(value, 2)
    view.set_frame(captioned(frame, target), formats, explanations(target))


class RankingTab(QWidget):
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
        show_table(self.table, results.ranking, results.target)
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


class ConvergenceTab(QWidget):
    """Each entrant's training error against its evaluations or iterations."""

    def __init__(self) -> None:
        super().__init__()
        self._results: Standings | None = None
        self.plot = OverlayPlot()
        self.axis = Choice({True: _("Against evaluations"), False: _("Against iterations")})
        self.axis.setAccessibleName(_("Horizontal axis"))
        self.axis.chosen.connect(self._redraw)
        note = _(
            "The median run, on its own training rows: lower here need not predict better. "
            "A point marks where BP takes over. An epoch counts as one evaluation."
        )
        self.setLayout(column(row(self.axis, (label(note, "muted"), 1)), (framed(self.plot), 1)))

    def draw(self, results: Standings) -> None:
        self._results = results
        self._redraw()

    def _redraw(self) -> None:
        if self._results:
            self.plot.draw(self._results.comparison, self._results.index, self.axis.key)


class RunsTab(QWidget):
    """Each run's score, beneath a summary for each entrant."""

    def __init__(self) -> None:
        super().__init__()
        self.summary, self.runs, self._note = FrameView(), FrameView(), label(role="muted")
        self.setLayout(column(self._note, self.summary, (self.runs, 1), gap=6))

    def draw(self, results: Standings) -> None:
        note = _("A run is one fold of one seed, scored on its left-out rows by: {score}.")
        self._note.setText(note.format(score=error_label(results.target)))
        show_table(self.summary, results.summary, results.target)
        self.summary.fit_height(8)
        show_table(self.runs, results.runs, results.target)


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
