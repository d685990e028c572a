"""An A4 Word document with a cover, a table of contents, and numbered captions."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime
from io import BytesIO
from typing import Any

import docx
from docx.enum.section import WD_ORIENT
from docx.oxml.ns import qn
from docx.shared import Cm
from docx.text.paragraph import Paragraph

from geoopt_gui import __version__
from geoopt_gui.export.report import markup
from geoopt_gui.export.report.columns import (
    DIGITS_PER_CM,
    TextColumn,
    page_parts,
    page_shares,
    text_columns,
)
from geoopt_gui.export.report.markup import paragraph, run
from geoopt_gui.export.report.styles import TEXT_WIDTH_CM, set_styles
from geoopt_gui.export.table import ExportTable
from geoopt_gui.export.text import plain_text
from geoopt_gui.i18n import _
from geoopt_gui.project.report import Cover

UNBROKEN_ROWS = 15
_A4_CM, _MARGIN_CM = (21, 29.7), (21 - TEXT_WIDTH_CM) / 2
_ROWS_AT_A_TIME = 100
_LONGEST_PROPERTY = 255


class Document:
    """A report as it is written, from its cover on. `running_head` stands on every page."""

    def __init__(self, title: str, cover: Cover, running_head: str = "") -> None:
        self._word, self._cover = docx.Document(), cover
        self._counts: Counter[str] = Counter()
        self._headings: list[tuple[int, str]] = []
        self._width_cm = TEXT_WIDTH_CM
        set_styles(self._word.styles)
        self._set_page(running_head)
        self._set_properties(title)
        self._add_cover(title)
        self._contents = self.text(_("Contents"), "TOC Heading")
        self._contents.pPr.pageBreakBefore_val = True

    def text(self, text: str, style: str = "Normal", keep_with_next: bool = False) -> Any:
        return self._add(paragraph(style, run(text), keep_with_next))

    def heading(self, text: str, level: int, on_new_page: bool = False) -> None:
        content = markup.bookmarked(len(self._headings), run(text))
        heading = self._add(paragraph(f"Heading {level}", content))
        heading.pPr.pageBreakBefore_val = on_new_page or None
        self._headings.append((level, text))

    def equation(self, math: str) -> None:
        self._add(paragraph("Equation", f"<m:oMathPara><m:oMath>{math}</m:oMath></m:oMathPara>"))

    def turn(self, is_landscape: bool) -> bool:
        """Go on in this orientation, and say whether that began a new page."""
        if is_landscape == (self._width_cm > TEXT_WIDTH_CM):
            return False
        page, (width, height) = self._word.add_section(), _A4_CM[:: -1 if is_landscape else 1]
        page.orientation = WD_ORIENT.LANDSCAPE if is_landscape else WD_ORIENT.PORTRAIT
        page.page_width, page.page_height = Cm(width), Cm(height)
        page.different_first_page_header_footer = False
        self._width_cm = width - 2 * _MARGIN_CM if is_landscape else TEXT_WIDTH_CM
        return True

    def figure(self, caption: str, images: Sequence[bytes], abreast: int) -> None:
        width = Cm((TEXT_WIDTH_CM - 0.1) / abreast)
        for start in range(0, len(images), abreast):
            line = Paragraph(self._add(paragraph("Figure", "")), self._word).add_run()
            for image in images[start : start + abreast]:
                inline = line.add_picture(BytesIO(image), width=width)._inline
                # LibreOffice would otherwise leave gaps, and put the second one beneath.
                inline.attrib.update({"distL": "0", "distR": "0"})
                inline.docPr.set("descr", plain_text(caption))
        self._caption(_("Figure"), caption)

    def table(self, table: ExportTable, notes: Sequence[str]) -> Iterator[None]:
        """It is written a few rows at each step."""
        columns = []
        for column in text_columns(table):
            columns.append(column)
            yield
        if not columns:
            return
        self._caption(_("Table"), table.name, keep_with_next=True)
        page = self._width_cm * DIGITS_PER_CM
        for number, part in enumerate(page_parts(columns, table.keys, page)):
            if number:
                self.text(_("Continued"), "Table Note", keep_with_next=True)
            yield from self._grid(part, table.alarming, keep_with_next=bool(notes))
        self.text("\n".join(notes), "Table Note")

    def signatures(self) -> None:
        duties = [_("Prepared by"), _("Checked by"), _("Approved by")]
        names = TextColumn(_("Full name"), [self._cover.author, self._cover.checker, " " * 20])
        blanks = (TextColumn(it, [" " * 20] * 3) for it in (_("Signature"), _("Date")))
        self.text("", "Table Note", keep_with_next=True)
        list(self._grid([TextColumn(_("Duty"), duties), names, *blanks], least_height_cm=1.1))

    def content(self) -> bytes:
        """The finished file. The document is then spent."""
        for entry in markup.elements(markup.table_of_contents(self._headings))[::-1]:
            self._contents.addnext(entry)
        buffer = BytesIO()
        self._word.save(buffer)
        # Left to the collector, a long table would be freed in one stall of the window.
        for row in self._word.element.body.xpath("w:tbl/w:tr"):
            row.clear()
        return buffer.getvalue()

    def _add(self, text: str) -> Any:
        (element,) = markup.elements(text)
        self._word.element.body[-1].addprevious(element)
        return element

    def _grid(
        self,
        columns: Sequence[TextColumn],
        alarming: Sequence[bool] = (),
        keep_with_next: bool = False,
        least_height_cm: float = 0,
    ) -> Iterator[None]:
        """A short table stays on one page, and a long one repeats its header."""
        shares = page_shares(columns, self._width_cm * DIGITS_PER_CM)
        widths = [Cm(self._width_cm * share).twips for share in shares]
        styles = ["Table Number" if it.is_number else "Table Text" for it in columns]
        grid, height = self._add(markup.table(widths)), len(columns[0].texts)
        headers = (
            markup.cell(width, paragraph("Table Heading", run(it.header)), markup.HEADER_FILL)
            for it, width in zip(columns, widths, strict=True)
        )
        rows = [markup.row(headers, is_header=True)]
        for at in range(height):
            is_kept = keep_with_next if at == height - 1 else height <= UNBROKEN_ROWS
            fill = markup.ALARM_FILL if len(alarming) and alarming[at] else ""
            cells = (
                markup.cell(width, paragraph(style, run(it.texts[at]), is_kept), fill)
                for it, width, style in zip(columns, widths, styles, strict=True)
            )
            rows.append(markup.row(cells, least_height=Cm(least_height_cm).twips))
            if len(rows) == _ROWS_AT_A_TIME or at == height - 1:
                grid.extend(markup.elements("".join(rows)))
                rows = []
                yield

    def _caption(self, kind: str, text: str, keep_with_next: bool = False) -> None:
        self._counts[kind] += 1
        number = markup.field(f"SEQ {kind} \\* ARABIC", str(self._counts[kind]))
        self._add(paragraph("Caption", run(f"{kind} ") + number + run(f"  {text}"), keep_with_next))

    def _add_cover(self, title: str) -> None:
        cover, widths = self._cover, (Cm(3.2).twips, Cm(9).twips)
        self.text(title, "Title")
        self.text(cover.project, "Subtitle")
        values = dict(cover) | {"date": cover.date or date.today().isoformat()}
        rows = (
            markup.cell(widths[0], paragraph("Cover Text", run(_(declaration.label))))
            + markup.cell(widths[1], paragraph("Cover Text", run(values[name])), is_underlined=True)
            for name, declaration in cover.declarations().items()
            if not (name == "project" and cover.project)
        )
        lines = markup.elements("".join(markup.row([cells]) for cells in rows))
        self._add(markup.table(widths, has_borders=False)).extend(lines)

    def _set_page(self, running_head: str) -> None:
        page = self._word.sections[0]
        page.page_width, page.page_height = map(Cm, _A4_CM)
        page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Cm(_MARGIN_CM)
        page.different_first_page_header_footer = True
        for header in (page.header, page.first_page_header):
            header.paragraphs[0].text = running_head
        page.first_page_footer.paragraphs[0].text = f"GeoOpt {__version__}"
        numbers = markup.field("PAGE", "1") + run(" / ") + markup.field("NUMPAGES", "1")
        page.footer.paragraphs[0]._p.extend(markup.elements(numbers))

    def _set_properties(self, title: str) -> None:
        # The template's mode 14 would open in Word's compatibility mode.
        (mode,) = self._word.settings.element.xpath(".//*[@w:name='compatibilityMode']")
        mode.set(qn("w:val"), "15")
        mode.getparent().addprevious(*markup.elements('<w:updateFields w:val="true"/>'))
        about, cover = self._word.core_properties, self._cover
        about.title, about.subject, about.author, about.comments = (
            plain_text(it)[:_LONGEST_PROPERTY]
            for it in (title, cover.project, cover.author or "GeoOpt", "")
        )
        about.last_modified_by = about.author
        about.created = about.modified = datetime.now(UTC)
