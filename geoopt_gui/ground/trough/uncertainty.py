"""Other troughs that the uncertain parameters allow."""

from bisect import bisect_left
from datetime import date
from functools import partial

import numpy as np

from geoopt_gui.arrays import Flags, Floats, Ints
from geoopt_gui.ground.panel import DECLARATIONS, PARAMETERS, Panel
from geoopt_gui.ground.trough.basin import Basin
from geoopt_gui.ground.trough.ensemble import Ensemble, OffsetLevels
from geoopt_gui.ground.trough.fields import COMPONENTS
from geoopt_gui.ground.trough.goaf import Goafs
from geoopt_gui.ground.trough.readings import Readings, keeping_wmax
from geoopt_gui.ground.trough.sources import OffsetRule, terms_of, terms_under, values_of

SAMPLES = 200
BAND = (0.05, 0.95)
_OFFSET, _OFFSET_LEVELS = PARAMETERS.index("s_over_H"), 20


def is_uncertain(readings: Readings) -> bool:
    panels = readings.standing.panels
    return any(it.residuals is not None or any(dict(it.ranges).values()) for it in panels)


def sampled_values(panel: Panel, count: int = SAMPLES) -> Floats:
    """(count, parameters). Every panel takes the same draws, since they lie in the same rock."""
    random = np.random.default_rng(0)
    evenly = np.tile(np.linspace(-1, 1, 2 * count + 1)[1::2], (len(PARAMETERS), 1))
    ranges = [getattr(panel.ranges, f"{name}_range") for name in PARAMETERS]
    values = values_of(panel) + random.permuted(evenly, axis=1).T * ranges
    if panel.residuals is not None and len(panel.residuals):
        values += _whole_rows(panel.residuals, count, random)

    declared = [DECLARATIONS[name] for name in PARAMETERS]
    low, high = np.array([(it.low, it.high) for it in declared], float).T
    if panel.seam.dip:
        high[PARAMETERS.index("theta")] = max(90, panel.parameters.theta)
    return np.clip(values, low, high)


def sampled_readings(readings: Readings, samples: Ints | slice = slice(None)) -> list[Ensemble]:
    """Each reading in all samples or some. A sample's offsets may make a panel narrow.

    A second rule for the offsets has only the samples in which it differs from the first.
    """
    ensembles = []
    for goafs in readings.states.values():
        values = np.array([_levelled(sampled_values(it))[samples] for it in goafs.panels])
        basin = Basin.under(goafs, "kept")
        is_narrow = np.array([_is_narrow(goafs, index, rows) for index, rows in enumerate(values)])
        places, may_be_narrow = np.arange(values.shape[1]), [bool(it.any()) for it in is_narrow]
        for rule in readings.rules(any(may_be_narrow)):
            offsets_of = partial(_offsets, goafs, values[:, places], rule, may_be_narrow)
            ensembles.append(Ensemble(basin, values[:, places], offsets_of, places))
            places = np.flatnonzero(is_narrow.any(axis=0))
    return ensembles


def sampled_fields(ensemble: Ensemble, points: Floats, day: date | None = None) -> Floats:
    """(components, points, all samples), with no movement in those that the ensemble lacks."""
    components = np.zeros((COMPONENTS, len(points), SAMPLES))
    components[..., ensemble.samples] = ensemble.on_day(points, day)
    return components


def _is_narrow(goafs: Goafs, index: int, rows: Floats) -> Flags:
    """For each sample. Larger offsets can only make a panel narrower."""
    _distinct, firsts, level = np.unique(rows[:, _OFFSET], return_index=True, return_inverse=True)
    sides = [terms_of(goafs, index, row).sides for row in rows[firsts]]
    return level >= bisect_left(sides, True, key=partial(goafs.is_narrow, index))


def _levelled(values: Floats) -> Floats:
    """Samples with nearly the same offsets share them, in groups of equal size."""
    drawn = values[:, _OFFSET]
    if len(np.unique(drawn)) > _OFFSET_LEVELS:
        for group in np.array_split(np.argsort(drawn), _OFFSET_LEVELS):
            drawn[group] = drawn[group].mean()
    return values


def _offsets(
    goafs: Goafs, values: Floats, rule: OffsetRule, may_be_narrow: list[bool], index: int
) -> OffsetLevels:
    own = values_of(goafs.panels[index])
    distinct, level = np.unique(values[index, :, _OFFSET], return_inverse=True)
    levels = []
    for s_over_h in distinct:
        own[_OFFSET] = s_over_h
        terms = terms_of(goafs, index, own)
        terms = terms_under(rule, goafs, index, terms) if may_be_narrow[index] else terms
        levels.append(keeping_wmax(goafs.panels[index], terms))
    return OffsetLevels(levels, level)


def _whole_rows(residuals: Floats, count: int, random: np.random.Generator) -> Floats:
    """Rows keep the correlations. A gap takes one of that parameter's own residuals."""
    drawn = residuals[np.resize(random.permutation(len(residuals)), count)]
    for column, own in zip(drawn.T, residuals.T, strict=True):
        gaps, known = np.isnan(column), own[~np.isnan(own)]
        column[gaps] = random.choice(known, gaps.sum()) if len(known) else 0
    return drawn
