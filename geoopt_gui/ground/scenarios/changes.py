"""A scenario's panels, and the edits of a site's scenarios."""

import json
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from itertools import count
from typing import Any

import numpy as np
import shapely

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.extraction import equivalent_height
from geoopt_gui.ground.limits import MOST_SCENARIOS, limits_with, refuse_over
from geoopt_gui.ground.panel import Panel, Rectangle
from geoopt_gui.ground.seam import plan_outline
from geoopt_gui.ground.shapes import difference, intersection, polygons_in
from geoopt_gui.ground.site import Change, Scenario, Site
from geoopt_gui.ground.trough.face import Face
from geoopt_gui.ground.trough.goaf import Goafs
from geoopt_gui.i18n import _
from geoopt_gui.problems import ProblemError

_LEAST_LENGTH = 0.5


def scenario_of(site: Site) -> Scenario | None:
    return next((it for it in site.scenarios if it.id == site.scenario), None)


def scenario_names(site: Site) -> dict[str, str]:
    """By id. The plan itself comes first, with an empty one."""
    return {"": _("As planned")} | {it.id: it.name for it in site.scenarios}


def chosen_changes(site: Site) -> dict[str, Change]:
    return scenario.changes if (scenario := scenario_of(site)) else {}


def scenario_named(site: Site, name: str) -> Scenario:
    for scenario in site.scenarios:
        if scenario.name == name:
            return scenario
    raise ProblemError("no-scenario", _("There is no scenario named {name}.").format(name=name))


def panel_named(site: Site, name: str) -> Panel:
    for panel in site.panels:
        if panel.name == name:
            return panel
    raise ProblemError("no-panel", _("There is no panel named {name}.").format(name=name))


def with_scenario(site: Site, scenario: Scenario) -> Site:
    """Add the scenario, or replace the one with its id, and assess it. Names stay distinct."""
    taken = {name for key, name in scenario_names(site).items() if key != scenario.id}
    wanted = scenario.name.strip() or _("Scenario")
    names = (f"{wanted} ({number})" if number > 1 else wanted for number in count(1))
    scenario = replace(scenario, name=next(name for name in names if name not in taken))
    scenarios = {it.id: it for it in site.scenarios} | {scenario.id: scenario}
    refuse_over(len(scenarios), MOST_SCENARIOS, _("scenarios"))
    return replace(site, scenarios=tuple(scenarios.values()), scenario=scenario.id)


def with_new_scenario(site: Site) -> Site:
    """It starts as a copy of the chosen one."""
    return with_scenario(site, Scenario("", chosen_changes(site)))


def without_scenario(site: Site) -> Site:
    """The chosen one goes, and the plan itself is assessed."""
    kept = tuple(it for it in site.scenarios if it.id != site.scenario)
    return replace(site, scenarios=kept, scenario="")


def with_change(site: Site, panel: Panel, **values: float | None) -> Site:
    """In the chosen scenario. None puts a value back as planned."""
    if not (scenario := scenario_of(site)):
        return site
    given = dict(scenario.changes.get(panel.id, Change())) | values
    change = Change.checked(**{key: it for key, it in given.items() if it is not None})
    _with_method(panel, change)  # refuses a change that the panel cannot take
    changes = {
        key: it for key, it in (scenario.changes | {panel.id: change}).items() if it != Change()
    }
    return with_scenario(site, replace(scenario, changes=changes, note=""))


