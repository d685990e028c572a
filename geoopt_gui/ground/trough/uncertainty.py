"""Other troughs that the uncertain parameters allow."""

from collections.abc import Iterator

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.panel import PARAMETERS, Panel, Parameters
from geoopt_gui.ground.trough.basin import Basin
from geoopt_gui.ground.trough.sources import terms_of, values_of

SAMPLES = 200
BAND = (0.05, 0.95)


def is_uncertain(panel: Panel) -> bool:
    return panel.residuals is not None or any(dict(panel.ranges).values())


def sampled_values(panel: Panel, count: int = SAMPLES) -> Floats:
    """(count, parameters). Every panel takes the same draws, since they lie in the same rock."""
    random = np.random.default_rng(0)
    evenly = np.tile(np.linspace(-1, 1, 2 * count + 1)[1::2], (len(PARAMETERS), 1))
    ranges = [getattr(panel.ranges, f"{name}_range") for name in PARAMETERS]
    values = values_of(panel) + random.permuted(evenly, axis=1).T * ranges
    if panel.residuals is not None and len(panel.residuals):
        values += _whole_rows(panel.residuals, count, random)

    declared = [Parameters.declarations()[name] for name in PARAMETERS]
    low, high = np.array([(it.low, it.high) for it in declared], float).T
    if panel.seam.dip:
        high[PARAMETERS.index("theta")] = max(90, panel.parameters.theta)
    return np.clip(values, low, high)


def sampled_basins(basin: Basin, count: int = SAMPLES) -> Iterator[Basin]:
    """A goaf that a sample's offsets leave nothing of loses its offsets, not its trough."""
    goafs = basin.goafs
    for rows in zip(*(sampled_values(panel, count) for panel in goafs.panels), strict=True):
        sample = Basin(goafs, [terms_of(goafs, index, row) for index, row in enumerate(rows)])
        yield sample.without_offsets(sample.vanished)


def _whole_rows(residuals: Floats, count: int, random: np.random.Generator) -> Floats:
    """Rows keep the correlations. A gap takes one of that parameter's own residuals."""
    drawn = residuals[np.resize(random.permutation(len(residuals)), count)]
    for column, own in zip(drawn.T, residuals.T, strict=True):
        gaps, known = np.isnan(column), own[~np.isnan(own)]
        column[gaps] = random.choice(known, gaps.sum()) if len(known) else 0
    return drawn
