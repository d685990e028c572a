"""Rows anywhere in a table whose values are the sums or means of a run of cases beside them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from geoopt_gui.arrays import Flags, Floats, Ints

# Words that may make a label a summary's, such as East Avg or 一矿平均, and the statistics meant.
_WORDS = {
    "sum": r"\b(?:(?:sub)?totals?|sum|summe|gesamt|ergebnis|итого|всего)\b"
    r"|汇总|求和|[合总小累][计計]|Σ|∑",
    "mean": r"\b(?:average|avg|ave|mean|overall|mittel|среднее)\b|平均|均值|汇总",
    "max": r"\bmax(?:imum)?\b|最大",
    "min": r"\bmin(?:imum)?\b|最小",
    "median": r"\bmedian\b|中位数",
    "std": r"\b(?:std|std?dev|sd)\b|标准偏?差",
    "count": r"\bcount\b|计数",
}
_STATISTICS: dict[str, Callable[[Floats], float]] = {
    "sum": np.sum,
    "mean": np.mean,
    "max": np.max,
    "min": np.min,
    "median": np.median,
    "std": lambda values: float(np.std(values, ddof=1)),
    "count": len,
}
ANY_WORD = re.compile("|".join(_WORDS.values()), re.IGNORECASE)

# A row is left out when fewer than one table in a thousand has such a case by chance.
_RARE = 1e-3
_MANY_CASES = 6
_MOST_RUNS = 200
_LABELS_TIMES_ROWS = 200_000
_LONGEST_RUN = 2000
_DECIMAL_SCALES = 10.0 ** np.arange(7)[:, None]


class RowIdentity(NamedTuple):
    """What a row's text shows: an ID of its own, or the lack of a name that the cases have."""

    has_id: bool
    is_unnamed: bool


def varying_columns(values: Floats) -> Floats:
    """From (rows, columns) to (columns, rows). A constant or a running number says nothing."""
    columns = np.ascontiguousarray(values.T)
    top = columns[:, :_LONGEST_RUN]
    counts_rows = 2 * (np.abs(top[:, 1:] - top[:, :-1]) == 1).sum(axis=1) >= top.shape[1]
    return columns[(np.fmax.reduce(columns, 1) > np.fmin.reduce(columns, 1)) & ~counts_rows]


