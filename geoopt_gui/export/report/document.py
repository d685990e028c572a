"""An A4 Word document whose whole look lies in its styles, so that it is easy to edit."""

from collections.abc import Sequence
from datetime import UTC, datetime
from io import BytesIO
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.table import WD_TABLE_ALIGNMENT
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Cm, Pt, RGBColor

from geoopt_gui.export.report.columns import TextColumn, page_parts, page_shares, shown
from geoopt_gui.export.sheets import SheetTable
from geoopt_gui.export.text import plain_text, without_marks
from geoopt_gui.i18n import _

TEXT_WIDTH_CM = 16.6
MOST_ROWS = 60
MOST_COLUMNS = 30
UNBROKEN_ROWS = 15
BLUE, RED = "1F4E79", "B3261E"

# Points, bold, colour, and the space before and after.
_STYLES = {
    "Normal": (10, False, "000000", 0, 6),
    "Title": (22, True, BLUE, 0, 12),
    "Heading 1": (15, True, BLUE, 18, 6),
    "Heading 2": (12, True, BLUE, 12, 4),
    "Caption": (9, True, "404040", 8, 4),
    "Header": (9, False, RED, 0, 0),
    "Footer": (9, False, "606060", 0, 0),
    "Warning": (10, True, RED, 4, 6),
    "Figure": (10, False, "000000", 8, 0),
    "Table Text": (9, False, "000000", 2, 2),
    "Table Number": (9, False, "000000", 2, 2),
    "Table Heading": (9, True, "000000", 2, 2),
    "Table Note": (9, False, "505050", 4, 6),
}


