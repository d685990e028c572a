"""A mine plan from Python: a workbook, a table or a drawing, as plain tables."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from geoopt_gui.api.tables import table_of
from geoopt_gui.files import is_drawing
from geoopt_gui.ground.imports import plan
from geoopt_gui.ground.imports.merging import OBJECTS
from geoopt_gui.ground.plan_rows import rows_of
from geoopt_gui.i18n import _
from geoopt_gui.problems import ProblemError
from geoopt_gui.progress import finish
from geoopt_gui.views.problems import warn_of


@dataclass(frozen=True, eq=False)
class MinePlan:
    """The parts of a plan as tables in metres and degrees, with a row for each corner or vertex."""

    panels: pd.DataFrame
    advance: pd.DataFrame
    buildings: pd.DataFrame
    lines: pd.DataFrame
    towers: pd.DataFrame


def read_plan(
    path: str | Path,
    layers: str | Sequence[str] | Mapping[str, str] = (),
    faces: Any = None,
    unit: str | None = None,
    encoding: str | None = None,
    **values: Any,
) -> MinePlan:
    """Read a plan whose `panels` can go straight into `ground_movement`.

    The other arguments are for a DXF. `layers` are those of faces, or a mapping to each one's use.
    All faces get `values`, such as `depth=400`, and those in the table `faces` get their own.
    """
    path = Path(path)
    if is_drawing(path):
        from geoopt_gui.ground.imports.drawing.plan import DrawingChoices, read_drawn_plan

        if not isinstance(layers, Mapping):
            layers = dict.fromkeys([layers] if isinstance(layers, str) else layers, "faces")
        table = None if faces is None else table_of(faces)
        texts = {key: str(value) for key, value in values.items()}
        choices = DrawingChoices(layers, True, texts, table, encoding, unit)
        site, problems = finish(read_drawn_plan(path, choices, need_parameters=False))
    elif layers or values or unit or encoding or faces is not None:
        raise ProblemError("not-a-drawing", _("Only a DXF drawing takes more than its path."))
    else:
        site, by_part = finish(plan.read_plan(path, False, OBJECTS))
        problems = [problem for found in by_part.values() for problem in found]
    warn_of(problems)
    frames = [pd.DataFrame(rows_of(site, part)) for part in ("panels", "advance", *OBJECTS)]
    for frame in frames:
        frame.attrs = {"synthetic": True} if site.synthetic else {}
    return MinePlan(*frames)
