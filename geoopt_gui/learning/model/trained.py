"""A trained model, as plain data."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.learning.cases import Cases, Extent, Variable, encode
from geoopt_gui.learning.model.committee import Committee
from geoopt_gui.learning.model.coverage import Coverage
from geoopt_gui.learning.model.head import Head
from geoopt_gui.learning.model.members.network import Network
from geoopt_gui.learning.model.records import Scorecard, TrainingLog
from geoopt_gui.learning.settings import TrainingSettings


@dataclass(frozen=True, eq=False)
class TrainedModel:
    """Committees of members, mixed by a head for each target, with what is known of their errors.

    `cases` holds the targets that were trained; `untrained` had too few or only equal values.
    `fingerprint` is that of the cases as they were given, and `sites` names those that
    trained. `left_out` is each target's answer for each case from members that never saw it:
    (rows,) numbers or (rows, levels) probabilities, NaN where a row was not cross-validated.
    """

    cases: Cases
    fingerprint: str
    untrained: tuple[Variable, ...]
    settings: TrainingSettings
    committees: tuple[Committee, ...]
    heads: tuple[Head, ...]
    coverage: Coverage
    extents: dict[str, Extent]
    sites: tuple[str, ...]
    left_out: tuple[Floats, ...]
    scorecards: tuple[Scorecard, ...]
    log: TrainingLog

    @property
    def validated(self) -> bool:
        return self.settings.validation.folds > 0

    @property
    def has_cases(self) -> bool:
        return len(self.cases) > 0

    def without_cases(self) -> Self:
        """It predicts and scores the same. `evaluation.disclosure` says what it still holds."""
        cases = replace(self.cases.take(np.empty(0, np.int64)), sites=())
        return replace(self, cases=cases, left_out=tuple(it[:0].copy() for it in self.left_out))

    def committees_of(self, target: int) -> list[Committee]:
        """In the order of the head's shares."""
        return [committee for committee in self.committees if target in committee.targets]

    def networks_of(self, target: int) -> list[Network]:
        """For describing a target's networks, if it has any."""
        members = (member for each in self.committees_of(target) for member in each.members)
        return [member for member in members if isinstance(member, Network)]

    def outputs(self, coded: Floats) -> list[Floats]:
        """For each target, (committees, rows, columns)."""
        outputs = {committee: committee.outputs(coded) for committee in self.committees}
        return [
            np.array([outputs[it][:, it.columns(target)] for it in self.committees_of(target)])
            for target in range(len(self.heads))
        ]

    def answers_for(self, target: int, x: Floats) -> Floats:
        """One of `answers`, without the work for the others."""
        coded = encode(self.cases.inputs, x)
        outputs = [it.outputs_for(target, coded) for it in self.committees_of(target)]
        return self.heads[target].answers(self.cases.targets[target], np.array(outputs))

    def answers(self, x: Floats) -> list[Floats]:
        """For each target, (rows,) numbers or (rows, levels) probabilities."""
        outputs = self.outputs(encode(self.cases.inputs, x))
        parts = zip(self.heads, self.cases.targets, outputs, strict=True)
        return [head.answers(target, each) for head, target, each in parts]

    def residuals(self) -> Floats:
        """Measured minus left-out values as (rows, targets); NaN for classes and for gaps."""
        answers = [it if it.ndim == 1 else np.full(len(it), np.nan) for it in self.left_out]
        return self.cases.y - np.column_stack(answers)
