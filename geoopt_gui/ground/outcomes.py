"""The plan and its scenarios side by side."""

from dataclasses import dataclass, replace

import numpy as np

from geoopt_gui.ground.assessment import Assessment, View, assess, with_damage, with_objects
from geoopt_gui.ground.scenarios.changes import coal_taken, mined_panels, scenario_names
from geoopt_gui.ground.seam import frame_of
from geoopt_gui.ground.site import Site
from geoopt_gui.i18n import _
from geoopt_gui.problems import ProblemError
from geoopt_gui.progress import Job, within


@dataclass(frozen=True, eq=False)
class Outcome:
    """What one scenario does.

    `coal` is the m³ that it takes. A scenario that mines nothing has no `assessment`.
    """

    name: str
    coal: float
    assessment: Assessment | None


def compare_scenarios(site: Site) -> Job[tuple[Outcome, ...]]:
    """The plan itself comes first."""
    outcomes = []
    names = scenario_names(site)
    starts = np.linspace(0, 1, len(names) + 1).tolist()
    for (key, name), start, end in zip(names.items(), starts, starts[1:], strict=False):
        chosen = replace(site, scenario=key)
        try:
            panels = mined_panels(chosen)
        except ProblemError as error:
            if error.problem.code != "nothing-mined":
                raise
            outcomes.append(Outcome(name, 0, None))
            continue
        job = assess(chosen, View(), (with_damage, with_objects))
        assessment = yield from within(job, start, end, _("Comparing the scenarios"))
        coal = sum(coal_taken(it, frame_of(it).outline.area) for it in panels)
        outcomes.append(Outcome(name, coal, assessment))
    return tuple(outcomes)
