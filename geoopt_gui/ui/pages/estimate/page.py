"""The five parameters of a face, from its overburden and the mine's stations."""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QVBoxLayout

from geoopt_gui.api.estimate import FaceEstimate, estimating_face
from geoopt_gui.i18n import _, prose
from geoopt_gui.problems import Problem
from geoopt_gui.project.predicted_face import PredictedFace
from geoopt_gui.studies.subsidence import SUBSIDENCE
from geoopt_gui.tables.columns import Column
from geoopt_gui.ui.forms import SettingsForm
from geoopt_gui.ui.latest import Latest
from geoopt_gui.ui.pages.estimate.adding import StationDialog
from geoopt_gui.ui.pages.ground.sending import send_prediction
from geoopt_gui.ui.pages.level_choice import LevelChoice
from geoopt_gui.ui.pages.page import Page
from geoopt_gui.ui.pages.predict.target_card import interval_bar
from geoopt_gui.ui.widgets.controls import button
from geoopt_gui.ui.widgets.layout import STRETCH, Card, Flow, clear, column, holder, row, scrolling
from geoopt_gui.ui.widgets.listing import show_listing
from geoopt_gui.ui.widgets.messages import Messages
from geoopt_gui.ui.widgets.table import FrameView
from geoopt_gui.ui.widgets.text import label, tooltip
from geoopt_gui.views.estimate import NOTHING, basis_notes, parameter_text, stations_listing


class ParameterCard(Card):
    """One parameter: its value, its interval, and what they rest on."""

    def __init__(self, declared: Column) -> None:
        self._key = declared.key
        self.value, self.interval = label(NOTHING, "value", wrap=False), label(wrap=False)
        self.basis, self.formula = label(role="muted"), label(role="muted")
        self._bar = QVBoxLayout()
        name = label(_(declared.label), "muted")
        name.setAlignment(Qt.AlignmentFlag.AlignTop)
        name.setMinimumHeight(2 * name.fontMetrics().lineSpacing())
        parts = name, self.value, self.interval, self._bar, self.basis, self.formula
        super().__init__(declared.symbol, *parts, STRETCH)
        self.body.setSpacing(3)
        self.body.setContentsMargins(11, 10, 11, 10)

    def show_estimate(self, found: FaceEstimate | None) -> None:
        clear(self._bar)
        for part in (self.interval, self.basis, self.formula):
            part.clear()
        self.value.setText(NOTHING)
        if found is None:
            return
        text = parameter_text(found.estimation, self._key)
        self.value.setText(text.value)
        self.interval.setText(text.interval)
        self.basis.setText(text.basis)
        if text.formula:
            self.formula.setText(_("By formula: {value}").format(value=text.formula))
        it = found.estimation.parameters[self._key]
        value, low, high = (float(each[0]) for each in (it.values, it.low, it.high))
        if high > low:
            bar = interval_bar(found.prior_intervals[self._key], (low, high), value)
            bar.setToolTip(tooltip(_("Blue: the interval. Grey: the interval with no station.")))
            self._bar.addWidget(bar)


class EstimatePage(Page):
    """A face on the left, and its five cards over the stations that sharpen them."""

    def build(self) -> Iterator[None]:
        session = self.session
        self.latest = Latest[FaceEstimate](session, "estimate", self)
        self.form, self.level, self.stations = SettingsForm(), LevelChoice(session), FrameView()
        self.cards = {it.key: ParameterCard(it) for it in SUBSIDENCE.targets}
        yield
        self.basis, self.notices = label(), Messages(self)
        self.send = button(_("Send to ground movement"), self._send, "primary")
        self.type_station = button(_("Type a station…"), self._type_station)
        self.dialog: StationDialog | None = None
        self._count = label(role="heading", wrap=False)
        self._none = label(_("Each station that you add sharpens the estimate."), "muted")
        self._none.setAlignment(Qt.AlignmentFlag.AlignCenter)
        fields = column(self.form, STRETCH)
        fields.setContentsMargins(0, 0, 4, 0)
        face = Card(_("The face"), (scrolling(holder(fields)), 1))
        face.setFixedWidth(340)
        sources = (
            self.type_station,
            button(_("Open a table…"), lambda: session.open_table(SUBSIDENCE.key, page="estimate")),
            button(_("From survey records…"), lambda: session.show_page("station")),
        )
        stations = Card(
            "", row(self._count, STRETCH, *sources, gap=6), (self.stations, 1), (self._none, 1)
        )
        title = label(_("The five parameters"), "heading", wrap=False)
        bar = row(title, STRETCH, self.level, self.send)
        cards = Flow(list(self.cards.values()), 120, 5)
        results = column(bar, cards, self.basis, (stations, 1), gap=8)
        self.setLayout(row(face, (results, 1), gap=12))
        self.form.edited.connect(lambda face: session.update(face=face))
        self.latest.ready.connect(self._show)
        self.latest.failed.connect(self._fail)
        self.latest.stopped.connect(self._stop)

    def refresh(self) -> None:
        project = self.session.project
        self.form.set_settings(project.face)
        self.level.show_level(project.level)
        earlier = self.latest.result
        request = project.face, project.dataset, project.thresholds, project.level
        if self.latest.ask(request, estimating_face(project, earlier)):
            self.send.setEnabled(False)
            if not (earlier and earlier.cases is project.dataset):
                self._show(None)

    def _show(self, found: FaceEstimate | None) -> None:
        for card in self.cards.values():
            card.show_estimate(found)
        self.send.setEnabled(found is not None)
        self.basis.setText(prose(basis_notes(found.estimation)) if found else "")
        self.notices.show_problems(found.estimation.problems if found else ())
        count = len(found.estimation.stations.names) if found else 0
        if found:
            show_listing(self.stations, stations_listing(found.estimation.stations))
        self.stations.setVisible(count > 0)
        self._none.setVisible(not count)
        self._count.setText(_("Your stations: {count}").format(count=count))

    def _fail(self, problem: Problem) -> None:
        self._show(None)
        self.basis.setText(str(problem))
        self.notices.show_problems([problem])

    def _stop(self) -> None:
        self._fail(Problem("stopped", _("Stopped. Change a value to estimate again."), "notice"))

    def _type_station(self) -> None:
        self.dialog = StationDialog(self.session, self)
        self.dialog.open()

    def _send(self) -> None:
        if (found := self.latest.result) and not self.form.errors:
            estimation, name = found.estimation, self.session.project.face.name
            stations, case = estimation.stations, estimation.case()
            details = name, stations.synthetic, stations.apparent_q
            face = PredictedFace(case, estimation.errors(), *details)
            send_prediction(self.session, self.send, face)
