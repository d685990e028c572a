"""A station's angles, speeds and durations, with the reason for each that is missing."""

from collections.abc import Iterator

import numpy as np

from geoopt_gui.ground.surveys.angles import Measurement, SideAngles, missing
from geoopt_gui.ground.surveys.timing import LinePace
from geoopt_gui.ground.trough.fields import QUANTITIES, Quantity
from geoopt_gui.i18n import N_, _, name_list, prose, result_sentence
from geoopt_gui.views.ground.listing import Listing
from geoopt_gui.views.station.results import StationResults

_FIGURES = {
    "boundary_angle": Quantity(N_("Boundary angle"), "°", 1),
    "movement_angle": Quantity(N_("Movement angle"), "°", 1),
    "max_subsidence_angle": Quantity(N_("Angle of largest subsidence"), "°", 1),
    "advance_angle": Quantity(N_("Angle of advance influence"), "°", 1),
    "max_speed": Quantity(N_("Largest speed"), "mm/d", 1),
    "lag": Quantity(N_("Lag of the largest speed"), "m", 0),
    "lag_angle": Quantity(N_("Lag angle"), "°", 1),
    "duration": Quantity(N_("Duration"), "d", 0),
    "active_days": Quantity(N_("Active period"), "d", 0),
}
_SIDES = {
    "start": (N_("start side"), "δ"),
    "end": (N_("end side"), "δ"),
    "lower": (N_("lower side"), "β"),
    "upper": (N_("upper side"), "γ"),
}
_OBSTACLES = {
    "not-reached": N_("The survey does not reach it"),
    "noise": N_("Hidden by noise"),
    "never": N_("The critical value is not reached"),
    "moving": N_("The ground is still moving"),
    "too-soon": N_("The surveys end too soon to tell"),
    "no-section": N_("The line is no main section"),
    "unplaced": N_("The line's place is not known"),
    "undated": N_("It needs dates"),
    "other-line": N_("Not for this line"),
}


def angles_listing(results: StationResults) -> Listing:
    """A row for each line and side, with NaN for what cannot be told and a note that says why."""
    rows, listing = list(_rows(results)), Listing()
    listing.add("line", _("Survey line"), [side.line for side, _figures in rows])
    listing.add("side", _("Side"), [side.side for side, _figures in rows])
    for key, figure in _FIGURES.items():
        values = np.array([figures[key].value for _side, figures in rows])
        listing.add(key, figure.caption, values, figure.decimals)
    for key in ("boundary_angle", "movement_angle"):
        errors = np.array([figures[key].error for _side, figures in rows])
        listing.add(f"{key}_error", f"{_(_FIGURES[key].label)} ± (°)", errors, 1)
    listing.add("note", _("Remark"), [_note(*row) for row in rows])
    return listing


def angles_table(results: StationResults) -> Listing:
    """For people: a row for each figure that the line can give, with its value or its reason."""
    rows = []
    for place, (side, figures) in enumerate(_rows(results)):
        is_first = not place or results.angles[place - 1].line != side.line
        words, symbol = _SIDES.get(side.side, ("", ""))
        for key, it in figures.items():
            is_of_side = key in ("boundary_angle", "movement_angle")
            if (is_of_side or is_first) and it.obstacle != "other-line":
                label = _(_FIGURES[key].label)
                if is_of_side and symbol:
                    label = f"{label} {symbol}{'₀' * (key == 'boundary_angle')}"
                    label = name_list([label, _(words)])
                remark = _cause(side) if key == "movement_angle" else ""
                remark = _(_OBSTACLES[it.obstacle]) if it.obstacle else remark
                value = round(it.value, _FIGURES[key].decimals)
                rows.append(
                    (side.line, label, value, it.error, _FIGURES[key].unit, remark, is_of_side)
                )
    order = {line.name: place for place, line in enumerate(results.survey.lines)}
    rows.sort(key=lambda row: (order[row[0]], not row[-1]))
    listing = Listing()
    headers = {"line": _("Survey line"), "figure": _("Result"), "value": _("Value"), "error": "±"}
    for place, (key, header) in enumerate(
        (headers | {"unit": _("Unit"), "note": _("Remark")}).items()
    ):
        listing.add(key, header, [row[place] for row in rows], 1 if key == "error" else None)
    return listing


def angles_note() -> str:
    return _(
        "Angles are from the horizontal, and come from the readings alone, with the surface taken "
        "as level. Their definitions and critical values are unconfirmed."
    )


def _rows(results: StationResults) -> Iterator[tuple[SideAngles, dict[str, Measurement]]]:
    paces = dict(zip((it.name for it in results.survey.lines), results.paces, strict=False))
    for side in results.angles:
        pace = paces.get(side.line, LinePace(*[missing("undated")] * 6))
        measures = (side.boundary, side.movement, side.deepest, pace.advance_angle, pace.speed)
        every = (*measures, pace.lag, pace.lag_angle, pace.duration, pace.active)
        yield side, dict(zip(_FIGURES, every, strict=True))


def _cause(side: SideAngles) -> str:
    if not side.decided_by:
        return ""
    text = _("Decided by: {quantity}").format(quantity=_(QUANTITIES[side.decided_by].label))
    without = _("{cause}; strain was not measured, and may make it flatter")
    return text if side.has_strain else without.format(cause=text)


def _note(side: SideAngles, figures: dict[str, Measurement]) -> str:
    by_obstacle: dict[str, list[str]] = {}
    for key, it in figures.items():
        if it.obstacle not in ("", "other-line"):
            by_obstacle.setdefault(it.obstacle, []).append(_(_FIGURES[key].label))
    parts = [(name_list(names), _(_OBSTACLES[key])) for key, names in by_obstacle.items()]
    if side.decided_by and not side.has_strain:
        parts.append((_(_FIGURES["movement_angle"].label), _cause(side)))
    return prose(result_sentence(name, why) for name, why in parts)
