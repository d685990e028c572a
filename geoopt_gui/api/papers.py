"""A study's paper comparison, as Python programs see it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from geoopt_gui.api.reproducing import reading_problems, reproducing
from geoopt_gui.api.saving import save_over
from geoopt_gui.api.tables import dataset_of, table_of
from geoopt_gui.dataset.classical import matches_for
from geoopt_gui.dataset.standard import Standard, standard_rows
from geoopt_gui.i18n import _
from geoopt_gui.learning.comparison.record import CompareSettings
from geoopt_gui.learning.comparison.reproduction import Reproduction
from geoopt_gui.learning.methods import configure
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.progress import Job, finish
from geoopt_gui.project.project import Project
from geoopt_gui.studies.groundwater import GROUNDWATER
from geoopt_gui.studies.thresholds import STANDARD
from geoopt_gui.tables.sheet import Table
from geoopt_gui.views import reproduction_notes as notes
from geoopt_gui.views.problems import python_remedies, warn_of
from geoopt_gui.views.reproduction import cases_table, cuts_table, scores_table


@dataclass(frozen=True, repr=False)
class Reproduced:
    """A paper's comparison on the user's table. `paper_` columns are the paper's, on its data."""

    project: Project
    reproduction: Reproduction

    @property
    def cases(self) -> pd.DataFrame:
        """A row for each target and test case. `_error` columns are relative, in per cent."""
        return self._table(cases_table)

    @property
    def scores(self) -> pd.DataFrame:
        return self._table(scores_table)

    @property
    def cuts(self) -> pd.DataFrame:
        """Empty, but for the seismic study."""
        return cuts_table(self.reproduction, titled=False)

    @property
    def notes(self) -> list[str]:
        result = self.reproduction
        return [notes.caution(result), *notes.method_notes(result), notes.findings(result)]

    def to_excel(self, path: str | Path) -> None:
        from geoopt_gui.export.reproduction import reproduction_sheets
        from geoopt_gui.export.sheets import write_workbook

        finish(write_workbook(path, reproduction_sheets(self.project)))

    def save(self, path: str | Path) -> None:
        warn_of(save_over(self.project, path))

    def __repr__(self) -> str:
        return f"{self.scores.to_string(index=False)}\n{notes.caution(self.reproduction)}"

    def _table(self, table: Callable[[Reproduction, int, bool], pd.DataFrame]) -> pd.DataFrame:
        targets = self.reproduction.cases.targets
        frames = {it.name: table(self.reproduction, at, False) for at, it in enumerate(targets)}
        return pd.concat(frames, names=["target"]).reset_index(0).reset_index(drop=True)


def reproduce_paper(
    table: Any,
    study: str | None = None,
    standard: Any = None,
    seed: int = 0,
    common_goal: float = CompareSettings().common_goal,
    group: str | Literal[False] | None = None,
    holdout: Any = None,
    columns: Mapping[str, str | None] | None = None,
) -> Reproduced:
    """Run the comparison of the study's paper on `table`. With no `study`, the headers tell it.

    With a grading `standard`, the table's wells are graded by it. Otherwise `holdout` names the
    test cases, as for `fit`, in place of the paper's choice.
    """
    if standard is None:
        dataset = dataset_of(table, study, group=group, holdout=holdout, columns=columns)
        project = Project(dataset.study, dataset=dataset)
    else:
        project = wells_project(table_of(table), table_of(standard), study, columns)
    with python_remedies():
        reproduced, problems = finish(running_paper(project, seed, common_goal))
    warn_of(problems)
    return reproduced


def running_paper(project: Project, seed: Any, goal: Any) -> Job[tuple[Reproduced, list[Problem]]]:
    """For Python and the command, which show no Data page and so tell of the table's problems."""
    project = replace(project, settings=configure(seed=seed))
    result = yield from reproducing(project, CompareSettings.checked(common_goal=goal))
    problems = [*reading_problems(project), *notes.reproduction_problems(result)]
    return Reproduced(replace(project, reproduction=result), result), problems


def wells_project(
    wells: Table, standard: Table, study: str | None, columns: Mapping[str, str | None] | None
) -> Project:
    """Its cases are drawn from the standard, and the wells are its new cases."""
    if study not in (None, GROUNDWATER.key):
        raise ProblemError("bad-setting", _("Only the groundwater study takes a grading standard."))
    edits = {STANDARD: standard_rows(standard)}
    matches = matches_for(GROUNDWATER.key, edits, wells, columns)
    drawn = Standard.of(edits[STANDARD]).drawn()
    return Project(
        GROUNDWATER.key, dataset=drawn, thresholds=edits, new_cases=wells, matches=matches
    )
