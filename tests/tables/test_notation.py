"""Cells as engineers type them give the value that they mean, and names stay names."""

from datetime import date

import numpy as np
import pandas as pd
import pytest

import geoopt_gui as geo
from geoopt_gui.tables.cells import parse_in_unit
from geoopt_gui.tables.dataframes import as_dataframe, table_from_frame
from geoopt_gui.tables.dates import date_in, dates_in
from geoopt_gui.tables.reading import table_from_rows, table_from_text

nan = np.nan
SLOPE = {"unit weight": 20, "cohesion": 2, "friction angle": 25, "slope angle": 35, "height": 30}


def table(**columns):
    return table_from_rows(list(columns), zip(*columns.values(), strict=True))


def codes(table):
    return {problem.code for problem in table.problems}


@pytest.mark.parametrize(
    ("header", "cells", "wanted", "values"),
    [
        ("H (m)", ["95 cm", 3, "10 ft", "6'3\"", "2 1/2 in"], "m", [0.95, 3, 3.048, 1.905, 0.0635]),
        ("H", ["95 cm", 3, "2000毫米"], "m", [0.95, 3, 2]),
        ("H", [300, "350 ft", 400], "m", [300, 106.68, 400]),
        ("H", ["500 ft", "600 ft", 550], "m", [152.4, 182.88, 167.64]),
        ("W", [120, "1.2 m", 300], "mm", [120, 1200, 300]),
        ("L", ["500 m", "2500 m"], "km", [0.5, 2.5]),
        ("H (ft)", ["100 m", 100], "m", [100, 30.48]),
        ("H (m)", ["5 kPa", 3], "m", [nan, 3]),
        ("β", ["100%", "1:1", "1V:1H", "45°", 45], "°", [45] * 5),
        ("slope", ["5%", "8%"], "%", [5, 8]),
        ("slope", ["45°"], "%", [100]),
        (
            "α",
            ["12°30′", "12度30分36秒", "19~23", "19-23", "19°至23°"],
            "°",
            [12.5, 12.51, 21, 21, 21],
        ),
        ("M", ["2.1~3.5(2.9)", "2.9(2.1~3.5)", "80cm~1.2m", "3±0.2", 4], "m", [2.9, 2.9, 1, 3, 4]),
    ],
)
def test_a_column_in_the_wanted_unit_and_again_after_a_dataframe(header, cells, wanted, values):
    read = table(**{header: cells})
    np.testing.assert_allclose(read.numbers(header, wanted), values)
    assert read.problems
    again = table_from_frame(as_dataframe(read))
    numbers = again.numbers(header := again.frame.columns[0], wanted)
    np.testing.assert_allclose(numbers, values)
    assert again.unread(header, numbers).tolist() == np.isnan(values).tolist()


@pytest.mark.parametrize(
    "cells",
    [
        ["3-1", "3-2", "4-5"],
        ["1-2", "1-3", "2-3"],
        ["1301N", "1302S", "1303N"],
        ["1H", "2H", "3H"],
        ["1:30", "2:45", "1:15"],
        ["2019-2020", "2020-2021"],
        ["0~5", "5~10", ">10"],
        ["0~5", "5~10"] * 3,
        ["-", "+", "++", "-"],
        ["*", "**", "***"],
        ["4 Mar 2025", "2025年3月"],
    ],
)
def test_names_and_classes_stay_as_typed(cells):
    assert table(x=cells).frame["x"].tolist() == cells


def test_formulas_take_their_row_s_depth_and_dip():
    read = table(**{
        "平均采深(ft)": [1000, 500, None],
        "倾角": ["12°30′", 10, 20],
        "S (m)": ["0.1H", 30, "0.1H"],
        "s/H": ["0.1H", 0.2, "0.3H"],
        "θ": ["90°-0.6α", 80, "90-0.5a"],
    })  # fmt: skip
    expected = [[30.48, 0.1, 82.5], [30, 0.2, 80], [nan, 0.3, 80]]
    np.testing.assert_allclose(read.frame.iloc[:, 2:], expected)
    assert read.unread("S (m)").tolist() == [False, False, True]


def test_a_multiple_of_depth_under_no_unit_is_a_ratio_or_a_length_as_wanted():
    read = table(H=[300, 500], offset=["0.1H", "0.2H"])
    assert read.numbers("offset", "").tolist() == read.frame["offset"].tolist() == [0.1, 0.2]
    assert read.numbers("offset", "m").tolist() == [30, 100]


@pytest.mark.parametrize(
    ("cells", "gaps"),
    [
        ([50, 80, 60, -9999], 1),
        ([50, 80, 60, -999, 9999, "-999.25"], 3),
        (["5 m", "8 m", "6 m", "-9999 m"], 1),
        ([-9999], 1),
        ([600, 700, 800, 999], 0),
        ([-1500, -200, -700, -999], 0),
        ([-9000, -500, 4000, -9999], 0),
        ([1, 2, 3, 99], 0),
    ],
)
def test_gap_codes_far_outside_their_column(cells, gaps):
    for read in (table(x=cells), table_from_frame(pd.DataFrame({"x": cells}))):
        assert read.frame["x"].isna().sum() == read.unread("x").sum() == gaps
        assert ("gap-code" in codes(read)) == bool(gaps)


