"""From a report's chapters to its file."""

import time
from collections.abc import Callable, Iterable, Sequence
from itertools import count, zip_longest
from pathlib import Path
from string import ascii_uppercase

from geoopt_gui.export.contents import Contents
from geoopt_gui.export.report import blocks
from geoopt_gui.export.report.document import Document
from geoopt_gui.export.report.outline import Chapter, chapters_of, title_of
from geoopt_gui.export.table import ExportTable
from geoopt_gui.export.text import without_marks
from geoopt_gui.files import replacing
from geoopt_gui.i18n import _
from geoopt_gui.progress import LAST_CHANCE, Job, Progress, within

Draw = Callable[[Sequence[blocks.Figure], Contents], Job[list[list[bytes]]]]
"""Gives, for each figure, a PNG of each of its plots."""

_DRAWING_SHARE = 0.8


def write_report(contents: Contents, draw: Draw, path: str | Path) -> Job[None]:
    text = _("Writing the report")
    yield Progress(0.0, text)
    chapters = chapters_of(contents)
    figures = [it for chapter in chapters for it in chapter.blocks if isinstance(it, blocks.Figure)]
    pictures = yield from within(draw(figures, contents), 0, _DRAWING_SHARE, text)
    writer = _Writer(contents, pictures)
    for chapter in chapters:
        writer.start(chapter)
        for block, following in zip_longest(chapter.blocks, chapter.blocks[1:]):
            yield from within(writer.writing(block, following), _DRAWING_SHARE, 1, text)
    yield Progress(1.0, _("Saving {file}").format(file=Path(path).name))
    with replacing(path) as temporary:
        temporary.write_bytes(writer.document.content())
        yield LAST_CHANCE


class _Writer:
    """Numbers the headings, and leaves out each note that has just been given."""

    def __init__(self, contents: Contents, pictures: Iterable[list[bytes]]) -> None:
        self.document = Document(title_of(contents), contents.project.report.cover, contents.mark)
        self._pictures = iter(pictures)
        self._numbers, self._letters = map(str, count(1)), iter(ascii_uppercase)
        self._number, self._parts = "", count(1)
        self._said: list[str] = []

    def start(self, chapter: Chapter) -> None:
        self._number = next(self._letters if chapter.is_appendix else self._numbers)
        self._parts = count(1)
        label = self._number
        if chapter.is_appendix:
            label = _("Appendix {letter}").format(letter=label)
            self._said.clear()  # an appendix is read alone, so its tables keep their legends
        has_turned = self.document.turn(chapter.is_landscape)
        is_new_page = self._number in ("1", "A") and not has_turned
        self.document.heading(f"{label}  {chapter.title}", 1, on_new_page=is_new_page)

    def writing(self, block: blocks.Block, following: blocks.Block | None) -> Job[None]:
        document = self.document
        match block:
            case blocks.Text(text, style):
                self._said.append(text)
                # The conclusions stay on the page that is signed.
                leads_on = isinstance(following, blocks.Equation | blocks.Figure | ExportTable)
                document.text(text, style, keep_with_next=leads_on or style == "List Number")
            case blocks.Subheading(text):
                document.heading(f"{self._number}.{next(self._parts)}  {text}", 2)
            case blocks.Equation(markup):
                document.equation(markup)
            case blocks.Signatures():
                document.signatures()
            case blocks.Figure(caption, _drawings, shape):
                images = next(self._pictures)
                document.figure(caption, images, abreast=2 if shape in ("half", "square") else 1)
            case ExportTable():
                notes = without_marks(block.notes)
                for _step in document.table(block, list(filter(self._is_new, notes))):
                    yield Progress(0.0)
                    time.sleep(0.001)  # lets the window's thread have the interpreter

    def _is_new(self, note: str) -> bool:
        if any(note in text for text in self._said):
            return False
        self._said.append(note)
        return True
