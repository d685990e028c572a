import numpy as np
import pytest
from numpy.testing import assert_allclose

from geoopt_gui.dataset.classical import checking
from geoopt_gui.dataset.standard import Standard, standard_rows
from geoopt_gui.problems import ProblemError
from geoopt_gui.progress import finish
from geoopt_gui.studies.thresholds import STANDARD
from geoopt_gui.tables.reading import table_from_text

ROWS = (
    ("Indicator", "I", "II", "III", "Weight"),
    ("Depth (m)", 30.0, 20.0, 10.0, 3.0),
    ("Recharge", "<50", "50~150", ">150", 1.0),
)


def classical_check(*arguments, **options):
    return finish(checking(*arguments, **options))


def one_indicator(*cells):
    return Standard.of((("", *"ABC"), ("x", *cells)))


@pytest.mark.parametrize(
    ("cells", "low", "high"),
    [
        (("<5", "5~10", ">10"), [0, 5, 10], [5, 10, 15]),
        (("＞１０", "10-5", "≤5"), [10, 5, 0], [15, 10, 5]),
        (("≤1", "≤3", "≤4"), [0, 1, 3], [1, 3, 4]),
        (("≥7", "≥6", "<6"), [7, 6, 5], [8, 7, 6]),
        ((2.0, 4.0, 8.0), [1, 3, 6], [3, 6, 10]),
        (("-4~-2", "[-2, 0)", "0至3"), [-4, -2, 0], [-2, 0, 3]),
    ],
)
def test_ways_to_write_bounds(cells, low, high):
    standard = one_indicator(*cells)
    assert_allclose([standard.low[0], standard.high[0]], [low, high])


@pytest.mark.parametrize(
    "cells", [(1.0, 9.0, 2.0), ("sand", 1.0, 2.0), (1.0,) * 3, (1.0, None, 3.0)]
)
def test_a_bad_row_is_named(cells):
    with pytest.raises(ProblemError, match="“x”"):
        one_indicator(*cells)


@pytest.mark.parametrize(
    "text",
    [
        "指标\tⅠ\tⅡ\tⅢ\n埋深\t30\t20\t10\n补给\t<50\t50~150\t>150",
        "等级\t埋深\t补给\nⅠ\t30\t<50\nⅡ\t20\t50~150\nⅢ\t10\t>150",
        "指标\t1\t2\t3\n埋深\t30\t20\t10\n补给\t25\t100\t200",
        "表1 分级标准\n指标\t等级\t\t\t权重\n\tI\tII\tIII\t\n埋深\t30\t20\t10\t1\n"
        "补给\t25\t100\t200\t2",
        "序号\t指标\t1级\t2级\t3级\n1\t埋深\t>25\t15~25\t<15\n2\t补给\t<50\t50~150\t>150",
    ],
)
def test_layouts(text):
    standard = Standard.of(standard_rows(table_from_text(text)))
    assert [indicator.name for indicator in standard.indicators] == ["埋深", "补给"]
    assert_allclose(standard.typical, [[30, 20, 10], [25, 100, 200]])


def test_drawn_rows_are_synthetic_and_within_their_grades():
    standard = Standard.of(ROWS)
    cases = standard.drawn(10, seed=1).cases
    grades = cases.y[:, 0].astype(int)
    assert cases.synthetic and cases.targets[0].levels == ("I", "II", "III")
    assert np.bincount(grades).tolist() == [10, 10, 10]
    assert ((standard.low.T[grades] <= cases.x) & (cases.x <= standard.high.T[grades])).all()
    assert cases.fingerprint == standard.drawn(10, seed=1).cases.fingerprint


def test_fuzzy_evaluation_by_hand(table):
    cases = table({"Recharge": [200, 0], "depth/m": [22, None]})
    check = classical_check(cases, "groundwater", {STANDARD: ROWS})
    frame = check.frame()
    assert frame["fuzzy_grade"].tolist() == ["II", ""]
    assert_allclose(frame.iloc[0, 1:].astype(float), [0.75 * 0.2, 0.75 * 0.8, 0.25])
    assert "Depth (m)" in check.problems[0].message