class Document:
    def __init__(self, title: str, running_head: str) -> None:
        self.word = docx.Document()
        self._counts: dict[str, int] = {}
        self._styles = {name: self._style(name, *look) for name, look in _STYLES.items()}
        self._styles["List Bullet"] = self.word.styles["List Bullet"]
        self._styles["Table Number"].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.RIGHT
        for name in ("Figure", "Caption", "Table Heading", "Header", "Footer"):
            self._styles[name].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.CENTER
        for name in ("Figure", "Table Heading"):
            self._styles[name].paragraph_format.keep_with_next = True
        page = self.word.sections[0]
        page.page_width, page.page_height = Cm(21), Cm(29.7)
        page.left_margin = page.right_margin = Cm((21 - TEXT_WIDTH_CM) / 2)
        page.header.paragraphs[0].text = running_head
        _add_field(page.footer.paragraphs[0], "PAGE", "1")
        page.footer.paragraphs[0].add_run(" / ")
        _add_field(page.footer.paragraphs[0], "NUMPAGES", "1")
        # The template's mode 14 would open in Word's compatibility mode.
        (mode,) = self.word.settings.element.xpath(".//*[@w:name='compatibilityMode']")
        mode.set(qn("w:val"), "15")
        about = self.word.core_properties
        about.title, about.author, about.comments = title, "GeoOpt", ""
        about.created = about.modified = datetime.now(UTC)
        self.text(title, "Title")

    def text(self, text: str, style: str = "Normal") -> Any:
        return self._fill(self.word.add_paragraph(), text, style)

    def heading(self, text: str) -> None:
        self.text(f"{self._next('heading')}  {text}", "Heading 1")

    def figure(self, caption: str, images: Sequence[bytes]) -> None:
        width = Cm((TEXT_WIDTH_CM - 0.1) / min(len(images), 2))
        for start in range(0, len(images), 2):
            run = self.text("", "Figure").add_run()
            for image in images[start : start + 2]:
                picture = run.add_picture(BytesIO(image), width=width)
                # LibreOffice would otherwise leave gaps, and put the second one beneath.
                picture._inline.attrib.update({"distL": "0", "distR": "0"})
        self._caption(_("Figure"), caption)

    def table(self, table: SheetTable, keys: int = 1) -> None:
        """A wide table comes in parts, each of which repeats the first `keys` columns."""
        frame = table.frame.iloc[:MOST_ROWS, :MOST_COLUMNS]
        columns = []
        for header, column in frame.items():
            digits = table.format_of(str(header), column)
            texts = [shown(value, digits) for value in column]
            columns.append(TextColumn(str(header), texts, column.dtype.kind in "fiu"))
        self._caption(_("Table"), table.name).paragraph_format.keep_with_next = True
        for number, part in enumerate(page_parts(columns, keys)):
            if number:
                self.text(_("Continued"), "Table Note").paragraph_format.keep_with_next = True
            self.grid(part)
        notes = without_marks(table.notes)
        if frame.shape != table.frame.shape:
            note = _("Only the start of the table is shown. The workbook holds all {count:,} rows.")
            notes.append(note.format(count=len(table.frame)))
        self.text("\n".join(notes), "Table Note")

    def grid(self, columns: Sequence[TextColumn]) -> Any:
        """A short table stays on one page, and a long one repeats its header."""
        height = len(columns[0].texts)
        grid = self.word.add_table(1 + height, len(columns), "Table Grid")
        grid.autofit, grid.alignment = False, WD_TABLE_ALIGNMENT.CENTER
        widths = [Cm(TEXT_WIDTH_CM * share) for share in page_shares(columns)]
        for column, width in zip(grid.columns, widths, strict=True):
            column.width = width
        for number, row in enumerate(grid.rows):
            for tag in ("w:cantSplit",) if number else ("w:cantSplit", "w:tblHeader"):
                row._tr.get_or_add_trPr().append(OxmlElement(tag))
            for cell, column, width in zip(row.cells, columns, widths, strict=True):
                cell.width, paragraph = width, cell.paragraphs[0]
                if number:
                    style = "Table Number" if column.is_number else "Table Text"
                    self._fill(paragraph, column.texts[number - 1], style)
                else:
                    self._fill(paragraph, column.header, "Table Heading")
                    cell._tc.get_or_add_tcPr().append(_element("w:shd", val="clear", fill="DEE8F3"))
                if number < height <= UNBROKEN_ROWS:
                    paragraph.paragraph_format.keep_with_next = True
        return grid

    def content(self) -> bytes:
        buffer = BytesIO()
        self.word.save(buffer)
        return buffer.getvalue()

    def _fill(self, paragraph: Any, text: str, style: str) -> Any:
        # Setting `paragraph.style` would search all the styles for every cell.
        paragraph._p.style = self._styles[style].style_id
        paragraph.add_run(plain_text(text))
        return paragraph

    def _caption(self, kind: str, text: str) -> Any:
        paragraph = self.text(f"{kind} ", "Caption")
        _add_field(paragraph, f"SEQ {kind} \\* ARABIC", str(self._next(kind)))
        paragraph.add_run(f"  {plain_text(text)}")
        return paragraph

    def _next(self, kind: str) -> int:
        self._counts[kind] = self._counts.get(kind, 0) + 1
        return self._counts[kind]

    def _style(
        self, name: str, points: float, bold: bool, colour: str, before: int, after: int
    ) -> Any:
        styles = self.word.styles
        if name not in styles:
            styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = styles["Normal"]
        style = styles[name]
        font, spacing = style.font, style.paragraph_format
        font.size, font.bold, font.color.rgb = Pt(points), bold, RGBColor.from_string(colour)
        spacing.space_before, spacing.space_after = Pt(before), Pt(after)
        spacing.line_spacing = 1.0 if name.startswith("Table") else 1.15
        # The template's theme fonts would win over named ones.
        properties = style.element.get_or_add_rPr()
        properties.get_or_add_rFonts().attrib.clear()
        font.name = "Arial"
        properties.rFonts.set(qn("w:eastAsia"), "SimHei" if bold else "SimSun")
        if name == "Normal":
            properties.append(_element("w:lang", val="en-GB", eastAsia="zh-CN"))
        return style


def _element(tag: str, **attributes: str) -> Any:
    return OxmlElement(tag, {qn(f"w:{name}"): value for name, value in attributes.items()})


def _add_field(paragraph: Any, instruction: str, text: str) -> None:
    field = _element("w:fldSimple", instr=instruction)
    field.append(paragraph.add_run(text)._r)
    paragraph._p.append(field)
