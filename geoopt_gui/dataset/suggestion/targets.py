"""Which column a person would take for the target, and whether it holds classes or amounts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from geoopt_gui.dataset import vocabulary
from geoopt_gui.dataset.labels import plain_hazard_ranks
from geoopt_gui.dataset.roles import ColumnRole
from geoopt_gui.dataset.suggestion.column_kinds import MOST_LEVELS, holds_codes, is_result
from geoopt_gui.dataset.suggestion.leaks import copies_of, ranks
from geoopt_gui.dataset.vocabulary import words_of
from geoopt_gui.tables.matching import split_unit
from geoopt_gui.tables.sheet import Table
from geoopt_gui.tables.table_column import TableColumn

# Points of evidence that a column is the target.
_NAMED, _VERDICT, _CLASS, _RESPONSE, _PROPERTY, _HINT, _CONDITION = 11, 9, 7, 6, 3, 1.5, -2
_LAST, _FIRST, _BEST_EXPLAINED = 3, 0.5, 1.5
_CLEAR_LEAD = 2.5

_MOST_UNNAMED_CLASSES, _LEAST_SHARE_OF_UNNAMED_CLASS = 5, 0.05
_MOST_SET_LEVELS = 12
_ENOUGH_ROWS, _MOST_COLUMNS_EXPLAINED = 1000, 60
_CITATION = re.compile(r"(19|20)\d\d|et al|\[\d+\]|文献")
_ION = re.compile(r"\b(ca|mg|na|k|cl|so4|hco3|co3|tds)\d?\b")
_YES_OR_NO_QUESTION = re.compile(r"\?|^(is|has|was|did) |是否|有无")


@dataclass(frozen=True)
class TargetGuess:
    """The likeliest target. It has a `runner_up` only where the evidence is split."""

    header: str
    runner_up: str = ""


def guessed_target(table: Table, candidates: Sequence[str]) -> TargetGuess:
    """`candidates` are headers, in the table's order."""
    table = table.thinned(_ENOUGH_ROWS)
    columns, meanings = table.columns, _meanings(candidates, table)
    explained = _explained_shares([columns[header] for header in candidates])
    points = {it: meanings[it] + _BEST_EXPLAINED * explained.get(it, 0.5) for it in candidates}
    points[candidates[0]] += _FIRST
    points[candidates[-1]] += _LAST
    best, *others = sorted(candidates, key=lambda header: -points[header])

    # Of a verdict and its code, the words say more. Neither is a rival of the other.
    target = ColumnRole(best, is_class=guessed_kind(columns[best])[0])
    copies = copies_of(target, others[:3], table)
    rivals = [header for header in others if header not in copies]
    lead = points[best] - points[rivals[0]] if rivals else np.inf
    is_worded = [it for it in copies if columns[it].is_text and meanings[it] >= meanings[best]]
    if is_worded and not columns[best].is_text:
        best = is_worded[0]
    if not rivals:
        return TargetGuess(best)
    is_by_place = meanings[best] < _PROPERTY and (
        meanings[best] < 0 or meanings[rivals[0]] > _CONDITION
    )
    are_both_results = meanings[rivals[0]] >= max(_PROPERTY, meanings[best] - 1)
    # Most tables do end in their target, so only a plain condition is passed over unasked.
    last = candidates[-1]
    if last in rivals and _is_open_to_last(table, best, last, meanings):
        return TargetGuess(best, rivals[0] if lead < _CLEAR_LEAD else last)
    is_split = lead < _CLEAR_LEAD or is_by_place or are_both_results
    return TargetGuess(best, rivals[0] if is_split else "")


def _is_open_to_last(table: Table, best: str, last: str, meanings: dict[str, float]) -> bool:
    """Whether the last column could still be the target, though another has more points."""
    if meanings[best] < _CLASS:
        return meanings[last] >= 0
    if meanings[best] == _NAMED or _holds_classes(table.columns[last]):
        return False
    if not _holds_classes(table.columns[best]) or holds_water_sources(table.columns[best], table):
        return meanings[last] >= _RESPONSE
    if meanings[best] == _CLASS:
        # A width is a condition, but a breach's width may be a result.
        return not vocabulary.CONDITION.is_most_of(last)
    return meanings[last] >= _RESPONSE or (
        meanings[last] == 0 and best != next(iter(table.columns))
    )


