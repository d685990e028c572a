"""The closed list of preprocessing steps. Each is plain data that maps (rows, columns) arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from geoopt_gui.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Fill:
    """A step in which a missing value becomes its column's entry in `values`."""

    values: Floats
    kind: Literal["fill"] = "fill"

    def apply(self, x: Floats) -> Floats:
        missing = np.isnan(x)
        return np.where(missing, self.values, x) if missing.any() else x


@dataclass(frozen=True, eq=False)
class Logarithm:
    """A step that takes asinh(x / knee) of some columns: a logarithm that allows every x."""

    columns: Ints
    knees: Floats
    kind: Literal["logarithm"] = "logarithm"

    def apply(self, x: Floats) -> Floats:
        result = x.copy(order="K")
        for column, knee in zip(self.columns, self.knees, strict=True):
            np.arcsinh(x[:, column] / knee, out=result[:, column])
        return result

    def undo(self, x: Floats) -> Floats:
        result = x.copy(order="K")
        result[:, self.columns] = np.sinh(x[:, self.columns]) * self.knees
        return result


@dataclass(frozen=True, eq=False)
class Ranks:
    """A step that ranks some columns along (value, rank) points, and is level beyond them."""

    columns: Ints
    values: tuple[tuple[float, ...], ...]
    ranks: tuple[tuple[float, ...], ...]
    kind: Literal["ranks"] = "ranks"

    def apply(self, x: Floats) -> Floats:
        result = x.copy(order="K")
        for column, values, ranks in zip(self.columns, self.values, self.ranks, strict=True):
            result[:, column] = np.interp(x[:, column], values, ranks)
        return result


@dataclass(frozen=True, eq=False)
class Scale:
    """The step (x - centre) * factor. A column that never varied has factor 0."""

    centre: Floats
    factor: Floats
    kind: Literal["scale"] = "scale"

    def apply(self, x: Floats) -> Floats:
        result = x - self.centre
        result *= self.factor
        return result

    def undo(self, x: Floats) -> Floats:
        return x / np.where(self.factor == 0, np.inf, self.factor) + self.centre


@dataclass(frozen=True, eq=False)
class Limit:
    """A step that keeps values between `low` and `high`, so that no member extrapolates wildly."""

    low: Floats
    high: Floats
    kind: Literal["limit"] = "limit"

    def apply(self, x: Floats) -> Floats:
        result = np.maximum(x, self.low)
        return np.minimum(result, self.high, out=result)

    undo = apply


@dataclass(frozen=True, eq=False)
class Components:
    """The step x @ loadings, for centred x. `shares` of the variance cover dropped components."""

    loadings: Floats
    shares: Floats
    kind: Literal["components"] = "components"

    def apply(self, x: Floats) -> Floats:
        return x @ self.loadings


InputStep = Annotated[
    Fill | Logarithm | Ranks | Scale | Components | Limit, Field(discriminator="kind")
]
TargetStep = Annotated[Logarithm | Scale | Limit, Field(discriminator="kind")]


def apply_steps(steps: Sequence[InputStep | TargetStep], x: Floats) -> Floats:
    for step in steps:
        x = step.apply(x)
    return x


def undo_steps(steps: tuple[TargetStep, ...], y: Floats) -> Floats:
    for step in reversed(steps):
        y = step.undo(y)
    return y


def known_means(x: Floats) -> Floats:
    """Each column's mean without its gaps, or 0 if it has no value."""
    return np.nansum(x, axis=0) / np.maximum(np.sum(~np.isnan(x), axis=0), 1)
