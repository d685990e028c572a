"""What cross-validation says of a model, in plain words."""

from dataclasses import dataclass

import numpy as np

from geoopt_gui.arrays import Floats, Ints
from geoopt_gui.i18n import _
from geoopt_gui.learning.evaluation.scores import answered, score, squared_errors
from geoopt_gui.learning.model.coding import encode
from geoopt_gui.learning.model.trained import TrainedModel
from geoopt_gui.learning.training.folds import linked_rows

# One-sided, at 5 %.
SURE = 1.65
LEAST_GAIN = 0.05
CLEAR_GAIN = 0.5


@dataclass(frozen=True)
class Verdict:
    """`beats_mean` is None for a model that was not cross-validated."""

    beats_mean: bool | None
    text: str


def verdict(model: TrainedModel, index: int) -> Verdict:
    if not model.validated:
        return Verdict(None, _("Not validated: with 0 folds, nothing is known of its error."))
    target = model.cases.targets[index]
    rows = answered(model.cases.y[:, index], model.heads[index].left_out)
    measured, answers = model.cases.y[rows, index], model.heads[index].left_out[rows]
    plain = np.broadcast_to(encode([target], measured[:, None]).mean(axis=0), answers.shape)
    scores, plain_scores = score(target, measured, answers), score(target, measured, plain)
    beats = _surely_smaller(
        squared_errors(measured, answers),
        squared_errors(measured, plain),
        linked_rows(model.cases, rows),
    )
    if target.levels:
        beats &= scores["accuracy"] > plain_scores["accuracy"]
        text = _class_sentence(beats).format(
            share=100 * scores["accuracy"], plain=100 * plain_scores["accuracy"]
        )
    else:
        error, plain_error = (
            f"{_digits(each['rmse'])} {target.unit}".strip() for each in (scores, plain_scores)
        )
        text = _number_sentence(beats).format(error=error, plain=plain_error, r2=scores["r2"])
    return Verdict(beats, text)


def _surely_smaller(errors: Floats, plain: Floats, units: Ints) -> bool:
    """A paired test in which duplicates and groups count once. A very large gain needs none."""
    gain = 1 - errors.sum() / plain.sum()
    gains = np.bincount(units, plain - errors)
    sure = gains.mean() * np.sqrt(len(gains)) > SURE * gains.std(ddof=1)
    return bool(gain > CLEAR_GAIN or (gain > LEAST_GAIN and sure))


def _digits(value: float) -> str:
    return np.format_float_positional(value, precision=3, fractional=False, trim="-")


def _number_sentence(beats: bool) -> str:
    if beats:
        return _(
            "Beats the mean. The typical error on unseen cases is {error}, against {plain} for "
            "always answering the mean (R² {r2:.2f})."
        )
    return _(
        "Does not beat the mean by more than chance, so do not rely on it. The typical error on "
        "unseen cases is {error}, against {plain} for always answering the mean (R² {r2:.2f})."
    )


def _class_sentence(beats: bool) -> str:
    if beats:
        return _(
            "Beats the commonest class. It is right on {share:.0f} % of unseen cases, against "
            "{plain:.0f} % for always answering that class."
        )
    return _(
        "Does not beat the commonest class by more than chance, so do not rely on it. It is right "
        "on {share:.0f} % of unseen cases, against {plain:.0f} % for always answering that class."
    )
