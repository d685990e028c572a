"""From a survey back to the parameters, one set for all panels and all dates."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import astuple, replace

import numpy as np

from geoopt_gui.arrays import Flags, Floats
from geoopt_gui.ground.panel import Offsets, Panel
from geoopt_gui.ground.surveys.analysis import BackAnalysis, FittedValue, Interval, Settling
from geoopt_gui.ground.surveys.choices import Bounds, StationChoices
from geoopt_gui.ground.surveys.fit_problem import FitProblem
from geoopt_gui.ground.surveys.judging import judge
from geoopt_gui.ground.surveys.layout import StationLayout, chosen_part, layout_of, with_panel
from geoopt_gui.ground.surveys.least_squares import Optimum
from geoopt_gui.ground.surveys.screening import screen
from geoopt_gui.ground.surveys.settling import last_readings, state_of
from geoopt_gui.ground.surveys.survey import Survey
from geoopt_gui.ground.surveys.unknowns import bounds_for
from geoopt_gui.ground.trough.basin import day_of
from geoopt_gui.i18n import _, name_list
from geoopt_gui.problems import ProblemError
from geoopt_gui.progress import Job, Progress, within

Estimator = Callable[[Panel], Mapping[str, Interval]]
"""The estimate of a panel's five parameters, from everything but the survey."""

_POOR_FIT, _MOST_BLUNDERS, _MOST_MISFITS = 0.15, 0.25, 0.25
_CLEARLY_BETTER, _PEGS_TO_AN_UNKNOWN = 0.7, 2
_TIME_FACTOR_DOUBT = 5.0
_FOR_EVER = 1e6


def back_analyse(
    panels: Sequence[Panel], survey: Survey, choices: StationChoices, estimator: Estimator
) -> Job[BackAnalysis]:
    yield Progress(0.0, _("Fitting the survey"))
    layout = StationLayout(panels, chosen_part(survey, choices), choices)
    _refuse_stand_ins(layout.given_panel)
    expected = _expected(layout, estimator(layout.given_panel))
    problems = [_problem(way) for way in _either_way(layout)]
    found = yield from within(_analysed(problems, layout.plan, expected), 0, 0.8)
    is_misfit = found.state == "timed" and found.misfits[..., 0].any()
    if is_misfit and state_of(layout.survey, choices)[0] == "settled":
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
    problems: Sequence[FitProblem], plan: tuple[Panel, ...], expected: dict[str, Interval]
) -> Job[BackAnalysis]:
    """Whichever of the problems fits best, screened and judged."""
    survey, choices = problems[0].layout.survey, problems[0].layout.choices
    size = max(float(np.nanquantile(survey.latest, 0.9, method="lower")), 10)
    problem, fit = yield from within(_first_fit(problems, expected, size), 0, 0.4)
    layout, offered = problem.layout, problem.used

    blunders, misfits = screen(problem.residuals(problem.values_at(fit.x)), survey, size)
    blunders[:, survey.among(choices.restored)] = False
    problem = replace(problem, used=offered & ~blunders)
    _refuse_too_few(problem)
    yield Progress(0.4, problem.solver.text)
    problem, fit = problem.reweighted(fit.x)

    errors = problem.residuals(problem.values_at(fit.x))[..., 0]
    is_poor = bool(np.sqrt(np.nanmean(errors**2)) > _POOR_FIT * size)
    is_poor |= bool(blunders.sum() > _MOST_BLUNDERS * offered.sum())
    state, to_come = state_of(survey, choices)
    if layout.days is not None:
        # On moving ground, wrong dates of mining pass for other parameters.
        astray, sunk = misfits[..., 0].any(axis=0).sum(), (survey.latest > size / 10).sum()
        is_poor |= bool(state == "moving" and astray > _MOST_MISFITS * sunk)
        state = "timed"

    priors = {key: it for key, it in expected.items() if key not in choices.bounds}
    doubted = ["q"] if state == "nearly-settled" else []
    if is_poor or state == "moving":
        doubted = problem.free
    estimates = yield from within(judge(problem, fit, misfits, priors, doubted), 0.5, 1)
    if is_poor or state == "moving":
        estimates = _leaning_on_the_estimate(estimates, expected, problem.bounds, state)
    if state == "nearly-settled" and not (q := estimates["q"]).fixed:
        # Ground that has not quite stopped gives too low a q, and its shape does not betray that.
        estimates["q"] = replace(q, high=min(q.high * (1 + 2 * to_come), problem.bounds["q"][1]))

    values = {key: it.value for key, it in estimates.items()}
    days = np.empty(0) if layout.days is None else layout.days
    return BackAnalysis(
        survey=survey,
        choices=choices,
        plan=plan,
        panel=layout.given_panel,
        depth=layout.depth,
        state=state,
        days=days,
        positions=layout.positions(values),
        estimates=estimates,
        expected=expected,
        fitted=problem.fitted(values).copy(),
        final=layout.modelled(values, days[-1:] + _FOR_EVER)[0],
        used=problem.used,
        blunders=blunders,
        misfits=misfits,
        is_poor=is_poor,
    )


