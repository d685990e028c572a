"""What a back-analysis has to say, in sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from geoopt_gui.ground.azimuths import azimuth_of
from geoopt_gui.ground.panel import Panel
from geoopt_gui.ground.surveys.analysis import BackAnalysis, is_served
from geoopt_gui.ground.surveys.layout import StationLayout
from geoopt_gui.ground.surveys.survey import HORIZONTAL, VERTICAL
from geoopt_gui.ground.surveys.unknowns import unknown
from geoopt_gui.ground.trough.basin import day_of
from geoopt_gui.i18n import N_, _, about, name_list, prose, some_of
from geoopt_gui.problems import Problem
from geoopt_gui.views.station.angles import slide_problems
from geoopt_gui.views.station.results import StationResults, peg_ranges

_LEAST_TO_COME = 10
_STATES = {
    "timed": N_("All dates are fitted together, with the time factor."),
    "mistimed": N_(
        "The earlier surveys do not follow the face's dates, so the last one, on settled ground, "
        "is fitted alone."
    ),
    "settled": N_("The last survey is fitted alone, and it shows that the ground had settled."),
    "declared-settled": N_(
        "The last survey is fitted alone. The ground is declared to have settled, which the "
        "surveys cannot show."
    ),
    "assumed-settled": N_(
        "The surveys cannot show that the ground had settled. If it had not, q is too low."
    ),
    "nearly-settled": N_(
        "The last survey is fitted alone. The ground had nearly settled by then but not quite, "
        "so q is not determined and its interval reaches higher."
    ),
    "moving": N_(
        "The ground was still moving at the last survey, so no parameter is determined and the "
        "estimate for the mine stands in."
    ),
}
_ADVICE = {
    "mistimed": N_("For the time factor, check the face's start and rate, or give its positions."),
    "assumed-settled": N_("Date the survey and the face, or declare that the ground had settled."),
    "moving": N_(
        "Date the surveys, and give the face its start and rate or its positions, to fit all "
        "dates together."
    ),
}


def station_problems(results: StationResults) -> list[Problem]:
    problems = [replace(results.obstacle, severity="warning")] if results.obstacle else []
    analysis, layout = results.analysis, results.layout
    if analysis and layout:
        problems += _of_the_ground(analysis)
        problems += _of_the_unknowns(analysis)
        problems += _of_the_pegs(analysis)
        problems += _of_the_lines(analysis, layout)
        problems += _of_the_dates(analysis, layout)
        if text := forecast_text(results):
            problems.append(Problem("forecast", text, "notice"))
    elif results.station.analysis:
        message = _("The panels or your choices have changed since the last fit.")
        problems.append(Problem("fit-outdated", message, advice=_("Fit again.")))
    return [*problems, *slide_problems(results), *results.reading.problems]


def applied_problem(analysis: BackAnalysis, panels: Sequence[Panel]) -> Problem:
    """What became of the panels when they were given the fitted parameters."""
    parts = [_("The panels now have the fitted parameters, with their ranges.")]
    if names := undetermined_names(analysis):
        text = _(
            "The survey does not determine {names}. They are stand-ins until you confirm them."
        )
        parts.append(text.format(names=names))
    if is_assumed := analysis.state == "assumed-settled":
        parts.append(state_text(analysis))
    if others := name_list(it.name for it in panels if not is_served(analysis, it)):
        parts.append(
            _("These are mined in another way, and keep their own: {names}.").format(names=others)
        )
    return Problem(
        "applied", prose(parts), "warning" if names or others or is_assumed else "notice"
    )


def fit_text(analysis: BackAnalysis) -> str:
    return _("Σv² = {total:,.0f} mm², RMS = {rms:.1f} mm. Measurements used: {count}.").format(
        total=analysis.sum_of_squares, rms=analysis.rms, count=len(analysis.residuals)
    )


def state_text(analysis: BackAnalysis) -> str:
    """How time entered the fit."""
    return _(_STATES[analysis.state])


def undetermined_names(analysis: BackAnalysis) -> str:
    return name_list(_(unknown(key).label) for key in analysis.undetermined)


def forecast_text(results: StationResults) -> str:
    analysis, forecast = results.analysis, results.forecast
    if not (analysis and forecast) or analysis.is_poor:
        return ""
    to_come = analysis.to_come
    if to_come.max() < _LEAST_TO_COME:
        return _("By the fit, the ground had settled at the last survey.")
    text = _(
        "By the fit, up to {to_come:,.0f} mm is still to come, at peg {name}. The deepest peg will "
        "reach {final:,.0f} mm, and the ground will have settled {days:,.0f} days after the last "
        "survey."
    ).format(
        to_come=to_come.max(),
        name=analysis.survey.names[to_come.argmax()],
        final=analysis.final[:, 0].max(),
        days=max(forecast.settled_on - analysis.days[-1], 0),
    )
    doubt = _("That rests on parameters that are not determined.")
    return prose([text, doubt]) if analysis.undetermined else text


def verdict(analysis: BackAnalysis, key: str) -> str:
    estimate = analysis.estimates[key]
    if estimate.fixed:
        return _("Fixed")
    if estimate.on_bound:
        text = _("On a bound")
    elif estimate.held:
        text = _("Held to the estimate")
    else:
        text = _("Well determined") if estimate.determined else _("Not determined")
    return with_caveat(analysis, key, text)


def with_caveat(analysis: BackAnalysis, key: str, text: str) -> str:
    """Wherever q stands, so does what may have made it too low."""
    if key == "q" and analysis.state == "assumed-settled":
        return _("{text} (q is higher if the ground had not settled)").format(text=text)
    if key == "q" and analysis.state in ("nearly-settled", "moving"):
        return _("{text} (the ground had not settled)").format(text=text)
    return text


def _of_the_ground(analysis: BackAnalysis) -> Iterator[Problem]:
    if analysis.is_poor:
        message = _("The trough does not fit this survey, so no parameter counts as determined.")
        advice = _("Check the panels, the bounds, north and east, and that the ground has settled.")
        yield Problem("poor-fit", message, advice=advice)
    is_sound = analysis.state in ("timed", "settled", "declared-settled")
    problem = Problem(analysis.state, state_text(analysis), "notice" if is_sound else "warning")
    yield problem.advising(_(_ADVICE.get(analysis.state, "")))


def _of_the_unknowns(analysis: BackAnalysis) -> Iterator[Problem]:
    for key, it in analysis.estimates.items():
        name = _(unknown(key).label)
        if (key, analysis.state) == ("time_factor", "mistimed"):
            continue
        is_explained = analysis.is_poor or analysis.state == "moving"
        if key in analysis.undetermined and not is_explained:
            text = _(
                "These data do not determine {name}: within the bounds, values from {low:.3g} to "
                "{high:.3g} fit about as well."
            ).format(name=name, low=it.survey_low, high=it.survey_high)
            if it.held:
                held = _("It is held to the estimate, {prior:.3g}, which gives {value:.3g}.")
                prior = analysis.expected[key].value
                text = prose([text, held.format(prior=prior, value=it.value)])
            yield Problem("undetermined", text)
        if it.on_bound:
            message = _(
                "{name} sits on its bound, {value:.3g}. The other values depend on that bound."
            )
            yield Problem("on-bound", message.format(name=name, value=it.value))


def _of_the_pegs(analysis: BackAnalysis) -> Iterator[Problem]:
    survey = analysis.survey
    errors = abs(survey.measured - analysis.fitted)
    for line in survey.lines:
        for part, text in (
            (VERTICAL, _("Pegs {names} sink up to {size:.0f} mm more or less than the trough.")),
            (HORIZONTAL, _("Pegs {names} move sideways up to {size:.0f} mm unlike the trough.")),
        ):
            flags = analysis.misfits[:, line.pegs, part]
            if flags.any():
                names = peg_ranges(survey, line.pegs[flags.any(axis=(0, 2))])
                found = text.format(names=names, size=errors[:, line.pegs, part][flags].max())
                meaning = _(
                    "They agree with each other, so this is a misfit and no blunder. They stay in "
                    "the fit, and the intervals cover the answers with and without them."
                )
                yield Problem("misfit", prose([found, meaning]))
    if len(pegs := np.flatnonzero(analysis.blunders.any(axis=(0, 2)))):
        names = some_of(survey.names[peg] for peg in pegs)
        message = _("Pegs with a blunder, whose reading is left out of the fit: {count} ({names}).")
        yield Problem("blunders", message.format(count=len(pegs), names=names))
    if dropped := [name for line, name in survey.keys if (line, name) in analysis.choices.dropped]:
        message = _("Pegs dropped by your choice: {names}.").format(names=name_list(dropped))
        yield Problem("dropped", message, "notice")


def _of_the_lines(analysis: BackAnalysis, layout: StationLayout) -> Iterator[Problem]:
    for key, line in layout.centres.items():
        azimuth = azimuth_of(layout.directions[line.pegs[0]])
        message = _(
            "The line is taken to cross the panel's centre at an azimuth of {azimuth:.0f}°. That "
            "centre is fitted at distance {centre:.1f} m."
        ).format(azimuth=azimuth, centre=analysis.estimates[key].value)
        named = about(line.name, message)
        yield Problem("line-assumed", named if line.name else message, "notice")


def _of_the_dates(analysis: BackAnalysis, layout: StationLayout) -> Iterator[Problem]:
    if layout.days is None:
        return
    panel, survey = analysis.panel, analysis.survey
    if survey.clock == "days" and not analysis.choices.day_zero:
        message = _("Day 0 is taken to be the day on which panel {name} starts.")
        yield Problem("day-zero", message.format(name=panel.name), "notice")
    if survey.clock == "yearless":
        message = _("By the dates of the mining, the last survey is taken to be of {date}.")
        yield Problem("no-year", message.format(date=day_of(analysis.days[-1])), "notice")
    if next(it for it in analysis.plan if it.id == panel.id).mining.advance == "unknown":
        way = _(panel.mining.declarations()["advance"].choices[panel.mining.advance])
        message = _("The face's direction is not given. This one fits best: {way}.")
        yield Problem("direction-fitted", message.format(way=way), "notice")
    if undated := [face.panel.name for face in layout.goafs.faces if not face.schedule]:
        message = _(
            "These panels have no dates, so they count as settled before the survey: {names}."
        )
        yield Problem("undated-panels", message.format(names=some_of(undated)))
