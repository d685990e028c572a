"""The ordinary models that a network has to beat. scikit-learn loads only when one is fitted."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from importlib import import_module
from threading import Lock
from typing import Any

import numpy as np

from geoopt_gui.arrays import Floats, Ints
from geoopt_gui.i18n import N_
from geoopt_gui.learning.cases import Cases, encode
from geoopt_gui.learning.comparison.quick_models import Forest, Tuned
from geoopt_gui.learning.model.steps import known_means
from geoopt_gui.learning.training.folds import Split, k_folds, linked_rows

INNER_FOLDS = 3
_MOST_COMPONENTS = 12
_MOST_LENGTH_SCALES = 20
# Two threads that silenced warnings at once could leave them silenced for good.
_SILENCING = Lock()


@dataclass(frozen=True)
class TrainingSet:
    """All that a baseline may know: the training cases, and their scaled inputs."""

    x: Floats
    cases: Cases
    target: int
    seed: int

    @property
    def is_class(self) -> bool:
        return bool(self.cases.targets[self.target].levels)

    @cached_property
    def inner_folds(self) -> list[Split]:
        cases = for_tuning(self.cases, np.arange(len(self.cases)))
        return next(k_folds(cases, (self.target,), INNER_FOLDS, self.seed))


@dataclass(frozen=True)
class Baseline:
    """An ordinary model from scikit-learn.

    Beyond `most_rows`, one fit takes too long to wait for when the user presses Stop. One that
    `classifies` learns classes as they are, and any other learns a column for each.
    """

    title: str
    summary: str
    make: Callable[[TrainingSet], Any]
    most_rows: float = np.inf
    classifies: bool = False

    def answers(self, cases: Cases, target: int, rows: Ints, asked: Ints, seed: int) -> Floats:
        """Learn from `rows` alone. The answer for a class is a 1 among zeros, for each `asked`."""
        from sklearn import config_context

        variable = cases.targets[target]
        known = cases.take(rows[~np.isnan(cases.y[rows, target])])
        x, new = _standardised(encode(cases.inputs, known.x), encode(cases.inputs, cases.x[asked]))
        y = known.y[:, target]
        training = TrainingSet(x, known, target, seed)
        model = self.make(training) if np.ptp(y) else _mean(training)
        # Tuning meets rare classes and flat likelihoods, which only the score need tell of.
        with (
            _SILENCING,
            warnings.catch_warnings(action="ignore"),
            config_context(assume_finite=True, skip_parameter_validation=True),
        ):
            if not variable.levels:
                centre, spread = y.mean(), y.std() or 1.0
                values = model.fit(x, (y - centre) / spread).predict(new) * spread + centre
                return np.clip(values, variable.low, variable.high)
            if self.classifies and np.ptp(y):
                classes = model.fit(x, y).predict(new)
            else:
                classes = model.fit(x, encode([variable], y[:, None])).predict(new).argmax(axis=1)
        return encode([variable], classes[:, None])


def load_library() -> None:
    import_module("sklearn.svm")


def _standardised(known: Floats, new: Floats) -> tuple[Floats, Floats]:
    """By the known rows alone, whose means fill the gaps."""
    means = known_means(known)
    known, new = np.nan_to_num(known - means), np.nan_to_num(new - means)
    spreads = np.where(np.ptp(known, axis=0) > 0, known.std(axis=0), 1)
    return known / spreads, new / spreads


def for_tuning(cases: Cases, rows: Ints) -> Cases:
    """Training rows as cases of their own. Groups too few to be split again are ignored."""
    if linked_rows(cases, rows).max() + 1 < INNER_FOLDS:
        cases = replace(cases, groups=None)
    return cases.take(rows)


def _mean(training: TrainingSet) -> Any:
    from sklearn.dummy import DummyRegressor

    return DummyRegressor()


def _linear(training: TrainingSet) -> Any:
    from sklearn.linear_model import LogisticRegression, RidgeCV

    if training.is_class:
        return LogisticRegression(C=10, max_iter=1000)
    return RidgeCV(np.logspace(-3, 3, 13))


def _partial_least_squares(training: TrainingSet) -> Any:
    from sklearn.cross_decomposition import PLSRegression

    rank = min(np.linalg.matrix_rank(training.x[rows]) for rows, _left_out in training.inner_folds)
    counts = range(1, np.clip(rank, 1, _MOST_COMPONENTS) + 1)
    return Tuned(PLSRegression(scale=False), {"n_components": counts}, training.inner_folds)


def _support_vectors(training: TrainingSet) -> Any:
    from sklearn.svm import SVC, SVR

    if training.is_class:
        grid = {"C": [1.0, 10, 100], "gamma": [0.03, 0.15, 0.6]}
        return Tuned(SVC(), grid, training.inner_folds, classifies=True)
    gammas = [gamma / training.x.shape[1] for gamma in (0.09, 0.33, 1)]
    return Tuned(SVR(epsilon=0.05), {"C": [1, 10, 100], "gamma": gammas}, training.inner_folds)


def _random_forest(training: TrainingSet) -> Any:
    return Forest(training.seed)


def _gaussian_process(training: TrainingSet) -> Any:
    from sklearn.gaussian_process import GaussianProcessRegressor
    from sklearn.gaussian_process.kernels import ConstantKernel, Matern, WhiteKernel

    inputs = training.x.shape[1]
    lengths = np.full(inputs if inputs <= _MOST_LENGTH_SCALES else 1, np.sqrt(inputs))
    kernel = ConstantKernel() * Matern(lengths, nu=2.5) + WhiteKernel()
    return GaussianProcessRegressor(kernel, normalize_y=True)


BASELINES = {
    "mean": Baseline(N_("Mean"), N_("Always answers the mean, or the commonest class."), _mean),
    "linear": Baseline(
        N_("Linear"),
        N_("Ridge regression, or logistic regression for classes."),
        _linear,
        classifies=True,
    ),
    "pls": Baseline(
        "PLS",
        N_("Partial least squares, with its components tuned within the training rows."),
        _partial_least_squares,
    ),
    "svr": Baseline(
        "SVR / SVC",
        N_("Support vectors with a radial kernel, tuned within the training rows."),
        _support_vectors,
        most_rows=2000,
        classifies=True,
    ),
    "forest": Baseline(
        N_("Random forest"), N_("The vote of 100 decision trees."), _random_forest, most_rows=10_000
    ),
    "gp": Baseline(
        N_("Gaussian process"),
        N_("A smooth surface through the cases, with a length scale for each input."),
        _gaussian_process,
        most_rows=800,
    ),
}
