from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from geoopt_gui.learning.cases import Cases, Variable
from geoopt_gui.learning.comparison.baselines import BASELINES
from geoopt_gui.learning.comparison.convergence import StageErrors, convergence
from geoopt_gui.learning.comparison.entrants import entrants_for
from geoopt_gui.learning.comparison.folds import common_folds
from geoopt_gui.learning.comparison.hidden_size import SIZES, find_hidden_sizes, with_sizes
from geoopt_gui.learning.comparison.quick_models import Forest, Tuned
from geoopt_gui.learning.comparison.ranking import (
    comparison_problems,
    conclusion,
    holm,
    paired_p_value,
    ranking,
)
from geoopt_gui.learning.comparison.record import OWN, CompareSettings, Performance
from geoopt_gui.learning.comparison.running import run_comparison
from geoopt_gui.learning.methods import configure
from geoopt_gui.learning.training.folds import k_folds
from geoopt_gui.learning.training.train import fit_committees
from geoopt_gui.problems import ProblemError
from geoopt_gui.progress import finish
from geoopt_gui.views.comparison_tables import runs_table, summary_table

QUICK = configure("pso-bp", hidden=3, iterations=10, population=10, epochs=15)


def synthetic(rule=lambda x: x[:, 0] + 2 * x[:, 1], rows=60, noise=0.1, levels=(), groups=None):
    random = np.random.default_rng(0)
    x = random.uniform(-1, 1, (rows, 2))
    y = rule(x) + noise * random.normal(size=rows)
    if levels:
        y = np.digitize(y, np.quantile(y, np.arange(1, len(levels)) / len(levels))).astype(float)
    inputs = (Variable("a", "a"), Variable("b", "b"))
    nowhere, names = np.zeros(rows, bool), tuple(map(str, range(rows)))
    target = Variable("y", "y", levels=levels)
    return Cases(inputs, (target,), x, y[:, None], np.arange(rows), names, nowhere, nowhere, groups)


def compared(cases, *keys, own=QUICK, **options):
    settings = CompareSettings(**{"seeds": 2} | options)
    return finish(run_comparison(cases, entrants_for(keys, own), own, settings))


@pytest.mark.parametrize("levels", [(), ("low", "middle", "high")])
@pytest.mark.parametrize("key", [key for key in BASELINES if key != "mean"])
def test_a_baseline_learns_from_its_training_rows_alone(key, levels):
    cases, rows, asked = synthetic(levels=levels), np.arange(40), np.arange(40, 59)
    cases.x[[3, 45], 0] = cases.y[5] = np.nan
    answers = BASELINES[key].answers(cases, 0, rows, asked, seed=0)
    if levels:
        assert np.mean(answers.argmax(axis=1) == cases.y[asked, 0]) > 0.55
    else:
        assert np.mean((answers - cases.y[asked, 0]) ** 2) < 0.2 * np.nanvar(cases.y)
    cases.x[59], cases.y[40:] = 1e6, 0
    np.testing.assert_array_equal(BASELINES[key].answers(cases, 0, rows, asked, 0), answers)


@pytest.mark.parametrize("key", BASELINES)
def test_a_baseline_that_has_seen_one_class_answers_it(key):
    cases = synthetic(levels=("stable", "failed"))
    failed = np.flatnonzero(cases.y[:, 0] == 1)
    assert BASELINES[key].answers(cases, 0, failed, np.arange(3), 0).tolist() == [[0, 1]] * 3


def test_the_mean_s_errors_are_those_worked_out_by_hand():
    cases = synthetic()
    y = cases.y[:, 0]
    expected = [
        [np.sqrt(np.mean((y[out] - y[rows].mean()) ** 2)) for rows, out in folds]
        for seed in (0, 1)
        for folds in common_folds(cases, QUICK.adjusted(seed=seed))
    ]
    np.testing.assert_allclose(
        compared(cases, "mean").entries[0].performances[0].fold_errors, expected
    )


def test_a_committee_is_scored_on_the_baselines_folds():
    cases, settings = synthetic(), configure(members=6, iterations=2, epochs=2)
    kinds = finish(fit_committees(cases, settings, folds_only=True)).kinds
    expected = [tuple(split.left_out) for split in common_folds(cases, settings)[0]]
    assert [[tuple(rows) for rows, _ in kind.in_scheme(0)] for kind in kinds] == [expected] * 3
    assert [len(committee.members) for committee in kinds[0].committees.values()] == [6] * 5


def test_a_real_difference_is_called_one_and_the_rest_noise():
    standings = ranking(compared(synthetic(), "mean", "linear", "pls"), 0)
    assert [each.judgement for each in standings] == ["Lowest error", "Within the noise", "Worse"]
    assert standings[-1].title == "Mean"
    text = conclusion(standings)
    assert "within the noise" in text and "optimistic" in text and "No method" not in text


def test_it_says_when_nothing_beats_the_mean():
    noise = synthetic(lambda x: 0 * x[:, 0])
    assert "No method surely beats" in conclusion(ranking(compared(noise, "mean", "linear"), 0))


def test_the_corrected_test_is_the_paired_t_test_with_a_wider_variance():
    one, other = np.random.default_rng(0).normal([[[1.5]], [[1]]], 0.4, (2, 3, 5))
    t = stats.ttest_rel(one.ravel(), other.ravel()).statistic / np.sqrt(1 + 15 / 4)
    p_value = paired_p_value(Performance(one, 15, {}, None), Performance(other, 15, {}, None))
    assert p_value == pytest.approx(2 * stats.t.sf(abs(t), 14))
    assert holm(np.array([0.04, 0.01, 0.03, 0.6])) == pytest.approx([0.09, 0.04, 0.09, 0.6])


