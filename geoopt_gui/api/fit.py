"""How a Python program gets a model: by training one, or from a saved project."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from geoopt_gui.api.model import Model
from geoopt_gui.api.tables import dataset_of
from geoopt_gui.api.train import new_project, train_project
from geoopt_gui.learning.evaluation.caveats import (
    synthetic_problems,
    training_problems,
)
from geoopt_gui.learning.methods import DEFAULT_METHOD
from geoopt_gui.progress import finish
from geoopt_gui.project.physics.known_cases import trends_of
from geoopt_gui.views import physics
from geoopt_gui.views.problems import warn_of


def fit(
    table: Any,
    targets: Sequence[str] | None = None,
    inputs: Sequence[str] | None = None,
    study: str = "custom",
    method: str = DEFAULT_METHOD,
    seed: int = 0,
    classes: Sequence[str] | None = None,
    group: str | Literal[False] | None = None,
    holdout: Any = None,
    numbers: Sequence[str] | None = None,
    blank_is_zero: Sequence[str] | None = None,
    columns: Mapping[str, str | None] | None = None,
    **settings: Any,
) -> Model:
    """Train on a DataFrame of cases. Problems that do not stop it come as `ProblemWarning`s.

    `holdout` is a count of last rows, a list of positions or a mask. With `group` False, no
    column of sites groups the rows. `columns` gives the header of a study's column, by its key.
    `settings` change those of the method; docs/settings.md lists them.
    """
    dataset = dataset_of(
        table,
        study,
        targets=targets,
        inputs=inputs,
        classes=classes,
        group=group,
        holdout=holdout,
        numbers=numbers,
        blank_is_zero=blank_is_zero,
        columns=columns,
    )
    project = new_project(dataset, method, seed=seed, **settings)
    model = finish(train_project(project))
    trained = model.trained
    warn_of([*dataset.problems, *synthetic_problems(trained), *training_problems(trained)])
    warn_of(physics.reversal_problems(finish(trends_of(model))))
    return Model(project.with_model(model))


def load(path: str | Path, model: str | None = None) -> Model:
    """The project's chosen model, or the one that is named."""
    from geoopt_gui.project.file import load_project

    return Model(load_project(path).with_chosen(model))
