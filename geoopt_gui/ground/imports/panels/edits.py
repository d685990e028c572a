"""Values for panels that are already in a plan: typed, pasted, or in a table by name."""

import csv
import io
from collections.abc import Mapping, Sequence
from dataclasses import replace

from geoopt_gui.ground.imports.panels.cells import PanelCells, Values
from geoopt_gui.ground.imports.panels.columns import BY_KEY, name_key, seam_key
from geoopt_gui.ground.imports.panels.table import read_panels
from geoopt_gui.ground.imports.panels.values import PanelValues
from geoopt_gui.ground.limits import MOST_CORNERS, MOST_PANELS, refuse_over
from geoopt_gui.ground.panel import PARAMETERS, PART_OF, PARTS, Panel, Rectangle
from geoopt_gui.i18n import _, name_list, some_of, unit_caption
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.tables.cells import Kind, kind_of
from geoopt_gui.tables.matching import match_columns
from geoopt_gui.tables.reading import table_from_rows, table_from_text
from geoopt_gui.tables.sheet import Table

Edited = tuple[tuple[Panel, ...], list[Problem]]
"""All the panels, and what reading their values noticed."""
_HEADER_WITHIN = 4


def with_typed(panel: Panel, values: Values) -> Panel:
    """The panel with values from a form."""
    return _retyped(panel.given(**values).with_usual_theta(), values)


def with_parameters_of(panel: Panel, source: Panel) -> Panel:
    """The source's stand-ins replace only stand-ins."""
    values = dict(source.parameters)
    known = {key: value for key, value in values.items() if key not in source.stand_ins}
    if not known:
        return panel.assuming(**values)
    return replace(
        panel.given(**known).assuming(**values),
        ranges=source.ranges,
        residuals=source.residuals,
        source=source.source,
        synthetic=panel.synthetic or source.synthetic,
    )


def holds_outlines(table: Table) -> bool:
    """Whether a table places its panels, and so is a plan and not only values for one."""
    cells = PanelCells(table)
    return bool(cells.wide.corners) or all({"north", "east"} <= it.keys() for it in cells.rows)


def with_cells(edits: Mapping[Panel, Mapping[str, str]]) -> list[Panel]:
    """Each panel with its typed texts by key. An empty one clears a value that is optional."""
    # Formulas such as 0.1H need the depth and the dip of their row.
    filled = {it: {key: text for key, text in edits[it].items() if text.strip()} for it in edits}
    lines = [{"depth": it.seam.depth, "dip": it.seam.dip, **filled[it]} for it in edits]
    keys = list(dict.fromkeys(key for line in lines for key in line))
    headers = [unit_caption(_(BY_KEY[key].label), BY_KEY[key].unit) for key in keys]
    table = table_from_rows(headers, [[line.get(key) for key in keys] for line in lines])
    edited = []
    try:
        cells = PanelCells(table)
        for place, (panel, texts) in enumerate(edits.items()):
            values = {key: _cleared(key) for key in texts if _is_optional(key)}
            values |= {key: it for key, it in cells.rows[place].items() if texts.get(key)}
            edited.append(_retyped(PanelValues(cells).changed(panel, values, place), values))
    except ProblemError as error:
        name = list(edits)[(error.problem.row or 1) - 1].name
        raise ProblemError(error.problem.code, f"{name}: {error.problem.message}") from None
    return edited


def with_table(panels: Sequence[Panel], table: Table) -> Edited:
    """The panels that the table names get its values. A row with only a seam gives the seam's."""
    cells = PanelCells(table)
    reader, (given, problems) = PanelValues(cells), _by_panel(panels, cells)
    edited = tuple(
        _retyped(reader.changed(it, *given[it]), given[it][0]) if it in given else it
        for it in panels
    )
    return edited, [*problems, *cells.problems(), *reader.problems()]


