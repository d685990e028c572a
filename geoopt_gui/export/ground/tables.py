"""Ground movement as worksheets."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from geoopt_gui.export.ground.plan import SYNTHETIC_NOTE, part_table
from geoopt_gui.export.sheets import write_workbook
from geoopt_gui.export.table import Chart, ExportTable, listing_table
from geoopt_gui.ground.assessment import Assessment
from geoopt_gui.ground.objects.kinds import LINE_QUANTITIES
from geoopt_gui.ground.outcomes import Outcome, compare_scenarios
from geoopt_gui.ground.trough.fields import QUANTITIES, Quantity
from geoopt_gui.ground.trough.sections import TITLES, line_azimuth
from geoopt_gui.i18n import _
from geoopt_gui.progress import Job, within
from geoopt_gui.views.ground import buildings, lines, scenarios, timeline, trough
from geoopt_gui.views.ground.limits import limit_sentences
from geoopt_gui.views.ground.listing import Listing

_MOST_LINE_SHEETS = 10


def write_ground_workbook(assessment: Assessment, path: str | Path) -> Job[None]:
    outcomes: Sequence[Outcome] = ()
    if assessment.site.scenarios:
        outcomes = yield from within(compare_scenarios(assessment.site), 0, 0.5)
    yield from within(write_workbook(path, ground_tables(assessment, outcomes)), 0.5, 1)


def ground_tables(assessment: Assessment, outcomes: Sequence[Outcome] = ()) -> list[ExportTable]:
    site = assessment.site
    marks = (_(SYNTHETIC_NOTE),) if site.synthetic else ()
    results = [
        *summary_tables(assessment, outcomes),
        *_object_tables(assessment),
        *_curve_tables(assessment),
    ]
    return [
        ExportTable(_("Ground notes"), pd.DataFrame({_("Note"): notes(assessment)})),
        part_table(site, "panels"),
        *(replace(it, notes=(*marks, *it.notes)) for it in results),
    ]


def summary_tables(assessment: Assessment, outcomes: Sequence[Outcome]) -> Iterator[ExportTable]:
    """Those that are short enough for a report."""
    site, state, basis = (
        assessment.site,
        trough.state_text(assessment),
        trough.readings_text(assessment),
    )
    yield listing_table(trough.extremes_listing(assessment), _("Extremes"), state)
    yield listing_table(trough.areas_listing(assessment), _("Areas"), state)
    if assessment.zones is not None:
        yield listing_table(
            trough.zones_listing(assessment), _("Damage zones"), trough.zones_text(), basis
        )
    if assessment.damage:
        yield listing_table(buildings.grades_listing(assessment), _("Buildings by grade"), basis)
    if assessment.lines:
        yield listing_table(lines.lines_listing(assessment), _("Lines"), lines.lines_text(), basis)
    if any(it.stretches for it in assessment.lines):
        yield listing_table(
            lines.stretches_listing(assessment.lines), _("Stretches over a limit"), basis
        )
    if towers := assessment.towers:
        yield listing_table(
            lines.towers_listing(assessment), _("Towers"), lines.towers_text(), basis
        )
        if towers.spans:
            yield listing_table(
                lines.spans_listing(assessment), _("Spans"), lines.towers_text(), basis
            )
    if len(assessment.stages) > 1:
        listing = timeline.stages_listing(assessment.stages)
        yield listing_table(listing, _("Stages"), timeline.stages_text(), basis)
    if outcomes:
        yield listing_table(scenarios.comparison_listing(site, outcomes), _("Scenarios"))
        found = (f"{it.name}: {scenarios.note_of(site, it)}" for it in site.scenarios if it.note)
        yield listing_table(scenarios.changes_listing(site), _("Changes by scenario"), *found)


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


def _object_tables(assessment: Assessment) -> Iterator[ExportTable]:
    basis = trough.readings_text(assessment)
    if assessment.damage:
        listing = buildings.damage_listing(assessment)
        yield listing_table(listing, _("Buildings"), buildings.damage_text(), basis)
    if len(assessment.lines) > _MOST_LINE_SHEETS:
        yield listing_table(lines.chainage_listing(assessment.lines), _("By chainage"), basis)
        return
    for number, movement in enumerate(assessment.lines, 1):
        listing = lines.chainage_listing([movement])
        name = _("Line {number} {name}").format(number=number, name=movement.line.name)
        table = listing_table(listing, name, lines.lines_text(), basis)
        yield replace(table, charts=_charts(listing, "chainage", LINE_QUANTITIES))


def _curve_tables(assessment: Assessment) -> Iterator[ExportTable]:
    basis = trough.readings_text(assessment)
    if history := assessment.history:
        listing = timeline.history_listing(history)
        table = listing_table(listing, _("Against time"), timeline.history_text(history), basis)
        shown = {key: timeline.HISTORY_QUANTITIES[key] for key in ("W", "speed", "tilt", "strain")}
        yield replace(table, charts=_charts(listing, "days", shown))
    for key, section in assessment.sections.items():
        note = _("Values are taken along the line, at an azimuth of {azimuth:.1f}°.")
        listing = trough.section_listing(section)
        table = listing_table(
            listing, _(TITLES[key]), note.format(azimuth=line_azimuth(section.points)), basis
        )
        yield replace(table, charts=_charts(listing, "distance", QUANTITIES))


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
