"""Where the pegs stand, and how they moved in plan. Coordinates are (dates, pegs, 2)."""

import numpy as np
from scipy.spatial import KDTree

from geoopt_gui.arrays import Flags, Floats
from geoopt_gui.ground.imports.survey.headings import MOVEMENTS, READINGS
from geoopt_gui.ground.imports.survey.observations import Observations
from geoopt_gui.ground.surveys.profiles import noise
from geoopt_gui.ground.surveys.survey import first_known
from geoopt_gui.i18n import _, name_list

_FARTHEST_MOVE = 8.0
"""Metres. A peg that seems to have gone further in plan is another peg, or a slip of the pen."""

_ZONE, _ROUGHEST_TAPING = 1e6, 100.0


def in_plan(observed: Observations) -> tuple[Floats, Floats, Floats, Flags]:
    """The pegs' positions, their distances along the lines, their (dates, pegs, `MOVEMENTS`), and
    which of those movements are changes of position and not as given.
    """
    coordinates = np.dstack([observed.readings["east"], observed.readings["north"]])
    coordinates[np.isnan(coordinates).any(axis=2)] = np.nan
    _bring_to_one_grid(observed, coordinates)
    _unswap_pegs(observed, coordinates)
    homes, along = _usual_places(coordinates), _distances_by_date(observed)
    shifts, taped = _shifts(observed, coordinates - homes), 1000 * (along - first_known(along))
    # The lengths of a level's sights differ by metres from survey to survey.
    if np.nan_to_num(shifts).any() or noise(taped) > _ROUGHEST_TAPING:
        taped[:] = np.nan
    changes = _without_copies(np.dstack([shifts, taped]))
    are_changes = np.asarray(np.isfinite(changes).any(axis=(0, 1)))
    if are_changes.any():
        observed.report("survey-horizontal", _("Horizontal movement is the change of position."))
    given = np.dstack([observed.readings[kind] for kind in MOVEMENTS])
    positions = np.where(np.isnan(homes), observed.fixed_places("east", "north"), homes)
    return positions, first_known(along), np.where(are_changes, changes, given), are_changes


def _usual_places(coordinates: Floats) -> Floats:
    """Each peg's first coordinates, unless most of its later ones lie far from those."""
    first = first_known(coordinates)
    middle = np.ma.median(np.ma.masked_invalid(coordinates), axis=0).filled(np.nan)
    has_majority = np.isfinite(coordinates[..., 0]).sum(axis=0) > 2
    is_outvoted = has_majority & (np.hypot(*(first - middle).T) > _FARTHEST_MOVE)
    return np.where(is_outvoted[:, None], middle, first)


def _shifts(observed: Observations, shift: Floats) -> Floats:
    """East and north, in mm."""
    if (far := np.hypot(shift[..., 0], shift[..., 1]) > _FARTHEST_MOVE).any():
        message = _("Coordinates far from their peg give no movement: {names}.")
        observed.report("far-coordinates", message, "warning", names=observed.names_of(far.any(0)))
    return 1000 * np.where(far[..., None], np.nan, shift)


def _distances_by_date(observed: Observations) -> Floats:
    """(dates, pegs) along each line. Spacings are from the peg before, and are added up."""
    fixed = observed.fixed_places("distance", "spacing").T
    distances, spacings = observed.readings["distance"].copy(), observed.readings["spacing"].copy()
    for array, values in zip((distances, spacings), fixed, strict=True):
        array[0] = np.where(np.isnan(array).all(axis=0), values, array[0])
    for pegs in observed.pegs_by_line().values():
        steps = spacings[:, pegs]
        if len(pegs) > 3 and 2 * len(set(fixed[0, pegs])) <= len(pegs):
            # Distances that mostly repeat are spacings.
            steps, distances[:, pegs] = distances[:, pegs], np.nan
        if np.isnan(distances[:, pegs]).all() and np.isfinite(steps).any():
            if np.isnan(steps[:, -1]).all():
                # These are to the peg after.
                steps = np.roll(steps, 1, axis=1)
            steps[:, 0] = np.where(np.isfinite(steps).any(axis=1), 0, np.nan)
            distances[:, pegs] = np.cumsum(steps, axis=1)
    return distances


def _without_copies(moved: Floats) -> Floats:
    """A date on which no peg has moved at all was not measured: its positions are copies."""
    is_measured = np.asarray(np.nan_to_num(moved).any(axis=1))
    is_measured[np.isfinite(moved).any(axis=(1, 2)).argmax()] |= is_measured.any(axis=0)
    return np.where(is_measured[:, None], moved, np.nan)


def _bring_to_one_grid(observed: Observations, coordinates: Floats) -> None:
    """Correct, in place, any date that has X and Y exchanged or another zone number."""
    first, dates = first_known(coordinates), []
    for date, own in enumerate(coordinates):
        for is_exchanged, turned in enumerate((own, own[:, ::-1])):
            apart = (turned - first)[np.isfinite(turned - first).all(axis=1)]
            if not len(apart):
                break
            zone = np.round(np.median(apart, axis=0) / _ZONE) * _ZONE
            if np.median(np.hypot(*(apart - zone).T)) < _FARTHEST_MOVE:
                coordinates[date] = turned - zone
                if is_exchanged or zone.any():
                    dates.append(observed.date_label(date))
                break
    if dates:
        message = _(
            "On {dates}, X and Y are exchanged or have another zone number. That is mended."
        )
        observed.report("other-grid", message, "warning", dates=name_list(dates))


def _unswap_pegs(observed: Observations, coordinates: Floats) -> None:
    """Give readings with another peg's coordinates to that peg, in place."""
    homes = _usual_places(coordinates)
    placed = np.flatnonzero(np.isfinite(homes).all(axis=1))
    if len(placed) < 2:
        return
    tree = KDTree(homes[placed])
    for date, own in enumerate(coordinates):
        strayed = np.flatnonzero(np.hypot(*(own - homes).T) > _FARTHEST_MOVE)
        distances, nearest = tree.query(own[strayed])
        owners = placed[nearest]
        is_free = np.isin(owners, strayed) | np.isnan(own[owners]).any(axis=1)
        if not (is_swapped := (distances < _FARTHEST_MOVE / 2) & is_free).any():
            continue
        booked, owners = strayed[is_swapped], owners[is_swapped]
        for array in (coordinates, *(observed.readings[kind] for kind in READINGS)):
            moving = array[date, booked]
            array[date, booked] = np.nan
            array[date, owners] = moving
        # The surveyor took these from the other peg's earlier elevations.
        for kind in ("W", "increment"):
            observed.readings[kind][date, owners] = np.nan
        message = _(
            "On {date}, the readings of {booked} have the coordinates of {owners}, and are "
            "taken as theirs."
        )
        names = {"booked": observed.names_of(booked), "owners": observed.names_of(owners)}
        observed.report("swapped-pegs", message, "warning", date=observed.date_label(date), **names)
