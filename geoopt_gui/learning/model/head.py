"""From the committees' outputs to one target's answer."""

from dataclasses import dataclass

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.learning.cases import Variable
from geoopt_gui.learning.model.spread import Spread

LEAST_OUTPUT = 0.01
CAUTIOUS_CHANCE = 0.25


@dataclass(frozen=True, eq=False)
class Softmax:
    """Turns a class's outputs, or their logarithms, into probabilities."""

    temperature: float = 1.0
    on_logarithms: bool = False

    def logits(self, outputs: Floats) -> Floats:
        """Before the temperature, and at most 0."""
        if self.on_logarithms:
            outputs = np.log(np.maximum(outputs, LEAST_OUTPUT))
        return outputs - outputs.max(axis=1, keepdims=True)

    def probabilities(self, outputs: Floats) -> Floats:
        odds = np.exp(self.logits(outputs) / self.temperature)
        return odds / odds.sum(axis=1, keepdims=True)


@dataclass(frozen=True, eq=False)
class Head:
    """How one target's committees are mixed, and how the mix becomes an answer.

    `shares` has one for each committee. A class has a `softmax`, and its levels' `frequencies`
    among the training rows. A number has a `spread` if it was cross-validated.
    """

    shares: Floats
    softmax: Softmax | None = None
    frequencies: Floats | None = None
    spread: Spread | None = None

    def answers(self, target: Variable, outputs: Floats) -> Floats:
        """From (committees, rows, columns) to (rows,) numbers or (rows, levels) probabilities."""
        mixed = np.tensordot(self.shares, outputs, 1)
        if self.softmax:
            return self.softmax.probabilities(mixed)
        return np.clip(mixed[:, 0], target.low, target.high)

    def alarms(self, target: Variable) -> Floats | None:
        """The chance at which the cautious reading names each class, or None if there is none.

        For a grade it is the chance of that grade or a worse one. Of other classes, only a rare one
        has an alarm, and the rest have infinity.
        """
        if self.frequencies is None:
            return None
        seen = np.where(self.frequencies > 0, 1, np.inf)
        if target.graded:
            return seen * np.clip(or_worse(self.frequencies), 1e-9, CAUTIOUS_CHANCE)
        rare = is_rare(self.frequencies)
        return np.where(rare, self.frequencies, np.inf) if rare.any() else None

    def cautious(self, target: Variable, probabilities: Floats) -> Floats | None:
        """The worst grade whose alarm is reached, or the rare class furthest past its own."""
        if (alarms := self.alarms(target)) is None:
            return None
        usual = likeliest(probabilities)
        if target.graded:
            reached = or_worse(probabilities) >= alarms
            return np.maximum(usual, np.max(reached * np.arange(len(alarms)), axis=1))
        excess = probabilities / alarms
        return np.where(excess.max(axis=1) >= 1, excess.argmax(axis=1), usual)


def likeliest(probabilities: Floats) -> Floats:
    return np.where(np.isnan(probabilities[:, 0]), np.nan, probabilities.argmax(axis=1))


def or_worse(chances: Floats) -> Floats:
    return np.cumsum(chances[..., ::-1], axis=-1)[..., ::-1]


def is_rare(frequencies: Floats) -> np.ndarray:
    """Under half of an even share."""
    return (frequencies > 0) & (frequencies < 0.5 / len(frequencies))
