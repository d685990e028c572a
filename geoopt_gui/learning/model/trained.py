"""A trained model, as plain data."""

from dataclasses import dataclass
from functools import cached_property, reduce
from operator import add

import numpy as np

from geoopt_gui.arrays import Floats, Ints
from geoopt_gui.learning.cases import Cases, Variable
from geoopt_gui.learning.model.coding import encode, stretches
from geoopt_gui.learning.model.coverage import Coverage
from geoopt_gui.learning.model.steps import InputStep, TargetStep, apply_steps, undo_steps
from geoopt_gui.learning.parallel import by_row_blocks
from geoopt_gui.learning.settings import TrainingSettings
from geoopt_gui.network.forward import forward
from geoopt_gui.network.topology import Topology
from geoopt_gui.progress import Stage


@dataclass(frozen=True, eq=False)
class Network:
    """One trained run. It never saw its `left_out` rows. Only a `member` answers new cases.

    Outputs are averaged in proportion to `share`.
    """

    topology: Topology
    input_steps: tuple[InputStep, ...]
    weights: Floats
    target_steps: tuple[TargetStep, ...]
    left_out: Ints
    member: bool
    share: float

    def outputs(self, coded: Floats) -> Floats:
        """From coded inputs to coded targets, both in their own units."""
        scaled = apply_steps(self.input_steps, coded)
        scaled_outputs = forward(self.topology, self.weights[None], scaled[None])[0]
        return undo_steps(self.target_steps, scaled_outputs)


@dataclass(frozen=True, eq=False)
class Curve:
    """One stage's mean squared error on scaled data, and the evaluations spent by then.

    Both are (runs, iterations + 1). An epoch of BP counts as one evaluation, and a run that ended
    early keeps its last error.
    """

    stage: Stage
    errors: Floats
    evaluations: Floats


@dataclass(frozen=True, eq=False)
class Committee:
    """The networks of one target, or of all of them when they are trained jointly."""

    label: str
    targets: tuple[int, ...]
    networks: tuple[Network, ...]
    curves: tuple[Curve, ...]

    @property
    def members(self) -> list[Network]:
        return [network for network in self.networks if network.member]

    def outputs(self, coded: Floats) -> Floats:
        members = self.members

        def total(block: Floats) -> Floats:
            return reduce(add, (member.share * member.outputs(block) for member in members))

        return by_row_blocks(total, coded) / sum(member.share for member in members)


@dataclass(frozen=True, eq=False)
class Head:
    """What turns a committee's mean outputs into one target's answer.

    A number is kept within its limits; a class is softmax(`sharpness` * outputs). `left_out` is
    that answer for each case from networks that never saw it: (rows,) numbers or (rows, levels)
    probabilities, and NaN for rows that were not cross-validated.
    """

    sharpness: float
    left_out: Floats


@dataclass(frozen=True, eq=False)
class TrainedModel:
    """`cases` holds the targets that were trained; `untrained` had too few or only equal values.

    `source` is the fingerprint of the cases as they were given.
    """

    cases: Cases
    source: str
    untrained: tuple[Variable, ...]
    settings: TrainingSettings
    committees: tuple[Committee, ...]
    heads: tuple[Head, ...]
    evaluations: int
    seconds: float

    @property
    def validated(self) -> bool:
        return self.settings.validation.folds > 0

    @cached_property
    def coverage(self) -> Coverage:
        return Coverage.of(self.cases)

    def place_of(self, target: int) -> tuple[Committee, slice]:
        """The committee that answers a target, and the target's columns among its outputs."""
        committee = next(each for each in self.committees if target in each.targets)
        columns = stretches([self.cases.targets[index] for index in committee.targets])
        return committee, columns[committee.targets.index(target)]

    def answers(self, x: Floats) -> list[Floats]:
        """For each target, (rows,) numbers or (rows, levels) probabilities."""
        coded = encode(self.cases.inputs, x)
        outputs = {committee: committee.outputs(coded) for committee in self.committees}
        results = []
        for index, (target, head) in enumerate(zip(self.cases.targets, self.heads, strict=True)):
            committee, columns = self.place_of(index)
            results.append(answer(target, outputs[committee][:, columns], head.sharpness))
        return results

    def residuals(self) -> Floats:
        """Measured minus left-out values as (rows, targets); NaN for classes and for gaps."""
        result = np.full_like(self.cases.y, np.nan)
        for index, (target, head) in enumerate(zip(self.cases.targets, self.heads, strict=True)):
            if not target.levels:
                result[:, index] = self.cases.y[:, index] - head.left_out
        return result


def answer(target: Variable, outputs: Floats, sharpness: float) -> Floats:
    if not target.levels:
        return np.clip(outputs[:, 0], target.low, target.high)
    odds = np.exp(sharpness * (outputs - outputs.max(axis=1, keepdims=True)))
    return odds / odds.sum(axis=1, keepdims=True)
