"""Against synthetic tables whose true answers are known."""

import io
from dataclasses import replace
from functools import cache

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy.stats import norm

import geoopt_gui as geo
from geoopt_gui.api.tables import table_of
from geoopt_gui.cli import main
from geoopt_gui.progress import finish
from geoopt_gui.project.answers import Predictor, answering
from geoopt_gui.project.file import load_project
from geoopt_gui.project.question_setup import Event, Goal, Overview, Questions, Uncertain, WhatIf
from geoopt_gui.project.questions import positions
from geoopt_gui.project.questions.overview import batch_of
from geoopt_gui.studies import STUDIES
from geoopt_gui.studies.bishop import factor_of_safety
from geoopt_gui.views.questions.batch import counts_table

pytestmark = pytest.mark.filterwarnings("ignore::geoopt_gui.problems.ProblemWarning")
NOISE = 0.2
CASE = {"a": 2.0, "b": 2.0, "rock": "soft"}
SLOPE = {"unit_weight": 20, "cohesion": 25, "friction_angle": 27, "slope_angle": 35, "height": 25}
SLOPE["ru"] = 0.2
TUNNEL = {"sigma_theta": 40, "sigma_c": 100, "sigma_t": 5, "Wet": 4}


def rows(count, seed):
    """y = 3a + 4(b - 2)², and 1 more in hard rock."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.uniform(1, 3, (count, 2)), columns=["a", "b"])
    frame["rock"] = random.choice(["hard", "soft"], count)
    true = 3 * frame.a + 4 * (frame.b - 2) ** 2 + (frame.rock == "hard")
    return frame.assign(y=true + random.normal(0, NOISE, count))


@cache
def known():
    return geo.fit(rows(160, 0), members=5, iterations=3, epochs=40)


@cache
def sample(study):
    table = geo.read_table(STUDIES[study].sample_path)
    return geo.fit(table, study=study, members=5, iterations=3, epochs=20)


def handed_over(model):
    bare = replace(model.project.chosen, trained=model.trained.without_cases())
    return geo.Model(replace(model.project, dataset=None, models=(bare,)))


def test_a_sweep_follows_the_function_and_marks_what_is_outside():
    curve = known().sweep(CASE, "b")
    inside = curve[curve.b.between(1.1, 2.9)]
    assert inside.y.tolist() == pytest.approx((6 + 4 * (inside.b - 2) ** 2).tolist(), abs=0.2)
    assert (inside.y_low < inside.y).all() and set(curve.outside.iloc[[0, -1]]) == {"b"}
    grid = known().sweep({"b": 2}, {"a": [1.5, 2.5], "rock": None})
    assert grid.rock.tolist() == ["hard", "soft"] * 2
    assert grid.y.tolist() == pytest.approx([5.5, 4.5, 8.5, 7.5], abs=0.2)


def test_a_tornado_ranks_the_swings():
    swings = known().tornado(CASE, change=0.1).swing
    assert swings.index.tolist() == ["a", "rock", "b"]
    assert swings.tolist() == pytest.approx([1.2, 1, 0], abs=0.15)


def test_a_solution_gives_the_value_and_its_cautious_end_holds_the_interval():
    model, others = known(), {"b": 2, "rock": "soft"}
    best = model.solve(others, vary="a", target="y", value=7.5)
    assert best == pytest.approx(2.5, abs=0.05)
    assert model.predict(others | {"a": best}).y[0] == pytest.approx(7.5, abs=0.01)
    cautious = model.solve(others, vary="a", value=7.5, cautious=True, stay="below")
    assert model.predict(others | {"a": cautious}).y_high[0] == pytest.approx(7.5, abs=0.01)
    assert handed_over(model).solve(others, vary="a", value=7.5) == best


def test_none_and_several_solutions_are_said():
    with pytest.warns(geo.ProblemWarning, match="No value of a"):
        assert np.isnan(known().solve(CASE, vary="a", value=-5))
    with pytest.warns(geo.ProblemWarning, match="several solutions"):
        assert known().solve(CASE | {"b": 2.9}, vary="b", value=7) == pytest.approx(2.5, abs=0.06)
    both = known().solutions(CASE, vary="b", value=7).query("by == 'estimate'")
    assert both.value.tolist() == pytest.approx([1.5, 2.5], abs=0.06)


def test_a_chance_joins_the_inputs_scatter_and_the_models_error():
    model, centre = known(), known().predict(CASE).y[0]
    alone = model.chance(CASE, target="y", above=centre + NOISE)
    assert alone == pytest.approx(norm.sf(1), abs=0.05)
    both = model.chance(CASE, target="y", below=centre - 0.5, uncertain={"a": (2, 0.1)})
    assert both == pytest.approx(norm.cdf(-0.5 / np.hypot(0.3, NOISE)), abs=0.025)
    assert model.chance(CASE, above=centre + 0.75, ranges={"a": (1.5, 2.5)}) == pytest.approx(
        0.25, abs=0.03
    )
    with pytest.warns(geo.ProblemWarning, match="gives no chance"):
        assert np.isnan(model.chance(CASE, above=7, uncertain={"a": (30, 1)}))


def test_bishops_chance_matches_a_direct_sample():
    uncertain = {"cohesion": (25, 6), "friction_angle": (27, 3)}
    chance = sample("slope").chance(SLOPE, below=1.3, uncertain=uncertain, by="bishop")
    # F rises with c, so the chance is that of c lying below the curve on which F = 1.3.
    angles, cohesions = np.linspace(15, 39, 9), np.linspace(0, 70, 15)
    grid = SLOPE | {"friction_angle": angles[:, None], "cohesion": cohesions}
    factors = factor_of_safety(*(np.broadcast_to(it, (9, 15)).ravel() for it in grid.values()))
    needed = [np.interp(1.3, line, cohesions) for line in factors.reshape(9, 15)]
    c, phi = np.random.default_rng(1).normal([25, 27], [6, 3], (200_000, 2)).T
    assert chance == pytest.approx(np.mean(c < np.interp(phi, angles, needed)), abs=0.01)


def test_raw_inputs_pass_through_the_derivations():
    model = handed_over(sample("rockburst"))
    curve = model.sweep(TUNNEL, {"sigma_c": [80, 160]})
    assert curve[["stress_ratio", "brittleness"]].to_numpy().tolist() == [[0.5, 16], [0.25, 32]]
    direct = model.predict([TUNNEL | {"sigma_c": 80}, TUNNEL | {"sigma_c": 160}])
    assert curve.p_strong.tolist() == pytest.approx(direct.p_strong.tolist())
    unloaded = {"sigma_c": 100, "sigma_t": 6, "Wet": 4.5}
    stress = model.solve(unloaded, vary="sigma_theta", value="moderate")
    around = model.predict([unloaded | {"sigma_theta": stress + step} for step in (-0.5, 0.5)])
    assert around.grade.tolist() == ["moderate", "strong"]
    own = model.predict(TUNNEL)
    assert model.chance(TUNNEL, above="light") == pytest.approx(own.p_moderate[0] + own.p_strong[0])


@cache
def bursts():
    """Trained on a grade that is the number 1 + 3σθ/σc, so that it has a known inverse."""
    random = np.random.default_rng(0)
    low, high = (10, 80, 4, 1), (80, 140, 9, 8)
    rock = pd.DataFrame(random.uniform(low, high, (120, 4)), columns=list(TUNNEL))
    depth = 1 + 3 * rock.sigma_theta / rock.sigma_c + random.normal(0, 0.03, len(rock))
    quick = {"members": 5, "iterations": 3, "epochs": 30}
    return geo.fit(rock.assign(notch=depth), ["notch"], study="rockburst", **quick)


def test_a_raw_input_is_solved_for_through_what_it_derives():
    assert "stress_ratio" in bursts().inputs and "sigma_theta" not in bursts().inputs
    assert bursts().solve(TUNNEL, vary="sigma_theta", value=2.5) == pytest.approx(50, abs=0.7)
    assert bursts().solve(TUNNEL, vary="sigma_c", value=2) == pytest.approx(120, abs=2.5)


def test_a_raw_inputs_scatter_passes_through_what_it_derives():
    # The notch passes 2.5 where σθ - σc / 2 > 0, and that difference is normal.
    uncertain = {"sigma_theta": (40, 8), "sigma_c": (100, 12)}
    chance = bursts().chance(TUNNEL, above=2.5, uncertain=uncertain)
    assert chance == pytest.approx(norm.sf(10 / np.hypot(8, 6)), abs=0.015)


def test_the_check_follows_a_rating_that_the_case_had_derived():
    well = dict.fromkeys("RASTIC", 5) | {"depth_to_water": 8}
    curve = sample("groundwater").sweep(well, {"D": [2, 3]})
    assert curve.vulnerability_check.tolist() == [100, 105]


@pytest.mark.parametrize(
    ("ask", "code"),
    [
        (lambda it: it.solve(CASE, vary="depth", value=1), "unknown-name"),
        (lambda it: it.solve(CASE, vary="rock", value=1), "not-a-number"),
        (lambda it: it.solve({"a": 2}, vary="a", value=1), "missing-input"),
        (lambda it: it.solve([CASE, CASE], vary="a", value=1), "not-one-case"),
        (lambda it: it.sweep(CASE, {"a": (3, 1)}), "bad-range"),
        (lambda it: it.sweep(CASE, ["a", "b"], points=10_000), "bad-sweep"),
        (lambda it: it.chance(CASE, above=1, below=2), "bad-event"),
        (lambda it: it.chance(CASE, above=1, uncertain={"a": (2, -1)}), "bad-uncertainty"),
        (lambda it: it.chance(CASE, above=1, by="bishop"), "no-check"),
        (lambda it: it.score(CASE), "not-measured"),
    ],
)
def test_a_question_that_cannot_be_answered_is_refused(ask, code):
    with pytest.raises(geo.ProblemError) as refusal:
        ask(known())
    assert refusal.value.problem.code == code


def test_measured_values_may_have_another_unit_or_header(tmp_path):
    table = rows(40, 2)
    model = geo.fit(table.rename(columns={"y": "y (mm)"}), ["y (mm)"], iterations=3, epochs=20)
    rmse = np.sqrt(((model.predict(table)["y (mm)"] - table.y) ** 2).mean())
    in_cm = table.assign(y=table.y / 10).rename(columns={"y": "y (cm)"})
    renamed = table.rename(columns={"y": "seen", "a": "first"})
    columns = {"y (mm)": "seen", "a": "first"}
    for scores in (model.score(in_cm), model.score(renamed, columns=columns)):
        assert scores["rmse"].item() == pytest.approx(rmse)
    model.export_workbook(tmp_path / "new.xlsx", renamed, columns)
    book = openpyxl.load_workbook(tmp_path / "new.xlsx", read_only=True)
    cells = [it for sheet in book for row in sheet.values for it in row if isinstance(it, float)]
    assert all(np.isclose(cells, it).any() for it in model.predict(table)["y (mm)"])
    assert all(np.isclose(cells, it).sum() > 1 for it in table.y)


def test_an_outside_table_is_scored_with_its_coverage():
    table = rows(300, 1)
    table.loc[0, "y"] = np.nan
    scores, answers = known().score(table).loc["y"], known().predict(table)[1:]
    assert scores.rows == 299
    assert scores.rmse == pytest.approx(np.sqrt(np.mean((answers.y - table.y) ** 2)))
    assert scores.coverage == table.y[1:].between(answers.y_low, answers.y_high).mean()
    with pytest.warns(geo.ProblemWarning, match="flatter these scores: 160"):
        known().score(rows(160, 0))


def test_many_cases_are_counted_ranked_and_placed():
    table = rows(50, 2).assign(桩号=[f"K12+{10 * at:03}" for at in range(50)])
    answers = finish(answering(Predictor.of(known().project), table_of(table)))
    values = answers.estimates[0].values
    batch = batch_of(answers, Overview(worst="below", limit=6))
    assert counts_table(batch).iloc[0].tolist()[:2] == ["< 6", np.sum(values < 6)]
    assert batch.ranking.tolist() == np.argsort(values).tolist()
    assert batch.columns[batch.overview.chainage][-1] == 12_490


@pytest.mark.parametrize(
    ("columns", "east"),
    [
        ({"POINT_Y": 31.4, "POINT_X": 103.5}, "POINT_X"),
        ({"X": 3_912_000, "Y": 39_512_000}, "Y"),
        ({"X (m)": 512_000, "Y (m)": 3_912_000}, "X (m)"),
        ({"X（北）": 5, "Y（东）": 5}, "Y（东）"),
        ({"纬度": 31, "经度": 103}, "经度"),
        ({"max": 1, "longwall": 1, "clay": 2}, ""),
    ],
)
def test_coordinates_are_found_by_name_and_size(columns, east):
    arrays = {header: np.array([value], float) for header, value in columns.items()}
    assert positions.coordinate_columns(arrays)[0] == east


def test_the_commands_give_pythons_answers(tmp_path, capsys):
    project, cases = tmp_path / "p.geoopt", tmp_path / "cases.csv"
    known().save(project)
    pd.DataFrame([CASE | {"a": 1.5, "y": 4.4}, CASE | {"y": 9}]).to_csv(cases, index=False)

    def run(command, words=""):
        assert main([command, str(project), str(cases), *words.split()]) == 0
        return pd.read_csv(io.StringIO(capsys.readouterr().out))

    assert run("sweep", "--vary a=1,3 --points 3").a.tolist() == [1, 2, 3] * 2
    assert run("tornado", "--row 3").input.tolist()[0] == "a"
    solved = run("solve", "--row 3 --vary a --value 7.5")
    assert solved.value[0] == pytest.approx(known().solve(CASE, vary="a", value=7.5))
    chance = known().chance(CASE, above=6.5, uncertain={"a": (2, 0.1)})
    assert run("chance", "--above 6.5 --uncertain a=2,0.1").chance[1] == pytest.approx(chance)
    assert run("score").coverage[0] == 0.5


def test_questions_are_saved_and_exported(tmp_path):
    event = Event(uncertain=(Uncertain("a", "normal", None, 0.1),), limit=6.5)
    questions = Questions(1, WhatIf("tornado"), Goal(vary="a", value=7.5), event)
    table = table_of([CASE | {"b": 1.5, "y": 7}, CASE | {"y": 6}])
    geo.Model(replace(known().project, new_cases=table, questions=questions)).save(tmp_path / "p")
    assert load_project(tmp_path / "p").questions == questions
    geo.load(tmp_path / "p").export_workbook(tmp_path / "w.xlsx")
    sheets = pd.read_excel(tmp_path / "w.xlsx", None, header=None, engine="openpyxl")
    assert {"Test on the new cases", "Tornado", "How likely"} <= set(sheets)
    best = known().solve(CASE, vary="a", value=7.5)
    assert f"a ≤ {best:.4g}" in sheets["Value needed"].to_numpy()
