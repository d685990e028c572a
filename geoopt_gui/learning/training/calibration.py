"""Fitting a target's shares and temperature to its committees' left-out outputs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from geoopt_gui.arrays import Flags, Floats, Ints
from geoopt_gui.learning.cases import encode
from geoopt_gui.learning.model.head import Head, Softmax
from geoopt_gui.learning.training.design import FittedKind, FoldDesign
from geoopt_gui.learning.training.folds import Split, scored_rows

NUMBER_SHARES = {"networks": 0.35, "processes": 0.45, "trees": 0.2, "boosted": 0.35}
CLASS_SHARES = {"networks": 0.5, "processes": 0.5, "trees": 0.5, "boosted": 0.3}
# How strongly shares are pulled toward those, in squared errors of the best kind.
NUMBER_PULL, CLASS_PULL = 15, 60
TEMPERATURES = 1 / np.geomspace(0.05, 30, 60)
# Outputs that are fitted to 0 and 1 are nearly probabilities already, which takes a temperature
# near 0.4, or 1 on their logarithms. This pull keeps a few dozen rows from straying far from that.
USUAL_TEMPERATURE, TEMPERATURE_PULL = 0.4, 6


@dataclass(frozen=True, eq=False)
class LeftOut:
    """One target in one K-fold: each kind's `outputs` for every row, and the mix's `answers`.

    Both are NaN for a row that was not left out.
    """

    splits: list[Split]
    outputs: Floats
    answers: Floats


class Calibration:
    """Fits one target's head. A fold's own answers use a head that its rows had no part in."""

    def __init__(self, design: FoldDesign, index: int, kinds: Sequence[FittedKind]) -> None:
        cases = design.cases
        self.design, self.index, self.kinds = design, index, kinds
        self.target, self.rows = cases.targets[index], scored_rows(cases, (index,))
        self.coded, self.y = cases.coded, encode([self.target], cases.y[:, [index]])
        self.names = [kind.name for kind in kinds]
        self.outputs = [self._left_out_outputs(scheme) for scheme in range(len(design.schemes))]

    def head(self) -> Head:
        if self.outputs:
            return self._fitted(self.rows)
        head = Head(self._usual_shares())
        if not self.target.levels:
            return head
        own = np.array([kind.final.outputs_for(self.index, self.coded) for kind in self.kinds])
        return self._with_softmax(head, own[:, self.rows], self.y[self.rows])

    def left_out(self, scheme: int) -> LeftOut:
        splits, outputs = self.design.schemes[scheme], self.outputs[scheme]
        answers = self.design.cases.no_answers(self.index)
        for split in splits:
            head = self._fitted(np.setdiff1d(self.rows, split.left_out))
            answers[split.left_out] = head.answers(self.target, outputs[:, split.left_out])
        return LeftOut(splits, outputs, answers)

    def _left_out_outputs(self, scheme: int) -> Floats:
        """(kinds, rows, columns): each row's mean output over the committees that left it out."""
        totals = np.zeros((len(self.kinds), *self.y.shape))
        counts = np.zeros((len(self.kinds), len(self.y), 1))
        for total, count, kind in zip(totals, counts, self.kinds, strict=True):
            for rows, committee in kind.in_scheme(scheme):
                total[rows] += committee.outputs_for(self.index, self.coded[rows])
                count[rows] += 1
        return totals / np.where(counts > 0, counts, np.nan)

    def _usual_shares(self) -> Floats:
        table = CLASS_SHARES if self.target.levels else NUMBER_SHARES
        shares = np.array([table[name] for name in self.names])
        return shares / shares.sum()

    def _fitted(self, rows: Ints) -> Head:
        """One mix answers at new and known sites alike, so both K-folds count, and equally."""
        outputs, y = [each[:, rows] for each in self.outputs], self.y[rows]
        errors = [(each - y).reshape(len(each), -1) for each in outputs]
        relative = np.hstack([it / (np.linalg.norm(it, axis=1).min() or 1) for it in errors])
        pull = len(outputs) * (CLASS_PULL if self.target.levels else NUMBER_PULL)
        head = Head(best_shares(relative, self._usual_shares(), pull))
        # The temperature is fitted to the first K-fold, which is by site and so the less sure.
        return self._with_softmax(head, outputs[0], y) if self.target.levels else head

    def _with_softmax(self, head: Head, outputs: Floats, y: Floats) -> Head:
        # Logarithms let a rare class be as unlikely as it is. Networks alone keep the plain form.
        softmax = Softmax(on_logarithms=self.names != ["networks"])
        logits = softmax.logits(np.tensordot(head.shares, outputs, 1))
        usual = 1.0 if softmax.on_logarithms else USUAL_TEMPERATURE
        softmax = replace(softmax, temperature=_best_temperature(logits, y > 0, usual))
        return replace(head, softmax=softmax, frequencies=self.y[self.rows].mean(axis=0))


def best_shares(errors: Floats, usual: Floats, pull: float) -> Floats:
    """Non-negative shares that add up to 1 and give the least error, pulled toward `usual`.

    `errors` is (kinds, rows). With so few kinds, each set of them can simply be tried.
    """
    products = errors @ errors.T
    best = products.diagonal().min() / max(errors.shape[1], 1)
    if not products.any():
        return usual
    ridge = pull * max(best, 1e-12 * products.max())
    curvature, trials = products / ridge + np.eye(len(usual)), []
    for count in range(1, len(usual) + 1):
        for kept in map(list, combinations(range(len(usual)), count)):
            sides = np.column_stack([usual[kept], np.ones(count)])
            free, unit = np.linalg.solve(curvature[np.ix_(kept, kept)], sides).T
            shares = np.zeros(len(usual))
            shares[kept] = free + unit * (1 - free.sum()) / unit.sum()
            if shares.min() >= 0:
                trials.append(shares)
    return min(trials, key=lambda shares: shares @ curvature @ shares - 2 * shares @ usual)


def _best_temperature(logits: Floats, truth: Flags, usual: float) -> float:
    """By log loss. Labels are softened a little, so that a few rows cannot claim certainty."""
    smoothing = 1 / (len(logits) + 2)
    wanted = (1 - smoothing) * logits[truth].sum() + smoothing * logits.mean(axis=1).sum()
    losses = [np.log(np.exp(logits / it).sum(axis=1)).sum() - wanted / it for it in TEMPERATURES]
    return float(
        TEMPERATURES[np.argmin(losses + TEMPERATURE_PULL * np.log(TEMPERATURES / usual) ** 2)]
    )
