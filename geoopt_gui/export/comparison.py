"""A comparison, and a search for the hidden size, as worksheets."""

from collections.abc import Callable, Sequence

import pandas as pd

from geoopt_gui.export.reproduction import reproduction_sheets
from geoopt_gui.export.table import ExportTable
from geoopt_gui.i18n import _, about
from geoopt_gui.learning.cases import Variable
from geoopt_gui.learning.comparison.entrants import COMMON
from geoopt_gui.learning.comparison.folds import error_label
from geoopt_gui.learning.comparison.hidden_size import SizeSearch
from geoopt_gui.learning.comparison.ranking import (
    comparison_problems,
    synthetic_warning,
)
from geoopt_gui.learning.comparison.record import Comparison
from geoopt_gui.problems import Problem
from geoopt_gui.project.project import Project
from geoopt_gui.views.comparison import conclusions, stale_problems
from geoopt_gui.views.comparison_tables import (
    captioned,
    curves_table,
    explanations,
    ranking_table,
    runs_table,
    summary_table,
)


def compare_page_sheets(project: Project) -> list[ExportTable]:
    sheets = reproduction_sheets(project)
    if project.comparison:
        sheets += comparison_sheets(project.comparison, stale_problems(project))
    if project.size_searches:
        synthetic = bool(project.dataset and project.dataset.table.synthetic)
        sheets.append(hidden_size_sheet(project.size_searches, synthetic))
    return sheets


def comparison_sheets(comparison: Comparison, stale: Sequence[Problem] = ()) -> list[ExportTable]:
    """Every target stands on the same sheets, so a results workbook can take them as they are."""
    problems = tuple(it.statement for it in (*stale, *comparison_problems(comparison)))
    sheets = [
        _sheet(comparison, _("Comparison"), ranking_table, (*problems, *conclusions(comparison))),
        _sheet(comparison, _("Comparison, run summary"), summary_table, problems),
        _sheet(comparison, _("Comparison, every run"), runs_table, problems),
        _sheet(comparison, _("Comparison, convergence"), curves_table, problems),
    ]
    return [*(sheet for sheet in sheets if len(sheet.frame)), _settings(comparison, problems)]


def hidden_size_sheet(searches: Sequence[SizeSearch], synthetic: bool) -> ExportTable:
    frame = _stacked([(search.target, search.table()) for search in searches])
    notes = [*map(str, synthetic_warning(synthetic)), *(each.conclusion() for each in searches)]
    return ExportTable(_("Hidden size"), captioned(frame), tuple(notes))


def _sheet(
    comparison: Comparison,
    name: str,
    table: Callable[[Comparison, int], pd.DataFrame],
    notes: tuple[str, ...],
) -> ExportTable:
    frame = captioned(
        _stacked([(target, table(comparison, at)) for at, target in enumerate(comparison.targets)])
    )
    meanings = [about(header, text) for header, text in explanations().items() if header in frame]
    return ExportTable(name, frame, (*notes, *meanings))


def _stacked(tables: list[tuple[Variable, pd.DataFrame]]) -> pd.DataFrame:
    """Targets differ in what their error is, so each row names its measure."""
    for target, frame in tables:
        if "error" in frame or "best" in frame:
            frame.insert(0, "measure", error_label(target))
        frame.insert(0, "target", target.title)
    return pd.concat([frame for _target, frame in tables], ignore_index=True)


def _settings(comparison: Comparison, notes: tuple[str, ...]) -> ExportTable:
    """Under the names that `fit` and the command line take."""
    rows = [("", name, str(value)) for name, value in comparison.settings]
    rows.append(("", "seed", str(comparison.seeds[0])))
    for entrant in (entry.entrant for entry in comparison.entries):
        if entrant.settings:
            settings = {k: it for k, it in entrant.settings.flat().items() if k not in COMMON}
            settings |= {"inputs": ", ".join(entrant.inputs)} if entrant.inputs else {}
            rows += [(entrant.title, name, str(value)) for name, value in settings.items()]
    frame = pd.DataFrame(rows, columns=[_("Method"), _("Setting"), _("Value")])
    return ExportTable(_("Comparison, settings"), frame, notes)
