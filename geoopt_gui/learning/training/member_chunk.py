"""Which kinds of member a target gets, and the training of those that are not networks."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from geoopt_gui.arrays import Flags, Floats
from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import Cases
from geoopt_gui.learning.model.coding import encode, number_columns
from geoopt_gui.learning.model.committee import Committee
from geoopt_gui.learning.model.members import AnyMember, Kind
from geoopt_gui.learning.settings import KINDS, ValidationSettings
from geoopt_gui.learning.training.boosting import fit_boosted
from geoopt_gui.learning.training.design import FoldDesign, Subsample
from geoopt_gui.learning.training.processes import fit_processes
from geoopt_gui.learning.training.trees import fit_trees
from geoopt_gui.progress import Job, within

Fitter = Callable[[Floats, Floats, Flags, np.random.Generator], Job[Sequence[AnyMember]]]

FITTERS: dict[Kind, Fitter] = {
    "processes": fit_processes,
    "trees": fit_trees,
    "boosted": fit_boosted,
}
LEAST_BOOSTED_ROWS, LEAST_BOOSTED_CLASS_ROWS = 200, 1000
# Below this, one job for all of a target's teams costs less than sharing them out.
LEAST_SHARED_ROWS = 100


def kinds_for(cases: Cases, target: int, settings: ValidationSettings) -> list[Kind]:
    if settings.kinds != "mix":
        return [settings.kinds]
    rows = np.sum(cases.trains & ~np.isnan(cases.y[:, target]))
    if cases.targets[target].levels:
        kinds: list[Kind] = ["networks", "trees", "boosted"]
        return kinds if rows >= LEAST_BOOSTED_CLASS_ROWS else kinds[:-1]
    kinds = ["networks", "processes", "trees", "boosted"]
    if not settings.folds:  # trees spoil a smooth law, and only folds can show that
        return kinds[:2]
    return kinds if rows >= LEAST_BOOSTED_ROWS else kinds[:-1]


@dataclass(frozen=True, eq=False)
class MemberChunk:
    """Some teams of one kind for one target, each with its own seed, to be fitted as one job."""

    kind: Kind
    target: int
    label: str
    x: Floats
    y: Floats
    numbers: Flags
    teams: dict[Subsample, np.random.SeedSequence]

    def fit(self) -> Job[list[Committee]]:
        text = _("{target}: {kind}").format(target=self.label, kind=_(KINDS[self.kind]))
        known, committees = ~np.isnan(self.y[:, 0]), []
        for place, (team, seed) in enumerate(self.teams.items()):
            rows = team.split.training[known[team.split.training]]
            # Joint networks set the folds, and may leave another target with nothing to learn from.
            x, y = (self.x[rows], self.y[rows]) if len(rows) else (self.x[:1], self._zeros())
            job = FITTERS[self.kind](x, y, self.numbers, np.random.default_rng(seed))
            start, end = place / len(self.teams), (place + 1) / len(self.teams)
            members = yield from within(job, start, end, text)
            committees.append(Committee((self.target,), (y.shape[1],), tuple(members)))
        return committees

    def _zeros(self) -> Floats:
        return np.zeros((1, self.y.shape[1]))


def member_chunks(design: FoldDesign, settings: ValidationSettings) -> Iterator[MemberChunk]:
    cases, teams = design.cases, [*design.every_row(), *design.fold_teams()]
    x, numbers = encode(cases.inputs, cases.x), number_columns(cases.inputs)
    size = 1 if len(cases) >= LEAST_SHARED_ROWS else len(teams)
    for target in design.targets:
        variable = cases.targets[target]
        y = encode([variable], cases.y[:, [target]])
        for kind in (it for it in kinds_for(cases, target, settings) if it in FITTERS):
            seeds = [
                (team, np.random.SeedSequence(settings.seed, spawn_key=(target, place, 0)))
                for place, team in enumerate(teams)
            ]
            for first in range(0, len(teams), size):
                some = dict(seeds[first : first + size])
                yield MemberChunk(kind, target, variable.title, x, y, numbers, some)
