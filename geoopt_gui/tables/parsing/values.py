"""A column of cells becomes numbers or text, with a problem for each cell that does not fit."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from geoopt_gui.arrays import Floats, Ints
from geoopt_gui.tables.cells import (
    NO_STORED_VALUE,
    Kind,
    is_missing,
    is_unit,
    kind_of,
    plain,
    plain_numbers,
    readings,
)
from geoopt_gui.tables.sheet import Cells, DecimalMark, cell_text

MOST_LABELS = 50

_IDENTIFIER = re.compile(
    r"(?:.*[ _.])?(?:no|id|name|code)\.?|#|number|case|sample|site|panel|borehole|station|point"
    r"|.*(?:编号|序号|代号|名称|孔号|点号|桩号)|工作面|样本|测点",
    re.IGNORECASE,
)
_STATED_UNIT = re.compile(r"[(\[]([^()\[\]]+)[)\]]$|[/_ ]([^_ ()]+)$")
_OFFSET = re.compile(r"拐[点點]|inflection|offset ratio|s_over_H", re.IGNORECASE)
_ZERO_PADDED = re.compile(r"0\d+|\d{16,}")
_SAME_UNIT = {"度": "°", "deg": "°", "degree": "°", "degrees": "°", "米": "m", "毫米": "mm"}

Findings = dict[str, list[int]]


@dataclass(frozen=True, eq=False)
class RawColumn:
    """The cells of one column's cases. Findings list places in `cells` by problem code."""

    header: str
    cells: Cells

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
        if str not in set(map(type, self.cells)):
            return np.empty(0, np.int64)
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
            with_point, with_comma, suffix = readings(text)
            if (with_point is None) != (with_comma is None) and (not suffix or is_unit(suffix)):
                votes["," if with_point is None else "."] += 1
        return votes

    def read(self, chosen: DecimalMark, usual: DecimalMark) -> tuple[Floats | Cells, Findings]:
        """`chosen` is the user's decimal mark, and `usual` is that of the sheet as a whole."""
        if self._holds_identifiers():
            return self._as_text(unify=False)
        counts = Counter({Kind.NUMBER: int(np.isfinite(self.numbers).sum())})
        for text, places in self.irregular.items():
            counts[kind_of(text)] += len(places)
        if counts[Kind.TEXT] <= counts[Kind.NUMBER]:
            values, findings = self._as_numbers(chosen, usual)
            all_missing = all(kind_of(t) == Kind.EMPTY or is_missing(t) for t in self.irregular)
            if all_missing or "ambiguous-number" in findings or np.isfinite(values).any():
                return values, findings
        texts, findings = self._as_text(unify=True)
        if counts[Kind.NUMBER] and not counts[Kind.TEXT]:
            findings["no-single-numbers"] = [
                places[0] for text, places in self.irregular.items() if kind_of(text) == Kind.NUMBER
            ]
        elif 4 * np.isfinite(self.numbers).sum() > len(self.cells):
            findings["mixed-column"] = next(iter(self.irregular.values()))[:1]
        return texts, findings

    def _holds_identifiers(self) -> bool:
        if _IDENTIFIER.fullmatch(plain(self.header)) and any(
            kind_of(text) in (Kind.TEXT, Kind.NUMBER) for text in self.irregular
        ):
            return True
        known = np.isfinite(self.numbers)
        is_measured = (self.numbers[known] % 1).any() or self._stated_units()
        return not is_measured and any(
            _ZERO_PADDED.fullmatch(text) for text in self.cells[self.typed[known[self.typed]]]
        )

    def _as_text(self, unify: bool) -> tuple[Cells, Findings]:
        findings: Findings = defaultdict(list)
        tidied = {cell: _tidied(cell_text(cell)) or None for cell in set(self.cells)}
        texts = np.array([tidied[cell] for cell in self.cells], object)
        for text, places in self.irregular.items():
            if kind_of(text) == Kind.MISSING and is_missing(text):
                texts[places] = None
                findings[_missing_code(text)] += places
        counts = Counter(filter(None, texts))
        if unify and len(counts) <= MOST_LABELS:
            usual: dict[str, str] = {}
            for text in sorted(counts, key=lambda t: (-counts[t], t != plain(t), t.isupper())):
                if (spelling := usual.setdefault(_label_key(text), text)) != text:
                    others = np.flatnonzero(texts == text)
                    texts[others] = spelling
                    findings["respelt-label"] += others.tolist()
        return texts, findings

    def _as_numbers(self, chosen: DecimalMark, usual: DecimalMark) -> tuple[Floats, Findings]:
        decimal = chosen or self._own_decimal() or usual
        values = self.numbers.copy()
        findings: Findings = defaultdict(list)
        texts = dict(self.irregular)
        if decimal == "," or (not decimal and self._points_may_group()):
            for place in self.typed[np.isfinite(values[self.typed])].tolist():
                if "." in self.cells[place]:
                    texts.setdefault(self.cells[place], []).append(place)
        units = self._units()
        percent_is_fraction = self._percent_is_fraction()
        for text, places in texts.items():
            value, code = self._number(text, decimal, units, settled=bool(chosen))
            if code == "unit-in-cell" and readings(text)[2] == "%" and percent_is_fraction:
                value, code = value / 100, "percent-as-fraction"
            values[places] = value
            if code:
                findings[code] += places
        return values, findings

    def _number(
        self, text: str, decimal: DecimalMark, units: set[str], settled: bool
    ) -> tuple[float, str]:
        if (kind := kind_of(text)) in (Kind.EMPTY, Kind.MISSING):
            return np.nan, _missing_code(text) if kind == Kind.MISSING else ""
        with_point, with_comma, suffix = readings(text)
        value = with_comma if decimal == "," and with_comma is not None else with_point
        if value is None or (suffix and _unit_key(suffix) not in units):
            return np.nan, "not-a-number"
        if None not in (with_point, with_comma) and with_point != with_comma and not settled:
            mixed = len(self.decimal_votes) > 1
            if not decimal or mixed:
                return np.nan, "ambiguous-number"
            if value != (with_comma if "," in plain(text) else with_point):
                return value, "thousands-separator"
        if suffix:
            return value, "unit-in-cell"
        return value, "decimal-comma" if value != with_point and not settled else ""

    def _own_decimal(self) -> DecimalMark:
        """One `3,5` among whole numbers may be a list, so commas must be common to count."""
        points, commas = self.decimal_votes["."], self.decimal_votes[","]
        if commas > points and 3 * commas >= min(len(self.typed), 250):
            return ","
        return "." if points > commas else ""

    def _points_may_group(self) -> bool:
        """Whether the column looks like `950, 1.234, 22.400`."""
        numbers = np.abs(self.numbers[self.typed])
        dotted = np.array(["." in text for text in self.cells[self.typed]], bool)
        hundreds = (numbers[~dotted] >= 100) & (numbers[~dotted] < 1000)
        return bool(hundreds.size and hundreds.mean() > 0.5 and (numbers[dotted] < 100).any())

    def _units(self) -> set[str]:
        """What may follow a number: the header's unit, or else the one unit that the cells use."""
        suffixes = {readings(text)[2] for text in self.irregular}
        used = {_unit_key(suffix) for suffix in suffixes if is_unit(suffix)}
        stated = self._stated_units()
        if any(map(is_unit, stated)) or len(used) > 1:
            return stated
        return stated | used

    def _stated_units(self) -> set[str]:
        header = plain(self.header)
        stated = {part for match in _STATED_UNIT.findall(header) for part in match if part}
        # 0.1H under s/H is a multiple of H, and so it is under the offset's name.
        units = [*filter(is_unit, stated), *re.findall(r"/ ?([A-Za-z]\w?)\b", header)]
        if not units and _OFFSET.search(header):
            units = ["H"]
        return set(map(_unit_key, units))

    def _percent_is_fraction(self) -> bool:
        """As in Excel, 35% is 0.35, unless the header or the other cells count in per cent."""
        others = np.abs(self.numbers[np.isfinite(self.numbers)])
        in_per_cent = re.search(r"%|percent|per cent|pct|百分", plain(self.header), re.IGNORECASE)
        return not in_per_cent and not (others.size and np.median(others) > 1)


def usual_decimal(columns: Iterable[RawColumn]) -> DecimalMark:
    votes = sum((column.decimal_votes for column in columns), Counter[DecimalMark]())
    if votes["."] == votes[","]:
        return ""
    return "." if votes["."] > votes[","] else ","


def distinct_first(cells: Cells, places: list[int]) -> Iterator[int]:
    """The places, starting with one example of each different cell."""
    examples = {cells[place]: place for place in sorted(places, reverse=True)}
    yield from sorted(examples.values())
    yield from sorted(set(places) - set(examples.values()))


def _tidied(text: str) -> str:
    return unicodedata.normalize("NFC", text).replace("\xa0", " ").strip()


def _label_key(text: str) -> str:
    return plain(text).casefold().rstrip(".。")


def _unit_key(unit: str) -> str:
    return _SAME_UNIT.get(unit.casefold(), unit.casefold())


def _missing_code(text: str) -> str:
    if text == NO_STORED_VALUE:
        return "formula-without-value"
    return "error-cell" if text.startswith("#") else "missing-marker"
