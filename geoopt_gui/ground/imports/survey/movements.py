"""From raw readings to a survey's movements."""

from collections.abc import Collection

import numpy as np

from geoopt_gui.arrays import Flags, Floats
from geoopt_gui.ground.imports.survey.coordinates import (
    coordinates_by_date,
    distances_by_date,
    shifts,
    usual_places,
    without_copies,
)
from geoopt_gui.ground.imports.survey.headings import MOVEMENTS
from geoopt_gui.ground.imports.survey.observations import (
    LEAST_DISAGREEMENT,
    Observations,
    falls_back,
    first_known,
    no_subsidence_column,
)
from geoopt_gui.ground.imports.survey.pegs import straight_lines
from geoopt_gui.ground.imports.survey.records import problem_at
from geoopt_gui.ground.imports.survey.resets import bridge_reset, find_resets, start_late_pegs
from geoopt_gui.ground.imports.survey.values import largest
from geoopt_gui.ground.surveys.choices import PegKey
from geoopt_gui.ground.surveys.profiles import noise
from geoopt_gui.ground.surveys.survey import FIRST, Survey
from geoopt_gui.i18n import _, name_list, some_of
from geoopt_gui.problems import Problem, ProblemError

_FEW_PEGS, _ROUGHEST_TAPING = 0.15, 100.0
_OFF_THE_LINES = ("BM", "TBM", "CP", "TP", "ZD", "转点", "基点", "基准点", "水准点")
"""The prefixes of a levelling book's benchmarks and change points."""


def survey_of(observed: Observations, restored: Collection[PegKey]) -> Survey:
    """The `restored` pegs keep their readings, whatever jumps they make."""
    coordinates = coordinates_by_date(observed)
    positions = usual_places(coordinates)
    positions = np.where(np.isnan(positions), observed.fixed_places("east", "north"), positions)
    along = distances_by_date(observed)
    subsidence, is_levelled, marked = _subsidence(observed)
    horizontal, from_positions = _horizontal_movement(observed, coordinates, along)
    measured, distances = np.dstack([subsidence, horizontal]), first_known(along)

    usable = _usable(observed, measured, positions, distances)
    names, lines = tuple(observed.pegs["name"]), observed.pegs["line"].to_numpy(object)
    lines[usable] = straight_lines(list(lines[usable]), positions[usable])
    times = observed.times
    survey = Survey(names, tuple(lines), observed.clock, times, measured, positions, distances)
    survey = survey.part(pegs=usable)
    # Totals that do not start from zero were not counted from each peg's first reading.
    if survey.has_baseline:
        _start_late_pegs(observed, survey, np.append(is_levelled, from_positions))
    _bridge_resets(observed, survey, marked[usable], is_levelled, survey.among(restored))

    dates = np.asarray(np.isfinite(survey.measured).any(axis=(1, 2)))
    if len(dates) > 2 and times[0] == FIRST and survey.has_baseline:
        # Totals that are all 0 on the first date show that it is the undated first survey.
        dates[0] = not dates[1] or np.nan_to_num(survey.measured[1]).any()
    return survey.part(dates=dates)


def _horizontal_movement(
    observed: Observations, coordinates: Floats, along: Floats
) -> tuple[Floats, Flags]:
    """(dates, pegs, `MOVEMENTS`), and which of those are changes of position and not as given."""
    in_plan = shifts(observed, coordinates)
    taped = 1000 * (along - first_known(along))
    # The lengths of a level's sights differ by metres from survey to survey.
    if np.nan_to_num(in_plan).any() or noise(taped) > _ROUGHEST_TAPING:
        taped[:] = np.nan
    changes = without_copies(np.dstack([in_plan, taped]))
    from_positions = np.asarray(np.isfinite(changes).any(axis=(0, 1)))
    if from_positions.any():
        observed.report("survey-horizontal", _("Horizontal movement is the change of position."))
    given = np.dstack([observed.readings[kind] for kind in MOVEMENTS])
    return np.where(from_positions, changes, given), from_positions


