"""The two convergence plots."""

from PySide6.QtCore import QTimer

from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import Cases
from geoopt_gui.learning.model.trained import TrainedModel
from geoopt_gui.learning.settings import TrainingSettings
from geoopt_gui.network.bayesian import EPOCHS_PER_ESTIMATE, BayesianRegularisation
from geoopt_gui.progress import CurveSegment, Progress
from geoopt_gui.ui.plots.convergence import ErrorPlot
from geoopt_gui.ui.widgets.layout import Card
from geoopt_gui.ui.widgets.text import label

REDRAW_MS = 200


class LivePlots(Card):
    """The networks' training error, drawn as it falls.

    Drawing slows the training, so one that ends before the first redraw is drawn only when done.
    """

    def __init__(self) -> None:
        self.plots = {"swarm": ErrorPlot("swarm"), "bp": ErrorPlot("bp")}
        self.note = label(role="muted")
        super().__init__("", *((plot, 1) for plot in self.plots.values()), self.note)
        self.note.setContentsMargins(8, 0, 8, 2)
        self.body.setContentsMargins(6, 6, 6, 6)
        self._starting: tuple[Cases, TrainingSettings] | None = None
        self._segments: list[CurveSegment] = []
        self._timer = QTimer(self, interval=REDRAW_MS)
        self._timer.timeout.connect(self._redraw)

    def begin(self, cases: Cases, settings: TrainingSettings) -> None:
        self._starting, self._segments = (cases, settings), []
        self._timer.start()

    def add(self, event: Progress) -> None:
        if event.curve:
            self._segments.append(event.curve)

    def end(self) -> None:
        self._timer.stop()

    def show_model(self, model: TrainedModel) -> None:
        self._show_stages(model.settings)
        for plot in self.plots.values():
            plot.draw(model)
        self._hint_at_no_networks(model.settings)

    def show_nothing(self, cases: Cases, settings: TrainingSettings) -> None:
        self._clear(cases, settings)
        for plot in self.plots.values():
            plot.show_hint(_("Press Train, and the error\nis drawn here as it falls."))
        self._hint_at_no_networks(settings)

    def _hint_at_no_networks(self, settings: TrainingSettings) -> None:
        for plot in () if settings.validation.has_networks else self.plots.values():
            plot.show_hint(_("This method trains no network,\nso there is no curve to draw."))

    def _clear(self, cases: Cases, settings: TrainingSettings) -> None:
        labels = [] if settings.network.joint else [target.symbol for target in cases.targets]
        self._show_stages(settings)
        if settings.swarm:
            self.plots["swarm"].begin(labels, settings.swarm.iterations)
        if settings.bp:
            self.plots["bp"].begin(labels, settings.bp.epochs)

    def _show_stages(self, settings: TrainingSettings) -> None:
        self.plots["swarm"].setVisible(settings.swarm is not None)
        self.plots["bp"].setVisible(settings.bp is not None)
        rises = _(
            "From epoch {epoch} the error may rise: Bayesian regularisation then gives up some "
            "fit to the training rows for a smoother network."
        )
        self.note.setText(rises.format(epoch=EPOCHS_PER_ESTIMATE + 1))
        is_bayesian = isinstance(settings.bp, BayesianRegularisation)
        self.note.setVisible(is_bayesian and settings.validation.has_networks)

    def _redraw(self) -> None:
        if self._starting:
            self._clear(*self._starting)
        for segment in self._segments:
            self.plots[segment.stage].add(segment)
        self._starting, self._segments = None, []
        for plot in self.plots.values() if self.isVisible() else ():
            plot.redraw()
