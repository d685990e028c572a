import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import geoopt_gui as geo
from geoopt_gui.cli import main
from geoopt_gui.project.file import load_project
from geoopt_gui.project.papers import reproduction_is_stale, with_natural_breaks
from geoopt_gui.studies import STUDIES
from geoopt_gui.views.reproduction import cases_table

pytestmark = pytest.mark.filterwarnings("ignore::geoopt_gui.ProblemWarning")

# Invented.
STANDARD = pd.DataFrame(
    [
        ["Water table (m)", ">20", "10~20", "<10"],
        ["Inflow", "20~50", "50~150", "150~300"],
        ["Cover", "clay", "silt, loam", "sand"],
    ],
    columns=["Indicator", "I", "II", "III"],
)
WELLS = pd.DataFrame(
    [
        ["W1", 400, 30, "clay", "I"],
        ["W2", 15, 100, "Loam", "II"],
        ["W3", 1, 290, "sand", "II"],
        ["W4", 4, 500, "sand", "III"],
        ["W5", None, 100, "silt", "II"],
    ],
    columns=["Well", "Water table (m)", "Inflow", "Cover", "Grade"],
)


def sample(study):
    return geo.read_table(STUDIES[study].sample_path)


def column(table, ending):
    return next(header for header in table if header.endswith(ending))


def assert_errors(result, target, measured):
    """Each method's errors and their summary, from its answers and the table's own values."""
    cases = result.cases.query("target == @target")
    scores = result.scores.query("target == @target").set_index("method")
    assert_allclose(cases["measured"], measured)
    for method in scores.index:
        errors = 100 * (cases[method].to_numpy() / np.asarray(measured) - 1)
        assert_allclose(cases[f"{method}_error"], errors)
        assert_allclose(scores.loc[method, "mape"], np.abs(errors).mean())
        assert_allclose(scores.loc[method, "max_relative_error"], np.abs(errors).max())
    return cases, scores


def test_subsidence_has_three_methods_with_mape_and_willmotts_index():
    table = sample("subsidence")
    result, measured = geo.reproduce_paper(table), table[column(table, " q")].to_numpy()[-5:]
    cases, scores = assert_errors(result, "q", measured)
    assert list(scores.index) == ["igwo-bp", "svr", "pls"] and scores["mape"].max() < 15
    for method in scores.index:
        answers, mean = cases[method].to_numpy(), measured.mean()
        potential = np.sum((abs(answers - mean) + abs(measured - mean)) ** 2)
        assert_allclose(scores["willmott"][method], 1 - sum((answers - measured) ** 2) / potential)
    assert scores["rank"].idxmin() == scores["mape"].idxmin()
    assert scores["paper_rank"].tolist() == [1, 2, 3]
    shapes = result.scores.query("method == 'igwo-bp'")["network"].tolist()
    assert shapes == ["6-15-1", "6-13-1", "6-21-1", "6-19-1", "6-7-1"]
    # The test cases' own values reach no answer.
    table.iloc[-5:, list(table).index(column(table, " q"))] = 0.5
    methods = list(scores.index)
    assert_allclose(geo.reproduce_paper(table).cases[methods], result.cases[methods])


def test_seismic_counts_iterations_and_cuts_the_users_own_values():
    table = sample("seismic").drop(columns="Hazard grade")
    degrees = table[column(table, " D")].to_numpy()
    result = geo.reproduce_paper(table)
    _cases, scores = assert_errors(result, "D", degrees[-10:])
    assert scores["network"].tolist() == ["4-10-2"] * 2
    assert scores["paper_mape"].tolist() == [2.45, 5.78]
    assert scores["paper_iterations_to_goal"].tolist() == [35, 3108]
    assert scores["evaluations_to_goal"]["pso"] == 40 * (scores["iterations_to_goal"]["pso"] + 1)
    (trace,) = result.reproduction.methods[1].courses[0].convergence.traces
    assert trace.errors[trace.iterations < scores["iterations_to_goal"]["bp"]].min() > 0.2
    assert trace.errors[trace.iterations >= scores["iterations_to_goal"]["bp"]].max() <= 0.2
    cuts = result.cuts.query("column == 'D'")["cut"].to_numpy()
    assert_allclose(cuts, geo.natural_breaks(degrees[:-10], 4))
    assert_errors(result, "grade", 1 + np.digitize(degrees[-10:], cuts))
    assert_allclose(with_natural_breaks(result.project).thresholds["seismic_grades"][2], cuts)


def test_rockburst_counts_wrong_grades_even_of_a_class_that_never_trained():
    table = sample("rockburst")
    grades = table[column(table, "grade")]
    held = (grades == "strong") | (np.arange(len(table)) < 12)
    result = geo.reproduce_paper(table, holdout=held.to_numpy())
    cases, scores = result.cases, result.scores.set_index("method")
    assert cases["measured"].tolist() == grades[held].tolist()
    for method in ("mpso-bp", "bp"):
        wrong = cases[method].to_numpy() != grades[held].to_numpy()
        assert sum(grades == "strong") <= scores["wrong"][method] == wrong.sum() < len(cases) - 4
        assert cases[f"{method}_right"].tolist() == list(~wrong)
    usual = geo.reproduce_paper(table)
    assert usual.scores["network"].tolist() == ["3-9-4"] * 2
    assert usual.cases["measured"].nunique() == 4


