"""Which rows are cases: summaries are not, and a column may be."""

import itertools
from functools import partial

import numpy as np
import pytest

from geoopt_gui.tables.reading import table_from_text, with_cases_in

HEADER = ["Mine", "Depth", "UCS", "Closure"]


def pasted(rows):
    return table_from_text("\n".join("\t".join(map(str, row)) for row in rows))


def cases(count, seed=0):
    return (np.random.default_rng(seed).uniform(1, 9, (count, 3)) * [100, 10, 1]).round(1)


@pytest.mark.parametrize("is_above", [False, True])
@pytest.mark.parametrize(
    ("label", "statistic"),
    [
        ("{} Total", np.sum), ("Total for {}", np.sum), ("{} 汇总", np.sum), ("{}小计", np.sum),
        ("{} StdDev", partial(np.std, ddof=1)),
        ("Average", np.mean), ("{} Max", np.max), ("Zwischensumme", np.sum), ("{}", np.sum),
        ("", np.sum), ("", np.mean),
    ],
)  # fmt: skip
def test_summaries_of_each_group_are_left_out_and_reported(label, statistic, is_above):
    groups = dict(zip(["East", "West", "North"], np.split(cases(18), [5, 12]), strict=True))
    rows = [HEADER]
    for name, values in groups.items():
        own = [[name, *row] for row in values]
        summary = [[label.format(name), *statistic(values, axis=0).round(1)]]
        rows += summary + own if is_above else own + summary
    table = pasted(rows)
    np.testing.assert_array_equal(table.frame[HEADER[1:]], cases(18))
    assert [problem.code for problem in table.problems] == ["left-out-statistics"] * 3


def test_bare_subtotals_and_their_total_in_a_table_of_numbers():
    first, second = np.split(cases(14), 2)
    sums = [part.sum(axis=0).round(1) for part in (first, second, cases(14))]
    table = pasted([HEADER[1:], *first, sums[0], *second, *sums[1:]])
    np.testing.assert_array_equal(table.frame, cases(14))


def test_a_total_that_is_out_of_date():
    rows = [[f"P{number}", *row] for number, row in enumerate(cases(9))]
    assert len(pasted([HEADER, *rows[:5], ["Total", 2000, 200, 20], *rows[5:]]).frame) == 9


@pytest.mark.parametrize(
    "rows",
    [
        [[("Good", "Average", "Total collapse")[n % 3], *row] for n, row in enumerate(cases(30))],
        [["A", 10 * step, 2 * step, step / 2] for step in range(8)],
        [["A", a, b, a + b] for a, b in [*itertools.product([10, 20], [1, 3]), (15, 2)]],
        [["A", *row] for row in np.random.default_rng(0).integers(1, 6, (500, 3))],
    ],
    ids=["classes", "series", "centre point", "ratings"],
)
def test_cases_that_look_like_summaries_stay(rows):
    assert len(pasted([HEADER, *rows]).frame) == len(rows)


@pytest.mark.parametrize(
    ("names", "count"),
    [(["H (m)", "σc (MPa)", "W (mm)"], 1), (["H (m)", "σc (MPa)", "q"], 400), (list("HfM"), 12)],
)
def test_cases_in_columns_are_read_and_can_be_turned_back(names, count):
    table = pasted([[name, *row] for name, row in zip(names, cases(count).T, strict=True)])
    assert list(table.frame) == names
    np.testing.assert_array_equal(table.frame, cases(count))
    assert [problem.code for problem in table.problems] == ["cases-in-columns"]
    if count < 256:
        assert len(with_cases_in(table, "rows").frame) == 3


def test_a_turned_table_keeps_its_units_names_and_mark():
    table = pasted([
        ["SYNTHETIC: made-up data"],
        ["参数", "单位", "一矿", "二矿", "三矿"],
        ["采深", "m", 300, 400, 500],
        ["采厚", "m", 2, 3, 4],
        ["岩性", "", "硬", "软", "硬"],
    ])  # fmt: skip
    assert table.frame.iloc[1].to_dict() == {
        "参数": "二矿",
        "采深 (m)": 400,
        "采厚 (m)": 3,
        "岩性": "软",
    }
    assert table.synthetic


@pytest.mark.parametrize(
    "rows",
    [
        [["Point", *(f"2025-0{month}-01" for month in range(1, 9))]]
        + [
            [name, *(size * np.arange(1, 9))]
            for name, size in (("edge", 1), ("mid", 30), ("C", 900))
        ],
        [["Sample", "c", "φ"], ["BH1 at 5 m", 20, 30], ["BH2, 8 m", 25, 28], ["pit 2 m", 9, 33]],
        [
            ["Point", *(f"2025-10-{day} Z" for day in range(10, 30))],
            ["Q", *range(20)],
            ["P", *range(20)],
        ],
        [["Site", *"abcdefgh"], ["Oak", *range(1, 9)], ["Elm", *range(2, 10)]],
    ],
)
def test_few_wide_rows_are_still_rows(rows):
    assert len(pasted(rows).frame) == len(rows) - 1


def test_a_doubtful_orientation_is_pointed_out():
    table = pasted([["Name", *"ABC"], ["H", 300, 400, 500], ["M", 2, 3, 4], ["q", 0.7, 0.8, 0.6]])
    assert [problem.code for problem in table.problems] == ["maybe-in-columns"]


@pytest.mark.parametrize(
    ("title", "is_marked"),
    {
        "SYNTHETIC: Demonstration data, not for design": True,
        "SYNTHETIC: 演示数据，不可用于设计": True,
        "SYNTHETIC demonstration data, not for design. No row is a real case.": True,
        "SYNTHETIC：合成的演示数据，不可用于设计。各行均非真实案例。": True,
        "SYNTHETIC：为演示而虚构的合成数据，不对应任何真实矿井。": True,
        "SYNTHETIC rows, drawn from a grading standard.": True,
        "GEOSYNTHETIC reinforced walls": False,
        "SYNTHETIC FIBRE shotcrete": False,
        "SYNTHETIC: fibre trials": False,
    }.items(),
)
def test_only_our_own_mark_means_synthetic(title, is_marked):
    assert pasted([[title], HEADER[1:], *cases(4)]).synthetic == is_marked


@pytest.mark.parametrize(
    "rows",
    [
        [[100, 200], [50, 300], [150, 500]],
        [[0, 281, 2.1, 1000.4], [613.4, 319, 3.9, 1200.6], [306.7, 300, 3, 1100.5]],
        [
            np.multiply([200, 100, 80, 12.5, 20], share).round(3)
            for share in (0.8, 1.2, 0.9, 1.1, 1)
        ],
        [["Minimum", 10, 21], ["Mean", 14, 26], ["Maximum", 19, 30]],
        [[("Maximum", "Normal")[at // 3 % 2], *row] for at, row in enumerate(cases(12))],
    ],
)
def test_round_figures_even_steps_and_design_cases_are_no_summaries(rows):
    assert len(pasted([[*HEADER, "Span"][: len(rows[0])], *rows]).frame) == len(rows)
