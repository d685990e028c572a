"""From raw readings to a survey's movements."""

from collections.abc import Collection

import numpy as np

from geoopt_gui.arrays import Flags, Floats
from geoopt_gui.ground.imports.survey.coordinates import in_plan
from geoopt_gui.ground.imports.survey.observations import Observations, falls_back
from geoopt_gui.ground.imports.survey.pegs import straight_lines
from geoopt_gui.ground.imports.survey.records import problem_at
from geoopt_gui.ground.imports.survey.resets import bridge_reset, find_resets, start_late_pegs
from geoopt_gui.ground.imports.survey.values import LEAST_DISAGREEMENT, largest
from geoopt_gui.ground.surveys.choices import PegKey
from geoopt_gui.ground.surveys.survey import Survey, first_known
from geoopt_gui.i18n import _, name_list, some_of
from geoopt_gui.problems import Problem, ProblemError

_FEW_PEGS, _MOST_CONTROL_POINTS = 0.15, 5
_OFF_THE_LINES = ("BM", "TBM", "CP", "TP", "ZD", "转点", "基点", "基准点", "水准点")
"""The prefixes of a levelling book's benchmarks and change points."""


def survey_of(observed: Observations, restored: Collection[PegKey]) -> Survey:
    """The `restored` pegs keep their readings, whatever jumps they make."""
    positions, distances, horizontal, from_positions = in_plan(observed)
    subsidence, is_levelled, marked = _subsidence(observed)
    measured = np.dstack([subsidence, horizontal])

    usable = _usable(observed, measured, positions, distances)
    usable &= ~_off_the_lines(observed, subsidence, positions)
    names, lines = tuple(observed.pegs["name"]), observed.pegs["line"].to_numpy(object)
    lines[usable] = straight_lines(list(lines[usable]), positions[usable])
    times = observed.times
    survey = Survey(names, tuple(lines), observed.clock, times, measured, positions, distances)
    survey = survey.part(pegs=usable)
    # Totals that do not start from zero were not counted from each peg's first reading.
    if survey.has_baseline:
        _start_late_pegs(observed, survey, np.append(is_levelled, from_positions))
    _bridge_resets(observed, survey, marked[usable], is_levelled, survey.among(restored))
    return survey.part(dates=np.asarray(np.isfinite(survey.measured).any(axis=(1, 2))))


def no_subsidence_column() -> ProblemError:
    message = _("A survey needs a column of subsidence, or elevations on two dates.")
    return ProblemError("missing-column", message)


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
            observed.report("other-totals", message, names=observed.names_of(differs))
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
    for pegs in observed.pegs_by_line().values():
        for has_place in np.isfinite([positions[pegs].sum(axis=1), distances[pegs]]):
            if 2 * has_place.sum() > len(pegs):
                usable[pegs] &= has_place
                break
    if not usable.all():
        message = _("Points without a position or a measurement, left out: {count} ({names}).")
        count, names = (~usable).sum(), observed.names_of(~usable)
        observed.report("unusable-points", message, "warning", count=count, names=names)
    return usable


def _off_the_lines(observed: Observations, subsidence: Floats, positions: Floats) -> Flags:
    """Control points, a levelling book's change points, and a line's copy that feeds a chart."""
    histories = np.array([str(it) for it in (subsidence.T.round() + 0).tolist()])
    is_placed, found = np.isfinite(positions.sum(axis=1)), np.zeros(len(positions), bool)
    for line, pegs in observed.pegs_by_line().items():
        is_still = np.nan_to_num(abs(subsidence[:, pegs])).max() < LEAST_DISAGREEMENT
        is_extra = line in _OFF_THE_LINES or np.isin(histories[pegs], histories[is_placed]).all()
        is_control = is_still and len(pegs) <= _MOST_CONTROL_POINTS
        found[pegs] = is_control or (is_extra and not is_placed[pegs].any())
    found &= (
        np.isfinite(subsidence).any(axis=0) & (subsidence[:, ~found] > LEAST_DISAGREEMENT).any()
    )
    if found.any():
        message = _("Control points, change points and copies of a line are left out: {names}.")
        observed.report("off-the-lines", message, names=observed.names_of(found))
    return np.asarray(found)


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
        observed.report(
            "late-pegs", message, names=some_of(survey.names[it] for it in sorted(late))
        )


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
