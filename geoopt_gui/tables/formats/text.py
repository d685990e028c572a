"""Cells from delimited text, whether in a file or pasted."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from geoopt_gui.i18n import _
from geoopt_gui.problems import ProblemError
from geoopt_gui.tables.cells import Kind, kind_of, parse_number, text_cell
from geoopt_gui.tables.formats.grid import stacked
from geoopt_gui.tables.limits import not_a_table, too_large
from geoopt_gui.tables.notation import stated_value
from geoopt_gui.tables.sheet import Cell, Sheet

SEPARATORS = ("\t", ";", "|", ",", "，", "；", " ")
SAMPLE_LINES = 200
LONGEST_LINE = 1_000_000

# Web pages, PDF and JSON have lines of numbers too.
_OTHER_FORMAT = re.compile(r"\s*(?:<[?!]|<html|<table|%PDF|\{\s*\"|\[\s*\{)", re.IGNORECASE)
_SPACED_NUMBERS = re.compile(r"[-+\d.,]+(?: +[-+\d.,]+)+")


def sheet_from_text(text: str, encoding: str | None = None) -> Sheet:
    text = text.removeprefix("\ufeff")
    if _OTHER_FORMAT.match(text):
        raise not_a_table()
    sample = [line for line in islice(_lines(text), SAMPLE_LINES) if line.strip()]
    separator = _separator(sample)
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


def _separator(lines: list[str]) -> str:
    """`csv.Sniffer` does not serve: a title above the table misleads it."""
    separator = max(SEPARATORS, key=lambda separator: _fitness(lines, separator))
    if separator == " ":
        separator = next((it for it in SEPARATORS[:-1] if _splits_evenly(lines, it)), " ")
    return "\t" if separator == "," and _is_one_column_of_decimal_commas(lines) else separator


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
    return parse_number(cell, ".") is not None or bool((it := stated_value(cell)) and it.unit)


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
        if (
            follows_number
            and (len(word) > 1 or word == "m")
            and stated_value(f"{words[-1]} {word}")
        ):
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
