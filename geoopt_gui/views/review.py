"""A model's results as tables, the same for the window and for exports."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from geoopt_gui.arrays import Floats, Ints
from geoopt_gui.dataset.roles import ROW_STATES, RowState
from geoopt_gui.i18n import _, name_list, prose
from geoopt_gui.learning.cases import Variable, column_names
from geoopt_gui.learning.evaluation import scores
from geoopt_gui.learning.evaluation.caveats import score_problems, training_problems
from geoopt_gui.learning.evaluation.explanation import principal_components
from geoopt_gui.learning.evaluation.verdict import Verdict, verdict
from geoopt_gui.learning.model.head import likeliest
from geoopt_gui.learning.model.prediction import as_labels
from geoopt_gui.learning.model.records import Scores
from geoopt_gui.learning.model.trained import TrainedModel
from geoopt_gui.learning.settings import KINDS
from geoopt_gui.problems import Problem, Severity
from geoopt_gui.progress import Job, Progress


@dataclass(frozen=True, eq=False)
class Review:
    """A model's results, ready to show.

    Lists have an entry for each target. `score_targets` has one for each row of `scores`.
    """

    model: TrainedModel
    verdicts: list[Verdict]
    answers: list[Floats]
    scores: dict[str, list[Any]]
    score_targets: list[int]
    problems: list[Problem]

    @property
    def failures(self) -> list[bool]:
        """Which rows of `scores` are not to be relied on."""
        return [it == short_verdict(beats=False) for it in self.scores.get(_("Verdict"), ())]

    def rows_table(self, index: int, rows: Ints) -> dict[str, Any]:
        """Measured against predicted, for some of the cases."""
        cases = self.model.cases
        target, measured = cases.targets[index], cases.y[rows, index]
        answers = self.answers[index][rows]
        unit = f"\n({target.unit})" if target.unit and not target.levels else ""
        table: dict[str, Any] = {_("Row"): cases.sheet_rows[rows] + 1}
        if any(cases.names):
            table[_("Case")] = np.array(cases.names, object)[rows]
        table[_("Measured") + unit] = as_labels(target, measured)
        if target.levels:
            table[_("Predicted")] = as_labels(target, likeliest(answers))
            table[_("Confidence")] = answers.max(axis=1)
        else:
            table[_("Predicted") + unit] = answers
            table[_("Residual") + unit] = measured - answers
            table[_("Error (%)")] = np.abs(scores.relative_errors(measured, answers)).round(1)
        if cases.held_out.any() or cases.poor_fit.any():
            uses = np.array(["", _("Held out"), _("Poor fit")], object)
            table[_("Note")] = uses[np.where(cases.held_out, 1, 2 * cases.poor_fit)[rows]]
        return table

    def worst_table(self, index: int, rows: Ints, states: Mapping[int, RowState]) -> dict[str, Any]:
        """With the cases' inputs, and how the user has marked them by their rows in the sheet."""
        cases, table = self.model.cases, self.rows_table(index, rows)
        marks = map(states.get, cases.sheet_rows[rows].tolist())
        table[_("Note")] = [_(ROW_STATES[state]) if state else "" for state in marks]
        for variable, values in zip(cases.inputs, cases.x[rows].T, strict=True):
            table.setdefault(variable.caption, as_labels(variable, values))
        return table

    def judgement(self, index: int, is_warned_of: bool) -> tuple[str, Severity | Literal["good"]]:
        """A good score is not shown as good while a warning stands against the model."""
        found = self.verdicts[index]
        text = prose([found.text, _("Read the warnings below.")]) if is_warned_of else found.text
        if found.beats_mean and not (found.missed or is_warned_of):
            return text, "good"
        return text, "error" if found.beats_mean is False else "warning"


def review(model: TrainedModel) -> Job[Review]:
    verdicts = []
    for index in range(len(model.cases.targets)):
        yield Progress(index / len(model.cases.targets), _("Scoring the model"))
        verdicts.append(verdict(model, index))
    table, targets = _score_table(model, verdicts)
    # Synthetic data has a more prominent notice of its own, wherever a review is shown.
    problems = training_problems(model) + score_problems(model)
    return Review(model, verdicts, scores.unseen_answers(model), table, targets, problems)


def components_table(model: TrainedModel) -> dict[str, Any]:
    """Each component's share of the variance and, if kept, its loadings. Empty without PCA."""
    components = principal_components(model)
    if components is None:
        return {}
    shares, kept = components.shares, components.loadings.shape[1]
    table = {
        _("Component"): [f"PC{place + 1}" for place in range(len(shares))],
        _("Share (%)"): 100 * shares,
        _("Cumulative (%)"): 100 * np.cumsum(shares),
    }
    for name, loadings in zip(column_names(model.cases.inputs), components.loadings, strict=True):
        table.setdefault(name, np.append(loadings, [np.nan] * (len(shares) - kept)))
    return table


