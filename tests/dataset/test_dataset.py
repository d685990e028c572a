import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.problems import ProblemError
from geoopt_gui.tables.edits import edited
from geoopt_gui.tables.reading import table_from_text


def names(variables):
    return [variable.name for variable in variables]


def roles(dataset):
    return {role.header: role.role for role in dataset.roles}


def found(dataset, code):
    return [problem for problem in dataset.problems if problem.code == code]


def test_declaring_a_dataset_loads_no_pandas():
    code = "import sys, geoopt_gui.dataset.dataset; sys.exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_names_and_remarks_are_not_inputs_and_the_last_suitable_column_is_the_target(
    dataset, noise
):
    data = dataset(
        {
            "blast": range(1, 21),
            "ID": [f"{number:03}" for number in range(7, 27)],
            "Site": ["A", "B"] * 10,
            "rock": ["granite", "shale", "shale", "tuff"] * 5,
            "Rebound No.": [40, 41, 38, 44, 41] * 4,
            "y": noise(),
            "Remarks": ["wet", "dry"] * 10,
        }
    )
    assert list(roles(data).values()) == ["id", "id", "id", "input", "input", "target", "ignored"]
    assert data.cases.inputs[0].levels == ("granite", "shale", "tuff")
    assert data.cases.names[0] == "1 007 A"


def test_named_inputs_are_honoured_in_their_order(dataset, noise):
    y = noise()
    data = dataset({"No.": range(20), "tenfold": 10 * y, "a": noise(), "y": y})
    assert names(data.cases.inputs) == ["a"]
    assert found(data, "gives-away-target")[0].column == 1
    insisted = data.choose(inputs=["tenfold", "No."])
    assert names(insisted.cases.inputs) == ["tenfold", "No."]
    assert "worthless" in found(insisted, "gives-away-target")[0].message


def test_a_lone_counting_column_is_the_input(dataset):
    assert names(dataset({"x": range(20), "y": range(0, 40, 2)}).cases.inputs) == ["x"]


@pytest.mark.parametrize(
    ("choices", "code"),
    [
        ({"targets": ["z"]}, "no-column"),
        ({"targets": "y", "inputs": ["y"]}, "input-is-target"),
        ({"holdout": 20}, "bad-holdout"),
        ({"holdout": [99]}, "bad-holdout"),
        ({"holdout": 0.2}, "bad-holdout"),
        ({"inputs": []}, "no-input"),
    ],
)
def test_refusals(dataset, noise, choices, code):
    with pytest.raises(ProblemError) as refusal:
        dataset({"x": noise(), "y": noise()}, **choices).cases  # noqa: B018
    assert refusal.value.problem.code == code


@pytest.mark.parametrize("labels", [(3, 10), (False, True), ("None", "无"), (0.5, 1.5)])
def test_labels_come_back_as_they_were_spelt(dataset, noise, labels):
    levels = dataset({"x": noise(), "y": labels * 10}, classes="y").cases.targets[0].levels
    assert [(level, type(level)) for level in levels] == [(it, type(it)) for it in labels]


@pytest.mark.parametrize(
    "grades",
    [
        ("None", "weak", "Moderate", "strong"),
        ("无", "轻微", "中等", "强烈"),
        (0, 1, 2, 3),
        ("I", "II", "III", "IV"),
        ("Ⅰ级", "Ⅱ级", "Ⅲ级", "Ⅳ级"),
    ],
)
def test_rockburst_grades_rise_and_ratios_are_derived(dataset, noise, grades):
    stress, strength = noise(), noise(100, 200)
    columns = {"σθ": stress, "σc": strength, "σt": noise(4, 9), "Wet": noise(1, 7)}
    cases = dataset(columns | {"岩爆等级": grades[::-1] * 5}).cases
    assert (cases.targets[0].levels, cases.targets[0].graded) == (grades, True)
    assert names(cases.inputs) == ["stress_ratio", "brittleness", "Wet"]
    assert_allclose(cases.x[:, 0], stress / strength)
    assert_array_equal(cases.y[:4, 0], [3, 2, 1, 0])


