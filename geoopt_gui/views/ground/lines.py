"""Lines by chainage and their stretches over a limit; towers and their spans."""

from collections.abc import Sequence

import numpy as np

from geoopt_gui.ground.assessment import Assessment
from geoopt_gui.ground.objects.kinds import LINE_QUANTITIES, TOWER_QUANTITIES
from geoopt_gui.ground.objects.lines import LineMovement
from geoopt_gui.ground.objects.misplaced import FAULTS
from geoopt_gui.ground.objects.towers import TOWER_KEYS, TowerMovements
from geoopt_gui.ground.trough.fields import QUANTITIES, Quantity
from geoopt_gui.i18n import N_, _, name_list
from geoopt_gui.views.ground.listing import Listing, rounded

_WORST, _FINAL = N_("{quantity}, worst"), N_("{quantity}, final")


def lines_text() -> str:
    return _(
        "Across is to the right of the line. A positive change of gradient or cross-fall means "
        "that the ground sinks more ahead or to the right. Worst values are as the faces advance."
    )


def towers_text() -> str:
    return _(
        "A tower leans toward the side that sinks more. A span is measured between the tops, or "
        "between the feet if no height is given. Worst values are as the faces advance."
    )


def chainage_listing(movements: Sequence[LineMovement]) -> Listing:
    listing, worst = Listing(), [it.worst for it in movements]
    names = [it.line.name for it in movements]
    listing.add("line", _("Route"), np.repeat(names, [len(it.route.points) for it in movements]))
    chainages = np.hstack([it.route.chainage for it in movements])
    listing.add("chainage", _("Chainage (m)"), chainages, 1)
    listing.add_positions(np.vstack([it.route.points for it in movements]))
    for key, quantity in LINE_QUANTITIES.items():
        listing.add_quantity(key, quantity, np.hstack([it.settled[key] for it in movements]))
    for key, quantity in list(LINE_QUANTITIES.items())[1:]:
        listing.add_quantity(f"worst_{key}", quantity, np.hstack([it[key] for it in worst]), _WORST)
    return listing


def lines_listing(assessment: Assessment) -> Listing:
    """One row for each line, with its largest values."""
    listing, movements = Listing(), assessment.lines
    over = [dict.fromkeys(stretch.quantity for stretch in it.stretches) for it in movements]
    listing.add("line", _("Route"), [it.line.name for it in movements])
    verdicts = [
        _verdict([LINE_QUANTITIES[key] for key in keys], bool(it.limits))
        for it, keys in zip(movements, over, strict=True)
    ]
    listing.add("verdict", _("Verdict"), verdicts)
    listing.add("length", _("Length (m)"), [np.ptp(it.route.chainage) for it in movements], 0)
    worst = [it.worst for it in movements]
    for key, quantity in LINE_QUANTITIES.items():
        largest = [it[key][abs(it[key]).argmax()] for it in worst]
        listing.add_quantity(f"worst_{key}", quantity, largest, _WORST)
    listing.alarming = list(map(bool, over))
    return listing


def stretches_listing(movements: Sequence[LineMovement]) -> Listing:
    listing = Listing()
    names = [it.line.name for it in movements for _stretch in it.stretches]
    stretches = [stretch for it in movements for stretch in it.stretches]
    kinds = [LINE_QUANTITIES[it.quantity] for it in stretches]
    listing.add("line", _("Route"), names)
    listing.add("quantity", _("Limited quantity"), [it.caption for it in kinds])
    listing.add("limit", _("Limit"), [it.limit for it in stretches])
    listing.add("from", _("From chainage (m)"), [it.start for it in stretches], 1)
    listing.add("to", _("To chainage (m)"), [it.end for it in stretches], 1)
    listing.add("length", _("Length (m)"), [it.end - it.start for it in stretches], 1)
    worst = list(map(rounded, (it.worst for it in stretches), kinds))
    listing.add("worst", _("Worst value"), worst)
    listing.add("worst_at", _("At chainage (m)"), [it.worst_at for it in stretches], 1)
    final = list(map(rounded, (it.settled for it in stretches), kinds))
    listing.add("final", _("Largest once settled"), final)
    return listing


def towers_listing(assessment: Assessment) -> Listing:
    listing, towers, movements = Listing(), assessment.site.towers, assessment.towers
    assert movements is not None
    verdicts = _verdicts(movements, TOWER_KEYS)
    listing.add("name", _("Name"), [it.name for it in towers])
    faults = zip(movements.placement.faults, verdicts, strict=True)
    listing.add("verdict", _("Verdict"), [_(FAULTS[it]) if it else text for it, text in faults])
    listing.add("height", _("Height (m)"), np.array([it.height for it in towers], float), 1)
    listing.add_quantity("W", QUANTITIES["W"], movements.settled["W"].real, _FINAL)
    for prefix, values, wording in (
        ("worst_", movements.worst, _WORST),
        ("", movements.settled, _FINAL),
    ):
        tilt = values["tower_tilt"]
        toward = np.where(abs(tilt) > 0.005, (90 - np.angle(tilt, deg=True)) % 360, np.nan)
        listing.add_quantity(f"{prefix}tilt", QUANTITIES["tilt"], abs(tilt), wording)
        azimuth = Quantity(N_("Leans toward"), "°", 0)
        listing.add_quantity(f"{prefix}tilt_azimuth", azimuth, toward, wording)
        shift = TOWER_QUANTITIES["top_shift"]
        listing.add_quantity(f"{prefix}top_shift", shift, abs(values["top_shift"]), wording)
    listing.add_positions([it.position for it in towers])
    listing.alarming = (movements.is_tower_over | movements.placement.is_wrong).tolist()
    return listing


def spans_listing(assessment: Assessment) -> Listing:
    listing, towers, movements = Listing(), assessment.site.towers, assessment.towers
    assert movements is not None
    ends = [(towers[near], towers[far]) for near, far in movements.spans]
    listing.add("power_line", _("Power line"), [near.power_line for near, _far in ends])
    listing.add("from", _("From tower"), [near.name for near, _far in ends])
    listing.add("to", _("To tower"), [far.name for _near, far in ends])
    listing.add("verdict", _("Verdict"), _verdicts(movements, ["span_change"]))
    lengths = [np.hypot(*np.subtract(near.position, far.position)) for near, far in ends]
    listing.add("length", _("Length (m)"), lengths, 1)
    quantities = {
        "span_change": TOWER_QUANTITIES["span_change"],
        "level_change": Quantity(N_("Far end sinks more by"), "mm", 0),
    }
    for key, quantity in quantities.items():
        listing.add_quantity(f"worst_{key}", quantity, movements.worst[key].real, _WORST)
        listing.add_quantity(key, quantity, movements.settled[key].real, _FINAL)
    listing.alarming = movements.is_over("span_change").tolist()
    return listing


def _verdicts(movements: TowerMovements, keys: Sequence[str]) -> list[str]:
    is_over = np.transpose([movements.is_over(key) for key in keys])
    is_judged = np.any(
        [np.isfinite(movements.limits[it] + abs(movements.worst[it])) for it in keys], axis=0
    )
    return [
        _verdict([TOWER_QUANTITIES[key] for key, it in zip(keys, over, strict=True) if it], judged)
        for over, judged in zip(is_over, is_judged, strict=True)
    ]


def _verdict(over: Sequence[Quantity], has_limits: bool) -> str:
    if over:
        return _("Over: {quantities}").format(quantities=name_list(_(it.label) for it in over))
    return _("Within its limits") if has_limits else _("Not judged")
