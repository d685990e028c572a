"""Contours of an assessment, which always include the limits, and the land between them."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely
from numpy.typing import ArrayLike

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.assessment import Assessment
from geoopt_gui.ground.limits import MOST_LEVELS, refuse_over
from geoopt_gui.ground.objects.kinds import GRADES, grade_limits
from geoopt_gui.ground.protected import positions_of
from geoopt_gui.ground.site import Site
from geoopt_gui.ground.trough.fields import ALL_QUANTITIES, DEFORMATIONS
from geoopt_gui.ground.trough.maps import levels_within, round_levels
from geoopt_gui.i18n import _
from geoopt_gui.problems import ProblemError
from geoopt_gui.settings import check_choice

_MOST_LABELS, MOST_NAMES = 80, 30
_ALONG_A_LINE = (0.2, 0.8, 0.3, 0.7, 0.12, 0.88, 0.4, 0.6, 0.5)


def with_levels(site: Site, key: str, levels: Sequence[float]) -> Site:
    """No levels mean round ones. Those of strain and curvature hold for both signs."""
    check_choice(key, ALL_QUANTITIES)
    refuse_over(len(levels), MOST_LEVELS, _("contour levels"))
    if not all(map(math.isfinite, levels)):
        raise ProblemError("bad-levels", _("Contour levels must be numbers."))
    return replace(site, contour_levels=site.contour_levels | {key: tuple(levels)})


def limit_levels(assessment: Assessment, key: str) -> Floats:
    """The bound of affected land, or the limits of brick-concrete buildings with both signs."""
    if key == "W":
        return np.array([assessment.limits["affected_W"]])
    if (name := key.partition("_")[0]) not in DEFORMATIONS:
        return np.empty(0)
    limits = grade_limits(assessment.limits)[DEFORMATIONS.index(name)]
    return np.append(-limits, limits)


def levels_of(assessment: Assessment, key: str) -> Floats:
    values, limits = assessment.trough.values[key], limit_levels(assessment, key)
    if given := assessment.site.contour_levels.get(key):
        levels = np.array([*given, *(-it for it in given if key != "W")], float)
    else:
        levels = round_levels(values)
        levels = levels[levels > limits[0]] if key == "W" else levels
    return levels_within(np.append(levels, limits), values)


def contours_of(assessment: Assessment, key: str) -> dict[float, list[Floats]]:
    grid, values, levels = assessment.grid, assessment.trough.values, levels_of(assessment, key)
    if assessment.view.azimuth is not None or f"{key}_max" not in values:
        return grid.contours(values[key], levels)
    # The value of largest size jumps where its sign changes. Each principal value is smooth.
    below = grid.contours(values[f"{key}_min"], levels[levels < 0])
    return below | grid.contours(values[f"{key}_max"], levels[levels > 0])


def label_places(
    contours: dict[str, list[Floats]], spacing: float, avoided: Sequence[Floats] = ()
) -> list[tuple[Floats, str]]:
    """Each line that is long enough gets its text, about as far from all earlier ones as it can."""
    labels, taken = [], list(avoided)
    lines = [(np.ptp(it, axis=0).max(), text, it) for text in contours for it in contours[text]]
    for size, text, line in sorted(lines, key=lambda it: it[0])[-_MOST_LABELS:]:
        candidates = line[:: max(len(line) // 200, 1)]
        room = _room(candidates, taken, 3 * spacing)
        if size > spacing and room.max() > spacing / 2:
            taken.append(candidates[room.argmax()])
            labels.append((taken[-1], text))
    return labels


def name_places(assessment: Assessment) -> list[Floats]:
    """Where each panel's name stands, and then those of a few lines: clear of marks if it can."""
    site, grid = assessment.site, assessment.grid
    marks = np.vstack([positions_of(site.towers), site.buildings.positions])
    enough = max(np.ptp(grid.east), np.ptp(grid.north)) / 20
    candidates = (face.name_places for face in assessment.readings.standing.faces)
    places = [it[_room(it, marks, enough).argmax()] for it in candidates]
    frame = shapely.box(grid.east[0], grid.north[0], grid.east[-1], grid.north[-1])
    for line in (
        shapely.LineString(it.vertices) for it in site.lines if len(site.lines) <= MOST_NAMES
    ):
        shown = line & frame if (line & frame).length else line
        along = shapely.get_coordinates(shown.interpolate(_ALONG_A_LINE, normalized=True))
        places.append(along[_room(along, np.vstack([marks, *places]), 2 * enough).argmax()])
    return places


def _room(places: Floats, taken: ArrayLike, enough: float) -> Floats:
    """How far each place lies from the nearest that is taken, up to `enough`."""
    taken = np.reshape(taken, (-1, 2))
    is_near = (taken > places.min(axis=0) - enough) & (taken < places.max(axis=0) + enough)
    east, north = taken[is_near[:, 0] & is_near[:, 1]].T[..., None]
    squares = (places[:, 0] - east) ** 2 + (places[:, 1] - north) ** 2
    return np.sqrt(squares.min(axis=0, initial=enough**2))


def areas_by_depth(assessment: Assessment) -> dict[float, float]:
    """The m² that sink by more than each contour, from the bound of affected land on."""
    affected, levels = assessment.limits["affected_W"], levels_of(assessment, "W")
    depths = [affected, *levels[levels > affected].tolist()]
    return {it: assessment.grid.area_above(assessment.trough.values["W"], it) for it in depths}


def zone_boundaries(assessment: Assessment) -> dict[str, list[Floats]]:
    """Around the land on which a brick-concrete building would reach each grade from II on."""
    if assessment.zones is None:
        return {}
    pairs = zip(GRADES[1:], assessment.zones, strict=True)
    return {grade: assessment.grid.contours(ratios, np.ones(1))[1] for grade, ratios in pairs}


def zone_areas(assessment: Assessment) -> dict[str, float]:
    """The m² on which each grade from II on, or a worse one, is reached."""
    if assessment.zones is None:
        return {}
    pairs = zip(GRADES[1:], assessment.zones, strict=True)
    return {grade: assessment.grid.area_above(ratios, 1) for grade, ratios in pairs}
