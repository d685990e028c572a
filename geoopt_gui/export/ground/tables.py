"""Ground movement as worksheets."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd

from geoopt_gui.export.ground.plan import SYNTHETIC_NOTE, part_table
from geoopt_gui.export.sheets import write_workbook
from geoopt_gui.export.table import Chart, ExportTable, listing_table
from geoopt_gui.ground.assessment import Assessment, Outcome, compare_scenarios
from geoopt_gui.ground.objects.kinds import LINE_QUANTITIES
from geoopt_gui.ground.site import Site
from geoopt_gui.ground.trough.fields import QUANTITIES, Quantity
from geoopt_gui.ground.trough.maps import SECTION_TITLES
from geoopt_gui.i18n import _
from geoopt_gui.progress import Job, within
from geoopt_gui.views.ground import buildings, lines, scenarios, trough
from geoopt_gui.views.ground.limits import limit_sentences
from geoopt_gui.views.ground.listing import Listing

_MOST_LINE_SHEETS = 10


def write_ground_workbook(assessment: Assessment, path: str | Path) -> Job[None]:
    outcomes: Sequence[Outcome] = ()
    if assessment.site.scenarios:
        outcomes = yield from within(compare_scenarios(assessment.site), 0, 0.5)
    yield from within(write_workbook(path, ground_tables(assessment, outcomes)), 0.5, 1)


def ground_tables(assessment: Assessment, outcomes: Sequence[Outcome] = ()) -> list[ExportTable]:
    site, state = assessment.site, trough.state_text(assessment)
    results = [
        listing_table(trough.extremes_listing(assessment), _("Extremes"), state),
        listing_table(trough.areas_listing(assessment), _("Areas"), state),
        *_summary_tables(assessment),
        *_scenario_tables(site, outcomes),
        *_detailed_tables(assessment),
    ]
    marks = (_(SYNTHETIC_NOTE),) if site.synthetic else ()
    return [
        ExportTable(_("Ground notes"), pd.DataFrame({_("Note"): notes(assessment)})),
        part_table(site, "panels"),
        *(replace(it, notes=(*marks, *it.notes)) for it in results),
    ]


def notes(assessment: Assessment) -> list[str]:
    """All that must travel with the numbers: conventions, limits used and every problem."""
    return [
        *([_(SYNTHETIC_NOTE)] if assessment.site.synthetic else []),
        _(
            "Probability integral method. Subsidence is positive down, curvature is positive when "
            "convex, and strain is positive in tension."
        ),
        trough.state_text(assessment),
        buildings.damage_text(),
        *limit_sentences(assessment.site),
        *map(str, assessment.problems),
    ]


def _table(assessment: Assessment, listing: Listing, name: str, note: str = "") -> ExportTable:
    return listing_table(listing, name, note, trough.readings_text(assessment))


def _summary_tables(assessment: Assessment) -> Iterator[ExportTable]:
    table = partial(_table, assessment)
    if assessment.zones is not None:
        yield table(trough.zones_listing(assessment), _("Damage zones"), trough.zones_text())
    if assessment.damage:
        yield table(buildings.grades_listing(assessment), _("Buildings by grade"))
    if assessment.lines:
        yield table(lines.lines_listing(assessment), _("Lines"), lines.lines_text())
    if any(it.stretches for it in assessment.lines):
        yield table(lines.stretches_listing(assessment.lines), _("Stretches over a limit"))
    if assessment.towers:
        yield table(lines.towers_listing(assessment), _("Towers"), lines.towers_text())
    if assessment.towers and assessment.towers.spans:
        yield table(lines.spans_listing(assessment), _("Spans"), lines.towers_text())
    if len(assessment.stages) > 1:
        yield table(trough.stages_listing(assessment.stages), _("Stages"), trough.stages_text())


def _scenario_tables(site: Site, outcomes: Sequence[Outcome]) -> Iterator[ExportTable]:
    if outcomes:
        yield listing_table(scenarios.comparison_listing(site, outcomes), _("Scenarios"))
        found = (f"{it.name}: {scenarios.note_of(site, it)}" for it in site.scenarios if it.note)
        yield listing_table(scenarios.changes_listing(site), _("Changes by scenario"), *found)


def _detailed_tables(assessment: Assessment) -> Iterator[ExportTable]:
    table = partial(_table, assessment)
    if assessment.damage:
        yield table(buildings.damage_listing(assessment), _("Buildings"), buildings.damage_text())
    if len(assessment.lines) > _MOST_LINE_SHEETS:
        yield table(lines.chainage_listing(assessment.lines), _("By chainage"))
    else:
        for number, movement in enumerate(assessment.lines, 1):
            listing = lines.chainage_listing([movement])
            name = _("Line {number} {name}").format(number=number, name=movement.line.name)
            charts = _charts(listing, "chainage", LINE_QUANTITIES)
            yield replace(table(listing, name, lines.lines_text()), charts=charts)
    if history := assessment.history:
        listing, note = trough.history_listing(history), trough.history_text(history)
        shown = {key: trough.HISTORY_QUANTITIES[key] for key in ("W", "speed", "tilt", "strain")}
        charts = _charts(listing, "days", shown)
        yield replace(table(listing, _("Against time"), note), charts=charts)
    for key, section in assessment.sections.items():
        note = _("Values are taken along the line, at an azimuth of {azimuth:.1f}°.")
        listing, note = trough.section_listing(section), note.format(azimuth=section.azimuth)
        charts = _charts(listing, "distance", QUANTITIES)
        yield replace(table(listing, _(SECTION_TITLES[key]), note), charts=charts)


def _charts(listing: Listing, x: str, quantities: dict[str, Quantity]) -> tuple[Chart, ...]:
    keys = list(listing.columns)
    return tuple(
        Chart(
            "lines",
            _(it.label),
            keys.index(x),
            [keys.index(name) for name in (key, f"worst_{key}") if name in keys],
            it.caption,
            downward=key == "W",
        )
        for key, it in quantities.items()
    )
