"""Which rows each part of a model trains on, and which rows score it."""

from dataclasses import dataclass, replace

from geoopt_gui.learning.cases import Cases
from geoopt_gui.learning.model.committee import Committee
from geoopt_gui.learning.settings import ValidationSettings
from geoopt_gui.learning.training.folds import Split, k_folds, scored_rows


@dataclass(frozen=True, eq=False)
class Team:
    """A place for members that train on the same rows. Those that `answer` stay in the model.

    `scheme` is the place of the K-fold that it helps to score, or None if it sees every row.
    """

    split: Split
    answers: bool
    scheme: int | None = None


Trained = dict[Team, Committee]
"""Every team of one kind. In each scheme, the first K are in the order of its folds."""


@dataclass(frozen=True, eq=False)
class Design:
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
    ) -> "Design":
        views = [cases, cases.ungrouped] if cases.has_sites and not folds_only else [cases]
        schemes = [
            next(k_folds(view, targets, settings.folds, settings.seed))
            for view in (views if settings.folds else [])
        ]
        return cls(cases, targets, schemes, folds_only)

    def every_row(self) -> list[Team]:
        rows = scored_rows(self.cases, self.targets)
        team = Team(Split(rows[~self.cases.poor_fit[rows]], rows[:0]), answers=True)
        return [] if self.folds_only else [team]

    def fold_teams(self) -> list[Team]:
        return [
            Team(split, False, scheme)
            for scheme, splits in enumerate(self.schemes)
            for split in splits
        ]


def answering(trained: Trained) -> Committee:
    members = [member for team, its in trained.items() if team.answers for member in its.members]
    return replace(next(iter(trained.values())), members=tuple(members))
