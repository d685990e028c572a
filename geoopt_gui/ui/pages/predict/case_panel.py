"""The left of the page: the case's inputs, and where they come from."""

from pathlib import Path

from PySide6.QtCore import Signal

from geoopt_gui.i18n import N_, _
from geoopt_gui.project.answers import Answers, Predictor
from geoopt_gui.tables.sheet import Table
from geoopt_gui.ui.pages.predict.case_form import CaseForm
from geoopt_gui.ui.session import Session
from geoopt_gui.ui.widgets.controls import button
from geoopt_gui.ui.widgets.layout import STRETCH, Card, row, scrolling
from geoopt_gui.ui.widgets.text import label
from geoopt_gui.views.case_fields import case_fields

WIDTH = 316


class CasePanel(Card):
    """The form for a typed case. Of a loaded sheet it shows the chosen case, read-only."""

    file_wanted = Signal(Path)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._in_form: Table | None = None
        self._fields_of: Predictor | None = None
        self.form = CaseForm(())
        self._area = scrolling(self.form)
        self._title = label(role="heading", wrap=False)
        self.typical = button(
            _("Typical values"), self._fill_typical, "link", _("The medians of the known cases.")
        )
        self.clear = button(_("Clear"), self._clear, "link")
        self.type_instead = button(_("Type a case instead"), self._take_typed, "link")
        self.load = button("", self._choose_file)
        links = self.typical, self.clear, self.type_instead
        self.body.addLayout(row(self._title, STRETCH, *links, gap=0))
        self.body.addWidget(self._area, 1)
        self.body.addWidget(self.load)
        self.setFixedWidth(WIDTH)

    def set_cases(self, predictor: Predictor, table: Table | None) -> None:
        if predictor != self._fields_of:
            self._fields_of, fields = predictor, case_fields(predictor)
            if fields != self.form.fields:
                self.form, self._in_form = CaseForm(fields), None
                self.form.typed.connect(self._take_typed)
                self._area.setWidget(self.form)
        if table is None and self._in_form is not None:
            self._in_form = None
            self.form.fill("", {})
            self.form.set_editable(True)
        is_sheet = table is not None and len(table.frame) > 1
        term = predictor.study.term
        self._title.setText(term(N_("Loaded case") if is_sheet else N_("New case")))
        self.load.setText(term(N_("Load a sheet of cases…")))
        self.typical.setVisible(not is_sheet and any(field.typical for field in self.form.fields))
        self.clear.setVisible(not is_sheet)
        self.type_instead.setVisible(is_sheet)

    def show_case(self, answers: Answers | None, row: int) -> None:
        if answers and (answers.table is not self._in_form or len(answers.table.frame) > 1):
            self._in_form = answers.table
            self.form.show_case(answers, row)
        self.form.show_marks(answers, row)

    def _take_typed(self) -> None:
        table = self.form.table()
        self.form.set_editable(True)
        self._in_form = table
        self._session.update(new_cases=table)
        if table is None:
            self.form.show_marks(None, 0)

    def _fill_typical(self) -> None:
        self.form.fill(self.form.name.text(), {it.name: it.typical for it in self.form.fields})
        self._take_typed()

    def _clear(self) -> None:
        self.form.fill("", {})
        self._take_typed()

    def _choose_file(self) -> None:
        if path := self._session.choose_file(_("Open a sheet of new cases")):
            self.file_wanted.emit(path)
