"""What the prediction rests on: the mining conditions, the parameters, and the method."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from geoopt_gui.export.report import equations
from geoopt_gui.export.report.blocks import Blocks, Subheading, Text
from geoopt_gui.export.table import ExportTable, facts_table, listing_table
from geoopt_gui.ground.assessment import Assessment
from geoopt_gui.ground.limits import usual_theta
from geoopt_gui.ground.objects.kinds import GRADES
from geoopt_gui.ground.panel import DECLARATIONS, PARAMETERS, PART_OF, Panel
from geoopt_gui.ground.trough.basin import day_of
from geoopt_gui.ground.trough.uncertainty import BAND, SAMPLES, is_uncertain, sampled_values
from geoopt_gui.i18n import N_, _, name_list, prose, unit_caption
from geoopt_gui.settings import Declaration
from geoopt_gui.views.ground.limits import building_limits, figures, other_limits
from geoopt_gui.views.ground.listing import HECTARE, Listing

_SOURCES = {
    "typed": N_("Given with the plan"),
    "predicted": N_("Predicted from the face's conditions"),
    "fitted": N_("Fitted to a survey"),
}
_DECIMALS = {"q": 2, "b": 2, "tan_beta": 2, "s_over_H": 3, "theta": 1}
_STAND_IN = "*"


def stand_ins_text(panels: Iterable[Panel]) -> str:
    keys = {key for panel in panels for key in panel.stand_ins}
    return name_list(_(_declared(key).label) for key in PART_OF if key in keys)


def has_usual_theta(ground: Assessment) -> bool:
    """Whether some θ is the one that an inclined panel gets when none is given."""
    return any(
        it.seam.dip and np.isclose(it.parameters.theta, usual_theta(it.seam.dip, ground.limits))
        for it in ground.readings.panels
    )


def conditions(ground: Assessment) -> Blocks:
    panels = ground.readings.panels
    yield Text(
        _(
            "Panels assessed: {count:,}. The mean depth is {depth} m, the mining height "
            "{thickness} m and the dip {dip}°."
        ).format(
            count=len(panels),
            **{key: _span(panels, key) for key in ("depth", "thickness", "dip")},
        )
    )
    note = _("Lengths and areas are in plan, and north and east are those of the panel's centre.")
    yield listing_table(_geometry(ground), _("The panels"), note, _stand_in_note(panels))
    yield listing_table(_mining(ground), _("How and when the panels are mined"))


def parameters(ground: Assessment) -> Blocks:
    panels, listing = ground.readings.panels, Listing()
    yield Text(
        _(
            "The method takes five parameters: the subsidence factor q, the horizontal movement "
            "factor b, the tangent of the main influence angle tanβ, the offset of the inflection "
            "point over the depth s/H, and the propagation angle θ."
        )
    )
    listing.add("name", _("Panel"), [it.name for it in panels])
    for place, key in enumerate(PARAMETERS):
        listing.add(key, _caption(key), [_parameter_text(it, place) for it in panels])
    listing.add("offsets", _("Offsets by side (m)"), list(map(_offsets_text, panels)))
    listing.add("source", _("Source"), list(map(_source_text, panels)))
    spread = _("In brackets: the range that holds 90 % of the samples.")
    rule = _("Where θ equals 90° − {slope:g}α, it may come from that rule and not from a survey.")
    rule = rule.format(slope=ground.limits["theta_slope"]) * has_usual_theta(ground)
    notes = spread * is_uncertain(ground.readings), _stand_in_note(panels), rule
    yield listing_table(listing, _("The parameters of each panel"), prose(filter(None, notes)))


def method(ground: Assessment) -> Blocks:
    yield Subheading(_("The probability integral method"))
    yield Text(
        _(
            "A seam of mining height M (m), dip α and depth H gives the subsidence of full mining "
            "W₀ (mm) and the radius of main influence r:"
        )
    )
    yield equations.DEPTH_AND_RADIUS
    yield Text(
        _(
            "The computing area D is the goaf, shrunk by the offsets s and projected to the "
            "surface along θ. A point (x, y) of the surface sinks by:"
        )
    )
    yield equations.SUBSIDENCE
    yield Text(
        _(
            "Along a direction l, at an angle ψ to the rise of the seam, the tilt i, curvature K, "
            "horizontal movement U and strain ε are:"
        )
    )
    yield from (equations.TILT_AND_CURVATURE, equations.MOVEMENT_AND_STRAIN)
    yield Text(
        _(
            "On an inclined seam, r follows the depth. The panels' movements are added as vectors "
            "and tensors, and only then is the worst direction sought. Subsidence is positive "
            "down, curvature when convex, and strain in tension."
        )
    )
    if ground.readings.period():
        yield Text(
            _(
                "In time, each strip j of a panel adds its final movement from the day tⱼ on which "
                "it is mined, by Knothe's function with the time factor c:"
            )
        )
        yield equations.KNOTHE
    if is_uncertain(ground.readings):
        text = _("Bands and chances come from {count} samples of the parameters.")
        yield Text(text.format(count=SAMPLES))
    yield from _limits(ground)


def _limits(ground: Assessment) -> Blocks:
    yield Subheading(_("Limits"))
    yield Text(
        _(
            "A building's grade is the worst over its footprint, in any direction, as the faces "
            "advance. The worst of strain, curvature and tilt decides."
        )
    )
    grades = [_("Grade {grade}").format(grade=it) for it in GRADES]
    rows = [
        (
            row.title,
            *("–" if it is None else f"≤ {it:g}" for it in row.values),
            f"> {max(filter(None, row.values)):g}",
        )
        for row in building_limits(ground.site)
        if any(row.values)
    ]
    frame = pd.DataFrame(rows, columns=[_("Structure and quantity"), *grades])
    yield ExportTable(_("Limits of the grades"), frame)
    changed = (row for row in figures(ground.site) if row.keys[0] in ground.site.limits)
    own = [
        (row.title, f"{row.values[0]:g}")
        for row in (*other_limits(ground.site), *changed)
        if row.values[0] is not None
    ]
    yield facts_table(_("Limits and figures that were set for this project"), own)


def _geometry(ground: Assessment) -> Listing:
    goafs, panels, listing = ground.readings.standing, ground.readings.panels, Listing()
    listing.add("name", _("Panel"), [it.name for it in panels])
    seams = (name_list(filter(None, (it.seam_name, it.slice_name))) for it in panels)
    listing.add("seam", _("Seam"), list(seams))
    boxes = [np.array(it.minimum_rotated_rectangle.exterior.coords)[:3] for it in goafs.outlines]
    widths, lengths = np.sort(np.linalg.norm(np.diff(boxes, axis=1), axis=2)).T
    listing.add("length", _("Length (m)"), lengths, 0)
    listing.add("width", _("Width (m)"), widths, 0)
    listing.add("area", _("Area (hm²)"), [it.area / HECTARE for it in goafs.outlines], 2)
    for key in ("depth", "thickness", "dip", "strike_azimuth"):
        listing.add(key, _caption(key), [_marked(it, key, f"{it.value(key):.4g}") for it in panels])
    listing.add_positions([it.centroid.coords[0] for it in goafs.outlines])
    listing.decimals |= {"north": 0, "east": 0}
    return listing


def _mining(ground: Assessment) -> Listing:
    faces, panels, listing = ground.readings.standing.faces, ground.readings.panels, Listing()
    listing.add("name", _("Panel"), [it.name for it in panels])
    for key in ("method", "undermining", "advance"):
        choices = _declared(key).choices
        listing.add(key, _caption(key), [_(choices[it.value(key)]) for it in panels])
    for key in ("equivalent_height", "recovery"):
        listing.add(key, _caption(key), np.array([it.value(key) for it in panels], float))
    for key, header, end in (("start", _("Starts"), 0), ("end", _("Ends"), -1)):
        listing.add(
            key, header, [it.schedule and str(day_of(it.schedule.days[end])) for it in faces]
        )
    rates = np.array([it.schedule and it.schedule.rate for it in faces], float)
    listing.add("rate", _caption("advance_rate"), rates, 1)
    factors = np.array([it.schedule and it.time_factor for it in faces], float)
    listing.add("time_factor", _caption("time_factor"), factors, 4)
    return listing


def _parameter_text(panel: Panel, place: int) -> str:
    key, samples = PARAMETERS[place], sampled_values(panel)[:, place]
    text = _marked(panel, key, f"{panel.value(key):.4g}")
    if not np.ptp(samples):
        return text
    low, high = (f"{it:z.{_DECIMALS[key]}f}" for it in np.quantile(samples, BAND))
    return f"{text}\n({low} – {high})"


def _offsets_text(panel: Panel) -> str:
    given = ((key, it) for key, it in panel.offsets if it is not None)
    return "\n".join(f"{_(_declared(key).label)} {it:.4g}" for key, it in given)


def _source_text(panel: Panel) -> str:
    if panel.source == "typed" and set(PARAMETERS) <= set(panel.stand_ins):
        return _("Stand-ins")
    return _(_SOURCES[panel.source])


def _stand_in_note(panels: Sequence[Panel]) -> str:
    has_any = any(it.stand_ins for it in panels)
    return _("{mark} marks a stand-in.").format(mark=_STAND_IN) if has_any else ""


def _marked(panel: Panel, key: str, text: str) -> str:
    return text + _STAND_IN * (key in panel.stand_ins)


def _span(panels: Sequence[Panel], key: str) -> str:
    values = [it.value(key) for it in panels]
    return "–".join(dict.fromkeys(f"{it:.4g}" for it in (min(values), max(values))))


def _declared(key: str) -> Declaration:
    return DECLARATIONS[key]


def _caption(key: str) -> str:
    declared = _declared(key)
    return unit_caption(_(declared.label), declared.unit)
