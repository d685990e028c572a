"""The choices that decide how the file is read."""

import codecs
from functools import partial

from PySide6.QtWidgets import QCheckBox, QWidget

from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.i18n import N_, _
from geoopt_gui.progress import finish
from geoopt_gui.studies import STUDIES
from geoopt_gui.tables.edits import with_decimal_mark, with_header_rows, with_hidden_rows
from geoopt_gui.tables.formats.encoding import previews
from geoopt_gui.tables.parsing.profile import MOST_HEADER_ROWS
from geoopt_gui.tables.reading import open_table, with_cases_in
from geoopt_gui.tables.sheet import DecimalMark, Orientation, Table
from geoopt_gui.ui.table_edits import TableEdits
from geoopt_gui.ui.widgets.controls import Choice
from geoopt_gui.ui.widgets.layout import holder, row
from geoopt_gui.ui.widgets.text import label, tooltip

ENCODINGS = {
    "utf-8": N_("UTF-8"),
    "utf-16": N_("UTF-16"),
    "gb18030": N_("Chinese, GBK"),
    "cp950": N_("Chinese, Big5"),
    "cp1252": N_("Western"),
    "cp1250": N_("Central European"),
    "cp1251": N_("Cyrillic"),
    "cp1253": N_("Greek"),
    "cp1254": N_("Turkish"),
    "cp1256": N_("Arabic"),
    "cp932": N_("Japanese"),
    "cp949": N_("Korean"),
}
_PARTS_OF_UTF_8 = ("ascii", "utf-8-sig")


class ReadingBar(QWidget):
    """The row of lists above the grid."""

    def __init__(self, edits: TableEdits) -> None:
        super().__init__()
        self._edits = edits
        self._source = ""
        self.study = Choice({key: _(study.title) for key, study in STUDIES.items()})
        self.sheet, self.header_rows, self.encoding = Choice(), Choice(), Choice()
        self.decimal = Choice({"": _("Automatic"), ".": _("Point: 1.5"), ",": _("Comma: 1,5")})
        self.cases_in = Choice({"rows": _("In rows"), "columns": _("In columns")})
        self.skip_hidden = QCheckBox(_("Skip hidden rows"))
        again = tooltip(_("The file is read again. Undo brings back any edits."))
        self.sheet.setToolTip(again)
        self.encoding.setToolTip(again)
        self._fields = {
            choice: holder(row(label(name, "muted", wrap=False), choice, gap=6))
            for name, choice in (
                (_("Study"), self.study),
                (_("Sheet"), self.sheet),
                (_("Encoding"), self.encoding),
                (_("Cases"), self.cases_in),
                (_("Header"), self.header_rows),
                (_("Decimal mark"), self.decimal),
            )
        }
        self.sheet.setMaximumWidth(180)
        self.encoding.setMaximumWidth(180)
        self.setLayout(row(*self._fields.values(), self.skip_hidden, gap=14))
        self.cases_in.chosen.connect(self._change_orientation)
        self.skip_hidden.clicked.connect(self._change_hidden)
        self.study.chosen.connect(self._change_study)
        self.sheet.chosen.connect(lambda name: self._read_again(sheet=name))
        self.encoding.chosen.connect(lambda name: self._read_again(encoding=name))
        self.header_rows.chosen.connect(self.change_header_rows)
        self.decimal.chosen.connect(self._change_decimal)

    def show_dataset(self, dataset: Dataset, source: str) -> None:
        sheet, layout = dataset.table.sheet, dataset.table.layout
        self._source = source
        self.study.set_key(dataset.study)
        self.decimal.set_key(layout.decimal)
        self.sheet.set_options({name: name for name in sheet.sheet_names})
        self.sheet.set_key(sheet.name)
        self._fields[self.sheet].setVisible(bool(source and sheet.sheet_names))
        self._fields[self.encoding].setVisible(bool(source and sheet.encoding))
        self.cases_in.set_key("columns" if sheet.turned else "rows")
        self.skip_hidden.setVisible(bool(sheet.hidden_rows))
        self.skip_hidden.setChecked(dataset.table.skips_hidden)
        if sheet.encoding:
            codec = codecs.lookup(sheet.encoding).name
            codec = "utf-8" if codec in _PARTS_OF_UTF_8 else codec
            self.encoding.set_options(_encoding_options(source, codec))
            self.encoding.set_key(codec)
        self.header_rows.set_options(_header_options(layout.header_rows, len(sheet.cells)))
        self.header_rows.set_key(layout.header_rows)

    def change_header_rows(self, rows: tuple[int, ...]) -> None:
        self._edits.apply(
            lambda old: old.suggested_again(with_header_rows(old.table, rows), old.study)
        )

    def _change_study(self, study: str) -> None:
        self._edits.apply(
            lambda old: old if old.study == study else old.suggested_again(old.table, study)
        )

    def _change_decimal(self, mark: DecimalMark) -> None:
        self._edits.apply(lambda old: old.with_table(with_decimal_mark(old.table, mark)))

    def _change_orientation(self, cases_in: Orientation) -> None:
        def read(old: Dataset) -> Dataset:
            is_same = old.table.sheet.turned == (cases_in == "columns")
            return old if is_same else _as_new(with_cases_in(old.table, cases_in), old)

        self._edits.apply(read, slow=True)

    def _change_hidden(self, skip: bool) -> None:
        self._edits.apply(lambda old: old.with_table(with_hidden_rows(old.table, skip)))

    def _read_again(self, sheet: str | None = None, encoding: str | None = None) -> None:
        read = partial(open_table, self._source, sheet, encoding)
        self._edits.apply(
            lambda old: _as_new(finish(read(old.table.layout.decimal)), old), slow=True
        )


def _as_new(table: Table, old: Dataset) -> Dataset:
    return Dataset.suggest(table, None if old.study == "custom" else old.study)


def _encoding_options(source: str, used: str) -> dict[str, str]:
    """The others come with the file's first words as they read them, so the right one shows."""
    names = {key: _(name) for key, name in ENCODINGS.items()}
    names.setdefault(used, used)
    words = previews(source, names)
    return {
        key: f"{name}: {words[key]}" if words[used] and key != used else name
        for key, name in names.items()
    }


def _header_options(current: tuple[int, ...], height: int) -> dict[tuple[int, ...], str]:
    """Those near the present header. Any other rows can be selected and made the header."""
    top = min(current, default=0)
    options = {
        tuple(range(first, first + count))
        for first in range(max(top - 2, 0), top + 3)
        for count in range(1, MOST_HEADER_ROWS)
        if first + count < height
    }
    return {rows: _rows_text(rows) for rows in sorted(options | {(), current})}


def _rows_text(rows: tuple[int, ...]) -> str:
    if not rows:
        return _("No header")
    text = _("Row {first}") if len(rows) == 1 else _("Rows {first} to {last}")
    return text.format(first=rows[0] + 1, last=rows[-1] + 1)
