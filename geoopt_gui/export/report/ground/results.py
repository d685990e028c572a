"""The trough in maps, sections and time, and under other scenarios."""

from collections.abc import Sequence

from geoopt_gui.export.report.blocks import Blocks, Figure, Subheading, Text, bullets, drawing
from geoopt_gui.export.table import listing_table
from geoopt_gui.ground.assessment import Assessment, Outcome
from geoopt_gui.ground.site import Site
from geoopt_gui.ground.trough.fields import QUANTITIES
from geoopt_gui.ground.trough.maps import SECTION_TITLES
from geoopt_gui.i18n import _, about, prose
from geoopt_gui.views.ground import scenarios as scenario_views
from geoopt_gui.views.ground import trough
from geoopt_gui.views.ground.listing import Listing


def maps(ground: Assessment, asked: Assessment | None) -> Blocks:
    yield Subheading(_("Largest values and areas"))
    yield Text(_("The values are those of the settled trough, each in its worst direction."))
    yield listing_table(_extremes(ground), _("The largest movements and deformations"))
    yield listing_table(trough.areas_listing(ground), _("Land by its subsidence"))
    yield Subheading(_("Maps"))
    for key, quantity in QUANTITIES.items():
        yield Figure(quantity.caption, [drawing("map", ground, key)], "map")
    if asked:
        yield Subheading(_("Another date or direction"))
        yield Text(trough.view_text(asked.view))
        yield listing_table(_extremes(asked), _("The largest movements and deformations"))
        for key in ("W", "strain"):
            yield Figure(QUANTITIES[key].caption, [drawing("map", asked, key)], "map")


def sections(ground: Assessment) -> Blocks:
    text = _(
        "The principal sections cross the trough of panel {name}. The map of subsidence shows "
        "their lines, with a cross at the start of each. Values are taken along the line."
    ).format(name=ground.readings.panels[ground.section_panel].name)
    yield Text(prose([text, *trough.section_key(ground.sections["strike"])]))
    for name, section in ground.sections.items():
        caption = _("{title}, at an azimuth of {azimuth:.0f}°")
        yield Figure(
            caption.format(title=_(SECTION_TITLES[name]), azimuth=section.azimuth),
            # One legend serves them all, and the tilt leaves room for it.
            [drawing("section", section, key, key == "tilt") for key in QUANTITIES],
            "half",
        )


def time(ground: Assessment) -> Blocks:
    if history := ground.history:
        text = _("The curves follow the point at north {north:.0f}, east {east:.0f}.")
        where = text.format(east=history.position[0], north=history.position[1])
        speed = history.values["speed"]
        fastest = _("It sinks fastest on {day}, by {speed:.1f} mm a day.").format(
            day=history.days[speed.argmax()], speed=speed.max()
        )
        yield Text(prose([where, *[fastest] * bool(round(speed.max(), 1))]))
        plots = [
            drawing("history", history, it, ground.view) for it in ("W", "speed", "tilt", "strain")
        ]
        yield Figure(_("The point against the date"), plots, "half")
    else:
        yield Text(_("No panel has both a start date and a rate of advance, so no dates follow."))
    if len(ground.stages) > 1:
        listing = trough.stages_listing(ground.stages).without("start", "end")
        yield listing_table(listing, _("Stage by stage"), trough.stages_text())


def scenarios(site: Site, outcomes: Sequence[Outcome]) -> Blocks:
    if not outcomes:
        return
    yield listing_table(scenario_views.changes_listing(site), _("Changes by scenario"), keys=2)
    notes = ((it.name, scenario_views.note_of(site, it)) for it in site.scenarios)
    yield from bullets(about(name, note) for name, note in notes if note)
    listing = scenario_views.comparison_listing(site, outcomes)
    yield listing_table(listing, _("The scenarios side by side"))


def _extremes(ground: Assessment) -> Listing:
    """The value's column names its reading, so the readings' own columns would only repeat it."""
    listing = trough.extremes_listing(ground).only(
        "quantity", "value", "unit", "reading", "north", "east"
    )
    listing.decimals |= {"north": 0, "east": 0}
    return listing
