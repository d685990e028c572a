"""Cells from delimited text, whether in a file or pasted."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

import chardet
import numpy as np

from geoopt_gui.i18n import _
from geoopt_gui.problems import Problem, ProblemError, Severity
from geoopt_gui.tables.cells import Kind, kind_of, parse_number, text_cell
from geoopt_gui.tables.formats.grid import stacked
from geoopt_gui.tables.limits import too_large
from geoopt_gui.tables.notation import measure
from geoopt_gui.tables.sheet import Cell, Sheet

SEPARATORS = ("\t", ";", "|", ",", "，", "；", " ")
# A table has too few words to tell more apart: σθ in GBK passes for Big5, and ° for Thai.
ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("gb18030", "cp1252", "cp1251"),
)
PREVIEW_BYTES = 65_536
SAMPLE_LINES = 200
LONGEST_LINE = 1_000_000

_SPACED_NUMBERS = re.compile(r"[-+\d.,]+(?: +[-+\d.,]+)+")


def decoded(data: bytes, encoding: str | None) -> tuple[str, str]:
    """The text and its encoding."""
    # A detected encoding may be wrong, and the user can choose another only once the file is open.
    errors = "strict" if encoding else "replace"
    if not encoding:
        encoding = chardet.detect(
            data, include_encodings=ENCODINGS, prefer_superset=False, max_bytes=len(data)
        )["encoding"]
    if encoding is None:
        raise not_a_table()
    try:
        return data.decode(encoding, errors), encoding
    except LookupError:
        message = _("There is no encoding called {encoding}. Try utf-8, gb18030 or cp1252.")
    except UnicodeError:
        message = _(
            "The file is not {encoding} text. Choose another encoding, or save it as .xlsx."
        )
    raise ProblemError("wrong-encoding", message.format(encoding=encoding))


def encoding_doubts(text: str, detected: str) -> Iterator[Problem]:
    """Only Unicode can be told for sure, so the user is shown what any other encoding gave."""
    words = first_words(text)
    if words and ("\ufffd" in text or not detected.lower().startswith("utf")):
        message = _("The file is read as {encoding}, which gives “{words}”.")
        advice = _("If that is garbled, choose another encoding.")
        severity: Severity = "warning" if "\ufffd" in text else "notice"
        yield Problem(
            "encoding", message.format(encoding=detected, words=words), severity, advice=advice
        )


def previews(path: str | Path, encodings: Iterable[str]) -> dict[str, str]:
    """The file's `first_words` in each encoding; "" once the file cannot be read."""
    data = b""
    with suppress(OSError), Path(path).open("rb") as file:
        data = file.read(PREVIEW_BYTES)
    return {name: first_words(data.decode(name, "replace").lstrip("\ufeff")) for name in encodings}


def first_words(text: str) -> str:
    """The first words that another encoding would change; "" if there are none."""
    words = dict.fromkeys(
        re.findall(r"[A-Za-z]{0,12}[^\0-\x7f][^\0-\x2f;|]*", text[:PREVIEW_BYTES])
    )
    shown = " ".join(islice(words, 20))
    return shown if len(shown) <= 24 else shown[:23] + "…"


def not_a_table() -> ProblemError:
    message = _(
        "This file is not a table that GeoOpt can read. Save the table as .xlsx or .csv, "
        "or copy its cells and paste them."
    )
    return ProblemError("not-a-table", message)


def sheet_from_text(text: str, encoding: str | None = None) -> Sheet:
    text = text.removeprefix("\ufeff")
    if "\0\0" in text[:1000] or re.match(
        r"\s*(?:<[?!]|<html|<table|%PDF|\{\s*\"|\[\s*\{)", text, re.I
    ):
        raise not_a_table()
    text = text.replace("\0", "")
    sample = [line for line in islice(_lines(text), SAMPLE_LINES) if line.strip()]
    separator = max(SEPARATORS, key=lambda separator: _fitness(sample, separator))
    if separator == " ":
        separator = next((it for it in SEPARATORS[:-1] if _splits_evenly(sample, it)), " ")
    if separator == "," and _is_one_column_of_decimal_commas(sample):
        separator = "\t"
    if separator != " ":
        cells, remarks = stacked(split_rows(text, separator))
        return Sheet("", cells, encoding, remarks=tuple(remarks))
    width = _usual_width([_words(line) for line in sample])
    cells, remarks = stacked(_spaced_row(line, width) for line in _lines(text))
    for row in np.flatnonzero(np.equal(cells[:, width - 1], np.array(None))).tolist():
        if any(kind_of(cell) == Kind.NUMBER for cell in cells[row]):
            remarks.append(("short-line", row, None))
    return Sheet("", cells, encoding, remarks=tuple(remarks))


