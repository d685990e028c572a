"""A column of cells becomes numbers or text, with a problem for each cell that does not fit."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from geoopt_gui.arrays import Floats, Ints
from geoopt_gui.tables.cells import (
    NO_STORED_VALUE,
    Kind,
    gap_codes,
    is_missing,
    kind_of,
    plain_numbers,
)
from geoopt_gui.tables.dates import DATE
from geoopt_gui.tables.matching import split_unit
from geoopt_gui.tables.notation import (
    DECIMAL_COMMA,
    PERCENTAGE,
    StatedValue,
    decimal_readings,
    stated_value,
)
from geoopt_gui.tables.parsing.measures import Findings, ReadColumn, with_measures
from geoopt_gui.tables.sheet import Cells, DecimalMark, cell_text
from geoopt_gui.tables.spelling import folded, normalised
from geoopt_gui.tables.units import RUN_PER_RISE

MOST_LABELS = 50

_IDENTIFIER = re.compile(
    r"(?:.*[ _.])?(?:no|id|name|code)\.?|#|number|case|sample|site|panel|borehole|station|point"
    r"|.*(?:编号|序号|代号|名称|孔号|点号|桩号)|工作面|样本|测点",
    re.IGNORECASE,
)
_NAMED_IN_PAIRS = re.compile(
    r"(?:seam|bed|layer|stratum|unit|face|zone|block|section|line|hole|group|level|bench|stope"
    r"|specimen|test|mix|type|class|grade|chainage|column \d+)s?$|里程"
    r"|[煤层面区段线孔组号级类型样]$",
    re.IGNORECASE,
)
_DIGITS_OR_YEARS = re.compile(r"\d-\d|(19|20)\d\d-(19|20)\d\d")
_SIGNS = re.compile(r"[-+±/ ]*[-+±]")
_LETTERED = re.compile(r"\d+[A-LN-Z]")
_DITTOS = {'"', "''", "〃", "″", "”", "“", "同上", "ditto", "Ditto"}
_ZERO_PADDED = re.compile(r"0\d+|\d{16,}")


@dataclass(frozen=True, eq=False)
class RawColumn:
    """The cells of one column's cases. Findings list places in `cells` by problem code."""

    header: str
    cells: Cells
    is_categorical: bool = False

    @cached_property
    def numbers(self) -> Floats:
        numbers = plain_numbers(self.cells)
        # Python reads 1_2 as twelve.
        if "_" in "".join(self.cells[self.typed]):
            numbers[[place for place in self.typed if "_" in self.cells[place]]] = np.nan
        return numbers

    @cached_property
    def typed(self) -> Ints:
        """Where the cells are text, which in a text file is everywhere."""
        types = set(map(type, self.cells))
        if str not in types or len(types) == 1:
            return np.arange(len(self.cells) if str in types else 0)
        return np.flatnonzero([type(cell) is str for cell in self.cells])

    @cached_property
    def irregular(self) -> dict[str, list[int]]:
        """Each text that is not a plain number, and its places."""
        places = defaultdict(list)
        for place in self.typed[np.isnan(self.numbers[self.typed])].tolist():
            places[self.cells[place]].append(place)
        return dict(places)

    @cached_property
    def decimal_votes(self) -> Counter[DecimalMark]:
        """How many cells make sense with only one of the two decimal marks."""
        votes: Counter[DecimalMark] = Counter()
        for text in self.cells[self.typed[:: len(self.typed) // 500 + 1]]:
            with_point, with_comma, suffix = decimal_readings(text)
            if (with_point is None) != (with_comma is None) and (not suffix or stated_value(text)):
                votes["," if with_point is None else "."] += 1
        return votes

    @cached_property
    def _kinds(self) -> Counter[Kind]:
        counts = Counter({Kind.NUMBER: int(np.isfinite(self.numbers).sum())})
        for text, places in self.irregular.items():
            counts[kind_of(text)] += len(places)
        return counts

    @cached_property
    def _signs(self) -> set[str]:
        """Grades such as -, + and ++, or one to three stars. Elsewhere - and * mark a gap."""
        if len(self.irregular) > MOST_LABELS or 2 * self._kinds[Kind.NUMBER] >= len(self.cells):
            return set()
        signs = {text for text in self.irregular if _SIGNS.fullmatch(normalised(text))}
        stars = {text for text in self.irregular if not normalised(text).strip("*")}
        return signs if "+" in normalised("".join(signs)) else stars if len(stars) > 1 else set()

    def without_dittos(self) -> "RawColumn":
        """A ditto mark stands for the cell above it."""
        if not (marks := _DITTOS & self.irregular.keys()):
            return self
        cells = self.cells.copy()
        for place in sorted(place for mark in marks for place in self.irregular[mark] if place):
            cells[place] = cells[place - 1]
        return replace(self, cells=cells)

    def read(self, chosen: DecimalMark, usual: DecimalMark) -> ReadColumn:
        """`chosen` is the user's decimal mark, and `usual` is that of the sheet as a whole."""
        if self._holds_identifiers():
            return ReadColumn(*self._texts(unify=False))
        counts = self._kinds
        if counts[Kind.TEXT] <= counts[Kind.NUMBER] and not (self._signs or self._holds_labels()):
            read = self._as_numbers(chosen, usual)
            all_missing = all(kind_of(t) == Kind.EMPTY or is_missing(t) for t in self.irregular)
            is_open = "ambiguous-number" in read.findings or read.formulas
            if all_missing or is_open or np.isfinite(read.values).any():
                return read
        return self.as_text()

    def as_text(self) -> ReadColumn:
        counts = self._kinds
        texts, findings = self._texts(unify=True)
        if counts[Kind.NUMBER] and not counts[Kind.TEXT]:
            numerals = [text for text in self.irregular if kind_of(text) == Kind.NUMBER]
            if unread := [self.irregular[it][0] for it in numerals if not DATE.fullmatch(it)]:
                findings["no-single-numbers"] = unread
        elif 4 * np.isfinite(self.numbers).sum() > len(self.cells):
            findings["mixed-column"] = next(iter(self.irregular.values()))[:1]
        return ReadColumn(texts, findings)

    def _holds_identifiers(self) -> bool:
        if _IDENTIFIER.fullmatch(normalised(self.header)) and any(
            kind_of(text) in (Kind.TEXT, Kind.NUMBER) for text in self.irregular
        ):
            return True
        known = np.isfinite(self.numbers)
        is_measured = (self.numbers[known] % 1).any() or split_unit(self.header)[1]
        return not is_measured and any(
            _ZERO_PADDED.fullmatch(text) for text in self.cells[self.typed[known[self.typed]]]
        )

    def _texts(self, unify: bool) -> tuple[Cells, Findings]:
        findings: Findings = defaultdict(list)
        tidied = {cell: _tidied(cell_text(cell)) or None for cell in set(self.cells)}
        texts = np.array([tidied[cell] for cell in self.cells], object)
        for text, places in self.irregular.items():
            if kind_of(text) == Kind.MISSING and is_missing(text) and text not in self._signs:
                texts[places] = None
                findings[_missing_code(text)] += places
        counts = Counter(filter(None, texts))
        if unify and len(counts) <= MOST_LABELS:
            usual: dict[str, str] = {}
            for text in sorted(counts, key=lambda t: (-counts[t], t != normalised(t), t.isupper())):
                if (spelling := usual.setdefault(folded(text).rstrip("."), text)) != text:
                    others = np.flatnonzero(texts == text)
                    texts[others] = spelling
                    findings["respelt-label"] += others.tolist()
        return texts, findings

    def _holds_labels(self) -> bool:
        """Whether cells that could be values are names or classes, as the other cells show."""
        numerals = (DECIMAL_COMMA.fullmatch(t) or PERCENTAGE.fullmatch(t) for t in self.irregular)
        if np.isfinite(self.numbers).any() or any(numerals):
            return False
        texts = [text for text in self.irregular if kind_of(text) >= Kind.NUMBER]
        measures = [found for text in texts if (found := stated_value(text))]
        are_all_read = len(measures) == len(texts)
        if all(found.form in ("range", "hyphen") for found in measures) and measures:
            # Bands such as 0~5, 5~10 and >10, each used many times.
            return not are_all_read or 1 < len(texts) <= len(self.cells) / 3
        if split_unit(self.header)[1]:
            return False
        # Times such as 1:30 and 2:45, or faces such as 1301N and 2H.
        has_other_colons = not are_all_read and any(it.unit == RUN_PER_RISE for it in measures)
        return has_other_colons or (bool(texts) and all(map(_LETTERED.fullmatch, texts)))

    def _as_numbers(self, chosen: DecimalMark, usual: DecimalMark) -> ReadColumn:
        decimal = chosen or self._own_decimal() or usual
        values = self.numbers.copy()
        findings: Findings = defaultdict(list)
        texts = dict(self.irregular)
        if decimal == "," or (not decimal and self._points_may_group):
            for place in self.typed[np.isfinite(values[self.typed])].tolist():
                if "." in self.cells[place]:
                    texts.setdefault(self.cells[place], []).append(place)
        measures: list[tuple[StatedValue, list[int]]] = []
        hyphens_are_ranges = self._hyphens_are_ranges()
        for text, places in texts.items():
            found, code = self._measure(text, decimal, settled=bool(chosen))
            if found and found.form == "hyphen" and not hyphens_are_ranges:
                found, code = None, "not-a-number"
            is_plain = found and found.form == "number" and not found.unit
            values[places] = found.value if found and is_plain else np.nan
            if found and not is_plain:
                measures.append((found, places))
            if code:
                findings[code] += places
        by_unit = defaultdict(lambda: np.full(len(values), np.nan), {"": values.copy()})
        for found, places in measures:
            by_unit[found.unit][places] = found.value
        gaps = np.any([gap_codes(numbers) for numbers in by_unit.values()], axis=0)
        if gaps.any() and not _IDENTIFIER.fullmatch(normalised(self.header)):
            values[gaps], findings["gap-code"] = np.nan, np.flatnonzero(gaps).tolist()
            measures = [(found, places) for found, places in measures if not gaps[places[0]]]
        return with_measures(self.header, values, findings, measures)

    def _measure(
        self, text: str, decimal: DecimalMark, settled: bool
    ) -> tuple[StatedValue | None, str]:
        if (kind := kind_of(text)) in (Kind.EMPTY, Kind.MISSING):
            return None, _missing_code(text) if kind == Kind.MISSING else ""
        if (found := stated_value(text, decimal == ",")) is None:
            return None, "not-a-number"
        has_one_reading = decimal != "," and PERCENTAGE.fullmatch(text)
        other = found if has_one_reading else stated_value(text, decimal != ",")
        if settled or other == found:
            return found, ""
        # With a unit, 1.234 is a decimal as it is without.
        if other is None or not (decimal or "," in normalised(text) or self._points_may_group):
            return found, "decimal-comma" if decimal == "," else ""
        if not decimal or len(self.decimal_votes) > 1:
            return None, "ambiguous-number"
        if abs(found.value) > abs(other.value):
            return found, "thousands-separator"
        return found, "decimal-comma" if decimal == "," else ""

    def _hyphens_are_ranges(self) -> bool:
        """Seams and faces are named 3-5 too, but then another is 3-1, or the header says so."""
        pairs = [text for text in self.irregular if re.fullmatch(r"\d+-\d+", normalised(text))]
        if not all(map(stated_value, pairs)):
            return False
        is_measured = split_unit(self.header)[1] or len(pairs) < len(self.irregular)
        are_codes = all(_DIGITS_OR_YEARS.fullmatch(normalised(text)) for text in pairs)
        is_measured = is_measured or not (are_codes or _NAMED_IN_PAIRS.search(self.header))
        return bool(is_measured or np.isfinite(self.numbers).sum() >= len(pairs))

    def _own_decimal(self) -> DecimalMark:
        """One `3,5` among whole numbers may be a list, so commas must be common to count."""
        points, commas = self.decimal_votes["."], self.decimal_votes[","]
        if commas > points and 3 * commas >= min(len(self.typed), 250):
            return ","
        return "." if points > commas else ""

    @cached_property
    def _points_may_group(self) -> bool:
        """Whether the column looks like `950, 1.234, 22.400`."""
        numbers = np.abs(self.numbers[self.typed])
        dotted = np.array(["." in text for text in self.cells[self.typed]], bool)
        hundreds = (numbers[~dotted] >= 100) & (numbers[~dotted] < 1000)
        return bool(hundreds.size and hundreds.mean() > 0.5 and (numbers[dotted] < 100).any())


def usual_decimal(columns: Iterable[RawColumn]) -> DecimalMark:
    lead = sum(column.decimal_votes["."] - column.decimal_votes[","] for column in columns)
    return "." if lead > 0 else "," if lead < 0 else ""


def distinct_first(cells: Cells, places: list[int]) -> Iterator[int]:
    """The places, starting with one example of each different cell."""
    examples = {cells[place]: place for place in sorted(places, reverse=True)}
    yield from sorted(examples.values())
    yield from sorted(set(places) - set(examples.values()))


def _tidied(text: str) -> str:
    return unicodedata.normalize("NFC", text).replace("\xa0", " ").strip()


def _missing_code(text: str) -> str:
    if text == NO_STORED_VALUE:
        return "formula-without-value"
    return "error-cell" if text.startswith("#") else "missing-marker"
