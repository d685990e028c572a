"""The tab that searches for a hidden size."""

from PySide6.QtWidgets import QWidget

from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import Variable
from geoopt_gui.learning.comparison.hidden_size import (
    SIZES,
    SizeSearch,
    find_hidden_sizes,
    with_sizes,
)
from geoopt_gui.problems import Problem
from geoopt_gui.ui.pages.compare.tabs import show_table
from geoopt_gui.ui.pages.data.target_panel import once_target_is_settled
from geoopt_gui.ui.plots.comparison import SizePlot
from geoopt_gui.ui.session import Session
from geoopt_gui.ui.widgets.controls import button
from geoopt_gui.ui.widgets.layout import STRETCH, column, framed, holder, row
from geoopt_gui.ui.widgets.notices import Notice
from geoopt_gui.ui.widgets.table import FrameView
from geoopt_gui.ui.widgets.text import label


class HiddenSizeTab(QWidget):
    """The project's search for a hidden size, and the button that starts one."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.find_button = button(_("Find hidden size"), self._find)
        self.use_button = button(_("Train with these sizes"), self._use)
        self.outcome, self.table, self.plot = Notice(), FrameView(), SizePlot()
        self.sizes = label()
        text = _(
            "Tries one hidden layer of {least} to {most} nodes with the Train page's method. "
            "The choice is repeated inside each training fold, so that its score is fair."
        ).format(least=SIZES[0], most=SIZES[-1])
        self._result = holder(
            column(
                (row(self.table, (framed(self.plot), 1)), 1), row((self.sizes, 1), self.use_button)
            )
        )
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
        show_table(self.table, search.table(), search.target)
        self.plot.draw(search)
        self.sizes.setText(", ".join(f"{s.target.title}: {s.size}" for s in searches))

    def _find(self) -> None:
        once_target_is_settled(self._session, self._search)

    def _search(self) -> None:
        dataset = self._session.project.dataset
        if dataset is None:
            return
        cases = dataset.cases

        def done(searches: list[SizeSearch]) -> None:
            self._session.update(size_searches=tuple(searches), searched=cases.fingerprint)

        job = find_hidden_sizes(cases, self._session.project.settings)
        self._session.run(job, done, on_failed=self._failed)

    def _failed(self, problem: Problem) -> None:
        self.outcome.say(str(problem), "error")

    def _use(self) -> None:
        project = self._session.project
        self._session.update(settings=with_sizes(project.settings, list(project.size_searches)))
        self._session.show_page("train")
