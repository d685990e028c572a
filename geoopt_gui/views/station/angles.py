"""A station's angles, speeds and durations, with the reason for each that is missing."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from geoopt_gui.ground.surveys.angles import Measurement, SideAngles
from geoopt_gui.ground.trough.fields import QUANTITIES, Quantity
from geoopt_gui.i18n import N_, _, name_list, prose, result_sentence
from geoopt_gui.problems import Problem
from geoopt_gui.views.ground.listing import Listing
from geoopt_gui.views.numbers import with_unit
from geoopt_gui.views.station.results import StationResults, peg_ranges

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
_OF_A_SIDE = ("boundary_angle", "movement_angle")
_SIDES = {
    "start": (N_("start side"), "δ"),
    "end": (N_("end side"), "δ"),
    "lower": (N_("lower side"), "β"),
    "upper": (N_("upper side"), "γ"),
}
_OBSTACLES = {
    "not-reached": N_("The survey does not reach it"),
    "noise": N_("Hidden by noise"),
    "gap": N_("It lies in a gap between pegs"),
    "slide": N_("Hidden by pegs {names}, which moved unlike a trough, as in a slide"),
    "never": N_("The critical value is not reached"),
    "moving": N_("The ground is still moving"),
    "too-soon": N_("The surveys end too soon to tell"),
    "no-section": N_("The line is no main section"),
    "unplaced": N_("The line's place is not known"),
    "undated": N_("It needs dates"),
    "other-line": N_("Not for this line"),
}


class _Row(NamedTuple):
    """One figure of one line. `side` is empty for a figure of the whole line.

    `suspects` names the pegs that may have slid, and `cause` what decided the figure.
    """

    line: str
    side: str
    key: str
    measurement: Measurement
    suspects: str
    caveats: list[str]
    cause: str = ""

    @property
    def remarks(self) -> list[str]:
        """Why it is missing or may be wrong."""
        if obstacle := self.measurement.obstacle:
            return [_(_OBSTACLES[obstacle]).format(names=self.suspects)]
        text = _("Wrong if pegs {names} slid: they do not follow the trough")
        return [text.format(names=self.suspects)] * bool(self.suspects) + self.caveats

    @property
    def side_label(self) -> str:
        """Such as "β₀, lower side"."""
        if not self.side:
            return ""
        words, symbol = _SIDES[self.side]
        return name_list([symbol + ("₀" if self.key == "boundary_angle" else ""), _(words)])


def angles_listing(results: StationResults) -> Listing:
    """For programs: a row for each line and side, with NaN where a note says why."""
    sides = [
        (line, side.side, [*_side_rows(results, line, side), *_line_rows(results, line)])
        for line, angles in results.angles.items()
        for side in angles.sides
    ]
    figures = [{row.key: row.measurement for row in rows} for _line, _side, rows in sides]
    listing = Listing()
    listing.add("line", _("Survey line"), [line for line, _side, _rows in sides])
    listing.add("side", _("Side"), [side for _line, side, _rows in sides])
    for key, figure in _FIGURES.items():
        listing.add(key, figure.caption, np.array([it[key].value for it in figures]))
    for key in _OF_A_SIDE:
        listing.add(f"{key}_error", "±", np.array([it[key].error for it in figures]))
    listing.add("note", _("Remark"), [_note(rows) for _line, _side, rows in sides])
    return listing


def angles_table(results: StationResults, as_text: bool = True) -> Listing:
    """For people: a row for each figure that a line can give, with its value or its reason."""
    rows, listing = _rows(results), Listing()
    labels = [f"{_(_FIGURES[it.key].label)} {it.side_label}".strip() for it in rows]
    numbers = [round(it.measurement.value, _FIGURES[it.key].decimals) for it in rows]
    texts = [_text(it.key, it.measurement.value) for it in rows]
    listing.add("line", _("Survey line"), [it.line for it in rows])
    listing.add("figure", _("Result"), labels)
    listing.add("value", _("Value"), texts if as_text else numbers)
    listing.add("error", "±", [it.measurement.error for it in rows], 1)
    listing.add("unit", _("Unit"), [_FIGURES[it.key].unit for it in rows])
    remarks = ["\n".join(filter(None, (*it.remarks, it.cause))) for it in rows]
    listing.add("note", _("Remark"), remarks)
    listing.alarming = [bool(it.suspects) for it in rows]
    return listing


def figure_sentence(results: StationResults, key: str) -> str:
    """Side by side, since on an inclined seam they differ widely. Lines that differ give a span."""
    rows = [it for it in _rows(results) if it.key == key and not it.measurement.obstacle]
    parts = []
    for label in dict.fromkeys(it.side_label for it in rows):
        values = [it.measurement.value for it in rows if it.side_label == label]
        ends = dict.fromkeys(_text(key, it) for it in (min(values), max(values)))
        parts.append(f"{label} {with_unit('–'.join(ends), _FIGURES[key].unit)}".strip())
    parts += dict.fromkeys(remark for it in rows for remark in it.remarks)
    return result_sentence(_(_FIGURES[key].label), _("; ").join(parts)) if parts else ""


def slide_problems(results: StationResults) -> Iterator[Problem]:
    message = _(
        "Pegs {names} moved unlike a trough, as in a slide, and hide an angle of the {side}."
    )
    for side in (it for angles in results.angles.values() for it in angles.sides):
        if "slide" in (side.boundary.obstacle, side.movement.obstacle):
            names = peg_ranges(results.survey, side.suspects)
            text = message.format(names=names, side=_(_SIDES[side.side][0]))
            yield Problem("slide", text, advice=_("Drop those that slid."))


def angles_note() -> str:
    return _(
        "Angles are from the horizontal, and come from the readings alone, with the surface taken "
        "as level. Their definitions and critical values are unconfirmed."
    )


def _rows(results: StationResults) -> list[_Row]:
    rows: list[_Row] = []
    for line, angles in results.angles.items():
        for side in angles.sides:
            rows += _side_rows(results, line, side)
        rows += _line_rows(results, line)
    return [it for it in rows if it.measurement.obstacle != "other-line"]


def _side_rows(results: StationResults, line: str, side: SideAngles) -> Iterator[_Row]:
    caveats = [_("Flatter if the ground had not settled")] * results.angles[line].may_be_moving
    if not results.analysis:
        caveats.append(_("Not checked for a slide, which takes a fit"))
    names = peg_ranges(results.survey, side.suspects)
    yield _Row(line, side.side, "boundary_angle", side.boundary, names, caveats)
    if not side.has_strain:
        caveats = [*caveats, _("Strain was not measured, and may make it flatter")]
    row = _Row(line, side.side, "movement_angle", side.movement, names, caveats)
    if not side.movement.obstacle:
        quantity = _(QUANTITIES[side.decided_by].label)
        row = row._replace(cause=_("Decided by: {quantity}").format(quantity=quantity))
    yield row


def _line_rows(results: StationResults, line: str) -> Iterator[_Row]:
    angles = results.angles[line]
    names = peg_ranges(results.survey, [peg for side in angles.sides for peg in side.suspects])
    figures = {"max_subsidence_angle": angles.deepest} | results.timing[line]._asdict()
    for key in list(_FIGURES)[len(_OF_A_SIDE) :]:
        yield _Row(line, "", key, figures[key], names if key.endswith("_angle") else "", [])


def _note(rows: list[_Row]) -> str:
    by_remark: dict[str, list[str]] = {}
    for row in rows:
        for remark in row.remarks if row.measurement.obstacle != "other-line" else ():
            by_remark.setdefault(remark, []).append(_(_FIGURES[row.key].label))
    return prose(result_sentence(name_list(labels), remark) for remark, labels in by_remark.items())


def _text(key: str, value: float) -> str:
    return "" if np.isnan(value) else f"{value:z.{_FIGURES[key].decimals}f}"
