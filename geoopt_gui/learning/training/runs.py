"""The unit of training: one network with its own rows, preprocessing and random generator."""

from dataclasses import dataclass
from functools import cache
from itertools import chain, islice

import numpy as np

from geoopt_gui.arrays import Floats, Ints
from geoopt_gui.learning.cases import Cases, Variable
from geoopt_gui.learning.model.coding import encode, number_columns
from geoopt_gui.learning.model.steps import InputStep, TargetStep, apply_steps
from geoopt_gui.learning.settings import TrainingSettings, ValidationSettings
from geoopt_gui.learning.training.folds import Split, k_folds, scored_rows
from geoopt_gui.learning.training.preprocessing import Warp, fit_input_steps, fit_target_steps
from geoopt_gui.network.batch import Batch
from geoopt_gui.network.topology import Activation, Topology


@dataclass(frozen=True, eq=False)
class Team:
    """Runs that train on the same rows. Those of a `member` team answer new cases."""

    split: Split
    size: int
    member: bool


@dataclass(frozen=True, eq=False)
class Run:
    team: Team
    topology: Topology
    input_steps: tuple[InputStep, ...]
    target_steps: tuple[TargetStep, ...]
    seed: np.random.SeedSequence

    @property
    def rows(self) -> Ints:
        return self.team.split.training


@dataclass(frozen=True, eq=False)
class Plan:
    """The runs of one committee, and the coded cases that they draw their rows from."""

    label: str
    targets: tuple[int, ...]
    x: Floats
    y: Floats
    freedom: float
    runs: tuple[Run, ...]

    @property
    def longest(self) -> int:
        return max(len(run.rows) for run in self.runs)

    def batch(self, runs: list[Run]) -> Batch:
        """Padded to the plan's longest run, so that no sum depends on which runs are together."""
        topology = runs[0].topology
        x = np.zeros((len(runs), self.longest, topology.inputs))
        y = np.full((len(runs), self.longest, topology.outputs), np.nan)
        for index, run in enumerate(runs):
            x[index, : len(run.rows)] = apply_steps(run.input_steps, self.x[run.rows])
            y[index, : len(run.rows)] = apply_steps(run.target_steps, self.y[run.rows])
        missing = np.isnan(y)
        return Batch(topology, x, np.where(missing, 0, y), 1.0 - missing, self.freedom)


def plan_committee(
    cases: Cases, targets: tuple[int, ...], settings: TrainingSettings, by_fold: bool = False
) -> Plan:
    variables = [cases.targets[index] for index in targets]
    x, y = encode(cases.inputs, cases.x), encode(variables, cases.y[:, targets])
    hidden, kinds = settings.network.widths_for(variables[0].name), _kinds(variables, settings)

    @cache
    def steps(team: Team, warp: Warp) -> tuple[tuple[InputStep, ...], tuple[TargetStep, ...]]:
        rows = team.split.training
        return (
            fit_input_steps(x[rows], number_columns(cases.inputs), settings, warp),
            fit_target_steps(y[rows], number_columns(variables), settings, warp),
        )

    runs: list[Run] = []
    for team in _teams(cases, targets, settings.validation, len(kinds), by_fold):
        for place in range(team.size):
            activation, warp = kinds[place % len(kinds)]
            input_steps, target_steps = steps(team, warp)
            width = apply_steps(input_steps, x[:1]).shape[1]
            topology = Topology(width, hidden, y.shape[1], activation)
            key = (targets[0], len(runs))
            seed = np.random.SeedSequence(settings.validation.seed, spawn_key=key)
            runs.append(Run(team, topology, input_steps, target_steps, seed))
    label = ", ".join(variable.symbol for variable in variables)
    freedom = 1 - sum(bool(variable.levels) for variable in variables) / y.shape[1]
    return Plan(label, targets, x, y, freedom, tuple(runs))


def _kinds(variables: list[Variable], settings: TrainingSettings) -> list[tuple[Activation, Warp]]:
    """What the runs of a team take turns to be."""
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


def _teams(
    cases: Cases,
    targets: tuple[int, ...],
    validation: ValidationSettings,
    kind_count: int,
    by_fold: bool,
) -> list[Team]:
    """As many members as fill whole K-folds are the validation too. The rest see every row.

    A committee smaller than the folds is scored through a team of its own size in each fold.
    """
    members, rows = validation.members, scored_rows(cases, targets)
    every_row = Split(rows[~cases.poor_fit[rows]], rows[:0])
    if not validation.folds:
        return [Team(every_row, members, member=True)]
    repeats = k_folds(cases, targets, validation.folds, validation.seed)
    splits = next(repeats)
    if by_fold:
        return [Team(split, members, member=True) for split in splits]
    size = min(kind_count, members // len(splits))
    if size:
        count, rest = divmod(members, size * len(splits))
        splits += chain.from_iterable(islice(repeats, count - 1))
        teams = [Team(split, size, member=True) for split in splits]
    else:
        rest, teams = members, [Team(split, members, member=False) for split in splits]
    return [Team(every_row, rest, member=True), *teams]
