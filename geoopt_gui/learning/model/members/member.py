"""What every kind of member has."""

from dataclasses import dataclass

from geoopt_gui.arrays import Floats
from geoopt_gui.learning.model.steps import InputStep, TargetStep, apply_steps, undo_steps


@dataclass(frozen=True, eq=False)
class Member:
    """One fitted function with its own preprocessing, and its `share` of its committee's answer."""

    input_steps: tuple[InputStep, ...]
    target_steps: tuple[TargetStep, ...]
    share: float

    def outputs(self, x: Floats) -> Floats:
        """From coded inputs to coded targets, both in their own units."""
        return undo_steps(self.target_steps, self._scaled_outputs(apply_steps(self.input_steps, x)))

    def _scaled_outputs(self, x: Floats) -> Floats:
        raise NotImplementedError
