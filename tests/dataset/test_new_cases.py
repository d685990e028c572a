import numpy as np
import pytest
from numpy.testing import assert_allclose

from geoopt_gui.dataset.new_cases import match_new_cases
from geoopt_gui.problems import ProblemError
from geoopt_gui.tables.reading import table_from_text


def matched(data, table):
    return match_new_cases(table, data.study, data.cases.inputs, data.roles)


def codes(new):
    return {problem.code for problem in new.problems}


@pytest.fixture
def custom(dataset, noise):
    return dataset({"H (m)": noise(), "h (m)": noise(), "rock": ["a", "b"] * 10, "y": noise()})


def test_shuffled_respelt_and_extra_columns(custom, table):
    columns = {"Name": ["p", "q"], "z": 1, "Rock": ["B ", "c"], "h (m)": 2, "H/mm": [3000, None]}
    new = matched(custom, table(columns))
    assert_allclose(new.x, [[3, 2, 1], [np.nan, 2, np.nan]])
    assert new.values.names == ("p", "q")
    assert {"unit-converted", "unknown-category", "missing-value"} <= codes(new)


def test_a_missing_input_is_named_and_no_lookalike_stands_in(custom, table):
    with pytest.raises(ProblemError, match=r"lack these inputs: H \(m\)\."):
        matched(custom, table({"h (m)": [2], "rock": "a"}))


def test_no_header_goes_by_position(dataset, noise):
    data = dataset({"a": noise(), "b": noise(), "y": noise()})
    new = matched(data, table_from_text("1\t2\n3\t4\n5\t6"))
    assert_allclose(new.x, [[1, 2], [3, 4], [5, 6]])
    assert "matched-by-position" in codes(new)


def test_another_language_and_unit(dataset, slopes, table):
    columns = {
        "坡高": [30],
        "孔压比": 0.1,
        "坡角": 95,
        "内摩擦角": 25,
        "黏聚力/MPa": 0.02,
        "重度": 20,
    }
    new = matched(dataset(slopes), table(columns))
    assert_allclose(new.x, [[20, 20, 25, 95, 30, 0.1]])
    assert "impossible-value" in codes(new)


def test_the_users_key_and_unit_carry_over(dataset, slopes, table):
    slopes["z"] = slopes.pop("H")
    data = dataset(slopes, "slope").with_role("z", key="height", unit="ft")
    assert_allclose(matched(data, table(slopes)).x[:, 4], slopes["z"] * 0.3048)


def test_ratios_are_derived_only_where_they_are_not_given(dataset, noise, table):
    data = dataset({"SCF": noise(0, 1), "B1": noise(), "Wet": noise(), "grade": [0, 1] * 10})
    new = matched(data, table({"SCF": [0.9, None], "σθ": 50, "σc": 100, "σt": 5, "Wet": 4}))
    assert_allclose(new.x, [[0.9, 20, 4], [0.5, 20, 4]])


@pytest.mark.parametrize(
    "note", ["注：黏聚力单位为MPa", "单位：坡高 m，黏聚力 MPa", "Slopes (黏聚力 is in MPa)"]
)
def test_a_note_gives_a_column_its_unit(dataset, slopes, note):
    text = f"γ\t黏聚力\tφ\tβ\t坡高\tru\n20\t0.025\t30\t35\t40\t0.2\n\n{note}\n"
    new = matched(dataset(slopes), table_from_text(text))
    assert_allclose(new.x, [[20, 25, 30, 35, 40, 0.2]])
    assert "unit-doubted" not in codes(new)


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ("All lengths in feet\na\tb\n1\t2\n3\t5\n", ["A1"]),
        ("a\tb\tUnit\n1\t2\tm\n3\t5\tft\n", ["C3"]),
        ("a\tb\n1\t2\n3\t5\n\n注：a—黏聚力，MPa\n", ["A5"]),
        ("Tests at 25 MPa, in May\na\tb\n1\t2\n3\t5\n", []),
        ("Lengths in feet\na (ft)\tb\n1\t2\n3\t5\n", []),
    ],
)
def test_a_unit_that_reaches_no_column_is_pointed_out(text, cells):
    problems = table_from_text(text).problems
    assert [it.place for it in problems if it.code == "unit-doubted"] == cells


def test_two_columns_that_fit_one_input_are_both_named(dataset, slopes, table):
    known = dataset(slopes)
    del slopes["c (kPa)"]
    cases = table({"残余黏聚力": 10, "峰值黏聚力": 25} | slopes)
    (rival,) = (it for it in matched(known, cases).problems if it.code == "rival-column")
    assert "残余黏聚力" in rival.message
    assert "峰值黏聚力" in rival.message
    told = match_new_cases(
        cases, "slope", known.cases.inputs, known.roles, {"cohesion": "峰值黏聚力"}
    )
    assert (told.x[0, 1], "rival-column" in codes(told)) == (25, False)
