"""What an engineer should know before trusting a plan's results."""

from collections.abc import Iterator

import numpy as np
import shapely

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.extraction import extraction_problems
from geoopt_gui.ground.limits import Limits, usual_theta
from geoopt_gui.ground.trough.face import Face
from geoopt_gui.ground.trough.goaf import Goafs
from geoopt_gui.ground.trough.placed import DRAWING_ERROR
from geoopt_gui.ground.trough.readings import Readings
from geoopt_gui.i18n import _, name_list, prose
from geoopt_gui.problems import Problem

_DEPTHS_AWAY = 1.5
_WIDEST_PLAN = 100_000


def plan_problems(readings: Readings) -> list[Problem]:
    goafs, limits = readings.standing, readings.limits
    problems = [it for face in goafs.faces for it in _of_panel(face, limits)]
    problems += extraction_problems(readings.panels, limits)
    if readings.narrow:
        problems.append(_of_narrow_panels(readings))
    for index in range(len(goafs.panels)):
        near = goafs.earlier_within(index, limits["narrow_pillar"])
        pairs = filter(None, (_of_pair(readings, other, index) for other in near))
        # At most one of each kind, however many panels are near.
        problems += {problem.code: problem for problem in pairs}.values()
    for group in np.flatnonzero(np.bincount(goafs.group) > 1):
        names = name_list(goafs.panels[k].name for k in np.flatnonzero(goafs.group == group))
        message = _(
            "Panels {names} form one goaf, so their shared edges have no offset. A pillar of up "
            "to {width:g} m between them counts as goaf."
        )
        text = message.format(names=names, width=limits["crushed_pillar"])
        problems.append(Problem("one-goaf", text, "notice"))
    if np.ptp(shapely.get_coordinates(goafs.outlines), axis=0).max() > _WIDEST_PLAN:
        message = _("The panels lie over 100 km apart.")
        advice = _(
            "Check for swapped north and east, or for a zone number that only some coordinates "
            "have."
        )
        problems.append(Problem("panels-far-apart", message, advice=advice))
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


def _of_narrow_panels(readings: Readings) -> Problem:
    names = name_list(readings.standing.panels[index].name for index in readings.narrow)
    cause = _("The two offsets take over half the width of {names}, so the trough hangs on s/H.")
    outcome = {
        "both": _("Every result is the worse of those with and without offsets."),
        "kept": _("You chose to keep the offsets, wherever they leave something of the goaf."),
        "dropped": _("You chose to leave the offsets out."),
    }[readings.assumptions.offsets]
    return Problem("narrow-panel", prose([cause.format(names=names), outcome]))


def _of_panel(face: Face, limits: Limits) -> Iterator[Problem]:
    panel, frame = face.panel, face.frame
    seam, theta, name = panel.seam, panel.parameters.theta, panel.name
    cover = frame.depth(frame.outline.bounds[3])
    if (ratio := cover / seam.thickness) < limits["least_depth_ratio"]:
        message = _(
            "The least cover over panel {name} is {cover:.0f} m, only {ratio:.0f} times its "
            "thickness. Steps, cracks or pits may form, which a smooth trough does not show."
        )
        yield Problem("shallow", message.format(name=name, cover=cover, ratio=ratio))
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
    if panel.stand_ins:
        message = _("Panel {name} still has stand-in values.").format(name=name)
        yield Problem("assumed-values", message, advice=_("Check them, then confirm them."))
    if not face.schedule and (panel.first_day or panel.mining.advance_rate):
        message = _("Panel {name} needs both a start date and an advance rate to be shown in time.")
        yield Problem("half-dated", message.format(name=name), "notice")


def _of_pair(readings: Readings, first: int, second: int) -> Problem | None:
    goafs, limits = readings.standing, readings.limits
    earlier, later = goafs.panels[first], goafs.panels[second]
    names = {"earlier": earlier.name, "later": later.name}
    one, other = goafs.outlines[first], goafs.outlines[second]
    if goafs.overlap(first, second):
        if goafs.is_same_coal(first, second):
            message = _(
                "Panels {earlier} and {later} claim the same {area:,.0f} m² of coal, which is "
                "mined once."
            ).format(area=(one & other).area, **names)
            advice = _("If they are two slices or two seams, name those.")
            return Problem("mined-once", message, advice=advice)
        before, after = earlier.parameters, later.parameters
        if after.q > before.q or after.tan_beta > before.tan_beta:
            message = _(
                "Panel {later} overlaps {earlier} in plan, and their troughs are added. Its own "
                "q and tanβ should be those of repeated mining."
            )
            return Problem("repeated-mining", message.format(**names), "notice")
        message = _(
            "Panel {later} overlaps {earlier} in plan, and their troughs are added. Repeated "
            "mining raises q and tanβ."
        )
        advice = _("Give {later} its own parameters.").format(**names)
        return Problem("repeated-mining", message.format(**names), advice=advice)
    gap = one.distance(other)
    if goafs.group[first] == goafs.group[second] and not (
        gap := goafs.pillar_between(first, second, limits["narrow_pillar"])
    ):
        return None
    if goafs.in_one_seam(first, second):
        if not readings.has_doubtful_pillars:
            return None
        cause = _("The {gap:.0f} m pillar between {earlier} and {later} may stand or be crushed.")
        outcome = {
            "both": _("Every result is the worse of the two."),
            "standing": _("You chose that it stands."),
            "crushed": _("You chose that it is crushed."),
        }[readings.assumptions.pillars]
        text = prose([cause.format(gap=gap, **names), outcome])
        if readings.assumptions.pillars == "both":
            return Problem("narrow-pillar", text, advice=_("Say which holds, if you know."))
        return Problem("narrow-pillar", text, "notice")
    is_named = earlier.seam_name and later.seam_name
    if gap <= max(DRAWING_ERROR, limits["crushed_pillar"]) and not is_named:
        message = _(
            "Panels {earlier} and {later} touch in plan but not in depth, so both keep their "
            "offsets."
        )
        advice = _("If they are one goaf, check their mean depths.")
        return Problem("touching-apart", message.format(**names), advice=advice)
    return None
