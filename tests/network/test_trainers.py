import numpy as np
import pytest

from geoopt_gui.network import TRAINERS
from geoopt_gui.network.batch import RunBatch
from geoopt_gui.network.bayesian import determined_shares
from geoopt_gui.network.damping import Linearisation
from geoopt_gui.network.topology import Topology


def problem(rows=30, runs=3):
    generator = np.random.default_rng(0)
    topology = Topology(2, (4,), 1)
    x = generator.uniform(-1, 1, (runs, rows, 2))
    y = np.sin(2 * x[..., :1])
    start = generator.uniform(-0.5, 0.5, (runs, topology.weight_count))
    return RunBatch(topology, x, y, np.ones_like(y)), start


def last(epochs):
    *_earlier, epoch = epochs
    return epoch


@pytest.mark.parametrize("rows", [10, 60])
@pytest.mark.parametrize(("key", "most_error"), [("gd", 0.03), ("lm", 1e-4), ("bayes", 1e-3)])
def test_each_trainer_fits_a_smooth_curve(key, most_error, rows):
    batch, start = problem(rows)
    weights = last(TRAINERS[key]().refine(batch, start)).weights
    assert batch.mean_square(batch.evaluate(weights)[1]).max() < most_error


@pytest.mark.parametrize("key", TRAINERS)
def test_a_run_ends_the_same_alone_as_in_a_batch(key):
    batch, start = problem()
    together = last(TRAINERS[key]().refine(batch, start)).weights
    alone = last(TRAINERS[key]().refine(batch.take(np.array([1])), start[1:2])).weights
    np.testing.assert_array_equal(alone[0], together[1])


def test_early_stopping_keeps_its_rows_out_of_the_fit_and_returns_their_best_weights():
    batch, start = problem(rows=20, runs=1)
    noisy = RunBatch(
        batch.topology, batch.x, np.random.default_rng(1).normal(size=(1, 20, 1)), batch.mask
    )
    trainer = TRAINERS["lm"]()
    split = trainer.set_aside(noisy, [np.random.default_rng(0)])
    assert (split.watched.sum(), split.mask.sum(), (split.watched * split.mask).sum()) == (3, 17, 0)
    watched = RunBatch(noisy.topology, noisy.x, noisy.y, split.watched)
    scores = [
        watched.mean_square(watched.evaluate(e.weights)[1]) for e in trainer.refine(split, start)
    ]
    assert len(scores) < 30
    assert scores[-1] == min(scores)


@pytest.mark.parametrize("shape", [(1, 7, 4), (1, 4, 7)])
def test_both_forms_of_the_normal_equations_agree_with_plain_algebra(shape):
    generator = np.random.default_rng(0)
    slopes, right = generator.normal(size=shape), generator.normal(size=shape[:2])
    local, shift = Linearisation(slopes), np.array([0.3])
    hessian = slopes[0] @ slopes[0].T
    expected = np.linalg.solve(hessian + 0.3 * np.eye(shape[1]), right[0])
    np.testing.assert_allclose(local.solve(shift, right, slice(None))[0], expected)
    curvatures = np.linalg.eigvalsh(hessian)
    assert determined_shares(local, shift).sum() == pytest.approx(
        sum(curvatures / (curvatures + 0.3))
    )
