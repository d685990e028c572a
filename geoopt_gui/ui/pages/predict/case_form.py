"""The left of the page: the boxes in which one case is typed, or a loaded one is shown."""

from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QGridLayout, QLabel, QLineEdit, QWidget

from geoopt_gui.dataset.labels import places
from geoopt_gui.i18n import N_, _
from geoopt_gui.problems import ProblemError
from geoopt_gui.project.answers import Answers, Predictor
from geoopt_gui.tables.reading import table_from_rows
from geoopt_gui.tables.sheet import Cell, Table
from geoopt_gui.ui.forms import add_field, form_grid, typed_number
from geoopt_gui.ui.session import Session
from geoopt_gui.ui.widgets.controls import Choice, button
from geoopt_gui.ui.widgets.layout import STRETCH, Card, Fold, column, holder, row, scrolling
from geoopt_gui.ui.widgets.text import label, restyle
from geoopt_gui.views.case_fields import CaseField, case_fields
from geoopt_gui.views.numbers import number

NAME_HEADER = "Case name"
TYPING_PAUSE_MS = 400
BOX_WIDTHS = 104, 140
PANEL_WIDTH = 316


class CaseForm(QWidget):
    """A box for each input of one case.

    `typed` is emitted when the user has changed a value and paused or moved on.
    """

    typed = Signal()

    def __init__(self, fields: tuple[CaseField, ...]) -> None:
        super().__init__()
        self.fields = fields
        self.editors: dict[str, QLineEdit | Choice] = {}
        self.messages: dict[str, QLabel] = {}
        self._pause = QTimer(self, singleShot=True, interval=TYPING_PAUSE_MS)
        self._pause.timeout.connect(self.typed)
        spans = (self.fontMetrics().horizontalAdvance(field.span) for field in fields)
        self._box_width = int(np.clip(max(spans, default=0) + 22, *BOX_WIDTHS))
        self.name = self._box(_("Name (optional)"))
        main, folded = form_grid(), form_grid()
        for field in sorted(fields, key=lambda field: field.is_folded):
            self._add(folded if field.is_folded else main, field)
        self._fold = Fold(_("Other ways to give the inputs"), holder(folded))
        self._hint = label(_("Grey figures are the range of the known cases."), "muted")
        self.setLayout(column(self.name, main, self._hint, self._fold, STRETCH, gap=6))
        self._fold.setVisible(any(field.is_folded for field in fields))

    def table(self) -> Table | None:
        """The typed case as a table of one row, or None while it is empty or mistyped."""
        self._pause.stop()
        cells = {field: self._value(field) for field in self.fields}
        if all(cell is None for cell in cells.values()) or any(map(self._complaint, self.fields)):
            return None
        row = {it.header: cell for it, cell in cells.items() if it.is_input or cell is not None}
        if name := self.name.text().strip():
            row = {NAME_HEADER: name} | row
        return table_from_rows(list(row), [list(row.values())])

    def fill(self, name: str, texts: dict[str, str]) -> None:
        self._pause.stop()
        self.name.setText(name)
        for field in self.fields:
            editor, text = self.editors[field.name], texts.get(field.name, "")
            if isinstance(editor, Choice):
                editor.set_key("")
                editor.set_key(text)
            else:
                editor.setText(text)
                editor.setCursorPosition(0)
            if text and field.is_folded:
                self._fold.set_open(True)

    def set_editable(self, is_editable: bool) -> None:
        for editor in (self.name, *self.editors.values()):
            if isinstance(editor, Choice):
                editor.setEnabled(is_editable)
            else:
                editor.setReadOnly(not is_editable)

    def show_case(self, answers: Answers, row: int) -> None:
        values, texts, is_typed = answers.values, {}, len(answers.table.frame) == 1
        for field in self.fields:
            if field.name in values.by_name and field.choices:
                words = [saved for saved, _shown in field.choices]
                column = values.study.columns.get(field.name)
                place = places(values.column(field.name).values[[row]], words, column)[0]
                texts[field.name] = "" if np.isnan(place) else words[int(place)]
            elif field.name in values.by_name:
                texts[field.name] = number(
                    values.given(field.name, field.unit)[row], 12 if is_typed else 6
                )
        # Only a loaded sheet's names are worked out already, and a typed name holds no site.
        self.fill((values.joined("id") if is_typed else values.names)[row], texts)
        self.set_editable(is_typed)

    def show_marks(self, answers: Answers | None, row: int) -> None:
        has_gaps = any(field.span and self._value(field) is None for field in self.fields)
        is_loaded = self.name.isReadOnly()
        self._hint.setVisible(has_gaps and not is_loaded)
        self.name.setVisible(bool(self.name.text()) or not is_loaded)
        outside = set()
        if answers and (prediction := answers.prediction):
            flags = zip(prediction.inputs, prediction.marks.outside[row], strict=True)
            outside = {variable.name for variable, is_outside in flags if is_outside}
        for field in self.fields:
            editor, message = self.editors[field.name], self.messages[field.name]
            text, role = self._complaint(field), "error"
            restyle(editor, "invalid", bool(text))
            if not text and field.name in outside:
                text = _("Outside the training cases, {span}.").format(span=field.span)
                role = "warning"
            message.setText(text)
            message.setVisible(bool(text))
            restyle(message, "role", role)
            if isinstance(editor, QLineEdit):
                derived = np.nan
                if answers and field.name in answers.values.derivations:
                    derived = answers.values.values[field.name][row]
                empty = _("not given") if is_loaded else field.span
                editor.setPlaceholderText(empty if np.isnan(derived) else f"= {number(derived)}")

    def _add(self, grid: QGridLayout, field: CaseField) -> None:
        editor: QLineEdit | Choice
        if field.choices:
            editor = Choice({"": field.blank, **dict(field.choices)})
            editor.chosen.connect(self.typed)
        else:
            editor = self._box(field.span)
            editor.setAlignment(Qt.AlignmentFlag.AlignRight)
        editor.setFixedWidth(self._box_width)
        self.editors[field.name] = editor
        self.messages[field.name] = add_field(grid, field.title, editor, field.help)
        grid.setColumnStretch(1, 0)

    def _box(self, placeholder: str) -> QLineEdit:
        box = QLineEdit(placeholderText=placeholder)
        box.textEdited.connect(lambda: self._pause.start())
        box.editingFinished.connect(self._end_pause)
        return box

    def _end_pause(self) -> None:
        if self._pause.isActive():
            self.typed.emit()

    def _value(self, field: CaseField) -> Cell:
        editor = self.editors[field.name]
        if isinstance(editor, Choice):
            return editor.key or None
        text = editor.text().strip()
        if not text or self._complaint(field):
            return None
        # With no unit, only the known cases show whether 80% is 80 or 0.8.
        is_open = text.endswith("%") and not field.unit
        return text if is_open else float(typed_number(text, field.unit))

    def _complaint(self, field: CaseField) -> str:
        editor = self.editors[field.name]
        if isinstance(editor, QLineEdit) and editor.text().strip():
            try:
                typed_number(editor.text(), field.unit)
            except ProblemError as error:
                return str(error)
        return ""


class CasePanel(Card):
    """The form for a typed case. Of a loaded sheet it shows the chosen case, read-only."""

    file_wanted = Signal(Path)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._in_form: Table | None = None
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
        self.setFixedWidth(PANEL_WIDTH)

    def set_cases(self, predictor: Predictor, table: Table | None) -> None:
        if (fields := case_fields(predictor)) != self.form.fields:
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
