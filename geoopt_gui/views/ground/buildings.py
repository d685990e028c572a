"""Buildings one by one, and by grade."""

import numpy as np

from geoopt_gui.arrays import Floats, Ints
from geoopt_gui.ground.assessment import Assessment
from geoopt_gui.ground.objects.damage import UNGRADED, Damage
from geoopt_gui.ground.objects.footprints import lengths_of
from geoopt_gui.ground.objects.kinds import BRICK, GRADES
from geoopt_gui.ground.objects.misplaced import FAULTS
from geoopt_gui.ground.protected import Buildings
from geoopt_gui.ground.trough import fields
from geoopt_gui.ground.trough.extremes import EXTREMES
from geoopt_gui.ground.trough.fields import ALL_QUANTITIES, QUANTITIES
from geoopt_gui.i18n import N_, _
from geoopt_gui.views.ground.listing import Listing

_DAMAGE = (
    N_("Very slight or slight damage"),
    N_("Light damage"),
    N_("Moderate damage"),
    N_("Severe or extremely severe damage"),
)
TREATMENTS = (
    N_("None, or simple upkeep"),
    N_("Minor repair"),
    N_("Medium repair"),
    N_("Major repair, or rebuilding"),
)
_COAL_BOARD_LIMITS = (0.03, 0.06, 0.12, 0.18)
_COAL_BOARD_CLASSES = (
    N_("Very slight"),
    N_("Slight"),
    N_("Appreciable"),
    N_("Severe"),
    N_("Very severe"),
)


def damage_text() -> str:
    return _(
        "A grade is the worst over the footprint, in any direction, as the faces advance. The "
        "worst of strain, curvature and tilt decides (an unconfirmed rule)."
    )


def kind_title(kind: str) -> str:
    return _("Brick-concrete") if kind == BRICK else kind


def grade_names(grades: Ints) -> np.ndarray:
    return np.array([*GRADES, ""])[grades]


def grade_counts(grades: Ints) -> list[int]:
    """Of grades I to IV, and then of buildings with none."""
    return [int((grades == grade).sum()) for grade in (*range(len(GRADES)), UNGRADED)]


def floor_areas(buildings: Buildings, damage: Damage) -> Floats:
    """As given, or else that of the footprint. NaN for a point."""
    given, drawn = np.array(buildings.floor_areas, float), damage.grader.footprints.areas
    return np.where(np.isnan(given), np.where(drawn > 0, drawn, np.nan), given)


def grades_listing(assessment: Assessment) -> Listing:
    listing, damage = Listing(), assessment.damage
    assert damage is not None
    grades, areas = damage.grade, floor_areas(assessment.site.buildings, damage)
    shown = [*range(len(GRADES)), *([UNGRADED] if UNGRADED in grades else [])]
    listing.add("grade", _("Grade"), [[*GRADES, _("No grade")][it] for it in shown])
    listing.add("buildings", _("Buildings"), grade_counts(grades)[: len(shown)], 0)
    if not np.isnan(areas).all():
        totals = [np.nansum(areas[grades == it]) for it in shown]
        listing.add("floor_area", _("Floor area (m²)"), totals, 0)
        if np.isnan(areas).any():
            unknown = [int(np.isnan(areas[grades == it]).sum()) for it in shown]
            listing.add("without_area", _("Of unknown area"), unknown, 0)
    if assessment.grade_by_day is not None:
        header = _("Buildings by {day}").format(day=assessment.view.day)
        listing.add("by_day", header, grade_counts(assessment.grade_by_day)[: len(shown)], 0)
    for key, header, texts in (
        ("damage", _("Damage to brick-concrete"), _DAMAGE),
        ("treatment", _("Treatment"), TREATMENTS),
    ):
        listing.add(key, header, [_([*texts, ""][it]) for it in shown])
    return listing


