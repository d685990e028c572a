import io
import warnings

import numpy as np
import pandas as pd
import pytest

import geoopt_gui as geo
from geoopt_gui.cli import main

QUICK = {"method": "bp", "epochs": 20, "folds": 0}
DRY = {"γ": 20, "c (kPa)": 15, "φ": 30, "slope angle": 35, "H": 20}


@pytest.fixture(scope="module")
def model():
    distance, charge = np.random.default_rng(0).uniform(20, 200, (2, 30))
    columns = {"Distance (m)": distance, "Charge (kg)": charge, "PPV (mm/s)": charge / distance}
    return geo.fit(pd.DataFrame(columns), **QUICK)


def told(job):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        return job(), [it.message.problem for it in caught if it.category is geo.ProblemWarning]


def printed(capsys, *words):
    status, out = main([str(word) for word in words]), capsys.readouterr()
    return pd.read_csv(io.StringIO(out.out)) if status == 0 else None, out.err


def test_other_headers_are_named_in_the_refusal_and_can_be_matched(model):
    case = {"Explosive (g)": 90_000, "爆心距/m": 120}
    with pytest.raises(geo.ProblemError, match=r"“爆心距/m” may be Distance \(m\).*columns="):
        model.predict(case)
    expected = model.predict({"Distance (m)": 120, "Charge (kg)": 90})
    for columns in (
        {"Distance": "爆心距", "Charge (kg)": "Explosive (g)"},
        {"爆心距/m": "Distance (m)", "Explosive": "charge"},
    ):
        pd.testing.assert_frame_equal(model.predict(case, columns=columns), expected)
    with pytest.raises(geo.ProblemError, match="no column Range"):
        model.predict(case, columns={"Distance": "Range"})


def test_the_command_matches_and_keeps_the_users_columns_last(model, tmp_path, capsys):
    project, cases = tmp_path / "p.geoopt", tmp_path / "new.csv"
    model.save(project)
    cases.write_text(
        "Chainage (m),Dist (m),Charge (kg),Rock,PPV (mm/s)\n"
        "12050,120,90,tuff,0.7\n12100,80,40,,<1\n",
        encoding="utf-8",
    )
    assert "--match" in printed(capsys, "predict", project, cases)[1]
    frame, _errors = printed(capsys, "predict", project, cases, "--match", "Distance=Dist")
    assert list(frame)[:2] == ["case", "PPV (mm/s)"]
    assert list(frame)[-3:] == ["Chainage (m)", "Rock", "PPV (mm/s)_given"]
    assert frame.iloc[:, [-3, -1]].to_numpy().tolist() == [[12050, "0.7"], [12100, "<1"]]


def test_bishop_waits_for_a_column_that_could_be_ru(tmp_path, capsys):
    def factor(case, **options):
        return geo.classical_check(case, "slope", **options)["bishop_factor"].iloc[0]

    dry, wet = factor(DRY), factor(DRY | {"ru": 0.4})
    assert wet < 1 < dry
    assert factor(DRY | {"Pressure Ratio": 0.4}) == wet
    assert factor(DRY | {"Void ratio": 0.4, "Bench (m)": 0.5}) == dry
    assert np.isnan(factor(DRY | {"ru": "wet"}))
    doubted = DRY | {"PWP": 0.4}
    result, problems = told(lambda: factor(doubted))
    assert np.isnan(result) and "“PWP” could be it" in problems[0].message
    assert (factor(doubted, columns={"ru": "PWP"}), factor(doubted, columns={"ru": None})) == (
        wet,
        dry,
    )
    pd.DataFrame([doubted]).to_csv(tmp_path / "s.csv", index=False)
    frame, _errors = printed(
        capsys, "check", tmp_path / "s.csv", "--study", "slope", "--match", "ru="
    )
    assert (frame["bishop_factor"][0], frame["PWP"][0]) == (pytest.approx(dry), 0.4)


@pytest.mark.parametrize(
    ("header", "cell"), [("ru", "wet"), ("ru", "#REF!"), ("ru", 25), ("c (kPa)", "<5")]
)
def test_a_value_that_cannot_be_used_gives_no_result_and_names_its_cell(header, cell):
    slope = DRY | {"ru": 0.1}
    table = pd.DataFrame([slope, slope | {header: cell}, slope | {"ru": None}])
    result, problems = told(lambda: geo.classical_check(table, "slope"))
    assert result["bishop_factor"].isna().tolist() == [False, True, False]
    places = [(it.row, it.column) for it in problems if "no result" in it.message]
    assert places == [(2, list(slope).index(header))]


def test_an_unreadable_count_is_not_taken_for_none():
    table = pd.DataFrame({"T5": [1, 1, 1], "T6": [9, None, "many"], "S": 2, "L": 3, "P": 4})
    classes = geo.classical_check(table, "seismic")["E_class"].tolist()
    assert classes[0] != classes[1] != "" and classes[2] == ""


def test_the_overburdens_words_give_its_class():
    faces = pd.DataFrame({"观测站": [1301, 1308], "倾角": 10, "覆岩岩性": ["坚硬", "软弱"]})
    by_f = geo.classical_check(pd.DataFrame({"倾角": 10, "f": [9, 1]}), "subsidence")
    pd.testing.assert_frame_equal(geo.classical_check(faces, "subsidence"), by_f)


def test_an_indicator_may_be_described_in_words():
    rows = [["Depth (m)", 30, 20, 10, 1], ["Vadose", "clay, silt", "silt or sand", "gravel", 3]]
    standard = pd.DataFrame(rows, columns=["Indicator", "I", "II", "III", "Weight"])
    wells = pd.DataFrame({"Depth (m)": 30, "Vadose": ["Gravel", "silt", "peat"]})
    result = geo.classical_check(wells, "groundwater", standard=standard)
    shares = result[["membership_I", "membership_II", "membership_III"]].to_numpy()
    np.testing.assert_allclose(shares[:2], [[0.25, 0, 0.75], [0.625, 0.375, 0]])
    assert result["fuzzy_grade"].tolist() == ["III", "I", ""]
    drawn = geo.standard_cases(standard)
    assert set(drawn["Vadose"][drawn.iloc[:, -1] == "III"]) == {"gravel"}
    plain = geo.standard_cases(standard.replace({"clay, silt": "clay", "silt or sand": "silt"}))
    trained, problems = told(lambda: geo.fit(plain, study="groundwater", **QUICK))
    assert "Vadose" in trained.inputs and not any("gives" in it.code for it in problems)


def test_the_gravest_problem_comes_first_and_odd_cells_are_summed_up():
    random = np.random.default_rng(0)
    y = random.uniform(1, 9, 60)
    odd = [f"<{row}" if row < 25 else random.random() for row in range(60)]
    table = pd.DataFrame({"a": odd, "b": random.random(60), "y": y, "y (copy)": 10 * y})
    _model, problems = told(lambda: geo.fit(table, targets=["y"], **QUICK))
    assert problems[0].code == "gives-away-target"
    cells = [it for it in problems if it.code == "not-a-number"]
    assert [it.count for it in cells] == [1] * 5 + [20] and "25 in all" in cells[-1].message
