"""Each table of an assessment by its name, with the steps that it needs."""

from geoopt_gui.ground import assessment as steps
from geoopt_gui.ground.assessment import Assessment, Step
from geoopt_gui.ground.outcomes import compare_scenarios
from geoopt_gui.ground.timeline import period_of
from geoopt_gui.i18n import _
from geoopt_gui.problems import ProblemError
from geoopt_gui.progress import Job
from geoopt_gui.views.ground import buildings, lines, scenarios, timeline, trough
from geoopt_gui.views.ground.listing import Listing


def steps_for(table: str) -> tuple[Step, ...]:
    return {
        "buildings": (steps.with_damage, steps.with_objects, steps.with_chances),
        "grades": (steps.with_damage,),
        **dict.fromkeys(("lines", "stretches", "towers", "spans"), (steps.with_objects,)),
        "zones": (steps.with_zones,),
        "stages": (steps.with_damage, steps.with_stages),
        "history": (steps.with_history,),
    }.get(table, ())


def listing_of(found: Assessment, table: str) -> Job[Listing]:
    match table:
        case "buildings" if found.damage:
            return buildings.damage_listing(found)
        case "grades" if found.damage:
            return buildings.grades_listing(found)
        case "lines" if found.lines:
            return lines.chainage_listing(found.lines)
        case "stretches" if found.lines:
            return lines.stretches_listing(found.lines)
        case "towers" if found.towers:
            return lines.towers_listing(found)
        case "spans" if found.towers:
            return lines.spans_listing(found)
        case "extremes":
            return trough.extremes_listing(found)
        case "areas":
            return trough.areas_listing(found)
        case "zones":
            return trough.zones_listing(found)
        case "stages":
            return timeline.stages_listing(found.stages)
        case "history" if period_of(found.readings) and found.history:
            return timeline.history_listing(found.history)
        case "scenarios":
            outcomes = yield from compare_scenarios(found.site)
            return scenarios.comparison_listing(found.site, outcomes)
        case "changes":
            return scenarios.changes_listing(found.site)
    causes = [str(it) for it in found.problems if it.code == "misplaced"]
    message = _("The site has nothing for the table “{table}”.").format(table=table)
    raise ProblemError("no-table", " ".join([message, *causes]))