def damage_listing(assessment: Assessment) -> Listing:
    listing, buildings, damage = Listing(), assessment.site.buildings, assessment.damage
    assert damage is not None
    listing.add("name", _("Name"), buildings.names)
    _add_grades(listing, assessment, damage)
    if any(buildings.kinds):
        kinds = [it or kind_title(BRICK) for it in buildings.kinds]
        listing.add("kind", _("Kind of structure"), kinds)
    if not np.isnan(areas := floor_areas(buildings, damage)).all():
        listing.add("floor_area", _("Floor area (m²)"), areas, 0)
    _add_worst(listing, buildings, damage)
    if final := assessment.final:
        for key, quantity in ALL_QUANTITIES.items():
            listing.add_quantity(key, quantity, final.values[key], N_("{quantity}, final"))
    if state := assessment.on_day:
        for key, quantity in QUANTITIES.items():
            wording = N_("{quantity}, on the day")
            listing.add_quantity(f"{key}_on_day", quantity, state.values[key], wording)
    if len(assessment.readings) > 1:
        for reading, peaks in zip(assessment.readings, damage.by_reading, strict=True):
            header = _("Grade, {reading}").format(reading=reading.title)
            listing.add(f"grade_{reading.key}", header, grade_names(damage.grader.grade(peaks)))
    listing.add_positions(buildings.positions)
    for header, values in buildings.columns.items():
        listing.add(header, header, values)
    listing.alarming = np.isin(damage.grade, (UNGRADED, len(GRADES) - 1)).tolist()
    return listing


def _add_grades(listing: Listing, assessment: Assessment, damage: Damage) -> None:
    is_graded, faults = damage.grade != UNGRADED, damage.grader.placement.faults
    listing.add("grade", _("Grade"), grade_names(damage.grade))
    if not is_graded.all():
        reasons = [_(FAULTS[it]) if it else _("No limits for its kind") for it in faults]
        listing.add("why_ungraded", _("Why no grade"), np.where(is_graded, "", reasons))
    # A building that the trough does not reach is decided by nothing.
    is_moved = is_graded & (damage.peaks.max(axis=0) > 1e-3)
    labels = np.array([_(EXTREMES[name].label) for name in fields.PEAKS])
    listing.add("decided_by", _("Decided by"), np.where(is_moved, labels[damage.decided_by], ""))
    if assessment.readings[0].title:
        titles = np.array([it.title for it in assessment.readings])
        listing.add("reading", _("Plan read as"), np.where(is_moved, titles[damage.reading], ""))
    if assessment.final:
        listing.add("final_grade", _("Settled grade"), grade_names(assessment.final.grade))
    if assessment.grade_by_day is not None:
        listing.add("grade_by_day", _("Grade, by the day"), grade_names(assessment.grade_by_day))
    if assessment.on_day:
        listing.add("grade_on_day", _("Grade, on the day"), grade_names(assessment.on_day.grade))
    if damage.chances is not None:
        for grade, chances in zip(GRADES[1:], damage.chances, strict=True):
            listing.add(f"chance_{grade}", _("Chance ≥ {grade}").format(grade=grade), chances)
            listing.shares.add(f"chance_{grade}")


def _add_worst(listing: Listing, buildings: Buildings, damage: Damage) -> None:
    """Compression and concave curvature keep their minus signs."""
    peaks = np.where(damage.grader.placement.is_wrong, np.nan, damage.peaks)
    for name, values in zip(fields.PEAKS, peaks, strict=True):
        kind = EXTREMES[name]
        signed = values * (kind.sign or 1) + 0
        listing.add_quantity(f"worst_{name}", kind.shown_as, signed, N_("{quantity}, worst"))
    sizes = dict(zip(fields.DEFORMATIONS, fields.deformation(peaks), strict=True))
    for name in ("strain", "curvature"):
        listing.add_quantity(
            f"worst_{name}", QUANTITIES[name], sizes[name], N_("{quantity}, worst size")
        )
    if any(buildings.footprints):
        lengths = lengths_of(buildings)
        change = np.where(lengths > 0, sizes["strain"] * lengths / 1000, np.nan)
        classes = np.array(list(map(_, _COAL_BOARD_CLASSES)))[
            np.searchsorted(_COAL_BOARD_LIMITS, change)
        ]
        listing.add("length_change", _("Strain × length (m)"), change, 3)
        listing.add("coal_board_class", _("Coal Board class"), np.where(change >= 0, classes, ""))