def completed(
    panels: Sequence[Panel], common: Mapping[str, str], table: Table | None, need_parameters: bool
) -> Edited:
    """Drawn panels with the `common` values and a table's own, which must leave none to guess."""
    shared = PanelCells(table_from_rows([*common] or ["name"], [[*common.values()] or [None]]))
    if unknown := shared.matched.unused():
        message = _("No value of a panel is called {names}. These are: {keys}.")
        keys = name_list(key for key in BY_KEY if PART_OF.get(key, "shape") != "shape")
        raise ProblemError("unknown-value", message.format(names=name_list(unknown), keys=keys))
    cells = PanelCells(table) if table else shared
    given, problems = _by_panel(panels, cells) if table else ({}, [])
    reader, done = PanelValues(cells), []
    for panel in panels:
        own, place = given.get(panel, ({}, 0))
        values = shared.rows[0] | own
        if table and not own and not {"depth", "thickness"} <= values.keys():
            message = _("The table has no row for panel {name}.").format(name=panel.name)
            raise ProblemError("missing-value", message, table.sheet.name)
        done.append(reader.completed(panel, values, place, ["depth", "thickness"], need_parameters))
    return tuple(done), [*problems, *(cells.problems() if table else ()), *reader.problems()]


def _by_panel(
    panels: Sequence[Panel], cells: PanelCells
) -> tuple[dict[Panel, tuple[Values, int]], list[Problem]]:
    """Each panel's values with the place of its row, and a warning of rows that fit none."""
    if "seam_name" not in cells.matched:
        cells.matched.require("name")
    given: dict[Panel, tuple[Values, int]] = {}
    unknown: list[str] = []
    for place, row in sorted(enumerate(cells.rows), key=lambda pair: "name" in pair[1]):
        name, seam = row.get("name"), seam_key(row.get("seam_name", ""))
        named = [it for it in panels if name and name_key(it.name) == name_key(name)]
        if not name or len(named) > 1:
            named = [it for it in named or panels if not seam or seam_key(it.seam_name) == seam]
        if not named or not (name or seam):
            unknown += filter(None, [name or row.get("seam_name")])
            continue
        values = {key: it for key, it in row.items() if key != "name"}
        for panel in named:
            if seam_key(panel.seam_name) == seam:
                values.pop("seam_name", None)
            given[panel] = given.get(panel, ({}, 0))[0] | values, place
    message = _("These rows name no panel of the plan, and are left out: {names}.")
    problem = Problem("unknown-panel", message.format(names=some_of(unknown)))
    if not given:
        raise ProblemError(problem.code, problem.message, cells.table.sheet.name)
    return given, [problem] if unknown else []


def _is_optional(key: str) -> bool:
    if key in PART_OF:
        return PARTS[PART_OF[key]].is_optional(key) or PART_OF[key] == "ranges"
    return key != "name"


def _cleared(key: str) -> object:
    return Panel("").value(key) if key in (*PART_OF, "seam_name", "slice_name") else None


def _retyped(panel: Panel, values: Values) -> Panel:
    return replace(panel, source="typed") if values.keys() & {*PARAMETERS, "offset"} else panel


def pasted_cells(text: str) -> list[list[str]]:
    refuse_over(text.count("\n"), MOST_PANELS + MOST_CORNERS, _("rows of panels"))
    rows = list(csv.reader(io.StringIO(text), dialect="excel-tab"))
    width = max(map(len, rows), default=0)
    return [[cell.strip() for cell in row] + [""] * (width - len(row)) for row in rows if width]


def pasted_table(text: str) -> Table | None:
    """The table, if one of the first rows is a row of headers."""
    for row in pasted_cells(text)[:-1][:_HEADER_WITHIN]:
        is_words = all(kind_of(cell) != Kind.NUMBER for cell in row)
        if is_words and len(match_columns(filter(None, row), list(BY_KEY.values()))) > 1:
            return table_from_text(text)
    return None


def with_pasted_table(
    panels: Sequence[Panel], table: Table
) -> tuple[tuple[Panel, ...], list[Problem], bool]:
    """The panels with the table's values, or else its own new panels; and whether they are new."""
    cells = PanelCells(table)
    names = [name_key(row.get("name", "")) for row in cells.rows]
    rectangles = {name_key(it.name) for it in panels if isinstance(it.shape, Rectangle)}
    are_known = set(names) <= rectangles and len(set(names)) == len(names)
    if holds_outlines(table) and (cells.wide.corners or not are_known):
        return *read_panels(table, need_parameters=False), True
    return *with_table(panels, table), False
