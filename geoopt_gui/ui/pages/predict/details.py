"""The tabs under the cards."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QCheckBox, QTabWidget, QWidget

from geoopt_gui.dataset.similar import cases_table
from geoopt_gui.i18n import N_, _
from geoopt_gui.learning.cases import Cases
from geoopt_gui.learning.model.similar import similar_cases
from geoopt_gui.project.answers import Answers, Predictor
from geoopt_gui.studies.study import Study
from geoopt_gui.tables.sheet import Table
from geoopt_gui.ui.pages.predict.standard_panel import StandardPanel
from geoopt_gui.ui.pages.predict.threshold_panel import ThresholdPanel
from geoopt_gui.ui.session import Session
from geoopt_gui.ui.widgets.layout import EmptyState, clear, holder, row, show_tabs
from geoopt_gui.ui.widgets.table import FrameView
from geoopt_gui.ui.widgets.text import tooltip
from geoopt_gui.views.answers import one_case

SIMILAR_CASES = 5


class Details(QTabWidget):
    """The tables behind the cards, and the figures behind the classical check."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._study: Study | None = None
        self.similar, self.table = FrameView(), FrameView()
        self.table.typeset_column(0)
        self.thresholds, self.standard = ThresholdPanel(session), StandardPanel(session)
        self.options: dict[str, QCheckBox] = {}
        self._corner = row()
        self.setCornerWidget(holder(self._corner))
        self.no_case = EmptyState(
            _("No case yet"),
            _(
                "Type the inputs on the left: the answers follow as you type. For many cases, "
                "load a sheet or drop it here. Its columns are matched by name."
            ),
        )
        self._titles: dict[QWidget, str] = {
            self.no_case: N_("New case"),
            self.similar: N_("Similar known cases"),
            self.table: N_("As a table"),
            self.thresholds: N_("Thresholds"),
            self.standard: N_("Grading standard"),
        }
        for tab in self._titles:
            self.addTab(tab, "")
        self.setMinimumSize(420, 170)

    def sizeHint(self) -> QSize:
        """The tabs take what room is left, and do not make the answers above them scroll."""
        return self.minimumSize()

    def hasHeightForWidth(self) -> bool:
        return False

    def set_cases(self, predictor: Predictor, table: Table | None) -> None:
        study, origin = predictor.study, predictor.model or predictor.known
        tables = study.check.tables if study.check else ()
        if study is not self._study:
            self._study = study
            self._add_options(study)
            for place, title in enumerate(self._titles.values()):
                self.setTabText(place, study.term(title))
        for key, box in self.options.items():
            box.setVisible(origin is not None)
            box.setChecked(origin is not None and key in origin.options)
        self.thresholds.show_tables(tables, predictor.thresholds)
        self.standard.show_standard()
        has_case = table is not None
        wanted = {
            self.no_case: not has_case,
            self.similar: has_case and predictor.known,
            self.table: has_case,
            self.thresholds: tables,
            self.standard: study.takes_standard,
        }
        show_tabs(self, wanted)

    def show_case(self, answers: Answers | None, row: int) -> Cases | None:
        """Returns the similar known cases."""
        self.table.set_frame(one_case(answers, row) if answers else {})
        if not (answers and answers.predictor.known and answers.comparable is not None):
            self.similar.set_frame({})
            return None
        known = answers.predictor.known.assembly.cases
        places, distances = similar_cases(known, answers.comparable[row], SIMILAR_CASES)
        similar = known.take(places)
        frame = cases_table(similar, distances, titled=True)
        meaning = _("How far apart the inputs are, in standard deviations. 0 is identical.")
        if not any(similar.names):
            frame = frame.drop(columns=frame.columns[1])
        self.similar.set_frame(frame, {_("Distance"): "{:.2f}".format}, {_("Distance"): meaning})
        return similar

    def _add_options(self, study: Study) -> None:
        clear(self._corner)
        self.options = {option.key: QCheckBox(_(option.label)) for option in study.options}
        for option, box in zip(study.options, self.options.values(), strict=True):
            box.setToolTip(tooltip(_(option.help)))
            box.clicked.connect(self._take_options)
            self._corner.addWidget(box)

    def _take_options(self) -> None:
        ticked = tuple(key for key, box in self.options.items() if box.isChecked())
        self._session.edit(lambda project: project.with_options(ticked))
