"""The trough's extremes, areas, sections and course in time, and the notes that go with them."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from geoopt_gui.ground.assessment import Assessment, View
from geoopt_gui.ground.contours import areas_by_depth, zone_areas
from geoopt_gui.ground.objects.kinds import GRADES
from geoopt_gui.ground.scenarios.changes import scenario_of
from geoopt_gui.ground.timeline import PointHistory, Stage
from geoopt_gui.ground.trough.extremes import EXTREMES
from geoopt_gui.ground.trough.fields import ALL_QUANTITIES, QUANTITIES, Quantity
from geoopt_gui.ground.trough.maps import Section
from geoopt_gui.i18n import N_, _, prose
from geoopt_gui.views.ground.buildings import grade_counts
from geoopt_gui.views.ground.listing import HECTARE, Listing, rounded

MU_PER_HECTARE = 15
HISTORY_QUANTITIES = {"W": QUANTITIES["W"], "speed": Quantity(N_("Speed of subsidence"), "mm/d", 2)}
HISTORY_QUANTITIES |= ALL_QUANTITIES


def readings_text(assessment: Assessment) -> str:
    """Which scenario and which readings of it every result rests on."""
    scenario, readings = scenario_of(assessment.site), assessment.readings
    sentences = [_("Scenario: {name}.").format(name=scenario.name)] if scenario else []
    titles = "; ".join(it.title for it in readings)
    if len(readings) > 1:
        sentences.append(
            _("Each value is the worse of these readings: {titles}.").format(titles=titles)
        )
    elif titles:
        sentences.append(_("The plan is read as: {titles}.").format(titles=titles))
    return prose([*sentences, *_cautions(assessment)])


def state_text(assessment: Assessment) -> str:
    return prose([view_text(assessment.view), readings_text(assessment)]).strip()


def view_text(view: View) -> str:
    when = _("The trough on {day}.").format(day=view.day) if view.day else _("The settled trough.")
    way = _("Values are those of the worst direction.")
    if view.azimuth is not None:
        way = _("Values are along an azimuth of {azimuth:g}°.").format(azimuth=view.azimuth)
    return prose([when, way])


def affected_land(assessment: Assessment) -> dict[str, float]:
    """The land that sinks by more than `depth` mm, in `hectares` and in `mu`."""
    depth = assessment.limits["affected_W"]
    hectares = assessment.grid.area_above(assessment.trough.values["W"], depth) / HECTARE
    return {"hectares": hectares, "mu": hectares * MU_PER_HECTARE, "depth": depth}


def headline(assessment: Assessment) -> str:
    deepest = assessment.trough.extremes["W"]
    text = _("Largest W {value:,.0f} mm").format(value=deepest.value)
    if title := assessment.readings[deepest.reading].title:
        text += f" ({title})"
    land = _("{hectares:,.1f} hm² ({mu:,.0f} mu) sinks over {depth:g} mm")
    parts = [text, land.format(**affected_land(assessment)), *_cautions(assessment)]
    return "  ·  ".join(parts)


def section_key(section: Section) -> Iterator[str]:
    """In words, since a legend would hide much of a small plot."""
    if section.band:
        yield _("Shaded: 90 % of the sampled troughs.")
    if section.by_reading:
        yield _("Solid: the worse reading at each point. Dashed: each reading by itself.")


def extremes_listing(assessment: Assessment) -> Listing:
    listing, trough, readings = Listing(), assessment.trough, assessment.readings
    kinds = [it.shown_as for it in EXTREMES.values()]
    worse = list(trough.extremes.values())
    listing.add("quantity", _("Largest"), [_(it.label) for it in kinds])
    listing.add("value", _("Value"), list(map(rounded, (it.value for it in worse), kinds)))
    listing.add("unit", _("Unit"), [kind.unit for kind in kinds])
    if readings[0].title:
        listing.add("reading", _("Plan read as"), [readings[it.reading].title for it in worse])
    listing.add_positions([(it.east, it.north) for it in worse])
    if len(readings) > 1:
        for reading, found in zip(readings, trough.by_reading, strict=True):
            values = list(map(rounded, (it.value for it in found.values()), kinds))
            listing.add(reading.key, reading.title.capitalize(), values)
    return listing


def areas_listing(assessment: Assessment) -> Listing:
    """The first row is all affected land, and the rest are the bands that make it up."""
    listing, areas = Listing(), areas_by_depth(assessment)
    depths, above = list(areas), np.array(list(areas.values()))
    bands = [f"{low:g} – {high:g}" for low, high in pairwise(depths)]
    names = [_("All over {depth:g}").format(depth=depths[0]), *bands, f"> {depths[-1]:g}"]
    listing.add("band", _("Subsidence (mm)"), names)
    _add_areas(listing, np.append(above[0], -np.diff(above, append=0)))
    return listing


def zones_text() -> str:
    return _("A zone is the land on which a brick-concrete building would reach that grade.")


def zones_listing(assessment: Assessment) -> Listing:
    listing, areas = Listing(), zone_areas(assessment)
    listing.add("grade", _("Damage zone"), list(areas))
    _add_areas(listing, -np.diff(list(areas.values()), append=0))
    return listing


def section_listing(section: Section) -> Listing:
    listing = Listing()
    listing.add("distance", _("Distance (m)"), section.distances, 1)
    listing.add_positions(section.points)
    for key, quantity in QUANTITIES.items():
        listing.add_quantity(key, quantity, section.values[key])
    for key, (low, high) in (section.band or {}).items():
        quantity = QUANTITIES[key]
        listing.add_quantity(f"{key}_low", quantity, low, N_("{quantity}, 5th percentile"))
        listing.add_quantity(f"{key}_high", quantity, high, N_("{quantity}, 95th percentile"))
    for title, profiles in section.by_reading.items():
        for key, quantity in QUANTITIES.items():
            header = f"{quantity.caption}, {title}"
            listing.add(header, header, profiles[key], quantity.decimals)
    return listing


def _cautions(assessment: Assessment) -> list[str]:
    has_stand_ins = any(panel.stand_ins for panel in assessment.site.panels)
    return [_("Some values are stand-ins.")] if has_stand_ins else []


def _add_areas(listing: Listing, square_metres: np.ndarray) -> None:
    listing.add("hectares", _("Area (hm²)"), square_metres / HECTARE, 2)
    listing.add("mu", _("Area (mu)"), square_metres / HECTARE * MU_PER_HECTARE, 1)


def history_text(history: PointHistory) -> str:
    speed, (east, north) = history.values["speed"], history.position
    where = _("North {north:.0f}, east {east:.0f}").format(north=north, east=east)
    if speed.max() < 0.005:
        return _("{where} does not sink in this period.").format(where=where)
    text = _("{where} sinks fastest on {day}, by {speed:.1f} mm a day.")
    return text.format(where=where, day=history.days[speed.argmax()], speed=speed.max())


def history_listing(history: PointHistory) -> Listing:
    listing = Listing()
    listing.add("date", _("Date"), [day.isoformat() for day in history.days])
    listing.add("days", _("Days"), [(day - history.days[0]).days for day in history.days], 0)
    for key, quantity in HISTORY_QUANTITIES.items():
        listing.add_quantity(key, quantity, history.values[key])
    return listing


def stages_text() -> str:
    return _(
        "Each row holds the largest settled values, and the grades, that are reached once that "
        "panel and all before it are mined."
    )


def stages_listing(stages: Sequence[Stage]) -> Listing:
    listing = Listing()
    listing.add("panel", _("Panel"), [it.name for it in stages])
    if any(it.first_day for it in stages):
        listing.add("start", _("Starts"), [str(it.first_day or "") for it in stages])
        listing.add("end", _("Ends"), [str(it.last_day or "") for it in stages])
    counts = [grade_counts(it.grades) for it in stages if it.grades is not None]
    for grade, column in zip(GRADES, np.transpose(counts), strict=False):
        listing.add(f"grade_{grade}", _("Grade {grade} (buildings)").format(grade=grade), column, 0)
    for key, kind in EXTREMES.items():
        values = [it.extremes[key].value if it.extremes else 0.0 for it in stages]
        listing.add_quantity(key, kind.shown_as, values)
    return listing
