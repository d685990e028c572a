"""From a survey back to the parameters, one set for all panels and all dates."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from geoopt_gui.arrays import Flags, Floats
from geoopt_gui.ground.limits import shipped_limits
from geoopt_gui.ground.panel import Offsets, Panel
from geoopt_gui.ground.surveys.analysis import BackAnalysis, Interval
from geoopt_gui.ground.surveys.choices import Bounds, StationChoices
from geoopt_gui.ground.surveys.fit_problem import FitProblem
from geoopt_gui.ground.surveys.judging import judge
from geoopt_gui.ground.surveys.layout import StationLayout, chosen
from geoopt_gui.ground.surveys.model import layout_of, modelled_readings
from geoopt_gui.ground.surveys.screening import screen
from geoopt_gui.ground.surveys.settling import last_readings, state_of
from geoopt_gui.ground.surveys.survey import Survey
from geoopt_gui.ground.surveys.unknowns import bounds_for
from geoopt_gui.ground.trough.basin import day_of
from geoopt_gui.i18n import _, name_list
from geoopt_gui.problems import ProblemError
from geoopt_gui.progress import Job, Progress, within

Expecting = Callable[[Panel], Mapping[str, Interval]]
"""The estimate of a panel's five parameters, from everything but the survey."""

_POOR_FIT, _MOST_BLUNDERS, _MOST_MISFITS = 0.15, 0.25, 0.25
_CLEARLY_BETTER, _PEGS_TO_AN_UNKNOWN = 0.7, 2
_TIME_FACTOR_DOUBT = 5.0
_FOR_EVER = 1e6


def back_analyse(
    panels: Sequence[Panel], survey: Survey, choices: StationChoices, expecting: Expecting
) -> Job[BackAnalysis]:
    yield Progress(0.0, _("Fitting the survey"))
    survey = chosen(survey, choices)
    layout = StationLayout(panels, survey, choices)
    given = next(it for it in panels if it.id == layout.panel.id)
    _refuse_stand_ins(given)
    expected = _expected(layout, expecting(given))
    problems = [_problem(way) for way in _either_way(panels, layout)]
    found = yield from within(_analysed(problems, tuple(panels), expected), 0, 0.8)
    has_settled = state_of(survey, shipped_limits()["station_settled"])[0] == "settled"
    if found.state == "timed" and has_settled and found.misfits[..., 0].any():
        return (yield from within(_last_survey_if_better(found), 0.8, 1))
    return found


def _last_survey_if_better(timed: BackAnalysis) -> Job[BackAnalysis]:
    """A face that paused, or whose dates are a little out, must not distort a settled trough."""
    problem, c = _problem(layout_of(timed)), timed.estimates["time_factor"]
    used = problem.used & last_readings(timed.survey)
    bounds = problem.bounds | {"time_factor": (c.value, c.value)}
    if used[..., 0].sum() < _PEGS_TO_AN_UNKNOWN * len(problem.free):
        return timed
    last = yield from _analysed(
        [replace(problem, used=used, bounds=bounds)], timed.plan, timed.expected
    )
    if last.is_poor or last.rms > _CLEARLY_BETTER * replace(timed, used=last.used).rms:
        return timed
    if not c.fixed:
        usual = timed.expected["time_factor"]
        c = replace(c, low=min(c.low, usual.low), high=max(c.high, usual.high), determined=False)
    return replace(last, state="mistimed", estimates=last.estimates | {"time_factor": c})


def _analysed(
    problems: Sequence[FitProblem], panels: tuple[Panel, ...], expected: dict[str, Interval]
) -> Job[BackAnalysis]:
    """Whichever of the problems fits best, screened and judged."""
    survey, choices = problems[0].layout.survey, problems[0].layout.choices
    size = max(float(np.nanquantile(survey.latest, 0.9, method="lower")), 10)
    starts = []
    for problem in problems:
        way = problem.layout
        guess = problem.scaled(
            {key: it.value for key, it in expected.items()} | way.likely_centres()
        )
        spread = np.array([0.03 if key in way.centres else 0.15 for key in problem.free])
        fit = yield from within(problem.fitting.robust(guess, spread, size / 50), 0, 0.4)
        starts.append((fit, problem))
    fit, problem = min(starts, key=lambda start: start[0].total)
    layout, offered = problem.layout, problem.used

    blunders, misfits = screen(problem.residuals(problem.values_at(fit.x)), survey, size)
    blunders[:, survey.among(choices.restored)] = False
    problem = replace(problem, used=offered & ~blunders)
    _refuse_too_few(problem)
    for _round in range(2):
        yield Progress(0.4, problem.fitting.text)
        problem, fit = problem.reweighted(fit.x)

    state, to_come = state_of(survey, shipped_limits()["station_settled"])
    # On moving ground, wrong dates of mining pass for other parameters.
    astray, sunk = misfits[..., 0].any(axis=0), survey.latest > size / 10
    is_astray = state == "moving" and astray.sum() > _MOST_MISFITS * sunk.sum()
    if layout.days is not None:
        state, to_come = "timed", 0
    errors = problem.residuals(problem.values_at(fit.x))[..., 0]
    is_poor = bool(
        np.sqrt(np.nanmean(errors**2)) > _POOR_FIT * size
        or blunders.sum() > _MOST_BLUNDERS * offered.sum()
        or (is_astray and state == "timed")
    )
    free_to_hold = {key: it for key, it in expected.items() if key not in choices.bounds}
    job = judge(problem, fit, misfits, free_to_hold, is_poor, state, to_come)
    estimates = yield from within(job, 0.5, 1)
    values = {key: it.value for key, it in estimates.items()}
    given = next(it for it in panels if it.id == layout.panel.id)
    days = np.empty(0) if layout.days is None else layout.days
    return BackAnalysis(
        survey,
        choices,
        panels,
        given.given(advance=layout.panel.mining.advance),
        layout.goafs.depths[layout.nearest],
        state,
        days,
        layout.positions(values),
        estimates,
        expected,
        problem.fitted(values).copy(),
        modelled_readings(layout, values, days[-1:] + _FOR_EVER)[0],
        problem.used,
        blunders,
        misfits,
        is_poor,
    )


