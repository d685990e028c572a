"""A back-analysed panel as one more case in the mine's own table."""

import math

from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.export.ground.plan import SYNTHETIC_NOTE
from geoopt_gui.ground.panel import Rectangle
from geoopt_gui.ground.predicted import SEAM_KEYS, SIZE_KEYS
from geoopt_gui.ground.surveys.back_analysis import BackAnalysis
from geoopt_gui.ground.trough.extremes import extremes
from geoopt_gui.i18n import _
from geoopt_gui.problems import ProblemError
from geoopt_gui.studies.study import heading
from geoopt_gui.studies.subsidence import APPARENT_Q, SUBSIDENCE
from geoopt_gui.tables.reading import table_from_rows
from geoopt_gui.tables.units import factor


def with_case(dataset: Dataset | None, analysis: BackAnalysis) -> Dataset:
    """Add the panel's geology and its well-determined parameters. With no table, start one."""
    found = analysis.parameters(determined_only=True)
    if not found:
        raise ProblemError("nothing-determined", _("No parameter is well determined."))
    if dataset is None:
        return _new_table(analysis, _geology(analysis) | found)
    if dataset.study != SUBSIDENCE.key:
        message = _("The open table belongs to another study. Open a table of subsidence cases.")
        raise ProblemError("other-study", message)
    if analysis.synthetic != dataset.table.synthetic:
        message = _("Synthetic and real cases are not mixed in one table. Open another table.")
        raise ProblemError("synthetic-case", message)
    if "q" in found and APPARENT_Q in dataset.options:
        basin, seam = analysis.basin, analysis.panel.seam
        full = 1000 * seam.thickness * math.cos(math.radians(seam.dip))
        found["q"] = extremes(basin.sources, basin.final)["W"].value / full
    return _appended(dataset, analysis, found)


def _geology(analysis: BackAnalysis) -> dict[str, float]:
    """A panel's size says how fully it was mined only if it lies alone."""
    panel, goafs = analysis.panel, analysis.basin.goafs
    values = {key: getattr(panel.seam, name) for key, name in SEAM_KEYS.items()}
    if isinstance(panel.shape, Rectangle) and not goafs.adjoining[goafs.panels.index(panel)]:
        values |= {key: getattr(panel.shape, name) for key, name in SIZE_KEYS.items()}
    return values


def _new_table(analysis: BackAnalysis, values: dict[str, float]) -> Dataset:
    columns = [it for it in SUBSIDENCE.columns.values() if it.key not in ("n", "offset")]
    row = [analysis.panel.name, *(float(f"{values.get(it.key, math.nan):.4g}") for it in columns)]
    notes = [_(SYNTHETIC_NOTE)] if analysis.synthetic else []
    table = table_from_rows([_("Case name"), *map(heading, columns)], [row], _("Cases"), notes)
    return Dataset.suggest(table, SUBSIDENCE.key)


def _appended(dataset: Dataset, analysis: BackAnalysis, found: dict[str, float]) -> Dataset:
    table, values = dataset.table, _geology(analysis) | found
    row, free_column = table.sheet.cells.shape
    keys = {role.key for role in dataset.roles}
    if "s_over_H" in found and "offset" in keys:
        values["offset"] = found["s_over_H"] * values["H"]
        keys.add("s_over_H")
    changes = {}
    for role in dataset.roles:
        if role.key in values:
            value = values[role.key] / factor(role.unit, SUBSIDENCE.columns[role.key].unit)
            changes[row, table.sheet_column(role.header)] = f"{float(f'{value:.4g}'):.15g}"
    for role in [role for role in dataset.roles if role.role == "id"][:1]:
        if table.frame[role.header].dtype != float:
            changes[row, table.sheet_column(role.header)] = analysis.panel.name
    for column, key in enumerate((key for key in found if key not in keys), free_column):
        changes[row, column] = f"{found[key]:.4g}"
        for header_row in table.layout.header_rows[-1:]:
            changes[header_row, column] = heading(SUBSIDENCE.columns[key])
    return dataset.with_cells(changes)