def test_slope_shows_the_best_of_twenty_runs_and_says_that_it_flatters():
    table = sample("slope")
    result, measured = geo.reproduce_paper(table), table[column(table, " F")].to_numpy()[-5:]
    _cases, scores = assert_errors(result, "factor_of_safety", measured)
    assert scores["network"].tolist() == ["4-6-1", "6-8-1"] and "flatters" in result.notes[0]
    for method in result.reproduction.methods:
        errors = 100 * np.abs(method.answers[..., 0] / measured - 1).mean(axis=1)
        assert len(set(errors)) == 20
        own = scores.loc[method.entrant.key, ["mape", "median_run", "worst_run"]]
        assert_allclose(own.astype(float), np.quantile(errors, [0, 0.5, 1]))


def test_wells_are_graded_by_the_users_standard(tmp_path):
    with pytest.warns(geo.ProblemWarning) as caught:
        result = geo.reproduce_paper(WELLS, standard=STANDARD)
        geo.fit(geo.standard_cases(STANDARD), method="bp", epochs=1, folds=0)
    assert not any("emonstration" in str(it.message) for it in caught)
    for method in ("afsa-bp", "bp", "aco-bp", "fuzzy"):
        assert result.cases[method][:4].tolist() == ["I", "II", "III", "III"]
        assert pd.isna(result.cases[method][4])
    assert result.scores["wrong"].tolist() == [1] * 4
    assert result.cases["remark"].tolist()[2:] == [
        "",
        "Outside the standard's ranges: Inflow.",
        "Not graded: it lacks Water table.",
    ]
    assert not any(result.cases["remark"][:2]) and "your grading standard" in result.notes[0]
    with pytest.raises(geo.ProblemError, match="Inflow"):
        geo.reproduce_paper(WELLS.drop(columns="Inflow"), standard=STANDARD)


def test_only_demonstration_wells_get_an_invented_standard():
    table = sample("groundwater")
    result = geo.reproduce_paper(table)
    assert "invented" in result.notes[0]
    ratings = table.filter(like="rating").to_numpy()
    peaks = [np.interp(ratings, [1, 3, 5, 7, 9], peak).sum(axis=1) for peak in np.eye(5)]
    chosen = result.cases["fuzzy"].map(["I", "II", "III", "IV", "V"].index).to_numpy()
    assert_allclose(np.choose(chosen, peaks), np.max(peaks, axis=0))
    grades = result.cases[["afsa-bp", "bp", "aco-bp", "fuzzy"]].map(
        ["I", "II", "III", "IV", "V"].index
    )
    apart = result.cases["remark"].str.contains("apart")
    assert apart.any() and apart.equals(grades.max(axis=1) - grades.min(axis=1) >= 2)
    table.attrs = {}
    with pytest.warns(geo.ProblemWarning, match="need your grading standard"):
        real = geo.reproduce_paper(table)
    measured = table[column(table, " DI")].to_numpy()[real.cases["row"] - 2]
    assert "fuzzy" not in assert_errors(real, "vulnerability", measured)[0]


def test_no_site_both_trains_and_tests():
    table = sample("subsidence").assign(Mine=[f"M{row % 10}" for row in range(40)])
    result = geo.reproduce_paper(table, group="Mine")
    assert set(table["Mine"].to_numpy()[result.cases["row"] - 2]) == {"M8", "M9"}
    assert (len(result.reproduction.cases), result.reproduction.training_rows) == (8, 32)
    with pytest.warns(geo.ProblemWarning, match="share sites"):
        geo.reproduce_paper(table, group="Mine", holdout=3)


def test_the_command_saves_it_in_the_project_and_the_workbook(tmp_path, capsys):
    WELLS.to_csv(tmp_path / "w.csv", index=False)
    STANDARD.to_csv(tmp_path / "s.csv", index=False)
    wells, standard, out, excel = (str(tmp_path / it) for it in ("w.csv", "s.csv", "p", "r.xlsx"))
    assert main(["paper", wells, "--standard", standard, "--out", out, "--excel", excel]) == 0
    assert "Fuzzy evaluation" in capsys.readouterr().out
    project = load_project(out)
    assert cases_table(project.reproduction, 0)["AFSA-BP"][:3].tolist() == ["I", "II", "III"]
    assert not reproduction_is_stale(project)
    assert reproduction_is_stale(project.with_new_cases(None))
    book = openpyxl.load_workbook(excel)
    assert ("W2", "II", "II") in [row[1:4] for row in book["Test cases, grade"].values]
    texts = " ".join(str(cell) for sheet in book for row in sheet.values for cell in row)
    assert "drawn from your grading standard" in texts and "emonstration" not in texts


def test_last_rows_that_are_all_alike_are_pointed_out():
    table = sample("seismic").sort_values("Hazard grade")
    with pytest.warns(geo.ProblemWarning, match="fewer than two different values of grade"):
        geo.reproduce_paper(table)
    with pytest.raises(geo.ProblemError, match="kept for testing: 10"):
        geo.reproduce_paper(sample("seismic")[:15])


def test_a_table_of_no_study_has_no_paper():
    with pytest.raises(geo.ProblemError, match="five studies"):
        geo.reproduce_paper(pd.DataFrame({"u": range(30), "v": np.arange(30.0) ** 2}))
