"""Which kinds of member a target gets, and the training of those that are not networks."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from geoopt_gui.arrays import Flags, Floats
from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import Cases, encode, number_columns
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
# Below this, one job for all of a target's subsamples costs less than sharing them out.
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
    """Subsamples, each with its own seed, to which one job fits one kind for one target."""

    kind: Kind
    target: int
    label: str
    x: Floats
    y: Floats
    numbers: Flags
    subsamples: dict[Subsample, np.random.SeedSequence]

    def fit(self) -> Job[list[Committee]]:
        text = _("{target}: {kind}").format(target=self.label, kind=_(KINDS[self.kind]))
        known, committees = ~np.isnan(self.y[:, 0]), []
        for place, (subsample, seed) in enumerate(self.subsamples.items()):
            rows = subsample.split.training[known[subsample.split.training]]
            x, y = self.x[rows], self.y[rows]
            if not len(rows):  # joint networks set the folds, and may leave a target no row
                x, y = self.x[:1], np.zeros_like(self.y[:1])
            job = FITTERS[self.kind](x, y, self.numbers, np.random.default_rng(seed))
            start, end = place / len(self.subsamples), (place + 1) / len(self.subsamples)
            members = yield from within(job, start, end, text)
            committees.append(Committee((self.target,), (y.shape[1],), tuple(members)))
        return committees


def member_chunks(design: FoldDesign, settings: ValidationSettings) -> Iterator[MemberChunk]:
    cases, subsamples = design.cases, [*design.every_row(), *design.each_fold()]
    x, numbers = cases.coded, number_columns(cases.inputs)
    size = 1 if len(cases) >= LEAST_SHARED_ROWS else len(subsamples)
    for target in design.targets:
        variable = cases.targets[target]
        y = encode([variable], cases.y[:, [target]])
        for kind in (it for it in kinds_for(cases, target, settings) if it in FITTERS):
            seeds = [
                (subsample, np.random.SeedSequence(settings.seed, spawn_key=(target, place, 0)))
                for place, subsample in enumerate(subsamples)
            ]
            for first in range(0, len(subsamples), size):
                some = dict(seeds[first : first + size])
                yield MemberChunk(kind, target, variable.title, x, y, numbers, some)
