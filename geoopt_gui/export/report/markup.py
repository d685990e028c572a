"""Word's XML as text. python-docx has no fields or equations, and is slow over many cells."""

from collections.abc import Iterable, Sequence
from typing import Any
from xml.sax.saxutils import escape

from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from geoopt_gui.export.text import plain_text

_NAMESPACES = (
    f'{nsdecls("w", "m")} xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)
_BREAK = '</w:t><w:br/><w:t xml:space="preserve">'
HEADER_FILL, ALARM_FILL = "DEE8F3", "FBE3E0"


def elements(markup: str) -> list[Any]:
    return list(parse_xml(f"<w:body {_NAMESPACES}>{markup}</w:body>"))


def run(text: str) -> str:
    safe = escape(plain_text(text)).replace("\n", _BREAK)
    return f'<w:r><w:t xml:space="preserve">{safe}</w:t></w:r>'


def paragraph(style: str, content: str, keep_with_next: bool = False) -> str:
    properties = f'<w:pStyle w:val="{style.replace(" ", "")}"/>' + "<w:keepNext/>" * keep_with_next
    return f"<w:p><w:pPr>{properties}</w:pPr>{content}</w:p>"


def field(instruction: str, result: str) -> str:
    return f'<w:fldSimple w:instr="{instruction}">{run(result)}</w:fldSimple>'


def bookmarked(number: int, content: str) -> str:
    start = f'<w:bookmarkStart w:id="{number}" w:name="{_bookmark(number)}"/>'
    return f'{start}{content}<w:bookmarkEnd w:id="{number}"/>'


def table_of_contents(headings: Sequence[tuple[int, str]]) -> str:
    """From each heading's level and text, which are bookmarked with their places.

    The entries stand in the file, so they show at once. Only the program that lays the pages out
    knows their numbers, so those are fields with no result yet.
    """
    entries = [
        f'<w:hyperlink w:anchor="{_bookmark(number)}">{run(text)}<w:r><w:tab/></w:r>'
        + field(f"PAGEREF {_bookmark(number)} \\h", "")
        + "</w:hyperlink>"
        for number, (_level, text) in enumerate(headings)
    ]
    instruction = '<w:instrText xml:space="preserve"> TOC \\o "1-2" \\h \\z </w:instrText>'
    entries[0] = _for_word(_mark("begin"), instruction, _mark("separate")) + entries[0]
    entries[-1] += _for_word(_mark("end"))
    return "".join(
        paragraph(f"toc {level}", entry)
        for (level, _text), entry in zip(headings, entries, strict=True)
    )


def table(widths: Sequence[int], has_borders: bool = True) -> str:
    """With no rows yet. Widths are in twentieths of a point."""
    style = '<w:tblStyle w:val="TableGrid"/>' * has_borders
    margins = '<w:left w:w="80" w:type="dxa"/><w:right w:w="80" w:type="dxa"/>'
    grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
    return (
        f'<w:tbl><w:tblPr>{style}<w:tblW w:w="{sum(widths)}" w:type="dxa"/><w:jc w:val="center"/>'
        f'<w:tblLayout w:type="fixed"/><w:tblCellMar>{margins}</w:tblCellMar></w:tblPr>'
        f"<w:tblGrid>{grid}</w:tblGrid></w:tbl>"
    )


def row(cells: Iterable[str], is_header: bool = False, least_height: int = 0) -> str:
    height = f'<w:trHeight w:val="{least_height}"/>' * bool(least_height)
    properties = f"<w:cantSplit/>{height}" + "<w:tblHeader/>" * is_header
    return f"<w:tr><w:trPr>{properties}</w:trPr>{''.join(cells)}</w:tr>"


def cell(width: int, content: str, fill: str = "", is_underlined: bool = False) -> str:
    line = '<w:tcBorders><w:bottom w:val="single" w:sz="4"/></w:tcBorders>' * is_underlined
    shade = f'<w:shd w:val="clear" w:fill="{fill}"/>' * bool(fill)
    properties = f'<w:tcW w:w="{width}" w:type="dxa"/>{line}{shade}<w:vAlign w:val="center"/>'
    return f"<w:tc><w:tcPr>{properties}</w:tcPr>{content}</w:tc>"


def _bookmark(number: int) -> str:
    return f"_Toc{900_000_000 + number}"


def _mark(kind: str) -> str:
    return f'<w:fldChar w:fldCharType="{kind}"/>'


def _for_word(*contents: str) -> str:
    """Runs that LibreOffice skips. Inside a TOC field, it would leave the page numbers empty."""
    w15 = 'xmlns:w15="http://schemas.microsoft.com/office/word/2012/wordml"'
    return "".join(
        f'<w:r><mc:AlternateContent {w15}><mc:Choice Requires="w15">{content}</mc:Choice>'
        "<mc:Fallback/></mc:AlternateContent></w:r>"
        for content in contents
    )
