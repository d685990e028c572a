"""Fitting a number's spread to its left-out residuals."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from geoopt_gui.arrays import Floats, Ints
from geoopt_gui.learning.cases import Cases, number_columns
from geoopt_gui.learning.model.distances import distinct_rows, nearest_distances
from geoopt_gui.learning.model.spread import ErrorLaw, Spread, error_predictors
from geoopt_gui.learning.model.steps import Limit, Scale, apply_steps
from geoopt_gui.learning.settings import PreprocessingSettings
from geoopt_gui.learning.training.calibration import LeftOut
from geoopt_gui.learning.training.preprocessing import fit_input_steps

MOST_ANCHORS = 400
LEAST_WEIGHT = 0.1
FURTHEST = 100.0
# For the answer's size, the distance to a known case, and the committees' disagreement.
USUAL_POWERS = np.array([0.45, 0.5, 0.5])
LEAST_POWERS, MOST_POWERS = np.array([0, 0.15, 0]), np.array([1.1, 1.5, 1.5])
POWER_DEVIATION = 0.3
LOWEST_SHARE = 0.1
NEWTON_STEPS = 10


def fit_spread(cases: Cases, index: int, schemes: Sequence[LeftOut], effects: Floats) -> Spread:
    y, coded = cases.y[:, index], cases.coded
    known = np.flatnonzero(cases.trains & ~np.isnan(y))
    weights = LEAST_WEIGHT + effects / (effects.max() or 1)
    weights = np.repeat(weights, [len(variable.levels) or 1 for variable in cases.inputs])
    standard = PreprocessingSettings(scaling="standard")
    steps = (
        *fit_input_steps(coded[known], number_columns(cases.inputs), standard, "logarithm", False),
        Limit(np.full(len(weights), -FURTHEST), np.full(len(weights), FURTHEST)),
        Scale(np.zeros(len(weights)), weights),
    )
    points = apply_steps(steps, coded)
    anchors = known[np.linspace(0, len(known) - 1, min(len(known), MOST_ANCHORS)).astype(int)]
    least = y[~cases.held_out & ~np.isnan(y)].min()
    floor = float(least) if cases.targets[index].low == 0 else 0.0
    spread = Spread(steps, distinct_rows(points[anchors]), effects, (), floor)
    gaps, laws = spread.missing_effects(np.isnan(cases.x)), []
    for scheme in schemes:
        distances = np.full(len(y), np.nan)
        for training, left_out in scheme.splits:
            others = np.intersect1d(anchors, training)
            others = others if len(others) else training[:MOST_ANCHORS]
            distances[left_out] = nearest_distances(points[left_out], points[others])
        predictors = error_predictors(scheme.answers, distances, scheme.outputs)
        laws.append(_cross_fitted_law(scheme, predictors, y, gaps, is_signed=least < 0))
    return replace(spread, laws=tuple(laws))


def _cross_fitted_law(
    scheme: LeftOut, predictors: Floats, y: Floats, gaps: Floats, is_signed: bool
) -> ErrorLaw:
    """Each fold's ratios come from a law that was fitted to the other folds."""
    residuals = y - scheme.answers
    scored = np.flatnonzero(~np.isnan(residuals))
    sizes = np.abs(y[scored])
    small = min(0.1 * sizes.mean(), np.quantile(sizes[sizes > 0], 0.25))
    offsets = np.array([small, *(predictors[scored, 1:].mean(axis=0) * [0.5, 1])])
    offsets[offsets <= 0] = 1
    lowest = np.quantile(predictors[scored], LOWEST_SHARE, axis=0) * [0, 1, 1]
    usual, ratios = USUAL_POWERS * [not is_signed, 1, 1], np.full(len(y), np.nan)

    def law(rows: Ints) -> ErrorLaw:
        logs = np.log(np.maximum(predictors[rows], lowest) + offsets)
        powers = _likeliest_powers(logs - logs.mean(axis=0), np.abs(residuals[rows]), usual)
        # For normal errors this is their standard deviation, and one blunder moves it less.
        scale = 1.25 * np.mean(np.abs(residuals[rows]) * np.exp(-logs @ powers))
        return ErrorLaw(
            max(float(scale), 1e-300), lowest, offsets, powers, float(sizes.mean()), ratios
        )

    for _training, left_out in scheme.splits:
        others = np.setdiff1d(scored, left_out)
        fitted = law(others if residuals[others].any() else scored)
        ratios[left_out] = residuals[left_out] / fitted.spreads(
            predictors[left_out], gaps[left_out]
        )
    return law(scored)


def _likeliest_powers(logs: Floats, errors: Floats, usual: Floats) -> Floats:
    """For Laplace errors whose scale is exp(`logs` @ powers), with a prior about `usual`."""
    powers, prior = usual, np.eye(len(usual)) / POWER_DEVIATION**2
    for _step in range(NEWTON_STEPS if errors.any() else 0):
        weights = errors * np.exp(-logs @ powers)
        weights /= weights.mean()
        slope = weights @ logs - prior @ (powers - usual)
        # Newton's curvature, and as much again from the plain rows, so that no step overshoots.
        curvature = (logs.T * (weights + 1)) @ logs + prior
        powers = np.clip(powers + np.linalg.solve(curvature, slope), LEAST_POWERS, MOST_POWERS)
    return powers
