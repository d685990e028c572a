"""Ground movement as plain tables, for the window, workbooks and reports."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from geoopt_gui.export.ground.plan import SYNTHETIC_NOTE, panels_table
from geoopt_gui.export.sheet_charts import Chart
from geoopt_gui.export.sheets import SheetTable, write_workbook
from geoopt_gui.ground.assessment import Assessment
from geoopt_gui.ground.objects.damage import GRADES, grade_limits
from geoopt_gui.ground.trough import fields
from geoopt_gui.ground.trough.extremes import SOUGHT
from geoopt_gui.ground.trough.fields import ALL_QUANTITIES, QUANTITIES, Quantity
from geoopt_gui.ground.trough.sections import TITLES, line_azimuth
from geoopt_gui.i18n import N_, _
from geoopt_gui.progress import Job

_HECTARE = 10_000
_WITHOUT_OFFSETS = N_("{quantity}, without offsets")


class Listing:
    """Builds a table whose columns have both a stable key and a translated header."""

    def __init__(self) -> None:
        self.columns: dict[str, Any] = {}
        self._headers: dict[str, str] = {}
        self._formats: dict[str, str] = {}

    def add(self, key: str, header: str, values: Any, number_format: str = "") -> None:
        self.columns[key], self._headers[key] = values, header
        if number_format:
            self._formats[header] = number_format

    def add_quantity(self, key: str, quantity: Quantity, values: Any, wording: str = "") -> None:
        name = _(wording).format(quantity=_(quantity.label)) if wording else _(quantity.label)
        self.add(key, f"{name} ({quantity.unit})", values, decimals_format(quantity.decimals))

    def add_positions(self, points: Any) -> None:
        self.add("north", _("North (m)"), points[:, 1], "0.00")
        self.add("east", _("East (m)"), points[:, 0], "0.00")

    def frame(self) -> pd.DataFrame:
        return pd.DataFrame(self.columns)

    def table(self, name: str, *notes: str) -> SheetTable:
        frame = self.frame().rename(columns=self._headers)
        return SheetTable(name, frame, tuple(filter(None, notes)), self._formats)


def decimals_format(decimals: int) -> str:
    return f"0.{'0' * decimals}".rstrip(".")


def write_ground_workbook(assessment: Assessment, path: str | Path) -> Job[None]:
    yield from write_workbook(path, ground_tables(assessment))


def ground_tables(assessment: Assessment) -> list[SheetTable]:
    mark = _(SYNTHETIC_NOTE) if assessment.site.synthetic else ""
    state = state_text(assessment)
    tables = [
        SheetTable(_("Ground notes"), pd.DataFrame({_("Note"): notes(assessment)})),
        panels_table(assessment.site),
        extremes_listing(assessment).table(_("Extremes"), mark, state),
        areas_listing(assessment).table(_("Areas"), mark, state),
    ]
    if assessment.damage:
        tables.append(damage_listing(assessment).table(_("Buildings"), mark, damage_text()))
    for key, section in assessment.sections.items():
        note = _("Values are taken along the line, at an azimuth of {azimuth:.1f}°.")
        note = note.format(azimuth=line_azimuth(section.points))
        table = _section_listing(assessment, key).table(_(TITLES[key]), mark, note)
        tables.append(replace(table, charts=_section_charts()))
    return tables


def state_text(assessment: Assessment) -> str:
    view = assessment.view
    when = _("The trough on {day}.").format(day=view.day) if view.day else _("The settled trough.")
    if view.azimuth is None:
        return when + " " + _("Values are those of the worst direction.")
    return (
        when + " " + _("Values are along an azimuth of {azimuth:g}°.").format(azimuth=view.azimuth)
    )


def damage_text() -> str:
    return _(
        "Grades are for brick-concrete buildings, from the worst state as the faces advance, in "
        "any direction. The worst of strain, curvature and tilt decides (an unconfirmed rule)."
    )


def notes(assessment: Assessment) -> list[str]:
    """All that must travel with the numbers: conventions, limits used and every problem."""
    limits = [
        _("{quantity}: grades I, II and III end at {limits}.").format(
            quantity=QUANTITIES[name].caption, limits=", ".join(f"{limit:g}" for limit in row)
        )
        for name, row in zip(fields.DEFORMATIONS, grade_limits(assessment.limits), strict=True)
    ]
    return [
        *([_(SYNTHETIC_NOTE)] if assessment.site.synthetic else []),
        _(
            "Probability integral method. Subsidence is positive down, curvature is positive when "
            "convex, and strain is positive in tension."
        ),
        state_text(assessment),
        damage_text(),
        *limits,
        *map(str, assessment.problems),
    ]


def extremes_listing(assessment: Assessment) -> Listing:
    listing, found = Listing(), assessment.trough.extremes
    kinds = [QUANTITIES[it.quantity] for it in SOUGHT.values()]

    def values(extremes: Mapping[str, Any]) -> list[float]:
        pairs = zip(extremes.values(), kinds, strict=True)
        return [round(it.value, kind.decimals + 1) + 0.0 for it, kind in pairs]

    listing.add("quantity", _("Largest"), [_(it.label) for it in SOUGHT.values()])
    listing.add("value", _("Value"), values(found), "General")
    if other := assessment.without_offsets:
        listing.add("without_offsets", _("Without offsets"), values(other.extremes), "General")
    listing.add("unit", _("Unit"), [kind.unit for kind in kinds])
    listing.add_positions(np.array([(it.east, it.north) for it in found.values()]))
    return listing


def areas_listing(assessment: Assessment) -> Listing:
    """The first row is all affected land, and the rest are the bands that make it up."""
    listing, depths = Listing(), list(assessment.trough.areas)
    bands = [f"{low:g} – {high:g}" for low, high in pairwise(depths)]
    names = [_("All over {depth:g}").format(depth=depths[0]), *bands, f"> {depths[-1]:g}"]
    listing.add("band", _("Subsidence (mm)"), names)
    for key, header, trough in (
        ("hectares", _("Area (ha)"), assessment.trough),
        ("without_offsets", _("Without offsets (ha)"), assessment.without_offsets),
    ):
        if trough:
            above = np.array(list(trough.areas.values())) / _HECTARE
            listing.add(key, header, np.append(above[0], -np.diff(above, append=0)), "0.00")
    return listing


def damage_listing(assessment: Assessment) -> Listing:
    listing, buildings, damage = Listing(), assessment.site.buildings, assessment.damage
    assert damage is not None
    grades = np.array(GRADES)
    labels = np.array([_(QUANTITIES[name].label) for name in fields.DEFORMATIONS])
    listing.add("name", _("Name"), buildings.names)
    listing.add("grade", _("Grade"), grades[damage.grade])
    listing.add("decided_by", _("Decided by"), labels[damage.decided_by])
    listing.add("final_grade", _("Final grade"), grades[damage.final_grade])
    if damage.final_without_offsets is not None:
        listing.add(
            "grade_with_offsets", _("Grade with offsets"), grades[damage.grade_with_offsets]
        )
    if damage.chances is not None:
        for grade, chances in zip(GRADES[1:], damage.chances, strict=True):
            listing.add(f"chance_{grade}", _("Chance ≥ {grade}").format(grade=grade), chances, "0%")
    for name, values in zip(fields.DEFORMATIONS, damage.worst, strict=True):
        listing.add_quantity(f"worst_{name}", QUANTITIES[name], values, N_("{quantity}, worst"))

    azimuth = assessment.view.azimuth
    final = fields.all_quantities(damage.final, azimuth)
    for key, quantity in ALL_QUANTITIES.items():
        listing.add_quantity(key, quantity, final[key], N_("{quantity}, final"))
    if damage.final_without_offsets is not None:
        subsidence = damage.final_without_offsets[fields.W]
        listing.add_quantity("W_without_offsets", QUANTITIES["W"], subsidence, _WITHOUT_OFFSETS)
    if assessment.buildings_on_day is not None:
        for key, values in fields.quantities(assessment.buildings_on_day, azimuth).items():
            wording = N_("{quantity}, on the day")
            listing.add_quantity(f"{key}_on_day", QUANTITIES[key], values, wording)
    listing.add_positions(buildings.positions)
    return listing


def _section_charts() -> tuple[Chart, ...]:
    """The five quantities follow the distance, north and east."""
    return tuple(
        Chart("lines", _(it.label), 0, [place], it.caption, downward=key == "W")
        for place, (key, it) in enumerate(QUANTITIES.items(), 3)
    )


def _section_listing(assessment: Assessment, name: str) -> Listing:
    listing, section = Listing(), assessment.sections[name]
    listing.add("distance", _("Distance (m)"), section.distances, "0.0")
    listing.add_positions(section.points)
    for key, quantity in QUANTITIES.items():
        listing.add_quantity(key, quantity, section.values[key])
    for key, (low, high) in (section.band or {}).items():
        listing.add_quantity(f"{key}_low", QUANTITIES[key], low, N_("{quantity}, 5th percentile"))
        listing.add_quantity(
            f"{key}_high", QUANTITIES[key], high, N_("{quantity}, 95th percentile")
        )
    for key, values in (section.without_offsets or {}).items():
        listing.add_quantity(f"{key}_without_offsets", QUANTITIES[key], values, _WITHOUT_OFFSETS)
    return listing