@dataclass(frozen=True, eq=False)
class SubtotalSearch:
    """A search for subtotals among the `varying_columns`. Rows are counted by their place in them.

    `known` rows are summaries already, and groups of cases begin at `starts`. `labels` hold one of
    `ANY_WORD`.
    """

    columns: Floats
    known: Flags
    starts: Sequence[int]
    labels: Mapping[int, str]
    identity: Callable[[int], RowIdentity]

    def summaries(self) -> Flags:
        taken = self.known.copy()
        by_label: dict[str, list[int]] = defaultdict(list)
        for row, label in self.labels.items():
            by_label[label] += [] if taken[row] else [row]
        # Each try takes longer in a longer table, and remarks are longer than labels.
        for label in sorted(by_label, key=len)[: max(_LABELS_TIMES_ROWS // len(taken), 5)]:
            # Average is also a class, and then few of its rows fit.
            rows = by_label[label]
            fits = [self._fits_label(row, label, taken) for row in rows[:6]]
            if 3 * sum(fits) > 2 * len(fits):
                taken[rows] = fits + [True] * len(rows[6:])
        self._take_ends_of_runs(taken)
        if len(taken) <= _LONGEST_RUN:
            self._upside_down()._take_ends_of_runs(taken[::-1])
        return taken

    def _take_ends_of_runs(self, taken: Flags) -> None:
        after_summaries = [row + 1 for row in taken.nonzero()[0].tolist()]
        starts = sorted({0, *self.starts[:_MOST_RUNS], *after_summaries[:_MOST_RUNS]})
        tried = set(starts)
        while starts:
            # The run from the top is tried after all the others, for a total of the totals.
            start = starts.pop()
            if end := self._end_of_run(start, taken):
                taken[end] = True
                starts += [start] * (start == 0) + [end + 1] * (end + 1 not in tried)
                tried.add(end + 1)

    def _upside_down(self) -> "SubtotalSearch":
        """For summaries that stand above their cases."""
        count = len(self.known)
        return replace(
            self,
            columns=self.columns[:, ::-1],
            starts=[count - start for start in reversed(self.starts)],
            identity=lambda row: self.identity(count - 1 - row),
        )

    def _fits_label(self, row: int, label: str, taken: Flags) -> bool:
        names = [name for name, words in _WORDS.items() if re.search(words, label, re.IGNORECASE)]
        is_total = "sum" in names and not ANY_WORD.sub("", label).strip(" .:：")
        for run in self._runs_beside(row, taken):
            if self._is_rare(row, run, names, 0.02, share=0.6):
                return True
            if is_total and self._exceeds(row, run):
                return True
        return False

    def _runs_beside(self, row: int, taken: Flags) -> Iterator[Ints]:
        is_case = ~taken
        is_case[list(self.labels)] = False
        above, below = np.flatnonzero(is_case[:row]), row + np.flatnonzero(is_case[row:])
        runs = [above, below, np.append(above, below)]
        for edges in (np.flatnonzero(~is_case), np.array(self.starts, int)):
            if above.size:
                runs.append(above[above >= edges[edges <= above[-1]].max(initial=0)])
            if below.size:
                runs.append(below[below < edges[edges > below[0]].min(initial=len(taken))])
        return (run for run in runs if len(run) > 1)

    def _exceeds(self, row: int, run: Ints) -> bool:
        """A total that is out of date still lies far above each of its cases."""
        own = [(it[row], np.fmax.reduce(it[run])) for it in self.columns if np.isfinite(it[row])]
        return len(run) > 2 and len(own) > 1 and all(value > 1.5 * most > 0 for value, most in own)

    def _end_of_run(self, start: int, taken: Flags) -> int | None:
        """The first row that is the sum or the mean of the cases from `start` down to it."""
        end = start + _LONGEST_RUN if start else len(taken)
        rows = start + np.flatnonzero(~taken[start:end])
        places = np.arange(2, len(rows))
        for column in self.columns:
            if not places.size:
                break
            values = column[rows[: places[-1] + 1]]
            is_known = ~np.isnan(values)
            sums = np.where(is_known, values, 0).cumsum()[places - 1]
            means = sums / np.maximum(is_known.cumsum()[places - 1], 1)
            own = values[places]
            miss = np.minimum(np.abs(own - sums), np.abs(own - means))
            near = ~(miss > 0.51)  # spares `_rounding` most rows of a long table
            places = places[near][~(miss[near] > _rounding(own[near]))]
        for place in places[:20].tolist():
            row = int(rows[place])
            identity = self.identity(row)
            odds = 0.01 if identity.is_unnamed else 1
            # A row with an ID of its own can be a typical case, but no case is a sum.
            statistics = ("sum",) if identity.has_id else ("sum", "mean")
            is_last = place == len(rows) - 1 or row + 1 in self.starts
            tries = 1 + len(self.starts) if is_last else len(taken) * (1 + bool(self.starts))
            if self._is_rare(row, rows[:place], statistics, odds * tries):
                return row
        return None

    def _is_rare(
        self, row: int, run: Ints, names: Sequence[str], tries: float, share: float = 1
    ) -> bool:
        """Whether a `share` of the row's values are statistics of the run, and hardly by chance."""
        chances: list[float] = []
        matched: list[Floats] = []
        columns = [column for column in self.columns if np.isfinite(column[row])]
        spare = (1 - share) * len(columns)
        for column in columns:
            own, cases = column[row], column[run][np.isfinite(column[run])]
            rounding = float(_rounding(np.array([own]))[0])
            tried = names if len(cases) > 1 else ()
            if fits := [it for it in tried if abs(own - _STATISTICS[it](cases)) <= rounding]:
                chance = _chance(own, cases, column, rounding, fits[0])
                chances.append(min(chance / _independence(column, matched, row), 1))
                matched.append(column)
            elif (spare := spare - 1) < 0:
                return False
        telling = sum(chance < 1 for chance in chances)
        if telling < (2 if share == 1 else 1):
            return False
        return bool(np.prod(chances) * tries * 4 ** (len(columns) - len(chances)) < _RARE)


def _chance(value: float, cases: Floats, column: Floats, rounding: float, name: str) -> float:
    """How likely a true case is to come this near a statistic."""
    if np.isclose(value - cases[-1], cases[-1] - cases[-2]):
        return 1  # the next step of a series, as 30 is after 0, 10 and 20
    if name == "mean" and len(np.unique(cases)) <= min(3, len(cases) / 2):
        return 1  # the centre point of a designed experiment
    others = column[:_LONGEST_RUN][np.isfinite(column[:_LONGEST_RUN])]
    spread = cases.std(ddof=1) + (abs(value) if name == "sum" else 0)
    # Round figures and even steps meet a statistic far more often than their digits suggest.
    step = max(_common_step(cases - value), 2 * rounding)
    if len(cases) < _MANY_CASES and np.ptp(cases) < _MANY_CASES * step:
        return 1
    by_spread = 0.4 * step / spread if spread else 1
    by_repeats = ((np.abs(others - value) <= rounding).sum() - 1) / len(others)
    return min(max(by_spread, by_repeats), 1)


def _common_step(differences: Floats) -> float:
    """The coarsest step of which all are whole multiples, to six decimals."""
    millionths = np.round(np.clip(differences, -1e12, 1e12) * 1e6).astype(np.int64)
    return float(np.gcd.reduce(millionths)) / 1e6


def _independence(column: Floats, others: list[Floats], row: int) -> float:
    """The share of a column's spread that no other explains, near a row but without it."""
    near = np.arange(max(row - 50, 0), min(row + 50, len(column)))
    near = near[near != row]
    shares = [1.0]
    for other in others:
        pairs = np.array([column[near], other[near]])
        pairs = pairs[:, np.isfinite(pairs).all(axis=0)]
        # Other totals would make any two columns look alike.
        pairs = pairs[:, pairs[0] <= np.quantile(pairs[0], 0.7)] if pairs.size else pairs
        if pairs.shape[1] > 4 and pairs.std(axis=1).all():
            shares.append(np.sqrt(max(1 - np.corrcoef(pairs)[0, 1] ** 2, 1e-4)))
    return min(shares)


def _rounding(values: Floats) -> Floats:
    """Half a unit of each value's last digit."""
    is_whole = np.abs(np.rint(values * _DECIMAL_SCALES) / _DECIMAL_SCALES - values) < 1e-9
    is_whole[-1] = True
    return 0.501 / _DECIMAL_SCALES[is_whole.argmax(axis=0), 0]
