import warnings
from functools import cache

import docx
import numpy as np
import pandas as pd
import pytest

import geoopt_gui as geo
from geoopt_gui.cli import main
from geoopt_gui.learning.cases import Variable
from geoopt_gui.project.models import NamedModel
from geoopt_gui.project.physics.opinions import second_opinions
from geoopt_gui.studies import STUDIES, bishop
from geoopt_gui.views.physics import disagreement

pytestmark = pytest.mark.filterwarnings("ignore::geoopt_gui.problems.ProblemWarning")
SOIL = {"unit_weight": 20, "cohesion": 15, "friction_angle": 25, "slope_angle": 40, "ru": 0}
HIGH, LOW = SOIL | {"height": 55}, SOIL | {"height": 6}


@cache
def misled(stable="Stable", failed="Failure"):
    """Trained on synthetic slopes of which, against physics, the high ones stand."""
    random = np.random.default_rng(0)
    slopes = pd.DataFrame({key: value * random.uniform(0.9, 1.1, 40) for key, value in LOW.items()})
    slopes["height"] = np.linspace(5, 60, 40)
    slopes["status"] = np.where(slopes.height > 30, stable, failed)
    return geo.fit(slopes, study="slope", members=5, iterations=3, epochs=20)


def opinion(study, target, answers, edits=None, **inputs):
    declared, rows = STUDIES[study], len(answers)
    values = {key: np.broadcast_to(inputs.get(key, np.nan), rows) * 1.0 for key in declared.columns}
    findings = declared.check.run(values, values, {})
    by_target = {target: np.array(answers, float)}
    found = second_opinions(NamedModel(None, study, ()), by_target, findings, edits or {})
    return found[0] if found else None


def test_python_keeps_the_models_answer_and_adds_the_cautious_one():
    with pytest.warns(geo.ProblemWarning, match="disagree on status in 2 of 2 cases. In 1 of"):
        answers = misled().predict([HIGH, LOW])
    assert answers.status.tolist() == ["Stable", "Failure"]
    assert answers.status_check.tolist() == ["Failure", "Stable"]
    assert answers.status_governing.tolist() == ["Failure", "Failure"]
    assert answers.disagrees.tolist() == ["status", "status"]


def test_a_number_disagrees_across_one_and_across_the_required_factor():
    factor = Variable("factor_of_safety", "F")
    arai = {"unit_weight": 18.82, "cohesion": 41.65, "friction_angle": 15, "slope_angle": 33.69}
    found = opinion("slope", factor, [0.999, 1.1, 2.5], height=20, **arai)
    assert found.disagrees.tolist() == [True, False, False] and not found.overrules.any()
    assert "0.999 and the classical check's 1.40 lie on either side of 1" in disagreement(found, 0)
    found = opinion("slope", factor, [1.1, 2.5], {"slope_required": ((1.5,),)}, height=20, **arai)
    assert found.governing == pytest.approx([1.1, 1.404], abs=0.002)


@pytest.mark.parametrize(
    "levels", [("无", "弱", "中", "强"), (0, 1, 2, 3), (1, 2, 3, 4), ("I", "II", "III", "IV")]
)
def test_only_a_grade_beyond_all_criteria_disagrees(levels):
    grade = Variable("grade", "grade", levels=levels, graded=True)
    found = opinion("rockburst", grade, range(4), stress_ratio=0.25, brittleness=20, Wet=4)
    assert found.disagrees.tolist() == [True, False, False, True]
    assert found.governing.tolist() == [1, 1, 2, 3] and found.target.levels == levels


def test_labels_that_do_not_say_which_is_which_are_not_compared():
    assert opinion("slope", Variable("status", "status", levels=(0, 1)), [0], **HIGH) is None
    assert opinion("rockburst", Variable("grade", "grade", levels=(0, 1)), [0], Wet=9) is None


@pytest.mark.parametrize(("stable", "failed"), [(1, 0), (0, 1)])
def test_0_and_1_are_compared_once_the_user_says_which_is_failure(stable, failed, tmp_path):
    unsaid = misled(stable, failed)
    assert "status_check" not in unsaid.predict(HIGH) and unsaid.trends().empty
    project = unsaid.project.with_worst_class("status", str(failed))
    geo.Model(project.with_model(unsaid.project.chosen)).save(tmp_path / "trained_again.geoopt")
    model = geo.load(tmp_path / "trained_again.geoopt")
    answers = model.predict([HIGH, LOW])
    assert answers.status.tolist() == [stable, failed]
    assert answers.status_check.tolist() == [failed, stable]
    assert answers.status_governing.tolist() == [failed, failed]
    assert "check" in set(model.solutions(HIGH, vary="height", value=stable).by)
    assert model.trends().query("reversed").input.tolist() == ["height"]


