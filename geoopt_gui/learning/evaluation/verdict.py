"""What cross-validation says of a model, in plain words."""

from dataclasses import dataclass

import numpy as np

from geoopt_gui.i18n import _, prose
from geoopt_gui.learning.cases import Variable
from geoopt_gui.learning.model.head import is_rare
from geoopt_gui.learning.model.records import ClassRecord, Validation
from geoopt_gui.learning.model.trained import TrainedModel

# The share of its cases from which a class is often missed: a hazardous or rare one, or any other.
OFTEN_MISSED, MOSTLY_MISSED = 0.2, 0.5
MOST_NAMED = 3


@dataclass(frozen=True)
class Verdict:
    """How far one target can be relied on. `beats_mean` is None without cross-validation.

    `misses` is the part of the `text` that names the classes that are often `missed`.
    """

    beats_mean: bool | None
    text: str
    missed: tuple[str, ...] = ()
    misses: str = ""


def verdict(model: TrainedModel, index: int) -> Verdict:
    target, card = model.cases.targets[index], model.scorecards[index]
    if (crossed := card.crossed) is None:
        return Verdict(None, _("Not validated: with 0 folds, nothing is known of its error."))
    sentences = [_comparison(target, crossed)]
    if card.by_site:
        sentences.append(_("That is for a new site."))
    elif card.of_one_site:
        sentences.append(
            _("Nearly all its cases are of one site, so its error elsewhere is unknown.")
        )
    if card.at_known_sites:
        sentences.append(_at_known_sites(target, card.at_known_sites))
    if crossed.classes is None:
        return Verdict(crossed.beats_plain, prose(sentences))
    missed = _often_missed(target, crossed.classes)
    misses = prose(_miss(target, crossed.classes, level) for level in missed)
    # A model that beats the commonest class must not be taken for a good one at first glance.
    sentences.insert(0 if crossed.beats_plain else len(sentences), misses)
    names = tuple(str(target.levels[level]) for level in missed)
    return Verdict(crossed.beats_plain, prose(filter(None, sentences)), names, misses)


def _often_missed(target: Variable, record: ClassRecord) -> list[int]:
    """The most hazardous first. Overrating the safest grade is no miss."""
    cases = record.confusion.sum(axis=1)
    missed = (cases - np.diag(record.confusion)) / np.maximum(cases, 1)
    watched, levels = is_rare(cases / cases.sum()), np.argsort(cases, kind="stable")
    if target.graded:
        missed = np.tril(record.confusion, -1).sum(axis=1) / np.maximum(cases, 1)
        levels = np.flatnonzero(cases)[::-1]
        watched[levels[0]] = True
    often = missed > np.where(watched, OFTEN_MISSED, MOSTLY_MISSED)
    return [int(level) for level in levels if often[level]][:MOST_NAMED]


def _miss(target: Variable, record: ClassRecord, level: int) -> str:
    def counts(confusion: np.ndarray) -> tuple[int, int]:
        """Misses and false alarms. A worse grade raises the alarm too."""
        levels = np.arange(len(confusion))
        raising = levels >= level if target.graded else levels == level
        return confusion[level, ~raising].sum(), confusion[~raising][:, raising].sum()

    (missed, false), cases = counts(record.confusion), record.confusion[level].sum()
    text = _("It misses “{level}” in {missed} of {cases} unseen cases, so it cannot rule that out.")
    sentences = [text.format(level=target.levels[level], missed=missed, cases=cases)]
    if record.cautious_confusion is not None:
        fewer, more = counts(record.cautious_confusion)
        text = _(
            "The cautious reading misses {missed}, with {more} false alarms instead of {false}."
        )
        sentences += [text.format(missed=fewer, more=more, false=false)] * int(fewer < missed)
    return prose(sentences)


def _comparison(target: Variable, crossed: Validation) -> str:
    scores, plain = crossed.scores, crossed.plain
    if target.levels:
        sentence = _class_sentence(crossed.beats_plain)
        return sentence.format(share=100 * scores["accuracy"], plain=100 * plain["accuracy"])
    return _number_sentence(crossed.beats_plain).format(
        error=_error(target, scores["rmse"]), plain=_error(target, plain["rmse"]), r2=scores["r2"]
    )


def _at_known_sites(target: Variable, known: Validation) -> str:
    if target.levels:
        return _("At a known site it is right on {share:.0f} %.").format(
            share=100 * known.scores["accuracy"]
        )
    return _("At a known site the typical error is {error} (R² {r2:.2f}).").format(
        error=_error(target, known.scores["rmse"]), r2=known.scores["r2"]
    )


def _error(target: Variable, value: float) -> str:
    digits = np.format_float_positional(value, precision=3, fractional=False, trim="-")
    return f"{digits} {target.unit}".strip()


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
