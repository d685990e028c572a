"""Every protected object, with its grade or its verdict."""

import numpy as np

from geoopt_gui.export.report.blocks import Blocks, Figure, Subheading, Text, drawing
from geoopt_gui.export.table import listing_table
from geoopt_gui.ground.assessment import Assessment
from geoopt_gui.ground.objects.damage import UNGRADED
from geoopt_gui.ground.objects.kinds import GRADES
from geoopt_gui.ground.trough.fields import PEAKS
from geoopt_gui.i18n import _
from geoopt_gui.views.ground import buildings, lines, trough
from geoopt_gui.views.ground.listing import Listing
from geoopt_gui.views.report import MOST_BUILDINGS_IN_CHAPTER

_MOST_LINES_DRAWN = 4
_VERDICTS = (
    *("kind", "floor_area", "grade", "why_ungraded", "decided_by", "treatment", "final_grade"),
    *(f"chance_{grade}" for grade in GRADES[1:]),
)
_VALUES = ("W", *(f"worst_{name}" for name in PEAKS))


def chapter(ground: Assessment, has_appendix: bool) -> Blocks:
    if ground.damage:
        yield from _buildings(ground, has_appendix)
    if ground.lines:
        yield from _lines(ground)
    if towers := ground.towers:
        yield Subheading(_("Towers"))
        yield Text(lines.towers_text())
        listing = lines.towers_listing(ground)
        yield listing_table(listing.without("north", "east", "tilt_azimuth"), _("Every tower"))
        if towers.spans:
            yield listing_table(lines.spans_listing(ground), _("Spans"), keys=3)


def every_building(ground: Assessment) -> Blocks:
    if len(ground.site.buildings.names) > MOST_BUILDINGS_IN_CHAPTER:
        listing = _worst_first(ground).only("name", *_VERDICTS, *_VALUES)
        yield listing_table(listing, _("Buildings, the worst damaged first"), _grades_note())


def _buildings(ground: Assessment, has_appendix: bool) -> Blocks:
    yield Subheading(_("Buildings"))
    yield listing_table(buildings.grades_listing(ground), _("Buildings by grade"))
    yield Figure(_("Damage zones and buildings"), [drawing("map", ground, "zones")], "map")
    yield listing_table(trough.zones_listing(ground), _("Damage zones"), trough.zones_text())
    if len(ground.site.buildings.names) <= MOST_BUILDINGS_IN_CHAPTER:
        listing, caption = _worst_first(ground), _("Buildings, the worst damaged first")
        yield listing_table(listing.only("name", *_VERDICTS), caption, _grades_note())
        yield listing_table(
            listing.only("name", *_VALUES), _("Movement and deformation at each building")
        )
    elif has_appendix:
        yield Text(_("The appendix “Every building” gives the grade and the treatment of each."))


def _lines(ground: Assessment) -> Blocks:
    yield Subheading(_("Roads and other lines"))
    yield Text(lines.lines_text())
    yield listing_table(lines.lines_listing(ground), _("The largest values along each line"))
    yield listing_table(lines.stretches_listing(ground.lines), _("Stretches over a limit"), keys=2)
    moved = [it for it in ground.lines if it.settled["W"].max() > ground.limits["affected_W"]]
    moved.sort(key=lambda it: (-it.length_over, -it.settled["W"].max()))
    if len(moved) > _MOST_LINES_DRAWN:
        yield Text(_("The figures show the lines that are affected most."))
    for line in moved[:_MOST_LINES_DRAWN]:
        over = (it.quantity for it in line.stretches)
        keys = list(dict.fromkeys(["W", *over, "tilt_along", "strain_along"]))[:3]
        caption = _("{name}, by chainage").format(name=line.line.name)
        yield Figure(caption, [drawing("route", line, key) for key in keys], "strip")


def _worst_first(ground: Assessment) -> Listing:
    """Those with no grade follow the worst, so that they are not overlooked."""
    assert ground.damage
    listing, grades = buildings.damage_listing(ground), ground.damage.grade
    listing.add("treatment", _("Treatment"), np.array([*map(_, buildings.TREATMENTS), ""])[grades])
    ranks = np.where(grades == UNGRADED, len(GRADES) - 1.5, grades)
    return listing.in_order(np.argsort(-ranks, kind="stable"))


def _grades_note() -> str:
    return _("The grade and the worst values are reached as the faces advance.")