def kinds_table(model: TrainedModel, targets: Sequence[int] = ()) -> dict[str, Any]:
    """Each kind of member's share of some targets' answers, or of all, and its score alone."""
    frame = scores.kind_scores(model)
    if targets:
        frame = frame.loc[[model.cases.targets[at].name for at in targets]].dropna(
            axis=1, how="all"
        )
    captions = {target.name: target.caption for target in model.cases.targets}
    table = {
        _("Target"): [captions[name] for name, _kind in frame.index],
        _("Kind of member"): [_(KINDS[kind]) for _name, kind in frame.index],
        _("Share (%)"): np.round(100 * frame["share"].to_numpy(), 1),
    }
    keys = (key for key in ("rmse", "r2", "accuracy", "brier") if key in frame)
    return table | {_(scores.SCORE_LABELS[key]): frame[key].to_numpy() for key in keys}


def kinds_note() -> str:
    return _("The answer mixes these kinds by their shares. Each is scored alone on unseen rows.")


def classes_table(model: TrainedModel, index: int) -> dict[str, Any]:
    """How often each class of one target is found. Empty for a number, and without folds."""
    target = model.cases.targets[index]
    if not (target.levels and model.validated):
        return {}
    frame = scores.class_scores(model).loc[target.name]
    table = {
        _("Class"): list(map(str, target.levels)),
        _("Cases"): frame["cases"].to_numpy(),
        _("Recall (%)"): np.round(100 * frame["recall"].to_numpy(), 1),
        _("False alarms"): frame["false_alarms"].to_numpy(),
        _(scores.SCORE_LABELS["auc"]): frame["auc"].to_numpy().round(3),
    }
    if model.heads[index].alarms(target) is not None:
        table[_("Cautious recall (%)")] = np.round(100 * frame["cautious_recall"].to_numpy(), 1)
        table[_("Cautious false alarms")] = frame["cautious_false_alarms"].to_numpy(int)
    return table


def classes_notes(model: TrainedModel, index: int) -> tuple[str, ...]:
    target = model.cases.targets[index]
    recall = _(
        "Recall is the share of a class's cases that are found. A false alarm is another class's "
        "case that is given this one."
    )
    if model.heads[index].alarms(target) is None:
        return (recall,)
    return recall, cautious_rule(target)


def cautious_rule(target: Variable) -> str:
    if target.graded:
        return _(
            "The cautious reading names the worst class in which, with any worse ones, the "
            "confidence reaches 25 %, or their share of the known cases if that is less."
        )
    return _(
        "The cautious reading names a rare class once the confidence in it reaches its share of "
        "the known cases."
    )


def score_help() -> dict[str, str]:
    helps = {
        "rmse": _("Root mean squared error: the typical error, in the target's unit."),
        "mae": _("Mean absolute error, in the target's unit."),
        "r2": _("1 is perfect; 0 is no better than always answering the mean."),
        "mape": _("The mean error as a percentage of the measured value."),
        "willmott": _("Agreement, from 0 (none) to 1 (perfect)."),
        "accuracy": _("The share of cases that were given the right class."),
        "balanced_accuracy": _("The mean of each class's own accuracy, so rare classes count."),
        "brier": _("The squared error of the probabilities; 0 is perfect."),
        "auc": _("How well the confidences rank each class: 1 is perfect, and 0.5 is chance."),
        "underrated": _("The share of cases that were called less hazardous than they were."),
    }
    return {_(scores.SCORE_LABELS[key]): text for key, text in helps.items()}


def _score_table(
    model: TrainedModel, verdicts: list[Verdict]
) -> tuple[dict[str, list[Any]], list[int]]:
    targets = model.cases.targets
    rows = [(at, *row) for at, it in enumerate(verdicts) for row in _score_rows(model, at, it)]
    table: dict[str, list[Any]] = {_("Target"): [targets[row[0]].caption for row in rows]}
    if model.validated:
        table[_("Verdict")] = [row[2] for row in rows]
    if any(card.by_site or card.held_out for card in model.scorecards):
        table[_("Scored on")] = [row[1] for row in rows]
    for key, title in scores.SCORE_LABELS.items():
        values = [row[3].get(key, np.nan) for row in rows]
        if not np.isnan(values).all():
            table[_(title)] = list(map(int, values)) if key == "rows" else values
    return table, [row[0] for row in rows]


def _score_rows(
    model: TrainedModel, index: int, judged: Verdict
) -> Iterator[tuple[str, str, Scores]]:
    """What each set of scores is on, its verdict in brief, and the scores."""
    card, is_class = model.scorecards[index], bool(model.cases.targets[index].levels)
    if crossed := card.crossed:
        title = _("New sites") if card.by_site else _("Cross-validation")
        yield title, short_verdict(crossed.beats_plain, is_class, judged.missed), crossed.scores
    if known := card.at_known_sites:
        yield _("Known sites"), "" if is_class else short_verdict(known.beats_plain), known.scores
    if card.held_out.get("rows"):
        yield _("Held-out rows"), "", card.held_out


def short_verdict(beats: bool, is_class: bool = False, missed: tuple[str, ...] = ()) -> str:
    if not beats:
        return _("Do not rely on it")
    if missed:
        return _("Often misses {classes}").format(classes=name_list(missed))
    return _("Beats the commonest class") if is_class else _("Beats the mean")
