"""What the cards of one case say."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np

from geoopt_gui.dataset.classical import ClassicalCheck
from geoopt_gui.i18n import _, name_list, prose, result_sentence
from geoopt_gui.learning.cases import Cases, Variable
from geoopt_gui.learning.evaluation.verdict import verdict
from geoopt_gui.learning.model.prediction import Prediction, far_remark
from geoopt_gui.problems import Severity
from geoopt_gui.project.answers import Predictor
from geoopt_gui.project.models import NamedModel
from geoopt_gui.project.physics.opinions import follow_up_answers, study_ranks
from geoopt_gui.studies.study import Finding, Study, level_words
from geoopt_gui.views.numbers import number, span, with_unit

NOTHING = "–"
Tone = Literal["", "raised", "alarming"]


def card_targets(predictor: Predictor) -> list[Variable]:
    """The model's targets; before there is one, all that the table or the check speaks of."""
    study, cases = predictor.study, predictor.cases
    targets = [] if cases is None else list(cases.targets)
    if predictor.model:
        return [*targets, *follow_up_answers(predictor.model, dict.fromkeys(targets, np.empty(0)))]
    if any(column.is_class for column in study.outputs):
        return targets
    declared = {it.key: Variable(it.key, it.symbol, it.unit) for it in study.targets}
    return list((declared | {it.name: it for it in targets}).values())


def measured_text(target: Variable, similar: Cases | None) -> str:
    """The similar cases' classes, or the number from the nearest one that has it."""
    names = [known.name for known in similar.targets] if similar else []
    if not similar or target.name not in names:
        return ""
    place = names.index(target.name)
    values, levels = similar.y[:, place], similar.targets[place].levels
    values = values[~np.isnan(values)]
    if not len(values):
        return ""
    if levels:
        counts = Counter(levels[int(value)] for value in values).most_common()
        return name_list(f"{level} × {count}" for level, count in counts)
    return with_unit(number(values[0]), target.unit)


def value_and_interval(target: Variable, value: float, low: float, high: float) -> tuple[str, str]:
    """To the same decimals."""
    pattern = f"{{:z.{_decimals(value, high - low)}f}}"
    interval = span(pattern.format(low), pattern.format(high))
    has_interval = np.isfinite([low, high]).all()
    return with_unit(pattern.format(value), target.unit), interval if has_interval else _(
        "No interval"
    )


def confidence_text(confidence: float) -> str:
    if 0.005 <= confidence < 0.995:
        return f"{100 * confidence:.0f} %"
    return "< 1 %" if confidence < 0.5 else "> 99 %"


def finding_text(finding: Finding, row: int) -> str:
    text = finding.text(row)
    return with_unit(text, finding.unit) if text else NOTHING


def check_notes(check: ClassicalCheck, row: int) -> str:
    is_incomplete = not all(finding.text(row) for finding in check.findings)
    needs = [it.message for it in check.problems if is_incomplete and it.code == "check-incomplete"]
    return prose([*needs, *check.notes])


def check_in_brief(check: ClassicalCheck, row: int) -> str:
    """All that it says, apart from its answers for the targets."""
    others = (it for it in check.findings if not it.target)
    results = (result_sentence(it.title, finding_text(it, row)) for it in others)
    return prose([*results, check_notes(check, row)])


def _decimals(value: float, width: float) -> int:
    """Enough to give the value and the interval's width two digits, and neither over four."""
    digits = math.floor(math.log10(np.fmax(abs(value), width) or 1)) + 1
    least = min(abs(value) or width, width)
    needed = 1 - math.floor(math.log10(least)) if least > 0 else 4
    return max(0, min(needed, 4 - digits))


def grade_tone(grade: int, count: int) -> Tone:
    """The lowest grade is calm, and the highest alarming."""
    if grade == 0:
        return ""
    return "alarming" if grade == count - 1 else "raised"


def grade_scale(
    target: Variable, study: Study, model: NamedModel | None
) -> tuple[dict[str, int], int]:
    """Each class's grade by its name, and the number of grades. Empty where there is no order.

    The study's scale comes first: a table without calm cases has no calm class.
    """
    column = study.columns.get(target.name)
    if column and column.levels:
        ranks = study_ranks(target, column, model) if target.levels else np.empty(0)
        if ranks is not None:
            own = {str(level): int(rank) for level, rank in zip(target.levels, ranks, strict=True)}
            words = {word: rank for rank, word in enumerate(level_words(column))}
            return words | own, len(words)
    grades = {str(level): rank for rank, level in enumerate(target.levels) if target.graded}
    return grades, len(grades)


def against_limits(
    value: float, ends: tuple[float, float], limits: Sequence[float], hazard: int
) -> tuple[str, Tone]:
    """Whether the value or its interval is past a limit. `hazard` is -1 where lower is worse."""
    ordered = sorted(set(limits), key=lambda limit: hazard * limit)
    if passed := [limit for limit in ordered if hazard * (value - limit) > 0]:
        text = (
            _("Below the limit of {limit:g}") if hazard < 0 else _("Above the limit of {limit:g}")
        )
        return text.format(limit=passed[-1]), "alarming" if passed == ordered else "raised"
    if reached := [limit for limit in ordered if hazard * (ends[hazard > 0] - limit) > 0]:
        text = _("The interval reaches past the limit of {limit:g}")
        return text.format(limit=reached[-1]), "raised"
    return "", ""


def answer_warnings(prediction: Prediction, index: int, row: int) -> Iterator[tuple[str, Severity]]:
    """What must stand beside one answer, for someone who is about to believe it."""
    estimate, model = prediction.estimates[index], prediction.model
    target, value = estimate.target, estimate.values[row]
    if np.isnan(value):
        return
    if prediction.marks.far[row].any():
        yield far_remark(), "error"
    elif estimate.unreliable is not None and estimate.unreliable[row]:
        yield _("Do not rely on it: no better than a plain guess."), "error"
    if estimate.cautious is not None and estimate.cautious[row] != value:
        level = target.levels[int(estimate.cautious[row])]
        text = (
            _("Cautious reading: {level}") if target.graded else _("May be the rare class {level}")
        )
        yield text.format(level=level), "warning"
    if target.levels:
        excluded = target.levels[int(value) + 1 :] if target.graded else target.levels
        names = {str(level) for level in excluded} - {str(target.levels[int(value)])}
        if missed := [name for name in verdict(model, index).missed if name in names]:
            yield _("Often misses {classes}").format(classes=name_list(missed)), "warning"
    elif model.scorecards[index].at_known_sites and not prediction.marks.far[row].any():
        is_known = prediction.at_known_site[row]
        yield _("For a known site") if is_known else _("For a new site"), "notice"