def _subsidence(observed: Observations) -> tuple[Floats, bool, Flags]:
    """The subsidence, whether elevations give it, and the pegs that are shown to be reset."""
    heights, total, steps = (observed.readings[it] for it in ("elevation", "W", "increment"))
    levelled = 1000 * (first_known(heights) - heights)
    source = "W" if np.isfinite(total).any() else "increment"
    are_steps = source == "W" and falls_back(total)
    if are_steps or source == "increment":
        steps = total if are_steps else steps
        total = np.where(np.isnan(steps), np.nan, np.nancumsum(steps, axis=0))
    counts, others = np.isfinite(heights).sum(axis=0), np.isfinite(total[1:]).sum(axis=0)
    from_elevations = (counts > 1) & (counts > others)
    if len(observed.times) > 1 and np.isnan(total[0]).all():
        total[0, np.isfinite(total).any(axis=0)] = 0
    marked = observed.pegs["reset"].to_numpy(copy=True)
    if from_elevations.any():
        observed.report(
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
            observed.report("other-totals", message.format(names=observed.names_of(differs)))
        # A few such pegs were set again and carried on by hand. Many show another way of counting.
        marked |= differs & (differs.mean() < _FEW_PEGS)
    if np.isfinite(total[:, ~from_elevations & (others >= counts)]).any():
        _report_unit(observed, source)
        if are_steps:
            message = _("The subsidence falls back with time, so it is read as steps and added up.")
            observed.report("increments", message, "warning")
    return np.where(from_elevations, levelled, total), bool(from_elevations.any()), marked


def _report_unit(observed: Observations, kind: str) -> None:
    own = observed.records[observed.records["kind"] == kind]
    for (sign,), group in own.groupby(["sign"]):
        message = _("Subsidence is read in {unit}, with down as positive.")
        if sign < 0:
            message = _("Subsidence is read in {unit}, with down as negative.")
        text = message.format(unit=name_list(group["unit"].unique()))
        observed.problems.append(problem_at(group, "survey-subsidence", text, "notice"))


def _usable(
    observed: Observations, measured: Floats, positions: Floats, distances: Floats
) -> Flags:
    if np.isnan(measured[..., 0]).all():
        raise no_subsidence_column()
    if not (measured[..., 0] > 0).any():
        raise ProblemError("no-subsidence", _("No point of this survey has subsided."))
    usable = np.asarray(np.isfinite(measured).any(axis=(0, 2)))
    has_position, histories = np.isfinite(positions.sum(axis=1)), measured[..., 0].T.round()
    placed = set(map(str, (histories[has_position] + 0).tolist()))
    for line, pegs in observed.pegs_by_line().items():
        # The figures behind a chart repeat those of a line, without its coordinates.
        is_copy = placed.issuperset(map(str, (histories[pegs] + 0).tolist()))
        if is_copy or (line in _OFF_THE_LINES and 2 * len(pegs) < len(usable)):
            usable[pegs] &= has_position[pegs]
        for has_place in (has_position[pegs], np.isfinite(distances[pegs])):
            if 2 * has_place.sum() > len(pegs):
                usable[pegs] &= has_place
                break
    if not usable.all():
        message = _("Points without a position or a measurement, left out: {count} ({names}).")
        text = message.format(count=(~usable).sum(), names=observed.names_of(~usable))
        observed.report("unusable-points", text, "warning")
    return usable


def _start_late_pegs(observed: Observations, survey: Survey, are_changes: Flags) -> None:
    """In each component that counts from the peg's own first reading."""
    late = [
        peg
        for line in survey.lines
        for component in np.flatnonzero(are_changes)
        for peg in start_late_pegs(survey.measured[..., component], line)
    ]
    if late:
        message = _("Pegs first read late start from their neighbours' movement: {names}.")
        names = some_of(survey.names[peg] for peg in sorted(late))
        observed.report("late-pegs", message.format(names=names))


def _bridge_resets(
    observed: Observations, survey: Survey, marked: Flags, is_levelled: bool, restored: Flags
) -> None:
    for line in survey.lines:
        for reset in list(find_resets(survey.measured[..., 0], line, marked, is_levelled)):
            if restored[reset.peg]:
                continue
            for component in np.moveaxis(survey.measured, 2, 0):
                bridge_reset(component, line, reset)
            name, date = survey.names[reset.peg], survey.date_labels[reset.date]
            message = _(
                "Peg {name} jumps by {size:+.0f} mm on {date}, unlike its neighbours, so it is "
                "taken as set again. Across that date it moves as they do."
            ).format(name=name, size=reset.size, date=date)
            advice = _("If the ground itself moved so, restore the peg.")
            observed.problems.append(Problem("reset-peg", message, advice=advice))
