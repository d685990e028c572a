"""Comparing methods, as every front end starts it and as Python programs see it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from geoopt_gui.api.model import Model
from geoopt_gui.api.tables import dataset_of
from geoopt_gui.api.train import new_project
from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.i18n import _
from geoopt_gui.learning.comparison.entrants import (
    SHARED,
    distinct,
    entrants_for,
    with_own_settings,
)
from geoopt_gui.learning.comparison.hidden_size import SizeSearch, find_hidden_sizes
from geoopt_gui.learning.comparison.ranking import comparison_problems, conclusion, ranking
from geoopt_gui.learning.comparison.record import SAVED, USUAL, CompareSettings, Comparison
from geoopt_gui.learning.comparison.running import run_comparison
from geoopt_gui.learning.methods import DEFAULT_METHOD
from geoopt_gui.problems import ProblemError
from geoopt_gui.progress import Job, finish
from geoopt_gui.project.entrants import ready_entrants
from geoopt_gui.views.comparison_tables import (
    curves_table,
    ranking_table,
    runs_table,
    summary_table,
)
from geoopt_gui.views.problems import warn_of

Entered = str | Model | Mapping[str, Any]
"""A method's key, a trained model, or a mapping of a `method`, its own settings and a `name`."""


@dataclass(frozen=True, repr=False)
class Compared:
    """A comparison's tables. `error` is the RMSE, or the percentage of wrong classes."""

    comparison: Comparison

    @property
    def ranking(self) -> pd.DataFrame:
        return self._table(ranking_table)

    @property
    def summary(self) -> pd.DataFrame:
        return self._table(summary_table)

    @property
    def runs(self) -> pd.DataFrame:
        return self._table(runs_table)

    @property
    def curves(self) -> pd.DataFrame:
        return self._table(curves_table)

    @property
    def verdicts(self) -> dict[str, str]:
        return {
            target.name: conclusion(ranking(self.comparison, index))
            for index, target in enumerate(self.comparison.targets)
        }

    def to_excel(self, path: str | Path) -> None:
        from geoopt_gui.export.comparison import comparison_sheets
        from geoopt_gui.export.sheets import write_workbook

        finish(write_workbook(path, comparison_sheets(self.comparison)))

    def __repr__(self) -> str:
        return self.ranking.to_string(index=False)

    def _table(self, table: Callable[[Comparison, int], pd.DataFrame]) -> pd.DataFrame:
        """Methods with no name of their own stand under their keys, whatever the language."""
        entrants = (entry.entrant for entry in self.comparison.entries)
        keys = {entrant.title: entrant.name or entrant.key for entrant in entrants}
        frames = {
            target.name: table(self.comparison, index).replace({"method": keys})
            for index, target in enumerate(self.comparison.targets)
        }
        return pd.concat(frames, names=["target"]).reset_index(0).reset_index(drop=True)


def compare(
    table: Any,
    targets: Sequence[str] | None = None,
    inputs: Sequence[str] | None = None,
    study: str = "custom",
    methods: Sequence[Entered] = USUAL,
    classes: Sequence[str] | None = None,
    group: str | Literal[False] | None = None,
    holdout: Any = None,
    numbers: Sequence[str] | None = None,
    blank_is_zero: Sequence[str] | None = None,
    columns: Mapping[str, str | None] | None = None,
    **settings: Any,
) -> Compared:
    """Score methods and baselines on the same folds. The columns are named as for `fit`.

    `settings` are `seeds`, `folds`, `common_goal`, and any of `fit`'s, each of which goes to every
    method that has it. "published" and a trained model enter with their own settings and inputs,
    and like the others they are trained afresh in each fold.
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
    comparison = finish(compare_dataset(dataset, methods, settings))
    warn_of([*dataset.problems, *comparison_problems(comparison)])
    return Compared(comparison)


def compare_dataset(
    dataset: Dataset, methods: Sequence[Entered], settings: dict[str, Any]
) -> Job[Comparison]:
    changes = dict(settings)

    def taken(names: Any) -> dict[str, Any]:
        return {name: changes.pop(name) for name in names if name in changes}

    options = CompareSettings.checked(**taken(CompareSettings.model_fields))
    project = new_project(dataset, DEFAULT_METHOD, **taken(SHARED))
    keys, own_changes = [], []
    for entered in [methods] if isinstance(methods, str | Model | Mapping) else methods:
        own = dict(entered) if isinstance(entered, Mapping) else {"method": entered}
        if (method := own.pop("method", None)) is None:
            raise ProblemError("bad-setting", _("Each entry needs a `method`."))
        if isinstance(method, Model):
            project = project.with_model(method.project.model_named())
            method = f"{SAVED}{project.chosen_id}"
        keys.append(method)
        own_changes.append(own)
    plain = entrants_for(keys, project.settings, changes, ready_entrants(project))
    entrants = distinct(list(map(with_own_settings, plain, own_changes)))
    return run_comparison(dataset.cases, entrants, project.settings, options)


def find_hidden_size(
    table: Any,
    targets: Sequence[str] | None = None,
    inputs: Sequence[str] | None = None,
    study: str = "custom",
    method: str = DEFAULT_METHOD,
    classes: Sequence[str] | None = None,
    group: str | Literal[False] | None = None,
    holdout: Any = None,
    numbers: Sequence[str] | None = None,
    blank_is_zero: Sequence[str] | None = None,
    columns: Mapping[str, str | None] | None = None,
    **settings: Any,
) -> dict[str, int]:
    """The width for each target, ready to pass to `fit` as `hidden`. The arguments are `fit`'s."""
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
    searches = finish(searching_sizes(dataset, method, settings))
    warn_of(dataset.problems)
    return {search.target.name: search.size for search in searches}


def searching_sizes(
    dataset: Dataset, method: str, settings: dict[str, Any]
) -> Job[list[SizeSearch]]:
    """The paper's set-up is searched on the paper's own inputs and targets."""
    project = new_project(dataset, method, **settings)
    return find_hidden_sizes((project.dataset or dataset).cases, project.settings)
