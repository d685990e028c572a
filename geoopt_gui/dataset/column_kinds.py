"""Telling names, remarks and copies of the target from columns that are worth learning from."""

import re

import numpy as np
import pandas as pd

from geoopt_gui.arrays import Floats
from geoopt_gui.dataset.labels import is_text
from geoopt_gui.tables.matching import simplified, split_unit

MOST_LEVELS = 50
_LEAST_ROWS_TO_TELL, _ENOUGH_ROWS_TO_TELL = 10, 2000
_SAME_R2 = 0.99998

_NUMBERING = re.compile(
    r"(^|[\W_])(no|nr|id|serial|name)\W*$|(?-i:[a-z](ID|Id|No)\.?$)|#$|^unnamed: \d+$"
    r"|^(case|sample|specimen|face|panel|site|mine|borehole|station)([\W_]?num(ber)?)?$"
    r"|^(number|index|idx|seq|row|s/n)$|名称$|序号|编号|代号|[孔点样面站井组]号|^(工作面|样本)$",
    re.I,
)
_MEASURING = re.compile(
    r"^[xyzth]\d*$|(^|[\W_])(depth|height|length|distance|angle|dip|time|age|day|year|cycle|load)s?"
    r"($|[\W_])|深|距|[高厚长角温]度|倾角|时间|天数|龄期|次数",
    re.I,
)
_MATERIAL = re.compile(r"(^|[\W_])(rock|soil|lithology)[\W_]|soil$|^(岩[石性层土]|土层)", re.I)
_DATE = re.compile(r"\d{4}[-/]\d\d?[-/]\d")
_RESULT = re.compile(
    r"(^|[\W_])(pred|predicted|prediction|forecast|fitted|(relative|absolute) error)($|[\W_])"
    r"|预测|预计|(相对|绝对)误差",
    re.I,
)
_NAMING = re.compile(
    r"(^|[\W_])(site|location|mine|project|station|area|face|panel|borehole|well)s?\W*$"
    r"|^(site|location|name)[\W_]|(名|矿区|矿井|煤矿|地点|位置|工程|观测站|乡镇|县)$",
    re.I,
)
_REMARKING = re.compile(
    r"(^|[\W_])(remark|note|comment|reference|ref|source|reporter|author|date|time)s?($|[\W_])"
    r"|备注|来源|文献|说明|日期|时间",
    re.I,
)


def is_remark(cells: pd.Series) -> bool:
    if not is_text(cells):
        return False
    first = cells.iloc[:50].dropna().tolist()
    is_date = first and all(map(_DATE.match, first))
    return bool(is_date or _REMARKING.search(simplified(str(cells.name))))


def is_result(header: str) -> bool:
    """Papers' tables often hold an earlier model's answers beside the measured ones."""
    return bool(_RESULT.search(simplified(header)))


def is_called_a_name(header: str) -> bool:
    """A rock's name is its type, and so no name of a case."""
    header = simplified(header)
    is_name = _NUMBERING.search(header) or _NAMING.search(header)
    return bool(is_name) and not _MATERIAL.search(header)


def is_identifier(cells: pd.Series, is_first: bool) -> bool:
    header = simplified(str(cells.name))
    if is_text(cells):
        levels = cells.nunique()
        is_varied = levels > MOST_LEVELS or (levels > 5 and 2 * levels > cells.count())
        return is_varied or is_called_a_name(header)
    present = ~np.isnan(cells.to_numpy())
    values = cells.to_numpy()[present]
    if not len(values) or (values != values.round()).any():
        return False
    if _NUMBERING.search(header):
        # "Rebound No." is a measurement: it repeats, and stands among the other measurements.
        return is_first or len(header) <= 4 or cells.nunique() >= 0.9 * len(values)
    if len(values) < 5 or split_unit(header)[1] or _MEASURING.search(header):
        return False
    steps = np.diff(values) * np.sign(values[-1] - values[0])
    counts_rows = ((steps == 1) | (steps == np.diff(cells.index[present]))).mean() >= 0.9
    return counts_rows and steps.min() > 0 and (is_first or values.min() <= 1)


def gives_away(frame: pd.DataFrame, header: str, target: str, target_is_class: bool) -> bool:
    """Whether a column is the target over again: relabelled, rescaled or transformed.

    A cause may settle its effect exactly, so a straight line alone does not make a copy.
    """
    cells, answers = frame[header], frame[target]
    if step := len(frame) // _ENOUGH_ROWS_TO_TELL:
        cells, answers = cells.iloc[::step], answers.iloc[::step]
    if target_is_class or is_text(answers) or is_text(cells):
        return _is_relabelling(cells, answers)
    pairs = np.array([cells.to_numpy(), answers.to_numpy()])
    pairs = pairs.compress(~np.isnan(pairs).any(axis=0), axis=1)
    if pairs.shape[1] < _LEAST_ROWS_TO_TELL:
        return False
    if _is_named_after(header, target):
        return _is_linear(pairs) or _is_linear(pd.DataFrame(pairs).rank(axis=1).to_numpy())
    if not _is_linear(pairs):
        return False
    ours, theirs = pairs
    tenfold = 10 ** np.round(np.log10(ours.std() / theirs.std()))
    is_decimal_multiple = np.allclose(abs(ours), tenfold * abs(theirs), 0.01, 0.02 * ours.std())
    return is_decimal_multiple or bool(
        0 < frame.columns.get_loc(target) < frame.columns.get_loc(header)
    )


def _is_named_after(header: str, target: str) -> bool:
    name = re.escape(split_unit(target)[0].strip())
    return bool(re.search(f"(?<![a-z]){name}(?![a-z])", header, re.I))


def _is_linear(pairs: Floats) -> bool:
    ours, theirs = pairs - pairs.mean(axis=1, keepdims=True)
    with np.errstate(all="ignore"):
        return bool((ours @ theirs) ** 2 / (ours @ ours) / (theirs @ theirs) > _SAME_R2)


def _is_relabelling(cells: pd.Series, target: pd.Series) -> bool:
    (ours, labels), (theirs, classes) = pd.factorize(cells), pd.factorize(target)
    both = (ours >= 0) & (theirs >= 0)
    rows, count = both.sum(), len(classes)
    if rows < _LEAST_ROWS_TO_TELL or not 1 < count == len(labels) <= min(MOST_LEVELS, rows / 4):
        return False
    pairs = np.bincount(ours[both] * count + theirs[both], minlength=count**2).reshape(count, -1)
    return len(set(pairs.argmax(axis=1))) == count and pairs.max(axis=1).sum() >= 0.99 * rows
