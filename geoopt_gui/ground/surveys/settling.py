"""Whether the ground had stopped by the last survey, from the readings alone."""

import numpy as np

from geoopt_gui.arrays import Flags, Floats
from geoopt_gui.ground.limits import shipped_limits
from geoopt_gui.ground.surveys.analysis import Settling
from geoopt_gui.ground.surveys.choices import StationChoices
from geoopt_gui.ground.surveys.profiles import noise, without_spikes
from geoopt_gui.ground.surveys.survey import PegLine, Survey

SIX_MONTHS = 182.6
_NOISE_SIGMAS = 3.5
_SHARE_THAT_MATTERS, _NEARLY = 0.01, 0.1
_SHORTEST_INTERVAL, _USUAL_INTERVAL = 25, 60
_DYING_AWAY = 100
"""Days. Ground with a time factor of 0.01 has this many days of its present speed to come."""


def _last_dates(subsidence: Floats) -> list[int]:
    """The dates, last first, on which at least half as many pegs were read as on any."""
    counts = np.isfinite(subsidence).sum(axis=1)
    return np.flatnonzero((counts > 0) & (2 * counts >= counts.max()))[::-1].tolist()


def to_come(survey: Survey, line: PegLine, settled: float) -> Floats | None:
    """Roughly what each peg has still to sink, as a share of the line's deepest.

    It is 0 unless the peg sank faster than `settled` in six months up to its last survey, and None
    if no earlier survey can tell.
    """
    subsidence = survey.measured[:, line.pegs, 0]
    dates = _last_dates(subsidence)
    spans = _days_back(survey, dates)
    if not spans:
        return None
    # Over a few days even fast ground moves less than the noise.
    before = next((it for it in spans if spans[it] >= _SHORTEST_INTERVAL), min(spans))
    last, days = dates[0], spans[before]
    change = subsidence[last] - subsidence[before]
    scatter = _NOISE_SIGMAS * noise(change[None])
    deepest = np.nanmax(without_spikes(subsidence[last], max(scatter, settled)), initial=1)
    least = max(settled * days / SIX_MONTHS, scatter, _SHARE_THAT_MATTERS * deepest)
    change = without_spikes(change, least)
    moving = change > least
    return np.where(moving & (moving.sum() > 1), change / days * _DYING_AWAY / deepest, 0)


def _days_back(survey: Survey, dates: list[int]) -> dict[int, float]:
    """From the first of `dates` to each other one.

    The survey that all count from shows the present speed only if it is recent.
    """
    spans = {}
    for date in dates[1:]:
        is_timed = survey.clock != "order" and survey.is_dated[[dates[0], date]].all()
        days = survey.times[dates[0]] - survey.times[date] if is_timed else _USUAL_INTERVAL
        if date or not survey.has_baseline or (is_timed and days <= SIX_MONTHS):
            spans[date] = float(days)
    return spans


def state_of(survey: Survey, choices: StationChoices) -> tuple[Settling, float]:
    """With the share of the subsidence that may be still to come."""
    lines = [to_come(survey, line, shipped_limits()["station_settled"]) for line in survey.lines]
    if share := max((float(it.max()) for it in lines if it is not None), default=0):
        return "nearly-settled" if share < _NEARLY else "moving", share
    if all(it is not None for it in lines):
        return "settled", 0
    return "declared-settled" if choices.has_settled else "assumed-settled", 0


def last_readings(survey: Survey) -> Flags:
    """Each line's last subsidence, and its last movements if the ground had sunk as far by then."""
    taken = np.zeros(survey.measured.shape, bool)
    for line in survey.lines:
        own = survey.measured[:, line.pegs]
        depths = np.nansum(own[..., 0], axis=1) / np.isfinite(own[..., 0]).sum(axis=1).clip(1)
        final = depths[_last_dates(own[..., 0])[:1]].sum()
        for component in range(own.shape[-1]):
            for date in _last_dates(own[..., component])[:1]:
                is_final = not component or abs(depths[date] - final) <= 0.05 * abs(final)
                taken[date, line.pegs, component] = is_final
    return taken & np.isfinite(survey.measured)
