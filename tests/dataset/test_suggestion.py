import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.dataset.new_cases import match_new_cases
from geoopt_gui.problems import ProblemError
from geoopt_gui.tables.reading import table_from_text


def inputs(data):
    return [variable.name for variable in data.cases.inputs]


def codes(found):
    return [problem.code for problem in found.problems]


@pytest.mark.parametrize(
    ("header", "is_input"),
    [
        ("Depth", True),
        ("x", True),
        ("Cover (m)", True),
        ("龄期", True),
        ("Blast", False),
        ("CaseID", False),
        ("序號", False),
    ],
)
def test_counting_is_a_measurement_where_the_header_says_so(dataset, noise, header, is_input):
    data = dataset({header: range(1, 21), "a": noise(), "y": noise()})
    assert (header in inputs(data)) == is_input


def test_an_exact_cause_is_an_input_and_copies_and_predictions_are_not(dataset, noise):
    x = noise()
    y = 2 * x + 1
    before = {"x": x, "log_y": np.log(y), "y_pred": y + noise(0, 9), "in mm": 1000 * y}
    assert inputs(dataset(before | {"y": y, "after": 3 * y}, targets="y")) == ["x"]


def test_a_rocks_name_is_a_category(dataset, noise):
    names = ["shale", "tuff"] * 10
    assert inputs(dataset({"岩石名称": names, "矿井名称": names, "y": noise()})) == ["岩石名称"]


@pytest.mark.parametrize("labels", [pd.Categorical([1, 2] * 10), ["1", "2"] * 10])
def test_a_frames_own_types_make_classes(dataset, noise, labels):
    assert dataset({"a": noise(), "y": labels}).cases.targets[0].levels == tuple(labels[:2])


def test_columns_are_named_with_any_spacing_and_without_their_unit(dataset, noise):
    columns = {"UCS (MPa)": noise(), "a\nb ": noise(), "c": noise(), 0: [1, 2] * 10}
    data = dataset(columns, targets="UCS", inputs=["a\nb "], group=0)
    assert [role.role for role in data.roles] == ["target", "input", "ignored", "group"]


@pytest.mark.parametrize("choices", [{}, {"targets": "y"}])
def test_plain_letters_make_no_study(dataset, noise, choices):
    assert dataset({name: noise(0.2, 1) * 1.1 for name in "abfhmny"}, **choices).study == "custom"


def test_values_settle_which_column_a_name_means(dataset, noise):
    depth, offset = noise(200, 400), noise(10, 30)
    data = dataset({"采深": depth, "B": noise(), "拐点偏移距": offset}, "subsidence")
    assert inputs(data) == ["H", "B"]
    assert_allclose(data.cases.y, (offset / depth)[:, None])


@pytest.mark.parametrize("header", ["Cohesion (kN)", "Cohesion (tons)"])
def test_a_unit_that_cannot_be_converted_is_refused(dataset, noise, header):
    assert "foreign-unit" in codes(dataset({header: noise(), "F": noise(1, 2)}, "slope"))


@pytest.mark.parametrize(
    "grades",
    [
        ("No rockburst", "Slight rockburst", "Medium rockburst", "Severe rockburst"),
        ("無岩爆", "輕微", "中等", "強烈"),
        ("一级", "二级", "三级", "四级"),
    ],
)
def test_grades_rise_with_the_hazard(dataset, noise, grades):
    target = dataset({"Wet": noise(1, 9), "grade": grades[::-1] * 5}, "rockburst").cases.targets[0]
    assert target.levels == grades and target.graded


def test_synonyms_are_one_class_and_the_user_is_told(dataset, noise):
    data = dataset({"c": noise(), "status": ["stable", "failed", "破坏", "stable"] * 5}, "slope")
    assert data.cases.targets[0].levels == ("stable", "failed")
    assert [it.row for it in data.problems if it.code == "same-class"] == [3]


def test_an_ambiguous_number_blocks_training_only_in_a_column_that_is_used():
    lines = (f"{7 * i}\t1,20{i}\t{i * i}\n" for i in range(9))
    table = table_from_text("a\tcost\ty\n" + "".join(lines))
    assert inputs(Dataset.suggest(table, inputs=["a"])) == ["a"]
    with pytest.raises(ProblemError, match="decimal mark"):
        inputs(Dataset.suggest(table))


def test_a_complete_table_with_empty_optional_columns_has_no_problems(dataset, slopes):
    assert codes(dataset(slopes | {"Case name": ["A"] + [None] * 19, "status": None})) == []


def test_new_cases_are_not_silently_rescaled_or_mismatched(dataset, table, noise):
    def match(known, **case):
        return match_new_cases(table([case]), known.study, known.cases.inputs, known.roles)

    faces = dataset({"H": noise(100, 900), "q": noise(0.5, 0.9)}, "subsidence")
    deep = match(faces, H=6000)
    assert deep.x.tolist() == [[6000]] and codes(deep) == ["impossible-value"]
    slopes = dataset({"c/MPa": noise(0.01, 0.1), "F": noise(1, 2)}, "slope")
    assert codes(match(slopes, c=0.05)) == ["unit-differs"]
    with pytest.raises(ProblemError, match="lack these inputs: H"):
        match(dataset({"H": noise(), "y": noise()}), h=1)


@pytest.mark.parametrize(
    "days",
    [
        pd.date_range("2020-01-01", periods=2).tolist(),
        ["2025.3.4", "2025.3.9"],
        ["4 Mar 2025", "9 Mar 2025"],
        ["2025年3月4日", "2025年3月9日"],
    ],
)
def test_dates_in_any_form_are_no_input(dataset, noise, days):
    data = dataset({"a": noise(), "Fired": days * 10, "y": noise()})
    assert [role.role for role in data.roles] == ["input", "ignored", "target"]
    assert [problem.code for problem in data.problems] == ["unused-columns"]


def test_a_mining_district_groups_the_cases(dataset, noise):
    data = dataset({"采区": ["东", "西", "南", "北"] * 5, "x": noise(), "y": noise()})
    assert data.roles[0].role == "group"


def test_each_copy_is_found_in_the_rows_that_it_fills(dataset, noise):
    y, row = noise(), np.arange(20)
    gapped = {"a": np.where(row < 4, np.nan, 10 * y), "b": np.where(row > 16, np.nan, y / 100)}
    data = dataset({"x": noise(), **gapped, "c": np.where(row < 4, np.nan, noise()), "y": y})
    assert [variable.name for variable in data.cases.inputs] == ["x", "c"]
