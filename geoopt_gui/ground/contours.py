"""Contours of an assessment, which always include the limits, and the land between them."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.assessment import Assessment
from geoopt_gui.ground.limits import MOST_LEVELS, refuse_over
from geoopt_gui.ground.objects.kinds import GRADES, grade_limits
from geoopt_gui.ground.site import Site
from geoopt_gui.ground.trough.fields import ALL_QUANTITIES, DEFORMATIONS
from geoopt_gui.ground.trough.grid import levels_within, round_levels
from geoopt_gui.i18n import _
from geoopt_gui.problems import ProblemError
from geoopt_gui.settings import check_choice

_MOST_LABELS = 80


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
    contours: dict[float, list[Floats]], spacing: float, avoided: Sequence[Floats] = ()
) -> list[tuple[float, Floats]]:
    """Each line that is long enough gets a place about as far from all earlier ones as it can."""
    places: list[tuple[float, Floats]] = []
    lines = [(level, line) for level, found in contours.items() for line in found]
    for level, line in sorted(lines, key=lambda it: np.ptp(it[1], axis=0).max())[-_MOST_LABELS:]:
        candidates = line[:: max(len(line) // 200, 1)]
        taken = np.array([*avoided, *(place for _level, place in places)]).reshape(-1, 1, 2)
        room = np.linalg.norm(candidates - taken, axis=-1).min(axis=0, initial=3 * spacing)
        if room.max() > spacing / 2 and np.ptp(line, axis=0).max() > spacing:
            places.append((level, candidates[room.argmax()]))
    return places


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
