"""From a ledger to movements: which readings to use, and what had to be mended."""

import numpy as np

from geoopt_gui.arrays import Flags, Floats
from geoopt_gui.ground.imports.survey import horizontal, mending
from geoopt_gui.ground.imports.survey.headings import MOVEMENTS
from geoopt_gui.ground.imports.survey.ledger import (
    LEAST_DISAGREEMENT,
    Ledger,
    falls_back,
    first_names,
)
from geoopt_gui.ground.imports.survey.pegs import straight_lines
from geoopt_gui.ground.imports.survey.places import remark_at
from geoopt_gui.ground.imports.survey.values import largest
from geoopt_gui.ground.surveys.survey import FIRST, Survey
from geoopt_gui.i18n import _, name_list
from geoopt_gui.problems import ProblemError

_FEW_PEGS = 0.15


def assembled(ledger: Ledger) -> Survey:
    coordinates = horizontal.coordinates_by_date(ledger)
    positions = mending.usual_places(coordinates)
    positions = np.where(np.isnan(positions), ledger.fixed_places("east", "north"), positions)
    along = horizontal.distances_by_date(ledger)
    distances = mending.first_known(along)
    subsidence, from_elevations, suspects = _subsidence(ledger)
    given = np.stack([ledger.readings[kind] for kind in MOVEMENTS], axis=-1)
    derived = np.dstack([horizontal.shifts(ledger, coordinates), 1000 * (along - distances)])
    derived[..., 2] *= np.where(np.nan_to_num(derived[..., :2]).any(), np.nan, 1)
    derived = horizontal.without_copies(derived)
    is_derived = np.append(from_elevations.any(), np.isfinite(derived).any(axis=(0, 1)))
    measured = np.dstack([subsidence, np.where(is_derived[1:], derived, given)])
    if is_derived[1:].any():
        ledger.say("survey-horizontal", _("Horizontal movement is the change of position."))

    usable = _usable(ledger, measured, positions, distances)
    lines = ledger.pegs["line"].to_numpy(object)
    lines[usable] = straight_lines(list(lines[usable]), positions[usable])
    names = tuple(ledger.pegs["name"])
    survey = Survey(names, tuple(lines), ledger.clock, ledger.times, measured, positions, distances)
    survey = survey.part(np.ones(len(ledger.times), bool), usable)
    _mend(ledger, survey, is_derived, suspects[usable])
    dates = np.asarray(np.isfinite(survey.measured).any(axis=(1, 2)))
    if len(dates) > 2 and ledger.times[0] == FIRST and survey.has_baseline:
        # Totals that are all 0 on the first date show that it is the undated first survey.
        dates[0] = not dates[1] or np.nan_to_num(survey.measured[1]).any()
    return survey.part(dates, usable[usable])


def _subsidence(ledger: Ledger) -> tuple[Floats, Flags, Flags]:
    """The subsidence, the pegs whose elevations give it, and those that may have been reset."""
    heights, total, steps = (ledger.readings[it] for it in ("elevation", "W", "increment"))
    levelled = 1000 * (mending.first_known(heights) - heights)
    source = "W" if np.isfinite(total).any() else "increment"
    are_steps = source == "W" and falls_back(total)
    if are_steps or source == "increment":
        steps = total if are_steps else steps
        total = np.where(np.isnan(steps), np.nan, np.nancumsum(steps, axis=0))
    counts, others = np.isfinite(heights).sum(axis=0), np.isfinite(total[1:]).sum(axis=0)
    from_elevations = (counts > 1) & (counts > others)
    if len(ledger.times) > 1 and np.isnan(total[0]).all():
        total[0, np.isfinite(total).any(axis=0)] = 0
    suspects = ledger.pegs["reset"].to_numpy(copy=True)
    if from_elevations.any():
        ledger.say(
            "survey-subsidence", _("Subsidence is the first elevation minus each later one.")
        )
        head_start, ahead = np.nan_to_num(total[0]), (total - levelled)[1:]
        is_kept = np.nansum(abs(ahead - head_start)) <= np.nansum(abs(ahead))
        if largest(head_start) > LEAST_DISAGREEMENT and is_kept:
            # The book begins after the ground did, and its totals say by how much.
            levelled += head_start
        differs = from_elevations & (abs(total - levelled)[-1] > LEAST_DISAGREEMENT)
        if differs.any():
            message = _(
                "The book's own totals differ from the elevations, which are used: {names}."
            )
            ledger.say("other-totals", message.format(names=ledger.named(differs)))
        # A few such pegs were set again and carried on by hand. Many show another way of counting.
        suspects |= differs & (differs.mean() < _FEW_PEGS)
    if np.isfinite(total[:, ~from_elevations & (others >= counts)]).any():
        _say_unit(ledger, source)
        if are_steps:
            message = _("The subsidence falls back with time, so it is read as steps and added up.")
            ledger.say("increments", message, "warning")
    return np.where(from_elevations, levelled, total), from_elevations, suspects


def _say_unit(ledger: Ledger, kind: str) -> None:
    own = ledger.entries[ledger.entries["kind"] == kind]
    for (sign,), group in own.groupby(["sign"]):
        message = _("Subsidence is read in {unit}, with down as positive.")
        if sign < 0:
            message = _("Subsidence is read in {unit}, with down as negative.")
        text = message.format(unit=name_list(group["unit"].unique()))
        ledger.problems.append(remark_at(group, "survey-subsidence", text, "notice"))


def _usable(ledger: Ledger, measured: Floats, positions: Floats, distances: Floats) -> Flags:
    if np.isnan(measured[..., 0]).all():
        message = _("A survey needs a column of subsidence, or elevations on two dates.")
        raise ProblemError("missing-column", message)
    if not (measured[..., 0] > 0).any():
        raise ProblemError("no-subsidence", _("No point of this survey has subsided."))
    usable = np.asarray(np.isfinite(measured).any(axis=(0, 2)))
    for pegs in ledger.pegs_by_line():
        for has_place in (
            np.isfinite(positions[pegs]).all(axis=1),
            np.isfinite(distances[pegs]),
        ):
            if 2 * has_place.sum() > len(pegs):
                usable[pegs] &= has_place
                break
    if not usable.all():
        message = _("Points without a position or a measurement, left out: {count} ({names}).")
        text = message.format(count=(~usable).sum(), names=ledger.named(~usable))
        ledger.say("unusable-points", text, "warning")
    return usable


def _mend(ledger: Ledger, survey: Survey, is_derived: Flags, suspects: Flags) -> None:
    """Late and reset pegs take from their neighbours the movement that nobody measured."""
    layers = [survey.measured[..., it] for it in np.flatnonzero(is_derived)]
    late: set[int] = set()
    for line in survey.lines:
        # Totals that do not start from zero were not counted from each peg's first reading.
        for layer in layers if survey.has_baseline else ():
            late.update(mending.start_late_pegs(layer, line))
        for step in list(mending.resets(survey.measured[..., 0], line, suspects)):
            for layer in np.moveaxis(survey.measured, 2, 0):
                mending.bridge_reset(layer, line, step)
            message = _(
                "Peg {name} jumps by {size:+.0f} mm on {date} and stays there, so it is taken "
                "as set again. Across that date it moves as its neighbours do."
            )
            name, date = survey.names[step.peg], survey.date_labels[step.date]
            ledger.say("reset-peg", message.format(name=name, size=step.size, date=date), "warning")
    if late:
        message = _("Pegs first read late start from their neighbours' movement: {names}.")
        ledger.say(
            "late-pegs", message.format(names=first_names(survey.names[it] for it in sorted(late)))
        )
