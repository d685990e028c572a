"""Where the pegs stand, and how they moved in plan."""

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.imports.survey import mending
from geoopt_gui.ground.imports.survey.headings import READINGS
from geoopt_gui.ground.imports.survey.ledger import Ledger
from geoopt_gui.ground.surveys.survey import time_label
from geoopt_gui.i18n import _, name_list


def coordinates_by_date(ledger: Ledger) -> Floats:
    """(dates, pegs, 2). Readings that stand under another peg's name go to their own peg."""
    given = np.dstack([ledger.readings["east"], ledger.readings["north"]])
    given[np.isnan(given).any(axis=2)] = np.nan
    coordinates, dates = mending.in_one_grid(given)
    if dates:
        message = _(
            "On {dates}, X and Y are exchanged or have another zone number. That is mended."
        )
        labels = name_list(time_label(ledger.clock, ledger.times[date]) for date in dates)
        ledger.say("other-grid", message.format(dates=labels), "warning")
    for date, booked, owners in list(mending.swapped_pegs(coordinates)):
        for array in (coordinates, *(ledger.readings[kind] for kind in READINGS)):
            moving = array[date, booked]
            array[date, booked] = np.nan
            array[date, owners] = moving
        for kind in ("W", "increment"):
            ledger.readings[kind][date, owners] = np.nan
        message = _(
            "On {date}, the readings of {booked} have the coordinates of {owners}, and are "
            "taken as theirs."
        ).format(
            date=time_label(ledger.clock, ledger.times[date]),
            booked=ledger.named(booked),
            owners=ledger.named(owners),
        )
        ledger.say("swapped-pegs", message, "warning")
    return coordinates


def shifts(ledger: Ledger, coordinates: Floats) -> Floats:
    shift = coordinates - mending.usual_places(coordinates)
    if (far := np.hypot(shift[..., 0], shift[..., 1]) > mending.FARTHEST_MOVE).any():
        message = _("Coordinates far from their peg give no movement: {names}.")
        ledger.say(
            "far-coordinates",
            message.format(names=ledger.named(np.asarray(far.any(axis=0)))),
            "warning",
        )
    return 1000 * np.where(far[..., None], np.nan, shift)


def distances_by_date(ledger: Ledger) -> Floats:
    """(dates, pegs) along each line. Spacings are from the peg before, and are added up."""
    fixed = ledger.fixed_places("distance", "spacing").T
    distances, spacings = ledger.readings["distance"].copy(), ledger.readings["spacing"].copy()
    for array, values in zip((distances, spacings), fixed, strict=True):
        array[0] = np.where(np.isnan(array).all(axis=0), values, array[0])
    for pegs in ledger.pegs_by_line():
        steps = spacings[:, pegs]
        if len(pegs) > 3 and 2 * len(set(fixed[0, pegs])) <= len(pegs):
            steps, distances[:, pegs] = distances[:, pegs], np.nan
        if np.isnan(distances[:, pegs]).all() and np.isfinite(steps).any():
            if np.isnan(steps[:, -1]).all():
                steps = np.roll(steps, 1, axis=1)
            steps[:, 0] = np.where(np.isfinite(steps).any(axis=1), 0, np.nan)
            distances[:, pegs] = np.cumsum(steps, axis=1)
    return distances


def without_copies(moved: Floats) -> Floats:
    """A date on which no peg has moved at all was not measured: its positions are copies."""
    is_measured = np.asarray(np.nan_to_num(moved).any(axis=1))
    is_measured[np.isfinite(moved).any(axis=(1, 2)).argmax()] |= is_measured.any(axis=0)
    return np.where(is_measured[:, None], moved, np.nan)
