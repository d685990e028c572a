"""A comparison's ranking and tables, target by target."""

from dataclasses import dataclass

import pandas as pd

from geoopt_gui.i18n import _, about
from geoopt_gui.learning.cases import Variable
from geoopt_gui.learning.comparison.ranking import (
    Standing,
    comparison_problems,
    conclusion,
    ranking,
)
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


def stale_problems(project: Project) -> list[Problem]:
    comparison, dataset = project.comparison, project.dataset
    if not (comparison and dataset) or comparison.fingerprint == dataset.assembly.cases.fingerprint:
        return []
    message = _("Out of date: the data has changed since this comparison.")
    return [Problem("stale-comparison", message, advice=_("Compare again."))]


def conclusions(comparison: Comparison) -> list[str]:
    """A sentence for each target."""
    return [
        about(target.title, conclusion(ranking(comparison, index)))
        for index, target in enumerate(comparison.targets)
    ]


def page_problems(project: Project) -> list[Problem]:
    """Of both comparisons. The window's badge tells of the open table's synthetic rows."""
    problems = stale_problems(project)
    if project.comparison:
        problems += comparison_problems(project.comparison)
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