@pytest.mark.parametrize("separator", [",", ", ", ";", "\t", " "])
def test_spaces_before_units_do_not_split_cells(separator):
    text = "depth|width\n500 ft|20 m\n600 ft|30 m\n".replace("|", separator)
    frame = as_dataframe(table_from_text(text))
    assert frame.to_dict("list") == {"depth (ft)": [500, 600], "width": [20, 30]}


@pytest.mark.parametrize(
    "changes",
    [
        {"cohesion": "2000 Pa"},
        {"cohesion": "0.02 bar", "height": "3000 cm"},
        {"slope angle": "70.0208%", "friction angle": "25°00′"},
        {"slope angle": "1:1.42815", "unit weight": "2.03874 t/m³"},
    ],
)
def test_a_stated_unit_reaches_the_classical_check(tmp_path, changes):
    def factor(frame):
        return geo.classical_check(frame, "slope")["bishop_factor"].iloc[0]

    expected = factor(pd.DataFrame([SLOPE | {"ru": 0.2}]))
    typed = pd.DataFrame([SLOPE | {"ru": "20%"} | changes])
    typed.to_csv(tmp_path / "slope.csv", index=False)
    assert expected < 1
    assert factor(typed) == pytest.approx(expected, rel=1e-4)
    assert factor(geo.read_table(tmp_path / "slope.csv")) == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize(
    ("text", "unit", "value"),
    [("80", "%", 80), ("80%", "%", 80), ("80%", "", 0.8), ("2000 Pa", "kPa", 2), ("3 m", "", None)],
)
def test_a_value_typed_into_a_box(text, unit, value):
    assert parse_in_unit(text, unit) == value


@pytest.mark.parametrize(
    "text",
    ["4 Mar 2025", "04-Mar-25", "March 4th, 2025", "2025/3/4", "2025年3月4日", "20250304",
     "4.3.2025", "2025-03-04 10:30:00", "W 4Mar2025 (mm)"],
)  # fmt: skip
def test_dates(text):
    assert date_in(text) == date(2025, 3, 4)


def test_day_and_month_are_told_by_the_column_and_never_guessed():
    assert dates_in(["3/4/2025", "31 Feb 2025"]) == [None, None]
    assert dates_in(["3/4/2025", "25/3/2025"])[0] == date(2025, 4, 3)
    assert dates_in(["3/4/2025", "3/25/2025"])[0] == date(2025, 3, 4)


@pytest.fixture(scope="module")
def model():
    """Of y = span + 10 RQD + 100 fill, where only the cells say that the span is in feet."""
    x = np.random.default_rng(0).uniform([100, 10, 10], [900, 90, 90], (30, 3)).round()
    known = pd.DataFrame(x, columns=["Span", "RQD", "Fill (%)"]).assign(y=x @ [1, 10, 100])
    known["Span"] = [f"{span:g} ft" for span in known["Span"]]
    return geo.fit(known, targets=["y"], members=1, iterations=2, epochs=20, folds=2)


@pytest.mark.parametrize(
    "changes",
    [{"Span": "152.4 m"}, {"Span": "6000 in"}, {"Span": "450~550"}, {"RQD": "80%"},
     {"Fill (%)": "40%"}],
)  # fmt: skip
def test_a_new_case_is_brought_to_the_unit_of_the_known_ones(model, tmp_path, changes):
    case = {"Span": 500, "RQD": 80, "Fill (%)": 40}
    expected = model.predict(pd.DataFrame([case]))["y"].iloc[0]
    typed = pd.DataFrame([case | changes])
    typed.to_csv(tmp_path / "new.csv", index=False)
    for frame in (typed, geo.read_table(tmp_path / "new.csv")):
        assert model.predict(frame)["y"].iloc[0] == pytest.approx(expected)


def test_a_unit_that_nothing_can_be_converted_to_is_refused(model):
    with pytest.raises(ValueError, match="known cases state no unit"):
        model.predict(pd.DataFrame([{"Span": 500, "RQD": "80 ft", "Fill (%)": 40}]))


@pytest.mark.parametrize("separator", ["\t", ",", ";"])
@pytest.mark.parametrize("cell", ["4 Mar 2025", "see note 3", "seam 3 of 12"])
def test_spaces_in_a_text_do_not_split_a_short_table(separator, cell):
    text = f"name|north|q|start\nA|1|0.7|{cell}".replace("|", separator)
    assert table_from_text(text).frame.to_numpy().tolist() == [["A", 1, 0.7, cell]]


def test_a_column_of_nothing_but_hyphens_is_ranges_unless_its_header_names_things():
    read = table(Cohesion=["10-14", "18-22"], Seam=["3-5", "9-10"]).frame
    assert (read["Cohesion"].tolist(), read["Seam"].tolist()) == ([12, 20], ["3-5", "9-10"])


def test_a_pound_is_an_exact_share_of_a_kilogram():
    read = table(**{"Charge (kg)": ["100 lb", 3]}).frame
    assert read.iloc[0, 0] == pytest.approx(45.359237, rel=1e-9)
