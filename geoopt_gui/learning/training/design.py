"""Which rows each part of a model trains on, and which rows score it."""

from dataclasses import dataclass, replace

from geoopt_gui.learning.cases import Cases
from geoopt_gui.learning.model.committee import Committee
from geoopt_gui.learning.settings import ValidationSettings
from geoopt_gui.learning.training.folds import Split, k_folds, scored_rows


@dataclass(frozen=True, eq=False)
class Subsample:
    """The members that train on the same rows, such as those of one fold.

    If it `answers`, they stay in the model, and otherwise they only score it. `scheme` is the place
    in `FoldDesign.schemes` of the K-fold that it belongs to, or None if it trains on every row.
    """

    split: Split
    answers: bool
    scheme: int | None = None


TeamCommittees = dict[Subsample, Committee]
"""One kind's fitted members, by team. A scheme's first K teams are in the order of its folds."""


@dataclass(frozen=True, eq=False)
class FoldDesign:
    """The K-folds of some targets. With sites there are two schemes: by site, and then by row.

    With `folds_only`, as in a comparison, nothing trains on every row.
    """

    cases: Cases
    targets: tuple[int, ...]
    schemes: list[list[Split]]
    folds_only: bool

    @classmethod
    def of(
        cls, cases: Cases, targets: tuple[int, ...], settings: ValidationSettings, folds_only: bool
    ) -> "FoldDesign":
        views = [cases, cases.ungrouped] if cases.has_sites and not folds_only else [cases]
        schemes = [
            next(k_folds(view, targets, settings.folds, settings.seed))
            for view in (views if settings.folds else [])
        ]
        return cls(cases, targets, schemes, folds_only)

    def every_row(self) -> list[Subsample]:
        rows = scored_rows(self.cases, self.targets)
        team = Subsample(Split(rows[~self.cases.poor_fit[rows]], rows[:0]), answers=True)
        return [] if self.folds_only else [team]

    def fold_teams(self) -> list[Subsample]:
        return [
            Subsample(split, False, scheme)
            for scheme, splits in enumerate(self.schemes)
            for split in splits
        ]


def final_committee(trained: TeamCommittees) -> Committee:
    """The members that stay in the model, from all of one kind's teams."""
    members = [member for team, its in trained.items() if team.answers for member in its.members]
    return replace(next(iter(trained.values())), members=tuple(members))
