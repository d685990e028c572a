import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from geoopt_gui.tables.cells import parse_number
from geoopt_gui.tables.dataframes import table_from_frame
from geoopt_gui.tables.edits import edited
from geoopt_gui.tables.parsing.cases import interpret
from geoopt_gui.tables.reading import table_from_rows, table_from_text


def column(header, *cells):
    table = table_from_rows([header], [[cell] for cell in cells])
    values = [None if pd.isna(value) else value for value in table.frame[header]]
    return values, [(problem.code, problem.place) for problem in table.problems]


@pytest.mark.parametrize(
    ("text", "number"),
    {
        " 12.5 ": 12.5, "\xa012.5": 12.5, "４．５": 4.5, "−0.1": -0.1, "85°": 85, "1,5": 1.5,
        "1,234.5": 1234.5, "1.234,5": 1234.5, "1 234,5": 1234.5, "1,234,567": 1234567,
        "1.234": 1.234, "2.5e-3": 0.0025, "3×10⁻²": 0.03, "35%": 0.35, ".5": 0.5, "0,125": 0.125,
    }.items(),
)  # fmt: skip
def test_numbers_as_they_are_typed(text, number):
    assert parse_number(text) == pytest.approx(number)


@pytest.mark.parametrize(
    "text",
    ["10²", "2.1~2.5", "<504", "0.5a", "3,5,12,15", "1,234", "1 2", "nan", "inf", "1e999", "1_0",
     "½", "1½", "0.5①", "2-3", "1.2.3", ""],
)  # fmt: skip
def test_what_is_not_one_number(text):
    assert parse_number(text) is None


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_any_float_comes_back(number):
    assert parse_number(repr(number)) == number


@given(st.text(max_size=12) | st.text("0123456789.,-+eE ²%°", max_size=8))
def test_any_text_is_a_finite_number_or_is_reported(text):
    values, problems = column("x", 1.5, 2.5, text)
    assert problems if values[2] is None else math.isfinite(values[2])


@pytest.mark.parametrize("text", ["10²", "0.5a", "<504", "～5", "1_0", "5 ells", "inf", "about"])
def test_doubtful_cells_are_missing_and_reported(text):
    assert column("H (m)", 1.5, text, 2.5) == ([1.5, None, 2.5], [("not-a-number", "A3")])


@pytest.mark.parametrize("text", ["—", "/", "-", "NA", "n/a", "*", "NIL", "无", "None"])
def test_missing_markers(text):
    assert column("x", 1, text) == ([1, None], [("missing-marker", "A3")])


@pytest.mark.parametrize(
    ("header", "cells", "values"),
    [
        ("θ", ["85°", 80], [85, 80]),
        ("dip (deg)", ["85°", "80度"], [85, 80]),
        ("s/H", ["0.1H", 0.2], [0.1, 0.2]),
        ("采深/m", ["120 m", "90米"], [120, 90]),
        ("FC (%)", ["35%", "0.5%"], [35, 0.5]),
        ("FC", ["35%", 12], [35, 12]),
        ("q", ["35%", 0.6], [0.35, 0.6]),
    ],
)
def test_units_after_numbers(header, cells, values):
    read, problems = column(header, *cells)
    assert read == values
    assert problems


def test_ambiguous_separator_names_its_cell():
    assert column("V", "950", "1,234") == ([950, None], [("ambiguous-number", "A3")])
    assert column("V", "950", "1.234") == ([950, None], [("ambiguous-number", "A3")])
    assert column("V", "2", "1.234") == ([2, 1.234], [])


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("a\tb\n1,234\t2,5\n7\t3", [1.234, 7]),
        ("a\tb\n1,234\t2.5\n7\t3", [1234, 7]),
        ("a;b\n1.234;2,5\n7;3", [1234, 7]),
        ("a\tb\n1,5\t2.5\n7,25\t3.5", [1.5, 7.25]),
    ],
)
def test_other_cells_settle_the_decimal_mark(text, values):
    table = table_from_text(text)
    assert table.frame["a"].tolist() == values
    assert [problem.place for problem in table.problems if problem.column == 0] == ["A2"]


def test_a_lone_comma_among_points_is_not_guessed():
    assert column("x", "1.5", "2.5", "3,5")[0] == [1.5, 2.5, None]


def test_labels():
    assert column("grade", "None", "Light", "无", "-") == (
        ["None", "Light", "无", None],
        [("missing-marker", "A5")],
    )
    assert column("state", "Stable", "stable ", "Failed", "Stable") == (
        ["Stable", "Stable", "Failed", "Stable"],
        [("respelt-label", "A3")],
    )


def test_identifiers_stay_as_typed():
    assert column("x", "007", "12", "010")[0] == ["007", "12", "010"]
    assert column("dip (°)", "05", "12")[0] == [5, 12]
    assert column("No.", "1#", 2, 3)[0] == ["1#", "2", "3"]
    assert column("Site", "a1", "A1")[0] == ["a1", "A1"]


def test_problems_stay_few_but_name_each_kind_of_cell():
    cells = ["<5"] * 5000 + ["2?", 1.0]
    _, problems = column("x", *cells)
    assert len(problems) <= 1001
    assert ("not-a-number", "A5002") in problems


def test_a_frame_keeps_every_row():
    frame = pd.DataFrame({"a": [1, np.nan, np.inf], "b": ["Mean", None, "x"], 3: ["1", None, "２"]})
    frame.attrs["synthetic"] = True
    table = table_from_frame(frame)
    np.testing.assert_array_equal(table.frame["a"], [1, np.nan, np.nan])
    np.testing.assert_array_equal(table.frame["3"], [1, np.nan, 2])
    assert table.frame["b"].iloc[0] == "Mean"
    assert table.synthetic
    again = interpret(table.sheet, table.layout)
    assert again.frame.equals(table.frame)
    assert again.synthetic
    assert edited(table, {(1, 0): "7"}).frame.iloc[0, 0] == 7
    assert not [problem for problem in table.problems if problem.code.startswith("left-out")]


def test_a_ditto_mark_is_the_cell_above():
    table = table_from_text("Rock\tx\ty\nshale\t4。5\t1\n〃\t同上\t2\n〃\t6\t4\nslate\t7\t3\n")
    assert table.frame["Rock"].tolist() == ["shale", "shale", "shale", "slate"]
    assert table.frame["x"].tolist() == [4.5, 4.5, 6, 7]


def test_text_that_the_file_holds_garbled_is_pointed_out():
    table = table_from_text("x\t距\ufffd\tRock\n1\t2\t页岩\n3\t5\t花\ufffd\n")
    assert [it.place for it in table.problems if it.code == "garbled-text"] == ["B:B", "C:C"]
