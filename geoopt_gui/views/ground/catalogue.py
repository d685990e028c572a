"""Each table of an assessment by its name, with the steps that it needs."""

from geoopt_gui.ground import assessment as steps
from geoopt_gui.ground.assessment import Assessment, Step, compare_scenarios
from geoopt_gui.ground.timeline import period_of
from geoopt_gui.i18n import _
from geoopt_gui.problems import ProblemError
from geoopt_gui.progress import Job
from geoopt_gui.views.ground import buildings, lines, scenarios, trough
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


def listing_of(assessment: Assessment, table: str) -> Job[Listing]:
    match table:
        case "buildings" if assessment.damage:
            return buildings.damage_listing(assessment)
        case "grades" if assessment.damage:
            return buildings.grades_listing(assessment)
        case "lines" if assessment.lines:
            return lines.chainage_listing(assessment.lines)
        case "stretches" if assessment.lines:
            return lines.stretches_listing(assessment.lines)
        case "towers" if assessment.towers:
            return lines.towers_listing(assessment)
        case "spans" if assessment.towers:
            return lines.spans_listing(assessment)
        case "extremes":
            return trough.extremes_listing(assessment)
        case "areas":
            return trough.areas_listing(assessment)
        case "zones":
            return trough.zones_listing(assessment)
        case "stages":
            return trough.stages_listing(assessment.stages)
        case "history" if period_of(assessment.readings) and assessment.history:
            return trough.history_listing(assessment.history)
        case "scenarios":
            outcomes = yield from compare_scenarios(assessment.site)
            return scenarios.comparison_listing(assessment.site, outcomes)
        case "changes":
            return scenarios.changes_listing(assessment.site)
    causes = [str(it) for it in assessment.problems if it.code == "misplaced"]
    message = _("The site has nothing for the table “{table}”.").format(table=table)
    raise ProblemError("no-table", " ".join([message, *causes]))
