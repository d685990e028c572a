"""A comparison's ranking and tables, target by target."""

from dataclasses import dataclass

import pandas as pd

from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import Variable
from geoopt_gui.learning.comparison.ranking import Standing, comparison_problems, ranking
from geoopt_gui.learning.comparison.record import Comparison
from geoopt_gui.problems import Problem
from geoopt_gui.progress import Job, Progress
from geoopt_gui.project.papers import reproduction_is_stale
from geoopt_gui.project.project import Project
from geoopt_gui.views.comparison_tables import ranking_table, runs_table, summary_table
from geoopt_gui.views.reproduction_notes import reproduction_problems


@dataclass(frozen=True, eq=False)
class Standings:
    """How the entrants stand on one target."""

    comparison: Comparison
    index: int
    standings: list[Standing]
    ranking: pd.DataFrame
    summary: pd.DataFrame
    runs: pd.DataFrame

    @property
    def target(self) -> Variable:
        return self.comparison.targets[self.index]


def page_problems(project: Project) -> list[Problem]:
    """Of both comparisons. The window's badge tells of the open table's synthetic rows."""
    problems = []
    if comparison := project.comparison:
        if project.dataset and comparison.fingerprint != project.dataset.assembly.cases.fingerprint:
            message = _("Out of date: the data has changed since this comparison.")
            problems.append(Problem("stale-comparison", message, advice=_("Compare again.")))
        problems += comparison_problems(comparison)
    if project.reproduction:
        problems += reproduction_problems(project.reproduction, reproduction_is_stale(project))
    return [it for it in problems if not (it.code == "synthetic" and project.synthetic)]


def standings_by_target(comparison: Comparison) -> Job[list[Standings]]:
    results = []
    for index in range(len(comparison.targets)):
        yield Progress(index / len(comparison.targets), _("Ranking the methods"))
        tables = (table(comparison, index) for table in (ranking_table, summary_table, runs_table))
        results.append(Standings(comparison, index, ranking(comparison, index), *tables))
    return results
