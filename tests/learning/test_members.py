from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.gaussian_process.kernels import DotProduct, Matern
from threadpoolctl import threadpool_info, threadpool_limits

import geoopt_gui as geo
from geoopt_gui.api.tables import dataset_of
from geoopt_gui.learning import parallel
from geoopt_gui.learning.evaluation.disclosure import case_values_held
from geoopt_gui.learning.methods import configure
from geoopt_gui.learning.model.members.process import Process
from geoopt_gui.learning.training import processes
from geoopt_gui.learning.training.boosting import fit_boosted
from geoopt_gui.learning.training.calibration import best_shares
from geoopt_gui.learning.training.train import fit_committees
from geoopt_gui.learning.training.trees import fit_trees
from geoopt_gui.progress import as_job, finish

QUICK = {"iterations": 3, "epochs": 10}


def fitted(fit, x, y):
    return finish(fit(x, y, np.ones(x.shape[1], bool), np.random.default_rng(0)))


@pytest.mark.parametrize(("smooth", "order"), [(True, 2.5), (False, 0.5)])
def test_a_process_has_the_posterior_mean_of_scikit_learns_kernels(smooth, order):
    generator = np.random.default_rng(0)
    x, new = generator.normal(size=(2, 30, 2))
    y, lengths = np.sin(x[:, :1]) + x[:, 1:], np.array([1.5, 3])
    mean = processes._posterior_mean(x, y, np.log([*lengths, 2, 0.4, 0.1]), smooth)
    kernel = 2 * Matern(lengths * np.sqrt(2 * order), nu=order) + 0.2 * DotProduct(np.sqrt(2))
    expected = kernel(new, x) @ np.linalg.solve(kernel(x) + 0.1 * np.eye(30), y)
    found = Process((), (), 1.0, smooth, *mean).outputs(new / lengths)
    np.testing.assert_allclose(found, expected, atol=0.01)


def test_a_process_on_many_rows_goes_through_a_few_centres(made_up, monkeypatch):
    for name, value in (("MOST_EXACT_ROWS", 100), ("SPARSE_CENTRES", 40), ("BLOCK_ROWS", 40)):
        monkeypatch.setattr(processes, name, value)
    known, new = made_up(400, noise=0.3).to_numpy(), made_up(noise=0, seed=1).to_numpy()
    best = max(fitted(processes.fit_processes, known[:, :3], known[:, 3:]), key=lambda it: it.share)
    assert len(best.centres) == 40
    assert np.std(best.outputs(new[:, :3]) - new[:, 3:]) < 0.1


def test_fully_grown_trees_give_back_their_training_values(made_up):
    known = made_up(100).to_numpy()
    (trees,) = fitted(fit_trees, known[:, :3], known[:, 3:])
    np.testing.assert_allclose(trees.outputs(known[:, :3]), known[:, 3:])


def test_boosted_trees_learn_steps():
    x, new = np.random.default_rng(0).random((2, 200, 3))
    y, truth = ((it[:, :1] > 0.5) * 2.0 + (it[:, 1:2] > 0.3) for it in (x, new))
    (boosted,) = fitted(fit_boosted, x, y)
    assert np.median(np.abs(boosted.outputs(new) - truth)) < 0.05


def test_shares_cancel_opposite_errors_and_never_go_below_zero():
    error = np.random.default_rng(0).normal(size=10_000)
    assert best_shares(np.array([error, -3 * error]), np.full(2, 0.5), 15) == pytest.approx(
        [0.75, 0.25], abs=1e-3
    )
    assert list(best_shares(np.array([error, 3 * error]), np.full(2, 0.5), 15)) == pytest.approx(
        [1, 0]
    )


def test_the_mix_follows_the_table(made_up):
    table = made_up(80, noise=0.01).assign(step=lambda rows: (rows.a > 2) * 5.0 + (rows.b > 2))
    kinds = geo.fit(table, ["y", "step"], ["a", "b", "c"], **QUICK).kind_scores
    assert kinds.share["y", "trees"] < 0.05
    assert kinds.share["step", "trees"] > 0.5
    assert kinds.rmse["y", "trees"] > 5 * kinds.rmse["y", "processes"]
    assert list(kinds.share.groupby("target").sum()) == pytest.approx([1, 1])


def test_a_folds_own_rows_have_no_part_in_its_shares(made_up):

    cases = dataset_of(made_up(noise=0.5), "custom").cases
    calibration = finish(fit_committees(cases, configure(**QUICK))).calibration(0)
    before = calibration.left_out(0)
    rows = before.splits[0].left_out
    calibration.y = calibration.y + 3 * np.isin(np.arange(40), rows)[:, None]
    unchanged = calibration.left_out(0).answers == before.answers
    assert list(np.flatnonzero(unchanged)) == list(rows)


def test_a_model_without_its_cases_answers_and_scores_the_same(made_up, tmp_path):

    table = made_up().assign(Site=np.repeat(["North", "South", "East", "West"], 10))
    table["state"] = np.where(table.a > 2.6, "fall", "none")
    whole = geo.fit(table, ["y", "state"], ["a", "b", "c"], group="Site", holdout=4, **QUICK)
    bare = replace(whole.project.chosen, trained=whole.trained.without_cases())
    geo.Model(replace(whole.project, dataset=None, models=(bare,))).save(tmp_path / "a.geoopt")
    loaded = geo.load(tmp_path / "a.geoopt")
    assert loaded.trained.cases.x.size == loaded.trained.left_out[0].size == 0
    new = made_up(4, seed=1).assign(a=[2, 3.3, 50, None], Site=["north", "", "x", "East"])
    pd.testing.assert_frame_equal(loaded.predict(new), whole.predict(new))
    for name in ("scores", "known_site_scores", "holdout_scores", "class_scores", "kind_scores"):
        pd.testing.assert_frame_equal(getattr(loaded, name), getattr(whole, name))
    assert loaded.verdicts == whole.verdicts
    held = " ".join(case_values_held(loaded.trained))
    assert all(word in held for word in ("Gaussian processes", "trees", "error", "South"))
    plain = geo.fit(table, ["y"], ["a", "b"], method="bp", folds=0, epochs=2, group=False)
    held = " ".join(case_values_held(plain.trained))
    assert not any(word in held for word in ("Gaussian processes", "trees", "error", "South"))


def test_overlapping_jobs_give_blas_its_threads_back():
    def threads():
        return {it["num_threads"] for it in threadpool_info() if it["user_api"] == "blas"}

    with threadpool_limits(2, "blas"):
        first, second = (parallel.in_parallel([lambda: as_job("", threads)]) for _job in range(2))
        next(first), next(second)
        finish(first)
        assert 1 in finish(second)[0]
        assert threads() == {2}
