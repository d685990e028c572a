"""What every BP stage is: settings that can refine the weights of several runs at once."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.i18n import N_
from geoopt_gui.network.batch import RunBatch
from geoopt_gui.settings import Settings, setting


class Epoch(NamedTuple):
    """Each run's weights and mean squared error. A last epoch may give their log evidence."""

    weights: Floats
    error: Floats
    evidence: Floats | None = None


def epochs_setting(default: int) -> Any:
    return setting(
        default,
        N_("Epochs"),
        N_("The most steps that BP takes. It ends sooner when it can gain no more."),
        low=1,
        high=100_000,
    )


def goal_setting() -> Any:
    return setting(
        1e-5,
        N_("Error goal"),
        N_("BP ends once the mean squared error on scaled data is this low."),
        low=0,
        high=1,
    )


class Trainer(Settings):
    """A BP stage, with its settings."""

    title: ClassVar[str]

    trainer: str
    epochs: int = epochs_setting(500)

    def set_aside(self, batch: RunBatch, generators: Sequence[np.random.Generator]) -> RunBatch:
        """The batch as both stages may fit it. A swarm must not see rows that BP will watch."""
        return batch

    @abstractmethod
    def refine(self, batch: RunBatch, weights: Floats) -> Iterator[Epoch]:
        """Yield the start and then every epoch. No run depends on the others beside it."""

    def memory(self, batch_values: int, weight_count: int) -> int:
        """Roughly how many numbers one run holds, given how many values it is fitted to."""
        return batch_values + 4 * weight_count
