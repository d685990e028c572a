"""Damage grades of brick-concrete buildings."""

from dataclasses import dataclass

import numpy as np

from geoopt_gui.arrays import Floats, Ints
from geoopt_gui.ground.limits import Limits
from geoopt_gui.ground.trough import fields
from geoopt_gui.ground.trough.basin import Basin, in_parts
from geoopt_gui.i18n import _
from geoopt_gui.problems import ProblemError
from geoopt_gui.progress import Job, within

GRADES = ("I", "II", "III", "IV")


@dataclass(frozen=True, eq=False)
class Damage:
    """Grades count from 0. `final` holds fields, and `worst` holds `fields.DEFORMATIONS`.

    Where a panel is narrow, `worst` and `grade` are the worse of the results with and without its
    offsets. `chances` is (3, buildings): of reaching grades II, III and IV.
    """

    final: Floats
    final_grade: Ints
    worst: Floats
    grade: Ints
    decided_by: Ints
    grade_with_offsets: Ints
    final_without_offsets: Floats | None
    chances: Floats | None = None


def grade_limits(limits: Limits) -> Floats:
    """(deformations, 3): the largest value of grades I, II and III."""
    table = np.array(
        [[limits[f"{name}_{grade}"] for grade in GRADES[:-1]] for name in fields.DEFORMATIONS]
    )
    if not (np.diff(table, prepend=0) > 0).all():
        message = _("Damage limits must be above zero and rise from each grade to the next.")
        raise ProblemError("bad-limits", message)
    return table


def graded(deformation: Floats, limits: Limits) -> tuple[Ints, Ints]:
    """Each point's grade, and which deformation lies furthest into it."""
    table = grade_limits(limits)
    grades = (deformation[:, None] > table[..., None]).sum(axis=1)
    grade = grades.max(axis=0)
    excess = deformation / table[:, np.maximum(grade - 1, 0)]
    return grade, np.where(grades == grade, excess, -1).argmax(axis=0)


def damage_at(basin: Basin, points: Floats, limits: Limits) -> Job[Damage]:
    text = _("Grading buildings")
    cautious = basin.without_offsets(basin.narrow)
    given = worst = yield from within(in_parts(basin.worst, points, 200, text), 0, 0.5)
    if cautious is not basin:
        other = yield from within(in_parts(cautious.worst, points, 200, text), 0.5, 1)
        worst = np.maximum(given, other)
    final = basin.final(points)
    return Damage(
        final,
        graded(fields.deformation(final), limits)[0],
        worst,
        *graded(worst, limits),
        graded(given, limits)[0],
        None if cautious is basin else cautious.final(points),
    )