def outcomes(headers: Sequence[str], table: Table) -> list[str]:
    """Those whose header or values mark them as something that is known only afterwards."""
    return [it for it, points in _meanings(headers, table).items() if points >= _RESPONSE]


def guessed_kind(cells: TableColumn) -> tuple[bool, bool]:
    """Whether a target's numbers stand for classes, and whether that is in doubt."""
    header = cells.header
    if not holds_codes(cells) or vocabulary.COUNT.occurs_in(header):
        return False, False
    codes = sorted(cells.distinct)
    if codes in ([0, 1], [-1, 1]):
        return True, False
    words = words_of(header)
    is_from_start = codes[0] in (0, 1) and codes[-1] - codes[0] == len(codes) - 1
    is_amount = _is_amount(header)
    is_coded = vocabulary.CLASS.occurs_in(header) or vocabulary.NOMINAL.occurs_in(header)
    if is_coded or "label" in words or "标签" in words:
        # "Water level" and "Ore grade" are amounts, unless they run 1, 2, 3 like codes.
        may_be_amount = re.search("level|grade|degree|intensity|rating", words) and (
            is_amount or codes[-1] > _MOST_SET_LEVELS
        )
        return (is_from_start, is_from_start) if may_be_amount else (True, False)
    is_plural = re.search(r"[a-z]{2}[^su]s$", words)
    if is_amount or is_plural or words.endswith(("数", "量", "值", "率")):
        return False, False
    if vocabulary.EVENT.occurs_in(header) or vocabulary.STATE.occurs_in(header):
        return True, not is_from_start
    if not is_from_start or len(codes) > _MOST_UNNAMED_CLASSES:
        return False, is_from_start
    # Counts thin out towards their largest value, and classes seldom do.
    rarest = np.bincount(cells.codes[cells.filled]).min()
    return bool(rarest / cells.count >= _LEAST_SHARE_OF_UNNAMED_CLASS), True


def holds_water_sources(cells: TableColumn, table: Table) -> bool:
    """`Source` is usually a reference, but beside a water analysis it is what is asked for."""
    header = cells.header
    if not re.search("source|origin|来源|水源", words_of(header)) or not _holds_classes(cells):
        return False
    labels = [str(label) for label in cells.distinct]
    if any(map(_CITATION.search, labels)) or re.search("data|数据|资料", words_of(header)):
        return False
    ions = sum(bool(_ION.search(words_of(other))) for other in table.columns)
    waters = sum(map(vocabulary.WATER_ORIGIN.occurs_in, labels))
    return ions >= 3 or 2 * waters > len(labels) or vocabulary.WATER_ORIGIN.occurs_in(header)


def _meanings(headers: Sequence[str], table: Table) -> dict[str, float]:
    """The points that each column earns as the target by what it is, wherever it stands."""
    predictions = [set(words_of(it).split()) for it in table.columns if headers and is_result(it)]
    return {header: _meaning(table.columns[header], table, predictions) for header in headers}


def _meaning(cells: TableColumn, table: Table, predictions: list[set[str]]) -> float:
    header = cells.header
    words = words_of(header)
    is_coordinate = words == "y" and "x" in map(words_of, table.columns)
    if _is_false_friend(header, table):
        return 0
    if vocabulary.TARGET.occurs_in(header) or (words == "y" and not is_coordinate):
        return _NAMED
    if predictions and _is_predicted(header, predictions):
        return _VERDICT
    points = _class_meaning(cells, table) if _holds_classes(cells) else None
    if points is None:
        points = _CONDITION if cells.is_text else _amount_meaning(cells)
    if vocabulary.MEASURED.occurs_in(header):
        return points + _PROPERTY if points < 0 else max(points, _VERDICT)
    return points


def _is_false_friend(header: str, table: Table) -> bool:
    """A cone's sleeve friction fs is no factor of safety, and an output in t/d is production."""
    words, unit = words_of(header), split_unit(header)[1]
    if words == "fs":
        return bool(unit) or any(words_of(other) in ("qc", "qt") for other in table.columns)
    return "output" in words and "/" in unit