def _first_fit(
    problems: Sequence[FitProblem], expected: dict[str, Interval], size: float
) -> Job[tuple[FitProblem, Optimum]]:
    """A robust one, which blunders hardly move. `size` is that of the larger measurements."""
    fits, guess = [], {key: it.value for key, it in expected.items()}
    for problem in problems:
        start = problem.scaled(guess | problem.layout.likely_centres())
        spread = np.array([0.03 if key in problem.layout.centres else 0.15 for key in problem.free])
        fits.append((problem, (yield from problem.solver.robust(start, spread, size / 50))))
    return min(fits, key=lambda pair: pair[1].total)


def _leaning_on_the_estimate(
    estimates: dict[str, FittedValue],
    expected: dict[str, Interval],
    bounds: Bounds,
    state: Settling,
) -> dict[str, FittedValue]:
    """A poor fit rules out nothing that the estimate allows. On moving ground it takes over."""
    leaning = estimates.copy()
    for key, it in estimates.items():
        if it.held:
            value, low, high = np.clip(astuple(expected[key]), *bounds[key]).tolist()
            leaning[key] = replace(it, low=min(it.low, low), high=max(it.high, high))
            if state == "moving":
                # The trough is still growing, so all that it shows is the least that q can be.
                value = max(value, it.survey_low) if key == "q" else value
                leaning[key] = replace(leaning[key], value=value, on_bound=value in bounds[key])
    return leaning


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


def _either_way(layout: StationLayout) -> list[StationLayout]:
    """A face whose direction is not given is tried both ways."""
    face = layout.face
    if layout.days is None or not face.goes_either_way:
        return [layout]
    is_along_strike = abs(face.directions[0] @ face.frame.axes[0]) > 0.7
    ways = ("strike", "back") if is_along_strike else ("rise", "dip")
    plans = (with_panel(layout.plan, layout.given_panel.given(advance=way)) for way in ways)
    return [StationLayout(plan, layout.survey, layout.choices) for plan in plans]


def _expected(layout: StationLayout, five: Mapping[str, Interval]) -> dict[str, Interval]:
    """With the offsets in metres, and Knothe's c from the panel or the rule of thumb."""
    ratio, depth = five["s_over_H"], layout.depth
    offset = Interval(ratio.value * depth, ratio.low * depth, ratio.high * depth)
    expected = {**five, **dict.fromkeys(("offset", *Offsets.model_fields), offset)}
    if layout.days is not None:
        c = layout.face.time_factor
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
    schedule = layout.face.schedule
    if schedule and days[-1] <= schedule.days[0]:
        message = _(
            "The last survey, of {last}, comes before panel {name} starts on {start}. Check the "
            "dates of both."
        ).format(last=day_of(days[-1]), name=layout.panel.name, start=day_of(schedule.days[0]))
        raise ProblemError("survey-before-mining", message)