def bounds_of(layout: StationLayout) -> Bounds:
    has_movement, is_timed = bool(_offered(layout)[..., 1:].any()), layout.days is not None
    return bounds_for(layout.goafs.panels, layout.choices.bounds, has_movement, is_timed)


def _problem(layout: StationLayout) -> FitProblem:
    survey, used, bounds = layout.survey, _offered(layout), bounds_of(layout)
    for key, middle in layout.likely_centres().items():
        reach = float(np.ptp(layout.centres[key].chainage))
        bounds[key] = (middle - reach, middle + reach)
    problem = FitProblem(layout, bounds, used)
    _refuse_too_few(problem)
    if layout.days is not None and survey.is_dated[-1]:
        _refuse_before_mining(layout, layout.days)
    return problem


def _offered(layout: StationLayout) -> Flags:
    """The readings that the fit may use."""
    survey = layout.survey
    used = last_readings(survey) if layout.days is None else np.isfinite(survey.measured)
    used[0] &= not survey.has_baseline
    used[:, survey.among(layout.choices.dropped)] = False
    return used


def _either_way(panels: Sequence[Panel], layout: StationLayout) -> list[StationLayout]:
    """A face whose direction is not given is tried both ways."""
    face = layout.goafs.faces[layout.nearest]
    if layout.days is None or not face.goes_either_way:
        return [layout]
    is_along_strike = abs(face.directions[0] @ face.frame.axes[0]) > 0.7
    return [
        StationLayout(
            [it.given(advance=way) if it.id == layout.panel.id else it for it in panels],
            layout.survey,
            layout.choices,
        )
        for way in (("strike", "back") if is_along_strike else ("rise", "dip"))
    ]


def _expected(layout: StationLayout, five: Mapping[str, Interval]) -> dict[str, Interval]:
    """With the offsets in metres, and Knothe's c from the panel or the rule of thumb."""
    ratio, depth = five["s_over_H"], layout.goafs.depths[layout.nearest]
    offset = Interval(ratio.value * depth, ratio.low * depth, ratio.high * depth)
    expected = {**five, **dict.fromkeys(("offset", *Offsets.model_fields), offset)}
    if layout.days is not None:
        c = layout.goafs.faces[layout.nearest].time_factor
        expected["time_factor"] = Interval(c, c / _TIME_FACTOR_DOUBT, c * _TIME_FACTOR_DOUBT)
    return expected


def _refuse_stand_ins(panel: Panel) -> None:
    """The parameters would make up for a guessed depth or thickness, and look well determined."""
    if guessed := [key for key in ("depth", "thickness") if key in panel.stand_ins]:
        message = _("Panel {name} has only a stand-in for: {names}. Give its own before fitting.")
        names = name_list(_(panel.seam.declarations()[key].label) for key in guessed)
        raise ProblemError("stand-ins", message.format(name=panel.name, names=names))


def _refuse_too_few(problem: FitProblem) -> None:
    count, needed = problem.used[..., 0].sum(), len(problem.free) + 2
    if count < needed:
        message = _(
            "Too few measurements: {count}. Fitting these unknowns takes at least {needed}. "
            "Add points, or fix some parameters."
        )
        raise ProblemError("too-few", message.format(count=count, needed=needed))


def _refuse_before_mining(layout: StationLayout, days: Floats) -> None:
    course = layout.goafs.faces[layout.nearest].schedule
    if course and days[-1] <= course.days[0]:
        message = _(
            "The last survey, of {last}, comes before panel {name} starts on {start}. Check the "
            "dates of both."
        ).format(last=day_of(days[-1]), name=layout.panel.name, start=day_of(course.days[0]))
        raise ProblemError("survey-before-mining", message)
