"""The report's whole look, which lies in Word styles so that it is easy to edit."""

from typing import Any

from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_TAB_ALIGNMENT, WD_TAB_LEADER
from docx.oxml.ns import qn
from docx.shared import Cm, Pt, RGBColor

from geoopt_gui.export.report.markup import elements

TEXT_WIDTH_CM = 16.6
BLUE, RED = "1F4E79", "B3261E"

# Points, bold, colour, and the space before and after.
_STYLES = {
    "Normal": (10, False, "000000", 0, 6),
    "Title": (24, True, BLUE, 150, 18),
    "Subtitle": (16, False, "404040", 0, 130),
    "Cover Text": (12, False, "000000", 8, 2),
    "TOC Heading": (15, True, BLUE, 0, 8),
    "toc 1": (10, False, "000000", 5, 0),
    "toc 2": (9, False, "404040", 1, 0),
    "Heading 1": (15, True, BLUE, 18, 6),
    "Heading 2": (12, True, BLUE, 12, 4),
    "Lead": (11, True, BLUE, 8, 3),
    "List Bullet": (10, False, "000000", 0, 4),
    "List Number": (10, False, "000000", 0, 4),
    "Caption": (9, True, "404040", 8, 4),
    "Header": (9, False, RED, 0, 0),
    "Footer": (9, False, "606060", 0, 0),
    "Warning": (10, True, RED, 4, 6),
    "Equation": (10, False, "000000", 2, 6),
    "Figure": (10, False, "000000", 4, 0),
    "Table Text": (9, False, "000000", 2, 2),
    "Table Number": (9, False, "000000", 2, 2),
    "Table Heading": (9, True, "000000", 2, 2),
    "Table Note": (9, False, "505050", 4, 6),
}
_CENTRED = (
    "Title",
    "Subtitle",
    "Equation",
    "Figure",
    "Caption",
    "Table Heading",
    "Header",
    "Footer",
)


def set_styles(styles: Any) -> None:
    for name, look in _STYLES.items():
        _set_style(styles, name, *look)
    for name in _CENTRED:
        styles[name].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.CENTER
    for name in ("Figure", "Table Heading", "Lead"):
        styles[name].paragraph_format.keep_with_next = True
    for name in ("toc 1", "toc 2"):
        stops = styles[name].paragraph_format.tab_stops
        stops.add_tab_stop(Cm(TEXT_WIDTH_CM), WD_TAB_ALIGNMENT.RIGHT, WD_TAB_LEADER.DOTS)
    for name in ("List Bullet", "List Number"):
        # It would swallow the space between the items.
        (spacing,) = styles[name].element.xpath(".//w:contextualSpacing")
        spacing.set(qn("w:val"), "0")
    styles["toc 2"].paragraph_format.left_indent = Cm(0.6)
    styles["Subtitle"].font.italic = False
    styles["Table Number"].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    styles["Normal"].element.rPr.extend(elements('<w:lang w:val="en-GB" w:eastAsia="zh-CN"/>'))


def _set_style(
    styles: Any, name: str, points: float, bold: bool, colour: str, before: int, after: int
) -> None:
    if name not in styles:
        added = styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH, builtin=name.startswith("toc"))
        added.base_style = styles["Normal"]
    style = styles[name]
    font, spacing = style.font, style.paragraph_format
    font.size, font.bold, font.color.rgb = Pt(points), bold, RGBColor.from_string(colour)
    spacing.space_before, spacing.space_after = Pt(before), Pt(after)
    spacing.line_spacing = 1.0 if name.startswith(("Table", "toc")) else 1.15
    # The template's theme fonts would win over named ones.
    properties = style.element.get_or_add_rPr()
    properties.get_or_add_rFonts().attrib.clear()
    font.name = "Arial"
    properties.rFonts.set(qn("w:eastAsia"), "SimHei" if bold else "SimSun")
