"""A grid search and a forest, from scikit-learn's parts.

On a few dozen rows, scikit-learn's own spend more time on cloning and checking than on fitting.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any, Self

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.learning.training.folds import Split

TREES = 100


@dataclass
class Tuned:
    """A model with the first of the grid's settings that errs least over the folds."""

    model: Any
    grid: Mapping[str, Sequence[Any]]
    folds: list[Split]
    classifies: bool = False

    def fit(self, x: Floats, y: Floats) -> Self:
        def error(values: tuple[Any, ...]) -> float:
            self._set(values)
            return sum(self._fold_error(x, y, split) for split in self.folds)

        self._set(min(product(*self.grid.values()), key=error))
        self.model.fit(x, y)
        return self

    def predict(self, x: Floats) -> Any:
        return self.model.predict(x)

    def _set(self, values: tuple[Any, ...]) -> None:
        for name, value in zip(self.grid, values, strict=True):
            setattr(self.model, name, value)

    def _fold_error(self, x: Floats, y: Floats, split: Split) -> float:
        known, measured = y[split.training], y[split.left_out]
        if not np.ptp(known, axis=0).any():  # every setting would give that one answer
            return 0.0
        answers = self.model.fit(x[split.training], known).predict(x[split.left_out])
        errors = answers != measured if self.classifies else (answers - measured) ** 2
        return float(np.nan_to_num(errors.mean(), nan=np.inf))


@dataclass
class Forest:
    """Breiman's random forest, with scikit-learn's defaults. Classes come as a column each."""

    seed: int
    _trees: list[Any] = field(default_factory=list)

    def fit(self, x: Floats, y: Floats) -> Self:
        from sklearn.tree import DecisionTreeRegressor

        random, singles = np.random.RandomState(self.seed), np.asfortranarray(x, np.float32)
        # On a column for each class, the squared error is Gini's impurity.
        tried = None if y.ndim == 1 else "sqrt"
        for rows in random.randint(len(x), size=(TREES, len(x))):
            tree = DecisionTreeRegressor(max_features=tried, random_state=random)
            weights = np.bincount(rows, minlength=len(x)).astype(float)
            self._trees.append(tree.fit(singles, y, weights, check_input=False).tree_)
        self._shape = y.shape[1:]
        return self

    def predict(self, x: Floats) -> Floats:
        singles = np.ascontiguousarray(x, np.float32)
        total: Any = sum(tree.predict(singles) for tree in self._trees)
        return total.reshape(len(x), *self._shape) / TREES