def test_more_seeds_on_the_same_three_sites_prove_no_more():
    cases = synthetic(noise=2, groups=np.arange(60) % 3)
    once, often = (ranking(compared(cases, "mean", "linear", seeds=n), 0)[1] for n in (1, 6))
    assert often.performance.distinct_folds == 3
    assert often.p_value == pytest.approx(once.p_value, rel=0.5)


def test_every_run_is_listed_and_summed_up():
    comparison = compared(synthetic(), OWN, folds=3)
    runs, summary = runs_table(comparison, 0), summary_table(comparison, 0).iloc[0]
    assert runs[["seed", "fold"]].values.tolist() == [[s, f] for s in (0, 1) for f in (1, 2, 3)]
    assert (summary["best"], summary["reached"]) == (runs["error"].min(), 6)
    assert comparison.entries[0].evaluations == 10 * 11


def test_training_errors_do_not_depend_on_how_a_method_scales():
    cases = synthetic(noise=1, rows=200)
    exact = configure("bp", hidden=1, trainer="bayes")
    errors = [
        runs_table(compared(cases, OWN, own=exact.adjusted(**scaling)), 0)["training_error"].mean()
        for scaling in ({"scaling": "standard"}, {"scale_low": 0.1, "scale_high": 0.9})
    ]
    assert errors == pytest.approx([1 / (1 + 5 / 3)] * 2, rel=0.2)


def test_iterations_to_the_goal_run_on_from_the_swarm_into_bp():
    swarm = StageErrors(
        "swarm", np.array([[9, 5, 0.1], [9, 8, 7], [9, 9, 9]]), np.array([[4, 8, 12]] * 3)
    )
    bp = StageErrors("bp", np.array([[0.1, 0.1], [7, 0.2], [9, 9]]), np.array([[12, 13]] * 3))
    result = convergence([[swarm, bp]], goal=0.2)
    np.testing.assert_array_equal(result.iterations_to_goal, [[2, 3, np.nan]])
    np.testing.assert_array_equal(result.evaluations_to_goal, [[12, 13, np.nan]])
    assert result.traces[0].errors.tolist() == [9, 8, 7]


def test_one_entrant_s_failure_does_not_end_the_comparison():
    wild = configure("bp", rate=1000)
    comparison = compared(synthetic(rows=1100), OWN, "gp", "linear", own=wild, seeds=1)
    assert [each.code for each in comparison_problems(comparison)] == ["diverged", "too-many-rows"]
    assert [each.title for each in ranking(comparison, 0)] == ["Linear"]


@pytest.mark.parametrize("columns", [(), (3,)])
def test_the_quick_forest_and_grid_search_agree_with_scikit_learns(columns):
    from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
    from sklearn.model_selection import GridSearchCV
    from sklearn.svm import SVR

    cases = synthetic(rows=120, levels=tuple("abc") if columns else ())
    x, y, new = cases.x[:80], cases.y[:80, 0], cases.x[80:]
    if columns:
        theirs = RandomForestClassifier(random_state=0).fit(x, y).predict_proba(new)
    else:
        theirs = RandomForestRegressor(random_state=0).fit(x, y).predict(new)
    ours = Forest(0).fit(x, np.eye(3)[y.astype(int)] if columns else y).predict(new)
    assert np.abs(ours - theirs).mean() < 0.04
    grid = {"C": [0.1, 1, 100], "gamma": [0.01, 1, 30]}
    folds = next(k_folds(cases.take(np.arange(80)), (0,), 3, 0))
    search = GridSearchCV(SVR(), grid, scoring="neg_mean_squared_error", cv=folds).fit(x, y)
    np.testing.assert_allclose(
        Tuned(SVR(), grid, folds).fit(x, y).predict(new), search.predict(new)
    )


def test_a_change_reaches_every_method_that_has_the_setting():
    bp, pso, mean = entrants_for(["bp", "pso", "mean"], QUICK, {"population": 7})
    assert (bp.settings.swarm, pso.settings.swarm.population, mean.settings) == (None, 7, None)
    assert bp.settings.network.hidden == (3,)
    with pytest.raises(ProblemError, match="population"):
        entrants_for(["bp"], QUICK, {"population": 7})


def test_the_hidden_size_follows_the_difficulty_and_ignores_held_out_rows():
    settings = configure("bp", trainer="bayes", epochs=20)
    (plain,) = finish(find_hidden_sizes(synthetic(noise=0.5), settings))
    wavy = synthetic(lambda x: np.sin(3 * x[:, 0]) * np.cos(3 * x[:, 1]), rows=80, noise=0.02)
    wavy = replace(wavy, held_out=np.arange(80) >= 75)
    (hard,) = finish(find_hidden_sizes(wavy, settings))
    assert plain.size == SIZES[0] < hard.size
    assert with_sizes(settings, [hard]).network.hidden == (hard.size,)
    wavy.y[75:] = 100
    np.testing.assert_array_equal(finish(find_hidden_sizes(wavy, settings))[0].errors, hard.errors)


def test_too_few_rows_for_a_search_are_refused():
    with pytest.raises(ProblemError, match="Too few rows to search"):
        finish(find_hidden_sizes(synthetic(rows=13), QUICK))
