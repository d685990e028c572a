"""What becomes of the protected objects, in sentences."""

from collections.abc import Iterator, Sequence

import numpy as np

from geoopt_gui.arrays import Flags
from geoopt_gui.ground.assessment import Assessment, Outcome
from geoopt_gui.ground.objects.damage import UNGRADED, Damage
from geoopt_gui.ground.objects.kinds import GRADES
from geoopt_gui.ground.objects.towers import TOWER_KEYS
from geoopt_gui.i18n import _, name_list, prose, some_of
from geoopt_gui.views.ground.buildings import TREATMENTS, floor_areas, grade_counts

LEAST_CHANCE = 0.05


def results(ground: Assessment, outcomes: Sequence[Outcome]) -> Iterator[str]:
    if ground.damage:
        yield prose(_buildings(ground, ground.damage))
    if text := prose([*_lines(ground), *_towers(ground)]):
        yield text
    if not (ground.damage or ground.lines or ground.towers):
        yield _("No building, line or tower was given, so none is assessed.")
    if outcomes:
        yield prose(_scenario(it, outcomes[0]) for it in outcomes)


def uncertainty(ground: Assessment) -> Iterator[str]:
    if not (damage := ground.damage) or damage.chances is None:
        return
    grades = damage.grade
    can_worsen = (grades != UNGRADED) & (grades < len(GRADES) - 1)
    chances = damage.chances[np.where(can_worsen, grades, 0), np.arange(len(grades))]
    if (at_risk := can_worsen & (chances >= LEAST_CHANCE)).any():
        yield _(
            "Buildings with a chance of 5 % or more of a worse grade than the one stated: "
            "{count:,} ({names})."
        ).format(count=at_risk.sum(), names=_named(ground, at_risk))
    elif can_worsen.any():
        yield _("No building has a chance of 5 % or more of a worse grade than the one stated.")


def limits(ground: Assessment) -> Iterator[str]:
    if damage := ground.damage:
        is_left = (damage.grade == UNGRADED) & ~damage.grader.placement.is_wrong
        if is_left.any():
            kinds = some_of(np.array(ground.site.buildings.kinds)[is_left].tolist())
            text = _(
                "No limits were given for these kinds of building, so they have no grade: {kinds}."
            )
            yield text.format(kinds=kinds)
        if not all(ground.site.buildings.kinds):
            yield _("A building whose structure is not stated is graded as brick-concrete.")
    if names := _not_judged(ground):
        text = _("No limits were given for these, so they have values and no verdict: {names}.")
        yield text.format(names=some_of(names))


def _not_judged(ground: Assessment) -> list[str]:
    """The lines and towers that have no limits."""
    names = [it.line.name for it in ground.lines if not it.limits]
    if towers := ground.towers:
        is_judged = np.any([np.isfinite(towers.limits[it]) for it in TOWER_KEYS], axis=0)
        names += [ground.site.towers[at].name for at in np.flatnonzero(~is_judged)]
    return names


def conclusions(ground: Assessment, outcomes: Sequence[Outcome]) -> Iterator[str]:
    if damage := ground.damage:
        areas = floor_areas(ground.site.buildings, damage)
        for grade in reversed(range(len(GRADES))):
            if (chosen := damage.grade == grade).any():
                size = f"{chosen.sum():,}"
                if not np.isnan(area := areas[chosen].sum()):
                    size = _("{count}, with {area:,.0f} m² of floor").format(count=size, area=area)
                yield _(
                    "Buildings of grade {grade}: {size} ({names}). Treatment: {treatment}."
                ).format(
                    grade=GRADES[grade],
                    size=size,
                    names=_named(ground, chosen),
                    treatment=_(TREATMENTS[grade]).lower(),
                )
        if (ungraded := damage.grade == UNGRADED).any():
            text = _("Buildings that have no grade, and still need one: {count:,} ({names}).")
            yield text.format(count=ungraded.sum(), names=_named(ground, ungraded))
    over = [it.line.name for it in ground.lines if it.stretches]
    if towers := ground.towers:
        every = ground.site.towers
        over += [it.name for it, flag in zip(every, towers.is_tower_over, strict=True) if flag]
        spans = zip(towers.spans, towers.is_over("span_change"), strict=True)
        over += [f"{every[near].name}–{every[far].name}" for (near, far), flag in spans if flag]
    if over:
        text = _("These pass their limits, and need protection or another layout: {names}.")
        yield text.format(names=some_of(over))
    if names := _not_judged(ground):
        text = _("These are not shown to be safe, since no limits were given for them: {names}.")
        yield text.format(names=some_of(names))
    if ground.damage and outcomes:
        best = min(outcomes, key=lambda it: (_damaged(it)[::-1], -it.coal))
        text = _("Of the scenarios compared, “{name}” does the least damage to buildings.")
        if best is outcomes[0]:
            yield _("No scenario does less damage to buildings than the plan.")
        else:
            cost = _("It leaves {share:.1%} of the coal in the ground.")
            yield prose([text.format(name=best.name), cost.format(share=_left(best, outcomes[0]))])


