"""A comparison's ranking and tables, target by target."""

from dataclasses import dataclass

import pandas as pd

from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import Variable
from geoopt_gui.learning.comparison.ranking import Standing, ranking
from geoopt_gui.learning.comparison.record import Comparison
from geoopt_gui.learning.comparison.tables import ranking_table, runs_table, summary_table
from geoopt_gui.progress import Job, Progress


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


def standings_by_target(comparison: Comparison) -> Job[list[Standings]]:
    results = []
    for index in range(len(comparison.targets)):
        yield Progress(index / len(comparison.targets), _("Ranking the methods"))
        tables = (table(comparison, index) for table in (ranking_table, summary_table, runs_table))
        results.append(Standings(comparison, index, ranking(comparison, index), *tables))
    return results
