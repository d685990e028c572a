"""What a survey would read for given values of the unknowns."""

from collections.abc import Mapping

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.panel import Offsets, Panel, Rectangle
from geoopt_gui.ground.surveys.analysis import BackAnalysis
from geoopt_gui.ground.surveys.layout import StationLayout, with_panel
from geoopt_gui.ground.trough import fields
from geoopt_gui.ground.trough.basin import Basin
from geoopt_gui.ground.trough.sources import Terms

Unknowns = Mapping[str, float]


def basin_of(layout: StationLayout, values: Unknowns) -> Basin:
    panels = zip(layout.goafs.panels, layout.goafs.depths, strict=True)
    return Basin(layout.goafs, [_terms(panel, depth, values) for panel, depth in panels])


def modelled_readings(layout: StationLayout, values: Unknowns, days: Floats | None) -> Floats:
    """(days, pegs, components), or with no `days` the settled ground as one date.

    Where the survey counts from its first date, so do these.
    """
    basin, points = basin_of(layout, values), layout.positions(values)
    if days is None or layout.days is None:
        found = basin.final(points)[:, None]
    else:
        every = np.append(layout.days[0], days)
        found = basin.history(points, every, values["time_factor"])
        found = found[:, 1:] - layout.survey.has_baseline * found[:, :1]
    east, north = found[fields.MOVEMENT]
    along = east * layout.directions[:, 0] + north * layout.directions[:, 1]
    return np.stack([found[fields.W], east, north, along], axis=-1)


def layout_of(analysis: BackAnalysis) -> StationLayout:
    """With the face going the way that the fit found."""
    return StationLayout(
        with_panel(analysis.plan, analysis.panel), analysis.survey, analysis.choices
    )


def _terms(panel: Panel, depth: float, values: Unknowns) -> Terms:
    offset = values.get("offset", values.get("s_over_H", 0) * depth)
    sides = [values.get(side, offset if own is None else own) for side, own in panel.offsets]
    if not isinstance(panel.shape, Rectangle):
        sides = [offset] * len(Offsets.model_fields)
    q, tan_beta, theta = values["q"], values["tan_beta"], values["theta"]
    return Terms(q, values.get("b", 0), tan_beta, theta, tuple(sides), depth)