def fingerprint(site: Site) -> str:
    """It changes with all that a search's answer depends on, and outlasts saving."""

    def plain(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            return zlib.crc32(value.tobytes())
        return str(value) if isinstance(value, date) else vars(value)

    lines = [(it.kind, np.array(it.vertices, float)) for it in site.lines]
    objects = site.buildings.positions, site.buildings.kinds, lines, site.towers
    parts = site.panels, objects, site.limits, site.kind_limits, site.assumptions
    # Whole numbers come back from the file as floats.
    text = json.dumps(json.loads(json.dumps(parts, default=plain), parse_int=float))
    return f"{zlib.crc32(text.encode()):08x}"


def faces_by_id(site: Site) -> dict[str, Face]:
    return {face.panel.id: face for face in Goafs(site.panels, limits_with(site.limits)).faces}


def mined_panels(site: Site) -> list[Panel]:
    """Under the chosen scenario. A panel that is cut short may be gone, or fall into parts."""
    scenario = scenario_of(site)
    if not (scenario and scenario.changes):
        return list(site.panels)
    if not (mined := mined_parts(faces_by_id(site), site.panels, scenario.changes)):
        message = _("Scenario {name} leaves nothing to mine.").format(name=scenario.name)
        raise ProblemError("nothing-mined", message)
    return mined


def mined_parts(
    faces: dict[str, Face], panels: Sequence[Panel], changes: dict[str, Change]
) -> list[Panel]:
    return [
        _with_method(part, changes.get(panel.id, Change()))
        for panel in panels
        for part in _shortened(faces[panel.id], changes.get(panel.id, Change()))
    ]


def left_in_ground(site: Site, mined: Goafs) -> list[Floats]:
    """The outlines in plan of what the site's chosen scenario does not mine at all."""
    rings = []
    for panel in site.panels:
        if panel.id in chosen_changes(site):
            pairs = zip(mined.panels, mined.outlines, strict=True)
            parts = [outline for it, outline in pairs if it.id.partition("/")[0] == panel.id]
            left = difference(
                plan_outline(panel), shapely.buffer(shapely.MultiPolygon(parts), 0.01)
            )
            rings += [np.array(it.exterior.coords) for it in polygons_in(left)]
    return rings


def _with_method(panel: Panel, change: Change) -> Panel:
    if change.backfill and change.strips:
        message = _("Panel {name} can be backfilled or mined in strips, but not both.")
        raise ProblemError("two-methods", message.format(name=panel.name))
    if change.height:
        own = panel.extraction.equivalent_height
        scaled = own and max(own * change.height / panel.seam.thickness, 0.01)
        panel = panel.given(thickness=change.height, equivalent_height=scaled)
    if change.backfill or change.strips:
        if panel.extraction.method != "caving" and panel.extraction.parameters_for == "face":
            message = _(
                "The parameters of panel {name} already allow for its backfill or strips, so a "
                "scenario cannot change its method."
            )
            raise ProblemError("own-method", message.format(name=panel.name))
        share = 1 - change.backfill / 100 if change.backfill else (change.strips or 100) / 100
        panel = panel.given(
            method="backfill" if change.backfill else "strips",
            equivalent_height=max(share * panel.seam.thickness, 0.01),
            recovery=change.strips,
        )
    return panel


def coal_taken(panel: Panel, area: float) -> float:
    """In m³, from the panel's area in the seam."""
    if panel.extraction.method != "strips":
        return area * panel.seam.thickness
    recovery = panel.extraction.recovery
    return area * (panel.seam.thickness * recovery / 100 if recovery else equivalent_height(panel))


def _shortened(face: Face, change: Change) -> Iterator[Panel]:
    panel, frame, way = face.panel, face.frame, face.directions[0]
    if not (change.stop_short or change.start_further):
        yield panel
        return
    first, last = face.plan_extent - frame.origin @ way + (change.start_further, -change.stop_short)
    if last - first < _LEAST_LENGTH:
        return
    # In the seam's own axes, the direction of a line that is straight across the face in plan.
    normal = frame.axes @ way * (1, frame.cos_dip)
    inward, sideways = normal / (normal @ normal), normal[::-1] * (-1, 1) * frame.outline.length * 6
    band = [first * inward - sideways, last * inward - sideways, last * inward + sideways]
    kept = intersection(frame.outline, shapely.Polygon([*band, first * inward + sideways]))
    for number, part in enumerate(it for it in polygons_in(kept) if it.area > 1):
        own = replace(panel, id=f"{panel.id}/{number}" if number else panel.id)
        own = replace(own, seam=own.seam.changed(depth=frame.depth(part.centroid.y)))
        if isinstance(panel.shape, Rectangle):
            left, bottom, right, top = part.bounds
            east, north = frame.to_plan(shapely.Point(left, bottom)).coords[0]
            size = {"strike_length": right - left, "dip_length": top - bottom}
            yield replace(own, shape=panel.shape.changed(east=east, north=north, **size))
        else:
            yield replace(own, shape=tuple(frame.to_plan(part).exterior.coords[:-1]))