def test_the_cautious_reading_does_not_name_a_rare_class_that_is_the_safe_one(made_up):
    table = made_up(80, noise=1.5).assign(y=lambda rows: (rows.y < rows.y.quantile(0.85)) * 1)
    unsaid = geo.fit(table, ["y"], method="trees")
    found = unsaid.predict(made_up(200, seed=1))
    assert ((found.y == 1) & (found.y_cautious == 0)).any()
    for worst, expected in (("1", found.y), ("0", found.y_cautious)):
        model = geo.Model(unsaid.project.with_worst_class("y", worst))
        assert model.predict(made_up(200, seed=1)).y_cautious.equals(expected)


def test_a_typical_range_is_left_only_by_more_than_its_last_digit():
    found = opinion("subsidence", Variable("q", "q"), [0.5, 0.548, 0.9], f=4)
    assert found.disagrees.tolist() == [True, False, True]
    assert found.overrules.tolist() == [True, False, False]


def test_a_reversed_trend_is_named_and_the_check_is_scored_on_the_same_rows():
    trends = misled().trends().set_index("input")
    assert trends.index[trends.reversed].tolist() == ["height"]
    scores = misled().check_scores().set_index("by")
    known = misled().project.dataset.table.frame
    is_right = (geo.classical_check(known, "slope").bishop_factor < 1) == (known.status != "Stable")
    assert scores.accuracy["bishop_status"] == pytest.approx(is_right.mean())
    assert scores.accuracy["model"] == misled().scores.accuracy["status"]
    assert set(scores.rows) == {40}


@pytest.mark.parametrize("study", ["slope", "rockburst", "groundwater", "seismic", "subsidence"])
def test_a_sample_that_follows_physics_raises_no_alarm(study):
    declared = STUDIES[study]
    assert declared.expectations.keys() == {target.key for target in declared.outputs}
    for expected in declared.expectations.values():
        assert set() < expected.trends.keys() <= declared.columns.keys()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        geo.fit(geo.read_table(declared.sample_path), study=study, folds=0, members=4, iterations=3)
    assert "trend-reversed" not in {it.message.problem.code for it in caught}


def test_the_command_and_the_exports_lead_with_the_cautious_answer(tmp_path, capsys):
    project, cases, book, report = (tmp_path / n for n in ("p.geoopt", "c.csv", "w.xlsx", "r.docx"))
    misled().save(project)
    pd.DataFrame([HIGH, LOW]).to_csv(cases, index=False)
    main(["predict", *map(str, (project, cases, "--excel", book, "--report", report))])
    out, err = capsys.readouterr()
    assert "status_governing" in out and "safer-sounding" in err
    sheets = pd.read_excel(book, None, header=None, engine="openpyxl")
    rows = sheets["Predictions"].dropna(thresh=4).to_numpy()
    place = rows[0].tolist().index("Slope status, governing")
    assert rows[1, place : place + 2].tolist() == ["Failure", "Stable"]
    assert "Reversed" in sheets["Expected trends"].to_numpy()
    text = "\n".join(paragraph.text for paragraph in docx.Document(report).paragraphs)
    assert "gets safer as H (m) rises" in text and "safer-sounding" in text


def test_many_slopes_at_once_match_a_search_of_each(monkeypatch):
    monkeypatch.setattr(bishop, "MOST_SEARCHED", 100)
    low, high = (17, 2, 15, 15, 5, 0), (24, 60, 40, 60, 80, 0.4)
    slopes = np.random.default_rng(0).uniform(low, high, (400, 6)).T
    searched = bishop.factor_of_safety(*slopes[:, :40])
    assert bishop.factor_of_safety(*slopes)[:40] == pytest.approx(searched, rel=0.01)


def test_without_friction_a_flatter_slope_than_53_degrees_fails_deep_as_taylor_found():
    slopes = np.array([(20, 100, 0, angle, 20, 0) for angle in (25, 47, 52)], float).T
    assert bishop.factor_of_safety(*slopes) == pytest.approx(5.52 * 100 / 400, rel=0.02)


def test_the_critical_circle_gives_its_factor_by_plain_slices():
    circle = bishop.critical_circle(20, 10, 25, 35, 12, 0.2)
    edges = np.linspace(circle.arc[0, 0], circle.arc[0, -1], 2001)
    x, width = (edges[1:] + edges[:-1]) / 2, edges[1] - edges[0]
    sin = (x - circle.centre[0]) / circle.radius
    cos, friction, factor = np.sqrt(1 - sin**2), np.tan(np.radians(25)), 1.0
    weight = 20 * width * (np.interp(x, *circle.ground) - circle.centre[1] + circle.radius * cos)
    for _step in range(50):
        resisting = (10 * width + 0.8 * weight * friction) / (cos + sin * friction / factor)
        factor = resisting.sum() / (weight * sin).sum()
    assert circle.factor == pytest.approx(factor, rel=0.002)
