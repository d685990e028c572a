"""Scenarios side by side, what each changes, and what a search found."""

from collections.abc import Iterator, Sequence

import numpy as np

from geoopt_gui.ground.assessment import Assessment, Outcome
from geoopt_gui.ground.limits import limits_with
from geoopt_gui.ground.objects.kinds import GRADES
from geoopt_gui.ground.scenarios.changes import faces_by_id, fingerprint
from geoopt_gui.ground.scenarios.goal import ProtectionGoal
from geoopt_gui.ground.scenarios.search import FoundScenario
from geoopt_gui.ground.site import Change, Scenario, Site
from geoopt_gui.ground.trough.extremes import EXTREMES
from geoopt_gui.i18n import _, prose, some_of, unit_caption
from geoopt_gui.views.ground.buildings import floor_areas, grade_counts
from geoopt_gui.views.ground.listing import Listing, rounded
from geoopt_gui.views.ground.trough import affected_land


def change_headers() -> dict[str, str]:
    return {key: unit_caption(_(it.label), it.unit) for key, it in Change.declarations().items()}


def comparison_listing(site: Site, outcomes: Sequence[Outcome]) -> Listing:
    """A column for each scenario. The first outcome is that of the plan itself."""
    listing, planned = Listing(), outcomes[0].coal
    density = limits_with(site.limits)["coal_density"]
    columns = [
        {
            _("Coal left in the ground (kt)"): round((planned - it.coal) * density / 1000, 1),
            _("Coal left in the ground (%)"): round(100 * (1 - it.coal / planned), 1) + 0.0,
        }
        | (dict(_figures(it.assessment)) if it.assessment else {})
        for it in outcomes
    ]
    listing.add("figure", _("Result"), list(columns[0]))
    for outcome, column in zip(outcomes, columns, strict=True):
        listing.add(outcome.name, outcome.name, [column.get(row) for row in columns[0]])
    return listing


def changes_listing(site: Site) -> Listing:
    """With the ends of each new stopping line and set-up room, for setting them out."""
    listing, faces = Listing(), faces_by_id(site)
    rows = [
        (scenario.name, faces[key], change)
        for scenario in site.scenarios
        for key, change in scenario.changes.items()
        if key in faces
    ]
    listing.add("scenario", _("Scenario"), [name for name, _face, _change in rows])
    listing.add("panel", _("Panel"), [face.panel.name for _name, face, _change in rows])
    for key, header in change_headers().items():
        if any(values := [getattr(change, key) or None for _name, _face, change in rows]):
            listing.add(key, header, values)
    for key, title in (("stop_short", _("Stopping line")), ("start_further", _("Set-up room"))):
        ends = np.full((len(rows), 2, 2), np.nan)
        for own, (_name, face, change) in zip(ends, rows, strict=True):
            length = face.plan_length
            if getattr(change, key) and change.stop_short + change.start_further < length:
                share = getattr(change, key) / length
                own[:] = face.line_at(1 - share if key == "stop_short" else share)
        for end in range(2 if np.isfinite(ends).any() else 0):
            for axis, name, label in ((1, "north", _("North (m)")), (0, "east", _("East (m)"))):
                header = f"{title} {end + 1}, {label}"
                listing.add(f"{key}_{name}_{end + 1}", header, ends[:, end, axis], 2)
    return listing


def solution_text(
    site: Site, goal: ProtectionGoal, objects: Sequence[str], solution: FoundScenario
) -> str:
    faces = faces_by_id(site)
    sentences = []
    for key in solution.changed:
        face, change = faces[key], solution.scenario.changes[key]
        text = {
            "stop_short": _("Stop {name} {value:,.0f} m short."),
            "start_further": _("Start {name} {value:,.0f} m further in."),
            "height": _("Mine {name} {value:.2f} m high."),
        }[goal.vary]
        if change.stop_short + change.start_further >= face.plan_length:
            text = _("Leave {name} unmined.")
        sentences.append(text.format(name=face.panel.name, value=getattr(change, goal.vary)))
    if goal.vary != "height" and any(faces[key].goes_either_way for key in solution.changed):
        sentences.append(
            _("Not every face has a direction of advance, so check the ends on the map.")
        )
    kept = _("That keeps {objects} within grade {grade} or their own limits.")
    if not sentences:
        kept = _("With no change, {objects} stay within grade {grade} or their own limits.")
    sentences.append(kept.format(objects=some_of(objects), grade=goal.within))
    if solution.begun:
        names = some_of(faces[key].panel.name for key in solution.begun)
        text = _("What {panels} had mined by {day} stays mined.")
        sentences.append(text.format(panels=names, day=goal.today))
    if solution.confidence is None:
        sentences.append(
            _("No panel has ranges for its parameters, so this has no margin for them.")
        )
    else:
        text = _("It holds in {share:.1%} of the samples of the parameters.")
        sentences.append(text.format(share=solution.confidence))
    return prose(sentences)


def note_of(site: Site, scenario: Scenario) -> str:
    """What the search promised, for as long as the site is the one that it searched."""
    if not scenario.note or scenario.found_for == fingerprint(site):
        return scenario.note
    return _("The plan, its objects or its limits have changed since this was found.")


def _figures(assessment: Assessment) -> Iterator[tuple[str, float]]:
    if damage := assessment.damage:
        counts, grades = grade_counts(damage.grade), damage.grade
        for grade, count in zip(GRADES, counts, strict=False):
            yield _("Buildings of grade {grade}").format(grade=grade), count
        if counts[-1]:
            yield _("Buildings with no grade"), counts[-1]
        if not np.isnan(areas := floor_areas(assessment.site.buildings, damage)).all():
            for place, grade in enumerate(GRADES[1:], 1):
                title = _("Floor area of grade {grade} (m²)").format(grade=grade)
                yield title, round(np.nansum(areas[grades == place]))
    for movement in assessment.lines:
        if movement.limits:
            title = _("{name} over a limit (m)").format(name=movement.line.name)
            yield title, round(movement.length_over)
    if (towers := assessment.towers) and any(
        np.isfinite(it).any() for it in towers.limits.values()
    ):
        yield _("Towers over a limit"), int(towers.is_tower_over.sum())
        yield _("Spans over a limit"), int(towers.is_over("span_change").sum())
    for key, extreme in assessment.trough.extremes.items():
        quantity = EXTREMES[key].shown_as
        yield quantity.caption, rounded(extreme.value, quantity)
    land = affected_land(assessment)
    yield _("Land over {depth:g} mm (hm²)").format(**land), round(land["hectares"], 1)