def test_raw_stresses_stay_raw_when_they_are_named(dataset, noise):
    columns = {"σθ": noise(), "σc": noise(), "σt": noise(), "Wet": noise(), "grade": [0, 1] * 10}
    data = dataset(columns, inputs=["σt", "stress_ratio"])
    assert names(data.cases.inputs) == ["sigma_t", "stress_ratio"]


def test_held_out_rows_change_neither_the_inputs_nor_the_coding(dataset, noise):
    columns = {
        "count": np.arange(20.0),
        "site": list("ppqq" * 5),
        "rock": list("bcdd" * 5),
        "x": noise(),
        "y": list("mn" * 10),
    }
    other = {name: list(values) for name, values in columns.items()}
    for row in range(4):
        other["count"][row], other["site"][row] = row + 0.5, f"new {row}"
        other["rock"][row], other["y"][row] = "a", "a"
    one, two = (dataset(it, holdout=[0, 1, 2, 3], group="site").cases for it in (columns, other))
    assert one.inputs == two.inputs
    assert two.targets[0].levels == ("m", "n", "a")
    for field in ("x", "y", "groups"):
        assert_array_equal(getattr(one, field)[4:], getattr(two, field)[4:])
    assert np.isnan(two.x[:4, 0]).all()


@pytest.mark.parametrize("holdout", [2, [18, -1], np.arange(20) >= 18])
def test_forms_of_holdout(dataset, noise, holdout):
    cases = dataset({"x": noise(), "y": noise()}, holdout=holdout).cases
    assert_array_equal(np.flatnonzero(cases.held_out), [18, 19])


def test_units_are_converted_visibly(dataset, slopes):
    slopes["c (MPa)"] = slopes.pop("c (kPa)") / 1000
    data = dataset(slopes)
    assert_allclose(data.cases.x[:, 1], slopes["c (MPa)"] * 1000)
    assert "from MPa to kPa" in found(data, "unit-converted")[0].message


def test_an_impossible_value_keeps_its_row_out_until_the_user_decides(dataset, slopes):
    slopes["φ"][4] = 213
    data = dataset(slopes)
    assert (len(data.cases), data.kept_out) == (19, (5,))
    assert found(data, "impossible-value")[0].place == "C6"
    assert len(data.with_row_states([5], "included").cases) == 20
    assert not found(data.with_row_states([5], "wrong"), "impossible-value")
    mended = data.with_table(edited(data.table, {(5, 2): "21.3"}))
    assert mended.cases.x[4, 2] == 21.3


def test_a_wholly_scaled_table_is_not_taken_for_the_study(dataset, slopes):
    scaled = {name: (values - values.min()) / np.ptp(values) for name, values in slopes.items()}
    assert dataset(scaled).study == "custom"
    assert found(dataset(scaled, "slope"), "no-rows")[0].severity == "error"


def test_the_refusal_of_every_row_names_the_column_at_fault(dataset, slopes):
    with pytest.raises(ProblemError, match="E2: Slope height H is -"):
        _ = dataset(slopes | {"H": -slopes["H"]}, "slope").cases


def test_a_grade_is_one_class_in_any_numeral_and_words_beside_it_warn(dataset, noise):
    bursts = {"σθ/σc": noise(0.1, 0.9), "σc/σt": noise(), "Wet": noise(1, 9)}
    numerals = dataset(bursts | {"grade": ["Ⅱ级", "II", "2", "Ⅲ", "3级"] * 4}, "rockburst")
    assert numerals.cases.y[:5, 0].tolist() == [0, 0, 0, 1, 1]
    assert not found(numerals, "mixed-grades")
    mixed = dataset(bursts | {"grade": ["弱", "Ⅱ", "强", "无"] * 5}, "rockburst")
    assert found(mixed, "mixed-grades")[0].statement.endswith(": Ⅱ.")


