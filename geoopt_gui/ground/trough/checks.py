"""What an engineer should know before trusting a plan's results."""

from collections.abc import Iterator

import numpy as np
import shapely

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.limits import Limits
from geoopt_gui.ground.panel import Panel
from geoopt_gui.ground.trough.basin import Basin
from geoopt_gui.ground.trough.goaf import DRAWING_ERROR, Goafs
from geoopt_gui.i18n import _, name_list
from geoopt_gui.problems import Problem

_DEPTHS_AWAY = 1.5
_WIDEST_PLAN = 100_000


def plan_problems(basin: Basin, limits: Limits) -> list[Problem]:
    goafs = basin.goafs
    problems = [problem for panel in goafs.panels for problem in _of_panel(panel, limits)]
    for index in np.flatnonzero(basin.narrow).tolist():
        message = _(
            "The offsets take over half the width of panel {name}, so its trough hangs on s/H. "
            "Buildings are graded on the worse of the results with and without offsets."
        )
        problems.append(Problem("narrow-panel", message.format(name=goafs.panels[index].name)))
    for index in range(len(goafs.panels)):
        problems += _of_neighbours(goafs, index, limits)
    for group in np.flatnonzero(np.bincount(goafs.group) > 1):
        names = name_list(goafs.panels[k].name for k in np.flatnonzero(goafs.group == group))
        message = _("Panels {names} form one goaf, so their shared edges have no offset.")
        problems.append(Problem("one-goaf", message.format(names=names), "notice"))
    if np.ptp(shapely.get_coordinates(goafs.outlines), axis=0).max() > _WIDEST_PLAN:
        message = _(
            "The panels lie over 100 km apart. Check for swapped north and east, or for a zone "
            "number that only some coordinates have."
        )
        problems.append(Problem("panels-far-apart", message))
    return problems


def why_far(goafs: Goafs, points: Floats) -> str:
    """The likely cause if no point is within reach of any panel, and otherwise nothing."""

    def nearest(positions: Floats) -> tuple[float, bool]:
        cloud = shapely.multipoints(positions)
        distances = shapely.distance(goafs.outlines, cloud)
        depths = np.array([panel.seam.depth for panel in goafs.panels])
        return distances.min(), (distances < _DEPTHS_AWAY * depths).any()

    distance, is_near = nearest(points)
    if is_near:
        return ""
    if nearest(points[:, ::-1])[1]:
        cause = _(
            "The nearest is {distance:,.0f} m away. North and east seem to be swapped: in survey "
            "files X is north, while in drawings x is east."
        )
    else:
        cause = _(
            "The nearest is {distance:,.0f} m away. Check that north and east are not swapped, "
            "and that points and panels use the same grid and zone number."
        )
    return cause.format(distance=distance)


def building_problems(goafs: Goafs, points: Floats) -> list[Problem]:
    if not len(points) or not (cause := why_far(goafs, points)):
        return []
    message = _("Every building is far from every panel. {cause}").format(cause=cause)
    return [Problem("buildings-far", message)]


def _of_panel(panel: Panel, limits: Limits) -> Iterator[Problem]:
    seam, theta, name = panel.seam, panel.parameters.theta, panel.name
    if (ratio := seam.depth / seam.thickness) < limits["least_depth_ratio"]:
        message = _(
            "Panel {name} lies only {ratio:.0f} times its thickness deep. Steps, cracks or pits "
            "may form, which a smooth trough does not show."
        )
        yield Problem("shallow", message.format(name=name, ratio=ratio))
    if seam.dip > limits["steepest_dip"]:
        message = _(
            "Panel {name} dips more than {limit:g}°, where the method may not hold "
            "(an unconfirmed figure)."
        )
        yield Problem("steep", message.format(name=name, limit=limits["steepest_dip"]))
    low, high = (90 - limits[key] * seam.dip for key in ("theta_slope_high", "theta_slope_low"))
    if not low - limits["theta_margin"] <= theta <= high + limits["theta_margin"]:
        usual = usual_theta(seam.dip, limits)
        shift = seam.depth * abs(np.diff(np.tan(np.radians([90 - theta, 90 - usual])))[0])
        message = _(
            "θ of panel {name} is {theta:g}°, but a dip of {dip:g}° suggests about {usual:.0f}°. "
            "The difference moves the trough by {shift:.0f} m."
        )
        yield Problem(
            "unusual-theta",
            message.format(name=name, theta=theta, dip=seam.dip, usual=usual, shift=shift),
        )
    if panel.source == "assumed":
        message = _("Panel {name} still has stand-in values. Check them, then confirm them.")
        yield Problem("assumed-values", message.format(name=name))
    if bool(panel.start) != bool(panel.mining.advance_rate):
        message = _("Panel {name} needs both a start date and an advance rate to be shown in time.")
        yield Problem("half-dated", message.format(name=name), "notice")


def usual_theta(dip: float, limits: Limits) -> float:
    return 90 - limits["theta_slope"] * dip


def _of_neighbours(goafs: Goafs, index: int, limits: Limits) -> Iterator[Problem]:
    """At most one problem of each kind, however many panels are near."""
    found = {}
    for other in goafs.earlier_within(index, limits["narrow_pillar"]):
        if problem := _of_pair(goafs, other, index, limits):
            found[problem.code] = problem
    return iter(found.values())


def _of_pair(goafs: Goafs, first: int, second: int, limits: Limits) -> Problem | None:
    earlier, later = goafs.panels[first], goafs.panels[second]
    names = {"earlier": earlier.name, "later": later.name}
    one, other = goafs.outlines[first], goafs.outlines[second]
    if not (one & other).buffer(-DRAWING_ERROR / 2).is_empty:
        before, after = earlier.parameters, later.parameters
        if after.q > before.q or after.tan_beta > before.tan_beta:
            message = _(
                "Panel {later} overlaps {earlier} in plan, and their troughs are added. Its own "
                "q and tanβ should be those of repeated mining."
            )
            return Problem("repeated-mining", message.format(**names), "notice")
        message = _(
            "Panel {later} overlaps {earlier} in plan, and their troughs are added. Repeated "
            "mining raises q and tanβ: give {later} its own parameters."
        )
        return Problem("repeated-mining", message.format(**names))
    gap = one.distance(other)
    if goafs.group[first] == goafs.group[second] and not (
        gap := goafs.pillar_between(first, second, limits["narrow_pillar"])
    ):
        return None
    if goafs.in_one_seam(first, second):
        message = _(
            "The {gap:.0f} m pillar between {earlier} and {later} is taken to stand. If it may be "
            "crushed, enter its width as the crushed pillar of {later}."
        )
        return Problem("narrow-pillar", message.format(gap=gap, **names), "notice")
    if gap <= DRAWING_ERROR:
        message = _(
            "Panels {earlier} and {later} touch in plan but not in depth, so both keep their "
            "offsets. If they are one goaf, check their mean depths."
        )
        return Problem("touching-apart", message.format(**names))
    return None
