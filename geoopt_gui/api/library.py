"""One more station, typed or back-analysed, in the mine's own table of cases."""

import math
from collections.abc import Mapping

import numpy as np

from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.dataset.estimate.stations import check_study, one_face
from geoopt_gui.export.ground.plan import SYNTHETIC_NOTE
from geoopt_gui.ground.panel import Panel, Rectangle
from geoopt_gui.ground.predicted import SEAM_KEYS, SIZE_KEYS
from geoopt_gui.ground.surveys.analysis import BackAnalysis
from geoopt_gui.ground.surveys.layout import layout_of
from geoopt_gui.ground.trough.extremes import extremes
from geoopt_gui.i18n import _
from geoopt_gui.problems import ProblemError
from geoopt_gui.studies.study import heading, level_words
from geoopt_gui.studies.subsidence import APPARENT_Q, SUBSIDENCE
from geoopt_gui.tables.reading import table_from_rows
from geoopt_gui.tables.units import convert, factor

_IN_A_NEW_TABLE = ("f", "M", "H", "loose_layer", "alpha", "width", "length")


def geology_of(panel: Panel, overburden: int) -> dict[str, float]:
    """By the subsidence study's keys."""
    values = {key: getattr(panel.seam, name) for key, name in SEAM_KEYS.items()}
    if overburden:
        values["overburden"] = overburden
    if panel.extraction.undermining == "repeated":
        values["repeated"] = 2
    return values


def with_case(dataset: Dataset | None, analysis: BackAnalysis) -> Dataset:
    """Add the panel's geology and its well-determined parameters."""
    found = {key: it.value for key, it in analysis.parameters(determined_only=True).items()}
    if not found:
        raise ProblemError("nothing-determined", _("No parameter is well determined."))
    panel, layout = analysis.panel, layout_of(analysis)
    if panel.extraction.method != "caving":
        message = _("The case table is of caved faces, which backfill or strips would mislead.")
        raise ProblemError("other-method", message)
    if "theta" in found:
        found["theta"] = min(found["theta"], 90)
    if "q" in found and dataset and APPARENT_Q in dataset.options:
        basin, seam = layout.basin(analysis.values), panel.seam
        full = 1000 * seam.thickness * math.cos(math.radians(seam.dip))
        found["q"] = extremes(basin.sources, basin.final)["W"].value / full
    values = geology_of(panel, analysis.choices.overburden)
    # A panel's size says how fully it was mined only if it lies alone.
    if isinstance(panel.shape, Rectangle) and not layout.goafs.adjoining[layout.nearest]:
        values |= {key: getattr(panel.shape, name) for key, name in SIZE_KEYS.items()}
    return with_station(dataset, panel.name, values | found, analysis.synthetic)


def with_station(
    dataset: Dataset | None, name: str, values: Mapping[str, float], synthetic: bool = False
) -> Dataset:
    """`values` are by the subsidence study's keys. With no table, one is started."""
    if not any(target.key in values for target in SUBSIDENCE.targets):
        raise ProblemError("no-parameters", _("Give at least one of q, b, tanβ, s/H and θ."))
    values = {key: float(f"{value:.4g}") for key, value in values.items()}
    if dataset is None:
        return _new_table(name, values, synthetic)
    check_study(dataset)
    if synthetic != dataset.table.synthetic:
        message = _("Synthetic and real cases are not mixed in one table. Open another table.")
        raise ProblemError("synthetic-case", message)
    known = dataset.assembly.values.values
    shared = [key for key in values if np.isfinite(known[key]).any()]
    is_same = [np.isclose(known[key], values[key], rtol=2e-3) for key in shared]
    if {it.key for it in SUBSIDENCE.targets} & {*shared} and np.all(is_same, axis=0).any():
        raise ProblemError("repeated-case", _("The case table already has this station."))
    return _appended(dataset, name, values)


def _new_table(name: str, values: Mapping[str, float], synthetic: bool) -> Dataset:
    wanted = {*_IN_A_NEW_TABLE, *values, *(it.key for it in SUBSIDENCE.targets)}
    columns = [it for it in SUBSIDENCE.columns.values() if it.key in wanted]
    row = [_cell(it.key, values[it.key], it.unit) if it.key in values else None for it in columns]
    notes = [_(SYNTHETIC_NOTE)] if synthetic else []
    headers = [_("Case name"), *map(heading, columns)]
    return Dataset.suggest(
        table_from_rows(headers, [[name, *row]], _("Cases"), notes), SUBSIDENCE.key
    )


def _appended(dataset: Dataset, name: str, values: dict[str, float]) -> Dataset:
    """In the table's own units. A value that it has no column for gets one."""
    table, keys = dataset.table, {role.key for role in dataset.roles}
    row, free_column = table.sheet.cells.shape
    if "offset" in keys and "s_over_H" not in keys and {"s_over_H", "H"} <= values.keys():
        values["offset"] = values.pop("s_over_H") * values["H"]
    if "n" in keys and "width" not in keys and {"width", "H"} <= values.keys():
        degree = float(one_face(values)["n"][0])
        values = {key: it for key, it in values.items() if key not in SIZE_KEYS} | {"n": degree}
    changes = {
        (row, table.sheet_column(it.header)): _cell(it.key, values[it.key], it.unit)
        for it in dataset.roles
        if it.key in values
    }
    for role in [role for role in dataset.roles if role.role == "id"][-1:]:
        if table.frame[role.header].dtype != float or name.isdigit():
            changes[row, table.sheet_column(role.header)] = name
    new = [key for key in values if key not in keys and key not in SIZE_KEYS]
    for column, key in enumerate(new, free_column):
        changes[row, column] = _cell(key, values[key], SUBSIDENCE.columns[key].unit)
        for header_row in table.layout.header_rows[-1:]:
            changes[header_row, column] = heading(SUBSIDENCE.columns[key])
    return dataset.with_cells(changes)


def _cell(key: str, value: float, unit: str) -> str:
    column = SUBSIDENCE.columns[key]
    if column.levels:
        return level_words(column)[int(value) - 1]
    own = (
        convert(np.array(value), column.unit, unit or column.unit)
        if column.unit
        else value / factor(unit, "")
    )
    return f"{float(f'{own:.4g}'):.15g}"