def test_a_verdict_read_off_the_target_is_no_input(dataset, noise):
    ppv = noise()
    blasts = {"Q": noise(), "R": noise(), "PPV": ppv, "超标": np.where(ppv > 50, "是", "否")}
    assert names(dataset(blasts, targets="PPV").cases.inputs) == ["Q", "R"]


def test_oddities_are_reported_by_row_and_nothing_is_dropped(dataset, noise):
    a, b, y = noise(), noise(), noise()
    a[5], b[5], y[5] = a[0], b[0], y[0]
    a[9], b[9] = a[7], b[7]
    a[12], b[12] = 0.25, 0.75
    data = dataset({"a": a, "b": b, "k": 3.0, "y": y})
    places = {problem.code: problem.place for problem in data.problems}
    assert places == {
        "constant-column": "C:C",
        "duplicate-rows": "7:7",
        "conflicting-rows": "9:9",
        "scaled-rows": "14:14",
    }
    assert len(data.cases) == 20


def test_a_clean_table_has_no_problems(dataset, noise):
    assert dataset({"a": noise(0, 10), "b": noise(0, 10), "y": noise()}).problems == ()


def test_no_header(slopes):
    text = "\n".join("\t".join(map(str, row)) for row in zip(*slopes.values(), strict=True))
    table = table_from_text(text)
    assert names(Dataset.suggest(table).cases.targets) == ["Column 7"]
    slope = Dataset.suggest(table, "slope")
    assert names(slope.cases.targets) == ["factor_of_safety"]
    assert found(slope, "matched-by-position")


def test_subsidence_with_gaps_extras_and_a_derived_mining_degree(dataset, noise):
    theta = noise(80, 89)
    theta[3] = np.nan
    data = dataset(
        {
            "采厚/mm": noise(1000, 5000),
            "采深": 400.0,
            "倾角": noise(0, 20),
            "采宽": 125.0,
            "推进速度": noise(),
            "边界角": noise(50, 60),
            "下沉率": noise(0.3, 0.9),
            "θ": theta,
        }
    )
    assert names(data.cases.inputs) == ["M", "H", "alpha", "n", "推进速度"]
    assert names(data.cases.targets) == ["q", "theta"]
    assert_allclose(data.cases.x[:, 3], 0.5)
    assert len(data.cases) == 20
    assert data.options == ("apparent_q",)
    assert found(data, "absent-inputs") and found(data, "absent-targets")


def test_giving_a_key_to_another_column_takes_it_from_the_first(dataset, slopes, noise):
    data = dataset(slopes | {"bench (mm)": noise(9000, 20000)}).with_role(
        "bench (mm)", key="height"
    )
    assert roles(data)["H"] == "ignored"
    assert_allclose(data.cases.x[:, 4], data.table.frame["bench (mm)"] / 1000)


@pytest.mark.parametrize(
    ("name", "study", "rows", "inputs"),
    [
        ("cases/rockburst_zhou2016_246.csv", "rockburst", 246, 3),
        ("cases/slope_status_184.csv", "slope", 184, 6),
        ("files/slope_two_copies_of_target.csv", "slope", 184, 6),
        ("files/slope_chinese_headers_dirty.xlsx", "slope", 423, 6),
        ("cases/subsidence_stations_8.csv", "subsidence", 8, 5),
        ("cases/blast_flyrock_262.csv", "custom", 262, 6),
    ],
)
def test_real_tables_match_with_nothing_set_by_hand(real, name, study, rows, inputs):
    data = real(name)
    assert (data.study, data.cases.x.shape) == (study, (rows, inputs))


def test_the_user_points_at_the_rockburst_grade(real):
    data = real("files/rockburst_greek_headers.csv")
    assert roles(data)["No."] == "id"
    assert found(data, "no-target")
    for pointed in (data.with_role("MR", role="target"), data.choose("MR")):
        (grade,) = pointed.cases.targets
        assert (grade.name, grade.levels, grade.graded) == ("grade", (0, 1, 2, 3), True)


def test_a_frame_with_no_columns_is_refused_in_words(dataset):
    with pytest.raises(ProblemError, match="No column is a target"):
        dataset({}).cases  # noqa: B018
