"""How alarming an answer is, for showing it so."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import Variable
from geoopt_gui.project.models import NamedModel
from geoopt_gui.project.physics.opinions import study_ranks
from geoopt_gui.studies.study import Study, level_words

Tone = Literal["", "raised", "alarming"]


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
