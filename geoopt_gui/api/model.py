"""The model, as Python programs see it."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from geoopt_gui.api import questions
from geoopt_gui.api.predict import predicting, with_cases
from geoopt_gui.api.saving import save_over
from geoopt_gui.api.tables import as_frame, table_of
from geoopt_gui.learning.evaluation.explanation import importances
from geoopt_gui.learning.evaluation.scores import (
    class_scores,
    cross_validated_scores,
    holdout_scores,
    kind_scores,
    known_site_scores,
)
from geoopt_gui.learning.evaluation.verdict import verdict
from geoopt_gui.learning.model.trained import TrainedModel
from geoopt_gui.progress import finish
from geoopt_gui.project.physics.known_cases import reviewing_physics, trends_of
from geoopt_gui.project.project import Project
from geoopt_gui.project.question_setup import Side
from geoopt_gui.project.questions.case import Case
from geoopt_gui.project.questions.solve import Basis
from geoopt_gui.views import physics
from geoopt_gui.views.problems import python_remedies, warn_of
from geoopt_gui.views.questions.solve import solutions_frame, solve_problems


@dataclass(frozen=True, repr=False)
class Model:
    """A trained model: the chosen one of `project`."""

    project: Project

    @property
    def trained(self) -> TrainedModel:
        return self.project.model_named().trained

    @property
    def name(self) -> str:
        return self.project.model_named().name

    @property
    def inputs(self) -> list[str]:
        return [variable.name for variable in self.trained.cases.inputs]

    @property
    def targets(self) -> list[str]:
        return [variable.name for variable in self.trained.cases.targets]

    @property
    def evaluations(self) -> int:
        """The swarms' objective evaluations, over all runs."""
        return self.trained.log.evaluations

    @property
    def scores(self) -> pd.DataFrame:
        """Cross-validated, with a row for each target. Empty with `folds=0`.

        If the cases have sites, these are for a new site.
        """
        return cross_validated_scores(self.trained)

    @property
    def known_site_scores(self) -> pd.DataFrame:
        """For a further case at a site that trained the model. Empty if there are no sites."""
        return known_site_scores(self.trained)

    @property
    def class_scores(self) -> pd.DataFrame:
        """Each class's recall, false alarms and area under the ROC curve."""
        return class_scores(self.trained)

    @property
    def kind_scores(self) -> pd.DataFrame:
        """Each kind of member's share of each target's answer, and its own scores."""
        return kind_scores(self.trained)

    @property
    def holdout_scores(self) -> pd.DataFrame:
        return holdout_scores(self.trained)

    @property
    def verdicts(self) -> dict[str, str]:
        return {name: verdict(self.trained, index).text for index, name in enumerate(self.targets)}

    def trends(self) -> pd.DataFrame:
        """A row for each trend that physics expects, and whether the model reverses it."""
        return physics.trends_frame(finish(trends_of(self.project.model_named())))

    def check_scores(self) -> pd.DataFrame:
        """The model and the classical check, scored on the same known cases."""
        review = finish(reviewing_physics(self.project.model_named(), self.project.thresholds))
        return physics.check_scores_frame(review.scored)

    def importances(self) -> pd.DataFrame:
        """The share by which each target's left-out error grows when an input is shuffled."""
        return pd.DataFrame(importances(self.trained), self.targets, self.inputs)

    def predict(
        self, table: Any, level: float = 0.9, columns: Mapping[str, str | None] | None = None
    ) -> pd.DataFrame:
        """A row for each row of `table`. `columns` gives an input's header, where it differs."""
        frame = as_frame(table)
        cases = table_of(frame)
        project = with_cases(self._at(level), cases, columns)
        with python_remedies():
            results, _read, problems = finish(predicting(project, cases))
        warn_of(problems)
        return results.set_axis(frame.index)

    def score(
        self, table: Any, level: float = 0.9, columns: Mapping[str, str | None] | None = None
    ) -> pd.DataFrame:
        """As `scores`, on a table that holds measured values, and the intervals' `coverage`."""
        with python_remedies():
            test, problems = questions.tested_on(self._at(level), table_of(table), columns)
        warn_of(problems)
        return test.scores

    def sweep(
        self, case: Any, vary: Any, points: int | None = None, level: float = 0.9
    ) -> pd.DataFrame:
        """Predictions as one or two inputs change: by name, or mapped to their ends or values."""
        if not isinstance(vary, Mapping):
            vary = dict.fromkeys([vary] if isinstance(vary, str) else vary)
        frame, problems = questions.swept(self._case(case, vary, level), vary, points)
        warn_of(problems)
        return frame

    def tornado(
        self, case: Any, target: str | None = None, change: float | None = None
    ) -> pd.DataFrame:
        """Each input moved over its known range, or by the share `change`; the widest first."""
        frame, problems = questions.swings(self._case(case, ()), target, change)
        warn_of(problems)
        return frame.set_index("input")

    def solve(
        self,
        case: Any,
        vary: str,
        target: str | None = None,
        value: Any = None,
        cautious: bool = False,
        stay: Side | None = None,
        level: float = 0.9,
    ) -> float:
        """The value of the input `vary` that gives `value`, or NaN if none does.

        If `cautious`, the whole interval must `stay` above or below that value.
        """
        solved = questions.solved_for(self._case(case, [vary], level), vary, target, value, stay)
        basis: Basis = "cautious" if cautious else "estimate"
        warn_of(list(solve_problems(solved, basis)))
        return best.value if (best := solved.best(basis)) else math.nan

    def solutions(
        self,
        case: Any,
        vary: str,
        target: str | None = None,
        value: Any = None,
        stay: Side | None = None,
        level: float = 0.9,
    ) -> pd.DataFrame:
        """Every solution: by the best estimate, at the cautious end, and by the classical check."""
        solved = questions.solved_for(self._case(case, [vary], level), vary, target, value, stay)
        warn_of(list(solve_problems(solved)))
        return solutions_frame(solved)

    def chance(
        self,
        case: Any,
        target: str | None = None,
        above: Any = None,
        below: Any = None,
        uncertain: Mapping[str, Any] | None = None,
        ranges: Mapping[str, Any] | None = None,
        equals: Any = None,
        by: Literal["model", "bishop"] = "model",
        required: float | None = None,
    ) -> float:
        """The chance of passing a limit, the model's own error included.

        `uncertain` gives inputs a mean and a deviation, and `ranges` two ends. For a class, this
        is the model's confidence, and no probability of failure.
        """
        normal, uniform = uncertain or {}, ranges or {}
        limits = {"above": above, "below": below, "equals": equals}
        asked = self._case(case, [*normal, *uniform])
        chance = questions.chance_of(asked, target, limits, normal, uniform, required)
        share, problems = questions.chance_by(chance, by)
        warn_of(problems)
        return share

    def _at(self, level: float) -> Project:
        return replace(self.project, level=level)

    def _case(self, case: Any, supplied: Iterable[str], level: float = 0.9) -> Case:
        found, problems = questions.one_case(self._at(level), table_of(case), supplied)
        warn_of(problems)
        return found

    def save(self, path: str | Path) -> None:
        """Replace the file. One that holds other work than a saved model is copied first."""
        warn_of(save_over(self.project, path))

    def hand_over(self, path: str | Path) -> list[str]:
        """Save the model alone, without its table. Return what it still holds of the cases."""
        from geoopt_gui.api.models import alone, disclosure

        model = self.project.model_named()
        warn_of(save_over(alone(model), path))
        return disclosure(model)

    def export_workbook(
        self,
        path: str | Path,
        new_cases: Any = None,
        columns: Mapping[str, str | None] | None = None,
    ) -> None:
        """Write the results workbook, with predictions for any `new_cases`, as `predict` does."""
        from geoopt_gui.api.export import export_workbook

        finish(export_workbook(self.project_with(new_cases, columns), path))

    def with_report(self, leave_out: Sequence[str] | None = None, **cover: object) -> "Model":
        """The same model, with a cover and chapters for its reports, which `save` keeps."""
        return Model(replace(self.project, report=self.project.report.changed(cover, leave_out)))

    def project_with(
        self, new_cases: Any, columns: Mapping[str, str | None] | None = None
    ) -> Project:
        if new_cases is None:
            return self.project
        return with_cases(self.project, table_of(new_cases), columns)

    def __repr__(self) -> str:
        return f"Model({self.trained.settings.method!r}, {self.inputs} -> {self.targets})"
