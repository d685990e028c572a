"""Loading a grading standard, and training on rows drawn from it."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QSpinBox, QWidget

from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.dataset.standard import MOST_ROWS_PER_GRADE, ROWS_PER_GRADE, Standard, standard_rows
from geoopt_gui.export.template import write_template
from geoopt_gui.i18n import _
from geoopt_gui.progress import Job
from geoopt_gui.project.project import Project
from geoopt_gui.studies.thresholds import STANDARD, Rows
from geoopt_gui.tables.reading import open_table
from geoopt_gui.tables.sheet import cell_text
from geoopt_gui.ui import dialogs, documents
from geoopt_gui.ui.pages.predict.threshold_panel import set_figures
from geoopt_gui.ui.session import Session
from geoopt_gui.ui.widgets.controls import button
from geoopt_gui.ui.widgets.layout import STRETCH, column, row
from geoopt_gui.ui.widgets.notices import Notice
from geoopt_gui.ui.widgets.table import FrameView
from geoopt_gui.ui.widgets.text import label


class StandardPanel(QWidget):
    """The project's grading standard."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.error, self.view = Notice(), FrameView()
        self.load = button(_("Load a standard…"), self._load)
        self.template = button(_("Save a template"), self._save_template, "link")
        self.remove = button(_("Remove"), partial(set_figures, session, STANDARD, None), "link")
        self.rows = QSpinBox(minimum=1, maximum=MOST_ROWS_PER_GRADE, value=ROWS_PER_GRADE)
        self.train = button(_("Draw rows to train on"), self._train, "primary")
        self._drawing = label(_("Rows for each grade"), wrap=False), self.rows, self.train
        self._help = label(
            _(
                "A standard is a table with a row for each indicator and a column for each grade, "
                "and perhaps a column headed Weight. A cell holds a range (5~10), a limit (<5) or "
                "the grade's typical value. It gives fuzzy evaluation, and synthetic rows to "
                "train on: a score on those says nothing about the field."
            ),
            "muted",
        )
        actions = row(self.load, self.template, self.remove, STRETCH, *self._drawing)
        self.setLayout(column(actions, self.error, self._help, (self.view, 100), STRETCH, gap=6))

    def show_standard(self) -> None:
        rows = self._session.project.thresholds.get(STANDARD)
        for widget in (self.view, self.remove, *self._drawing):
            widget.setVisible(rows is not None)
        for widget in (self._help, self.template):
            widget.setVisible(rows is None)
        if rows:
            columns = zip(*rows, strict=True)
            self.view.set_frame({cell_text(header): cells for header, *cells in columns})

    def _load(self) -> None:
        self.error.say("")
        if path := self._session.choose_file(_("Open a grading standard")):
            keep = partial(set_figures, self._session, STANDARD)
            self._session.run(_reading(path), keep, on_failed=self.error.show_problem)

    def _save_template(self) -> None:
        name = _("Grading standard") + ".xlsx"
        self._session.export(
            _("Save a template"),
            dialogs.workbook_filter(),
            name,
            partial(write_template, "standard"),
        )

    def _train(self) -> None:
        _start_on(self._session, self._session.project.thresholds[STANDARD], self.rows.value())


def open_standard(session: Session) -> None:
    """Ask for a grading standard, and start a project on rows drawn from it."""
    if path := session.choose_file(_("Open a grading standard")):
        session.run(_reading(path), lambda rows: _start_on(session, rows, ROWS_PER_GRADE))


def _reading(path: Path) -> Job[Rows]:
    rows = standard_rows((yield from open_table(path, cases_in="rows")))
    Standard.of(rows)
    return rows


def _start_on(session: Session, rows: Rows, rows_per_grade: int) -> None:
    def drawn(dataset: Dataset) -> None:
        project = Project(dataset.study, dataset=dataset, thresholds={STANDARD: rows})
        session.take_table(project, "train")

    seed = session.project.settings.validation.seed
    session.run(documents.checked(lambda: Standard.of(rows).drawn(rows_per_grade, seed)), drawn)
