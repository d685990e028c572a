import numpy as np
import pytest

import geoopt_gui as geo
from geoopt_gui.learning import parallel
from geoopt_gui.learning.methods import METHODS, configure
from geoopt_gui.learning.training import member_chunk, networks


def weights(model):
    """Every number of every member."""
    members = [member for each in model.trained.committees for member in each.members]
    parts = [it for member in members for it in vars(member).values() if isinstance(it, np.ndarray)]
    return np.concatenate([part.ravel() for part in parts])


def brief(method):
    return {} if method == "bp" else {"iterations": 15}


@pytest.mark.parametrize("method", METHODS)
def test_every_method_learns_a_signal_and_finds_none_in_shuffled_targets(made_up, method):
    table = made_up(60)
    settings = {} if method == "pso" else brief(method)
    assert geo.fit(table, ["y"], method=method, **settings).scores.r2["y"] > 0.85
    shuffled = table.assign(y=np.random.default_rng(0).permutation(table.y))
    model = geo.fit(shuffled, ["y"], method=method, **settings)
    assert model.scores.r2["y"] < 0.05
    assert model.verdicts["y"].startswith("Does not beat the mean")


def test_one_seed_gives_one_result_whatever_the_threads_and_chunks(made_up, monkeypatch):
    table = made_up().assign(z=lambda rows: rows.a * rows.c)
    first = geo.fit(table, ["y", "z"], epochs=10)
    for workers, numbers in ((1, 10**9), (3, 5000)):
        monkeypatch.setattr(parallel, "WORKERS", workers)
        monkeypatch.setattr(networks, "CHUNK_NUMBERS", numbers)
        monkeypatch.setattr(member_chunk, "LEAST_SHARED_ROWS", numbers // 1000)
        np.testing.assert_array_equal(
            weights(geo.fit(table, ["y", "z"], epochs=10)), weights(first)
        )
    assert not np.array_equal(
        weights(geo.fit(table, ["y", "z"], epochs=10, seed=1)), weights(first)
    )


@pytest.mark.parametrize("method", ["recommended", "pca-pso-bp", "igwo-bp"])
def test_changing_only_held_out_rows_changes_no_weight(made_up, method):
    table = made_up().assign(rock=["shale", "coal"] * 20)
    changed = table.copy()
    changed.loc[35:, ["a", "b", "y", "rock"]] = [50, np.nan, -900, "basalt"]
    one, other = (
        geo.fit(rows, ["y"], ["a", "b", "c", "rock"], method=method, holdout=5, iterations=5)
        for rows in (table, changed)
    )
    np.testing.assert_array_equal(weights(one), weights(other))
    assert other.holdout_scores.rmse["y"] > 800 > one.holdout_scores.rmse["y"]


@pytest.mark.parametrize("method", ["networks", "processes", "trees", "boosted"])
def test_a_rows_own_target_has_no_part_in_its_left_out_answer(made_up, method):
    table = made_up()
    changed = table.copy()
    changed.loc[7, "y"] = 40
    one, other = (
        geo.fit(rows, ["y"], method=method).trained.left_out[0] for rows in (table, changed)
    )
    assert one[7] == other[7]
    assert np.sum(one != other) == 32


@pytest.mark.parametrize(
    ("members", "folds", "runs"), [(1, 0, 1), (20, 0, 20), (1, 5, 6), (3, 5, 18), (7, 5, 7)]
)
def test_evaluations_count_every_run(made_up, members, folds, runs):
    model = geo.fit(
        made_up(), ["y"], method="pso", population=10, iterations=4, members=members, folds=folds
    )
    assert model.evaluations == runs * 10 * (4 + 1)
    assert len(model.trained.committees[0].members) == members
    assert list(model.scores.get("rows", [])) == ([40] if folds else [])


def test_hidden_sizes_by_target_and_one_joint_network(made_up):
    table = made_up().assign(z=lambda rows: rows.a * rows.c)
    apart = geo.fit(table, ["y", "z"], method="bp", hidden={"y": [4, 3], "z": 5}, epochs=5)
    assert [str(each.members[0].topology) for each in apart.trained.committees] == [
        "3-4-3-1",
        "3-5-1",
    ]
    joint = geo.fit(table, ["y", "z"], joint=True)
    assert joint.trained.networks_of(0) == joint.trained.networks_of(1)
    assert str(joint.trained.networks_of(0)[0].topology) == "3-8-2"
    assert joint.scores.r2.min() > 0.95


def test_gaps_are_filled_or_skipped_and_reported(made_up):
    table = made_up().assign(z=lambda rows: rows.a * rows.c, few=np.nan)
    table.loc[:2, "c"], table.loc[5:9, "z"], table.loc[:3, "few"] = np.nan, np.nan, [1, 2, 3, 4]
    with pytest.warns(geo.ProblemWarning) as caught:
        model = geo.fit(table, ["y", "z", "few"], ["a", "b", "c"])
    assert {"imputed", "missing-targets", "untrained"} <= {w.message.problem.code for w in caught}
    assert model.scores["rows"].to_dict() == {"y": 40, "z": 35}


@pytest.mark.parametrize(
    ("settings", "code"),
    [
        ({"method": "bp", "rate": 1000}, "diverged"),
        ({"method": "bp", "rate": 1e9, "activation": "relu"}, "diverged"),
        ({"method": "bp", "rate": 1.5, "activation": "relu", "hidden": [1, 1, 1]}, "collapsed"),
        ({"method": "pso", "hidden": [500, 500]}, "too-large"),
        ({"population": 0}, "bad-setting"),
        ({"hidden": 0}, "bad-setting"),
        ({"hidden": {"nothing": 3}}, "bad-setting"),
        ({"folds": 1}, "bad-setting"),
        ({"method": "magic"}, "bad-setting"),
        ({"populaton": 30}, "unknown-setting"),
    ],
)
def test_bad_training_is_refused_by_name(made_up, settings, code):
    with pytest.raises(geo.ProblemError) as raised:
        geo.fit(made_up(), ["y"], **settings)
    assert raised.value.problem.code == code


def test_eight_stations_are_too_few(real_data):
    table = geo.read_table(real_data / "cases" / "subsidence_stations_8.csv")
    with pytest.raises(geo.ProblemError, match=r"at least 12 .* there are 8"):
        geo.fit(table, study="subsidence")


def test_drastic_ratings_do_not_predict_nitrate(real_data):
    table = geo.read_table(real_data / "cases" / "groundwater_drastic_62.csv")
    for seed in range(3):
        verdict = geo.fit(table, ["no3"], list("DRASTIC"), seed=seed).verdicts["no3"]
        assert verdict.startswith("Does not beat the mean")


def test_any_swarm_pairs_with_any_bp_stage_and_keeps_its_size():
    settings = configure("igwo-bp", optimiser="aco", trainer="bayes", epochs=7)
    assert (settings.swarm.optimiser, settings.swarm.population) == ("aco", 20)
    assert (settings.bp.trainer, settings.bp.epochs) == ("bayes", 7)
    assert configure("bp", **settings.flat()).flat() == settings.flat()