def _class_meaning(cells: TableColumn, table: Table) -> float | None:
    header = cells.header
    is_two = len(cells.distinct) == 2
    is_verdict = vocabulary.EVENT.occurs_in(header) or vocabulary.STATE.occurs_in(header)
    is_described = vocabulary.DESCRIPTION.occurs_in(header)
    is_nominal, labels = vocabulary.NOMINAL.occurs_in(header), cells.distinct
    if holds_water_sources(cells, table):
        return _VERDICT
    if not (cells.is_text or guessed_kind(cells)[0]):
        return None
    if is_verdict and not (is_described and not vocabulary.EVENT.occurs_in(header)):
        return _CLASS if vocabulary.MANNER.occurs_in(header) else _VERDICT
    if vocabulary.CLASS.is_all_of(header) and not is_nominal:
        return _CLASS
    if cells.is_text and plain_hazard_ranks(labels, header) and not is_described:
        # Stable and failed are verdicts, while low and high could describe anything.
        is_plain_verdict = any(map(vocabulary.HAZARD_SCALE[0].occurs_in, labels))
        return _CLASS if is_plain_verdict and not vocabulary.CONDITION.occurs_in(header) else _HINT
    if is_two and _YES_OR_NO_QUESTION.search(words_of(header)):
        return _PROPERTY
    if vocabulary.CLASS.occurs_in(header) and not is_nominal:
        if vocabulary.RESPONSE.occurs_in(header):
            return _CLASS
        return _HINT if is_described else _PROPERTY
    if is_described or is_nominal or vocabulary.CONDITION.occurs_in(header):
        return -1
    return _HINT if is_two else 0


def _amount_meaning(cells: TableColumn) -> float:
    header = cells.header
    # An experiment sets its factors to a few levels, and measures a new value every time.
    is_set = len(cells.take(slice(_ENOUGH_ROWS)).distinct) <= min(_MOST_SET_LEVELS, cells.count / 8)
    penalty = _HINT if is_set and not vocabulary.COUNT.occurs_in(header) else 0
    if vocabulary.RESPONSE.occurs_in(header):
        return _RESPONSE - penalty
    if vocabulary.PROPERTY.occurs_in(header) or re.fullmatch(r"y ?\d+", words_of(header)):
        return _PROPERTY - penalty
    if vocabulary.EVENT.occurs_in(header) or vocabulary.STATE.occurs_in(header):
        return (0 if vocabulary.CONDITION.occurs_in(header) else _PROPERTY) - penalty
    return (_CONDITION if vocabulary.CONDITION.occurs_in(header) else 0) - penalty


def _is_amount(header: str) -> bool:
    if vocabulary.EVENT.occurs_in(header) and vocabulary.CLASS.occurs_in(header):
        return False
    amounts = vocabulary.CONDITION, vocabulary.RESPONSE, vocabulary.PROPERTY, vocabulary.AMOUNT
    return any(synonyms.occurs_in(header) for synonyms in amounts)


def _holds_classes(cells: TableColumn) -> bool:
    return len(cells.distinct) <= MOST_LEVELS if cells.is_text else holds_codes(cells)


def _is_predicted(header: str, predictions: list[set[str]]) -> bool:
    """Whether an earlier model's answers for it stand in the table too."""
    own = {word for word in words_of(header).split() if not vocabulary.MEASURED.is_all_of(word)}
    return bool(own) and any(own < other and len(other - own) == 1 for other in predictions)


def _explained_shares(columns: list[TableColumn]) -> dict[str, float]:
    """How well the other columns explain each column of numbers, from 0 (worst) to 1 (best)."""
    numeric, rows = [it for it in columns if not it.is_text], len(columns[0].values)
    if not 2 < len(numeric) <= min(_MOST_COLUMNS_EXPLAINED, rows / 2):
        return {}
    scores = np.full((rows, len(numeric)), 0.5)
    for own, column in zip(scores.T, numeric, strict=True):
        own[column.filled] = ranks(column.known[None])[0] / max(column.count, 1)
    scores = (scores - scores.mean(axis=0)) / (scores.std(axis=0) + 1e-12)
    correlations = scores.T @ scores / rows + 1e-3 * np.eye(len(numeric))
    r2 = 1 - 1 / np.diag(np.linalg.inv(correlations))
    shares = (r2 - r2.min()) / max(np.ptp(r2), 0.1)
    return {column.header: share for column, share in zip(numeric, shares, strict=True)}
