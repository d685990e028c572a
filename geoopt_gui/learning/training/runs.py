"""The unit of training: one network with its own rows, preprocessing and random generator."""

from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, islice

import numpy as np

from geoopt_gui.arrays import Floats, Ints
from geoopt_gui.learning.cases import Variable, encode, number_columns
from geoopt_gui.learning.model.steps import InputStep, TargetStep, apply_steps, known_means
from geoopt_gui.learning.settings import TrainingSettings, ValidationSettings
from geoopt_gui.learning.training.design import FoldDesign, Subsample
from geoopt_gui.learning.training.folds import k_folds
from geoopt_gui.learning.training.preprocessing import Warp, fit_input_steps, fit_target_steps
from geoopt_gui.network.batch import RunBatch
from geoopt_gui.network.topology import Activation, Topology


@dataclass(frozen=True, eq=False)
class Run:
    """One network that is yet to be trained."""

    subsample: Subsample
    topology: Topology
    input_steps: tuple[InputStep, ...]
    target_steps: tuple[TargetStep, ...]
    seed: np.random.SeedSequence

    @property
    def rows(self) -> Ints:
        return self.subsample.split.training


@dataclass(frozen=True, eq=False)
class NetworkPlan:
    """The runs of one committee, and the coded cases that they draw their rows from."""

    label: str
    targets: tuple[int, ...]
    widths: tuple[int, ...]
    x: Floats
    y: Floats
    freedom: float
    runs: tuple[Run, ...]

    @property
    def longest(self) -> int:
        return max(len(run.rows) for run in self.runs)

    def mean_errors(self) -> Floats:
        """The error on scaled targets that each run would make by answering its mean."""
        scaled = (apply_steps(run.target_steps, self.y[run.rows]) for run in self.runs)
        return np.array([np.nanmean((y - known_means(y)) ** 2) or 1.0 for y in scaled])

    def batch(self, runs: list[Run]) -> RunBatch:
        """Padded to the plan's longest run, so that no sum depends on which runs are together."""
        topology = runs[0].topology
        x = np.zeros((len(runs), self.longest, topology.inputs))
        y = np.full((len(runs), self.longest, topology.outputs), np.nan)
        for index, run in enumerate(runs):
            x[index, : len(run.rows)] = apply_steps(run.input_steps, self.x[run.rows])
            y[index, : len(run.rows)] = apply_steps(run.target_steps, self.y[run.rows])
        missing = np.isnan(y)
        return RunBatch(topology, x, np.where(missing, 0, y), 1.0 - missing, self.freedom)


def plan_networks(design: FoldDesign, settings: TrainingSettings) -> NetworkPlan:
    cases, targets = design.cases, design.targets
    preprocessing, limited = settings.preprocessing, settings.network.mixed
    variables = [cases.targets[index] for index in targets]
    x, y = cases.coded, encode(variables, cases.y[:, targets])
    hidden = settings.network.widths_for(variables[0].name)
    variants = _variants(variables, settings)

    @cache
    def steps(
        subsample: Subsample, warp: Warp
    ) -> tuple[tuple[InputStep, ...], tuple[TargetStep, ...]]:
        rows = subsample.split.training
        return (
            fit_input_steps(x[rows], number_columns(cases.inputs), preprocessing, warp, limited),
            fit_target_steps(y[rows], number_columns(variables), preprocessing, warp, limited),
        )

    runs: list[Run] = []
    for subsample, size in _network_counts(design, settings.validation, len(variants)).items():
        for place in range(size):
            activation, warp = variants[place % len(variants)]
            input_steps, target_steps = steps(subsample, warp)
            width = apply_steps(input_steps, x[:1]).shape[1]
            topology = Topology(width, hidden, y.shape[1], activation)
            key = (targets[0], len(runs))
            seed = np.random.SeedSequence(settings.validation.seed, spawn_key=key)
            runs.append(Run(subsample, topology, input_steps, target_steps, seed))
    label = ", ".join(variable.symbol for variable in variables)
    freedom = 1 - sum(bool(variable.levels) for variable in variables) / y.shape[1]
    widths = tuple(len(variable.levels) or 1 for variable in variables)
    return NetworkPlan(label, targets, widths, x, y, freedom, tuple(runs))


def _variants(
    variables: list[Variable], settings: TrainingSettings
) -> list[tuple[Activation, Warp]]:
    """What the runs on a subsample take turns to be."""
    chosen = settings.network.activation
    if not settings.network.mixed:
        return [(chosen, "plain")]
    if all(variable.levels for variable in variables):
        return [
            (chosen, "ranks"),
            ("squareplus", "logarithm"),
            (chosen, "logarithm"),
            ("relu", "logarithm"),
        ]
    return [
        (chosen, "plain"),
        ("squareplus", "logarithm"),
        (chosen, "logarithm"),
        ("squareplus", "plain"),
    ]


def _network_counts(
    design: FoldDesign, validation: ValidationSettings, variant_count: int
) -> dict[Subsample, int]:
    """How many networks each subsample gets.

    Networks that fill whole K-folds by row both score the model and stay in it, and any that are
    left over train on every row. If there are too few for one K-fold, each fold gets extra networks
    that only score. So do the folds by site, which leave out too many rows to answer well.
    """
    members, scoring = validation.members, design.each_fold()
    if design.folds_only:
        return {replace(subsample, kept=True): members for subsample in scoring}
    last = len(design.schemes) - 1
    size = min(variant_count, members // len(design.schemes[last])) if scoring else 0
    if not size:
        return dict.fromkeys([*design.every_row(), *scoring], members)
    count, rest = divmod(members, size * len(design.schemes[last]))
    cases = design.cases.ungrouped if last else design.cases
    repeats = k_folds(cases, design.targets, validation.folds, validation.seed)
    subsamples = [
        Subsample(split, True, last) for split in chain.from_iterable(islice(repeats, count))
    ]
    subsamples += [subsample for subsample in scoring if subsample.scheme != last]
    return dict.fromkeys(design.every_row(), rest) | dict.fromkeys(subsamples, size)
