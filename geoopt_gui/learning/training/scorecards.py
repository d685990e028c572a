"""Scoring a target once, so that its scores outlast the cases."""

from dataclasses import replace

import numpy as np

from geoopt_gui.arrays import Floats, Ints
from geoopt_gui.learning.cases import Cases, encode
from geoopt_gui.learning.evaluation import scores
from geoopt_gui.learning.model.head import Head, likeliest
from geoopt_gui.learning.model.records import ClassRecord, Scores, Validation
from geoopt_gui.learning.training.folds import linked_rows

# One-sided, at 5 %.
SURE = 1.65
LEAST_GAIN = 0.05
CLEAR_GAIN = 0.5


def validation(cases: Cases, index: int, head: Head, left_out: Floats, folds: int) -> Validation:
    target, rows = cases.targets[index], scores.answered(cases.y[:, index], left_out)
    measured, answers = cases.y[rows, index], left_out[rows]
    mean = np.broadcast_to(encode([target], measured[:, None]).mean(axis=0), answers.shape)
    own, plain = (scores.score(target, measured, each) for each in (answers, mean))
    errors, plain_errors = (scores.squared_errors(measured, each) for each in (answers, mean))
    beats = _surely_smaller(errors, plain_errors, linked_rows(cases, rows))
    if not target.levels:
        return Validation(folds, own, plain, beats, None)
    levels, cautious = len(target.levels), head.cautious(target, answers)
    classes = ClassRecord(
        scores.confusion_matrix(measured, likeliest(answers), levels),
        None if cautious is None else scores.confusion_matrix(measured, cautious, levels),
        scores.roc_areas(measured, answers),
    )
    return Validation(folds, own, plain, beats and own["accuracy"] > plain["accuracy"], classes)


def committee_scores(cases: Cases, index: int, head: Head, outputs: Floats) -> tuple[Scores, ...]:
    """Each committee as if it had the whole share. `outputs` are left-out ones."""
    target = cases.targets[index]
    alone = (replace(head, shares=shares) for shares in np.eye(len(outputs)))
    return tuple(
        scores.score(target, cases.y[:, index], it.answers(target, outputs)) for it in alone
    )


def _surely_smaller(errors: Floats, plain: Floats, units: Ints) -> bool:
    """A paired test in which near-copies and sites count once. A very large gain needs none."""
    gain = 1 - errors.sum() / plain.sum()
    gains = np.bincount(units, plain - errors)
    sure = len(gains) > 1 and gains.mean() * np.sqrt(len(gains)) > SURE * gains.std(ddof=1)
    return bool(gain > CLEAR_GAIN or (gain > LEAST_GAIN and sure))
