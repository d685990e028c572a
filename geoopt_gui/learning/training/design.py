"""Which rows each part of a model trains on, and which rows score it."""

from dataclasses import dataclass, replace
from itertools import chain

from geoopt_gui.arrays import Ints
from geoopt_gui.learning.cases import Cases
from geoopt_gui.learning.model.committee import Committee
from geoopt_gui.learning.model.members import Kind
from geoopt_gui.learning.settings import ValidationSettings
from geoopt_gui.learning.training.folds import Split, k_folds, scored_rows, spans_sites


@dataclass(frozen=True, eq=False)
class Subsample:
    """The rows that some members train on together, such as those of one fold.

    If it is `kept`, those members stay in the model, and otherwise they only score it. `scheme` is
    the place in `FoldDesign.schemes` of its K-fold, or None if it has every row.
    """

    split: Split
    kept: bool
    scheme: int | None = None


@dataclass(frozen=True, eq=False)
class FittedKind:
    """One kind's fitted members for some targets, as a committee for each subsample.

    A scheme's first K subsamples are in the order of its folds.
    """

    committees: dict[Subsample, Committee]

    @property
    def _any(self) -> Committee:
        return next(iter(self.committees.values()))

    @property
    def name(self) -> Kind:
        return self._any.kind

    @property
    def targets(self) -> tuple[int, ...]:
        return self._any.targets

    @property
    def final(self) -> Committee:
        """The members that stay in the model."""
        kept = (it.members for subsample, it in self.committees.items() if subsample.kept)
        return replace(self._any, members=tuple(chain.from_iterable(kept)))

    def in_scheme(self, scheme: int) -> list[tuple[Ints, Committee]]:
        """The rows that each of its folds left out, and the committee that did not see them."""
        pairs = self.committees.items()
        return [(it.split.left_out, committee) for it, committee in pairs if it.scheme == scheme]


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
        by_site = spans_sites(cases, scored_rows(cases, targets))
        views = [cases, cases.ungrouped] if by_site and not folds_only else [cases]
        schemes = [
            next(k_folds(view, targets, settings.folds, settings.seed))
            for view in (views if settings.folds else [])
        ]
        return cls(cases, targets, schemes, folds_only)

    def every_row(self) -> list[Subsample]:
        rows = scored_rows(self.cases, self.targets)
        subsample = Subsample(Split(rows[~self.cases.poor_fit[rows]], rows[:0]), kept=True)
        return [] if self.folds_only else [subsample]

    def each_fold(self) -> list[Subsample]:
        return [
            Subsample(split, False, scheme)
            for scheme, splits in enumerate(self.schemes)
            for split in splits
        ]