def split_rows(text: str, separator: str) -> Iterator[list[Cell]]:
    reader = csv.reader(_lines(text), delimiter=separator, skipinitialspace=True, strict=True)
    count = 0
    try:
        for row in reader:
            count += 1
            is_plain = (joined := "".join(row)).isprintable() and " " not in joined
            yield [*row] if is_plain and all(row) else list(map(text_cell, row))
    except csv.Error:
        message = _("A quotation mark in this row is not closed properly. Remove or double it.")
        raise ProblemError("open-quote", message, row=count) from None


def _lines(text: str) -> Iterator[str]:
    for match in re.finditer(r"[^\r\n]*(?:\r*\n|\r)|[^\r\n]+", text):
        if match.end() - match.start() > LONGEST_LINE:
            raise too_large()
        yield match[0]


def _fitness(lines: list[str], separator: str) -> float:
    """The right separator gives rows of one length, and as many numbers as any."""
    if separator == " ":
        rows = [_words(line) for line in lines]
    else:
        try:
            rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
        except csv.Error:
            return 0.0
    width = _usual_width(rows)
    if width < 2:
        return 0.0
    cells = [cell for row in rows if len(row) == width for cell in row[:50] if cell]
    numbers = sum(_is_number(cell) for cell in cells) / max(len(cells), 1)
    regular = sum(len(row) == width for row in rows) / len(rows)
    # Spaces also stand inside cells, so they must do clearly better than a real separator.
    return (numbers + 0.1) * (regular + 1) * (0.8 if separator == " " else 1)


def _splits_evenly(lines: list[str], separator: str) -> bool:
    """Then it is the separator, however many numbers `4 Mar 2025` gives when split at spaces."""
    rows = [line.strip().split(separator) for line in lines]
    width = _usual_width(rows)
    cells = [cell.strip() for row in rows if len(row) == width for cell in row]
    spaced = sum(bool(_SPACED_NUMBERS.fullmatch(cell)) for cell in cells)
    return width > 1 and 4 * len(cells) > 3 * width * len(rows) and 2 * spaced < len(rows)


def _is_number(cell: str) -> bool:
    return parse_number(cell, ".") is not None or bool((it := measure(cell)) and it.unit)


def _usual_width(rows: list[list[str]]) -> int:
    """The commonest length of a row, titles and notes aside. It is 1 for a list of numbers."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    lone_numbers = sum(len(row) == 1 and kind_of(row[0]) == Kind.NUMBER for row in rows)
    if lone_numbers >= widths.total():
        return 1
    return max(widths, key=lambda width: (widths[width], width))


def _is_one_column_of_decimal_commas(lines: list[str]) -> bool:
    return "," not in lines[0] and all(parse_number(line, ",") is not None for line in lines[1:])


def _words(line: str) -> list[str]:
    """Split at spaces, but not inside quotes or before a unit."""
    words: list[str] = []
    for word in re.findall(r'"[^"]*"|\S+(?: [(\[（][^\s\d][^\s]*)?', line):
        follows_number = word[0].isalpha() and words and words[-1][-1:].isdigit()
        if follows_number and (len(word) > 1 or word == "m") and measure(f"{words[-1]} {word}"):
            words[-1] += f" {word}"
        else:
            words.append(word.strip('"'))
    return words


def _spaced_row(line: str, width: int) -> Sequence[Cell]:
    words = _words(line)
    if len(words) == width + 1 and words[0] in ("#", "%"):
        return words[1:] if kind_of(words[1]) == Kind.TEXT else [line.strip()]
    if len(words) == width or not words:
        return words
    if len(aligned := re.split(r"\s{2,}|\t", line.strip())) == width:
        return aligned
    is_case = 2 * sum(kind_of(word) != Kind.TEXT for word in words) >= len(words)
    return words if is_case else [line.strip()]