def _buildings(ground: Assessment, damage: Damage) -> Iterator[str]:
    *counts, ungraded = grade_counts(damage.grade)
    parts = [
        _("{count:,} of grade {grade}").format(count=count, grade=grade)
        for grade, count in zip(GRADES[::-1], counts[::-1], strict=True)
        if count
    ]
    parts += [_("{count:,} with no grade").format(count=ungraded)] * bool(ungraded)
    text = _(
        "Buildings assessed: {count:,}. At their worst as the faces advance, there are {parts}."
    )
    yield text.format(count=len(damage.grade), parts=name_list(parts))
    if (worst := damage.grade.max()) > 0:
        text = _("The worst damaged: {names}.")
        yield text.format(names=_named(ground, damage.grade == worst))


def _lines(ground: Assessment) -> Iterator[str]:
    if not ground.lines:
        return
    deepest = max(ground.lines, key=lambda it: it.settled["W"].max())
    text = _("Of the roads and other lines, {name} sinks most, by {W:,.0f} mm.")
    yield text.format(name=deepest.line.name, W=deepest.settled["W"].max())
    if over := [f"{it.line.name} ({it.length_over:.0f} m)" for it in ground.lines if it.stretches]:
        yield _("Lengths over a limit: {lengths}.").format(lengths=some_of(over))
    elif any(it.limits for it in ground.lines):
        yield _("Every line that has limits stays within them.")


def _towers(ground: Assessment) -> Iterator[str]:
    if not (towers := ground.towers) or towers.placement.is_wrong.all():
        return
    tilts = abs(towers.worst["tower_tilt"])
    worst = np.nanargmax(tilts)
    text = _("Of the towers, {name} tilts most, by {tilt:.1f} mm/m.")
    yield text.format(name=ground.site.towers[worst].name, tilt=tilts[worst])
    if any(np.isfinite(it).any() for it in towers.limits.values()):
        text = _("Towers over a limit: {towers}. Spans over a limit: {spans}.")
        yield text.format(
            towers=towers.is_tower_over.sum(), spans=towers.is_over("span_change").sum()
        )


def _scenario(outcome: Outcome, planned: Outcome) -> str:
    if not (found := outcome.assessment):
        return _("“{name}” mines nothing.").format(name=outcome.name)
    values = {"name": outcome.name, "W": found.trough.extremes["W"].value}
    if found.damage:
        text = _(
            "“{name}” takes {share:.1%} of the coal, with {W:,.0f} mm of subsidence and "
            "{count:,} of the buildings above grade I."
        )
    else:
        text = _("“{name}” takes {share:.1%} of the coal, with {W:,.0f} mm of subsidence.")
    return text.format(share=1 - _left(outcome, planned), count=sum(_damaged(outcome)), **values)


def _damaged(outcome: Outcome) -> list[int]:
    """The numbers of buildings of grades II, III and IV."""
    damage = outcome.assessment.damage if outcome.assessment else None
    return grade_counts(damage.grade)[1 : len(GRADES)] if damage else [0, 0, 0]


def _left(outcome: Outcome, planned: Outcome) -> float:
    return 1 - outcome.coal / planned.coal


def _named(ground: Assessment, chosen: Flags) -> str:
    return some_of(ground.site.buildings.names[at] for at in np.flatnonzero(chosen))
