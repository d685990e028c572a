"""Fitting the preprocessing steps to one member's training rows."""

from typing import Literal

import numpy as np

from geoopt_gui.arrays import Flags, Floats
from geoopt_gui.learning.model.steps import (
    Components,
    Fill,
    InputStep,
    Limit,
    Logarithm,
    Ranks,
    Scale,
    TargetStep,
    apply_steps,
    known_means,
)
from geoopt_gui.learning.settings import PreprocessingSettings

# Standardised inputs are halved, so that tanh starts in its nearly linear part.
INPUT_DEVIATION = 0.5
# How far a limited member follows a trend past the training values, as a share of their range.
EXTRAPOLATION = 0.25
RANK_POINTS = 13

Warp = Literal["plain", "logarithm", "ranks"]


def fit_input_steps(
    x: Floats, numbers: Flags, settings: PreprocessingSettings, warp: Warp, limited: bool
) -> tuple[InputStep, ...]:
    """`numbers` marks the columns that are not a category's."""
    steps: list[InputStep] = []

    def add(step: InputStep) -> None:
        nonlocal x
        steps.append(step)
        x = step.apply(x)

    add(Fill(known_means(x)))
    if warp != "plain":
        add(_logarithm(x, numbers) if warp == "logarithm" else _ranks(x, numbers))
    if settings.uses_pca:
        spread = _deviations(x) if settings.pca_standardise else np.ones(x.shape[1])
        add(Scale(known_means(x), _reciprocal(spread)))
        add(_components(x, settings))
        numbers = np.ones(x.shape[1], bool)
    add(_scale(x, numbers, settings, INPUT_DEVIATION))
    if limited:
        add(_limit(x))
    return tuple(steps)


def fit_target_steps(
    y: Floats, numbers: Flags, settings: PreprocessingSettings, warp: Warp, limited: bool
) -> tuple[TargetStep, ...]:
    steps: list[TargetStep] = [_logarithm(y, numbers)] if warp == "logarithm" else []
    steps.append(_scale(apply_steps(steps, y), numbers, settings, 1.0))
    if limited:
        limit, (low, high) = _limit(y), _extremes(y)
        # Of a target that spans decades, a share of the range reaches far below any measured value.
        ratio = np.abs(low) / np.where(high > 0, high, 1)
        by_ratio = np.where(numbers & (low >= 0), low * ratio**EXTRAPOLATION, -np.inf)
        ends = np.array([np.maximum(limit.low, by_ratio), limit.high])
        steps.append(Limit(*apply_steps(steps, ends)))
    return tuple(steps)


def _logarithm(x: Floats, numbers: Flags) -> Logarithm:
    low, _high = _extremes(x)
    means = known_means(x)
    columns = np.flatnonzero(numbers & (low >= 0) & (means > 0))
    return Logarithm(columns, np.where(low > 0, means / 10, means)[columns])


def _ranks(x: Floats, numbers: Flags) -> Ranks:
    columns = np.flatnonzero(numbers)
    all_values, all_ranks = [], []
    for column in np.sort(x[:, columns], axis=0).T:
        values = np.unique(column[np.linspace(0, len(x) - 1, RANK_POINTS).round().astype(int)])
        ranks = (column.searchsorted(values) + column.searchsorted(values, "right")) / (2 * len(x))
        all_values.append(tuple(values.tolist()))
        all_ranks.append(tuple(ranks.tolist()))
    return Ranks(columns, tuple(all_values), tuple(all_ranks))


def _limit(x: Floats) -> Limit:
    low, high = _extremes(x)
    margin = EXTRAPOLATION * (high - low)
    return Limit(low - margin, high + margin)


def _components(centred: Floats, settings: PreprocessingSettings) -> Components:
    _scores, singular, axes = np.linalg.svd(centred, full_matrices=False)
    shares = singular**2 / max(np.sum(singular**2), np.finfo(float).tiny)
    count = settings.pca_components or 1 + np.sum(np.cumsum(shares) < (settings.pca_share or 1))
    # Components with no variance are rounding noise, which scaling would blow up.
    axes = axes[: max(1, min(count, np.sum(shares > 1e-20)))]
    signs = np.sign(axes[np.arange(len(axes)), np.abs(axes).argmax(axis=1)])
    return Components(np.ascontiguousarray(axes.T * signs), shares)


def _scale(x: Floats, numbers: Flags, settings: PreprocessingSettings, deviation: float) -> Scale:
    if settings.scaling == "standard":
        spread = _deviations(x)
        # A rare level would become a huge number if it were standardised.
        spread[~numbers & (spread > 0)] = 0.5
        return Scale(known_means(x), deviation * _reciprocal(spread))
    low, high = _extremes(x)
    reach = settings.scale_high - settings.scale_low
    return Scale(low - settings.scale_low * (high - low) / reach, reach * _reciprocal(high - low))


def _deviations(x: Floats) -> Floats:
    low, high = _extremes(x)
    return np.sqrt(known_means((x - known_means(x)) ** 2)) * (high > low)


def _extremes(x: Floats) -> tuple[Floats, Floats]:
    low, high = np.fmin.reduce(x), np.fmax.reduce(x)
    unknown = np.isnan(low)
    low[unknown] = high[unknown] = 0
    return low, high


def _reciprocal(spread: Floats) -> Floats:
    return 1 / np.where(spread > 0, spread, np.inf)
