"""The models that an engineer might pick instead. CatBoost is needed here and nowhere else.

Their answers are kept in the folder that GEOOPT_CACHE names, if it is set.
"""

import os
import pickle
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from catboost import CatBoostClassifier, CatBoostRegressor
from sklearn import ensemble, gaussian_process, linear_model, svm
from sklearn.compose import TransformedTargetRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, Matern, WhiteKernel
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.splits import Split

# Beyond this, one fit of scikit-learn's Gaussian process takes many minutes.
MOST_PROCESS_ROWS = 1000


def regressors(rows, inputs):
    grid = {"C": [1, 10, 100], "gamma": [gamma / inputs for gamma in (0.09, 0.33, 1)]}
    search = GridSearchCV(svm.SVR(epsilon=0.05), grid, cv=3, scoring="neg_mean_squared_error")
    return {
        "ridge": linear_model.RidgeCV(np.logspace(-3, 3, 13)),
        "SVR": TransformedTargetRegressor(search, transformer=StandardScaler()),
        "random forest": ensemble.RandomForestRegressor(100, random_state=0),
        "extra trees": ensemble.ExtraTreesRegressor(100, random_state=0),
        "Gaussian process": gaussian_process.GaussianProcessRegressor(
            _kernel(inputs), normalize_y=True
        ),
        "CatBoost": CatBoostRegressor(**_boosting(rows)),
    }


def classifiers(rows, inputs):
    grid = {"C": [1, 10, 100], "gamma": [0.03, 0.15, 0.6]}
    return {
        "logistic": linear_model.LogisticRegression(C=10, max_iter=1000),
        "SVC": GridSearchCV(svm.SVC(), grid, cv=3),
        "random forest": ensemble.RandomForestClassifier(100, random_state=0),
        "extra trees": ensemble.ExtraTreesClassifier(100, random_state=0),
        "Gaussian process": gaussian_process.GaussianProcessClassifier(_kernel(inputs)),
        "CatBoost": CatBoostClassifier(**_boosting(rows)),
    }


def _kernel(inputs):
    return ConstantKernel() * Matern(np.ones(inputs), nu=2.5) + WhiteKernel()


def _boosting(rows):
    quiet = {"verbose": False, "allow_writing_files": False, "thread_count": 1}
    return quiet | ({"iterations": 400} if rows < 300 else {})


def peer_answers(split: Split) -> dict[str, tuple[np.ndarray, pd.DataFrame | None]]:
    """Each peer's answers for the test rows, and its probabilities if it has any."""
    if "GEOOPT_CACHE" not in os.environ:
        return _answers(split)
    path = Path(os.environ["GEOOPT_CACHE"]) / f"{split.key}.pickle"
    if not path.exists():
        path.write_bytes(pickle.dumps(_answers(split)))
    return pickle.loads(path.read_bytes())


def _answers(split):
    x, y = pd.get_dummies(split.inputs).to_numpy(float), split.target.to_numpy()[split.training]
    models = (classifiers if split.table.is_class else regressors)(len(y), x.shape[1])
    if len(y) > MOST_PROCESS_ROWS:
        del models["Gaussian process"]
    answers = {}
    for name, model in models.items():
        peer = make_pipeline(SimpleImputer(), StandardScaler(), model)
        with warnings.catch_warnings(action="ignore"):
            peer.fit(x[split.training], y)
        chances = None
        if hasattr(peer, "predict_proba"):
            chances = pd.DataFrame(peer.predict_proba(x[split.test]), columns=model.classes_)
        answers[name] = peer.predict(x[split.test]).ravel(), chances
    return answers
