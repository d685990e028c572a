"""The model against the trends that physics expects, and beside the classical check."""

from PySide6.QtWidgets import QWidget

from geoopt_gui.i18n import _, prose
from geoopt_gui.project.physics.known_cases import PhysicsReview, reviewing_physics
from geoopt_gui.studies import STUDIES
from geoopt_gui.ui.latest import Latest
from geoopt_gui.ui.session import Session
from geoopt_gui.ui.widgets.layout import column, row
from geoopt_gui.ui.widgets.messages import Messages
from geoopt_gui.ui.widgets.table import FrameView
from geoopt_gui.ui.widgets.text import label
from geoopt_gui.views import physics


class PhysicsTab(QWidget):
    """Two tables for all targets. `warning` is the page's, so that it is seen from any tab."""

    def __init__(self, session: Session, warning: Messages) -> None:
        super().__init__()
        self._session = session
        self.latest: Latest[PhysicsReview] = Latest(session, "physics", self)
        self.trends, self.scores, self.warning = FrameView(), FrameView(), warning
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
        if model is None or not self.is_wanted:
            self.latest.forget()
            self.warning.clear()
        elif self.latest.ask((model, edits), reviewing_physics(model, edits)):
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
