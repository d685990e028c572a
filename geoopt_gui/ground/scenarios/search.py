"""The stopping line, set-up room or mining height that keeps chosen objects safe."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import shapely

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.limits import limits_with
from geoopt_gui.ground.objects.checks import some_of
from geoopt_gui.ground.scenarios.changes import faces_by_id, mined_parts, plan_extent, scenario_of
from geoopt_gui.ground.scenarios.protection import Protection
from geoopt_gui.ground.site import Change, Scenario, Site
from geoopt_gui.ground.trough.face import Face
from geoopt_gui.ground.trough.readings import Readings
from geoopt_gui.ground.trough.uncertainty import is_uncertain
from geoopt_gui.i18n import N_, _
from geoopt_gui.problems import ProblemError
from geoopt_gui.progress import Job, Progress, within
from geoopt_gui.settings import Settings, setting

_HEIGHT_STEP = 0.05
_REACH_IN_DEPTHS = 2.0

Cuts = dict[str, int]
"""By the id of a panel, how many steps it gives up: metres of length, or 5 cm of height."""


class Goal(Settings):
    """What the search may change, and how safe the objects must be."""

    vary: Literal["stop_short", "start_further", "height"] = setting(
        "stop_short",
        N_("Find"),
        N_("Lengths are found to 1 m, and heights to 5 cm."),
        choices={
            "stop_short": N_("Stopping line"),
            "start_further": N_("Set-up room"),
            "height": N_("Mining height"),
        },
    )
    within: Literal["I", "II", "III"] = setting(
        "I",
        N_("Keep within grade"),
        N_("For buildings. Lines and towers are kept within the limits of their kinds."),
        choices={"I": "I", "II": "II", "III": "III"},
    )
    confidence: float = setting(
        90.0,
        N_("Confidence"),
        N_(
            "The share of the parameters' samples in which all chosen objects must be safe at once."
        ),
        low=50,
        high=99,
        unit="%",
    )


@dataclass(frozen=True, eq=False)
class Solution:
    """The scenario that meets a goal, and the ids of the panels that it cuts for that.

    `confidence` is the share of samples that are safe, or None if no parameter is uncertain.
    """

    scenario: Scenario
    changed: tuple[str, ...]
    confidence: float | None


def search(
    site: Site, goal: Goal, objects: Sequence[str], panels: Sequence[str] = ()
) -> Job[Solution]:
    """Cut the panels with these ids, or all near the named objects, starting from the site's
    chosen scenario.

    First they give way together, to one distance from the objects or to one height. Then each in
    turn takes back what it can, so that one step more on any of them fails.
    """
    yield Progress(0.0, _("Searching"))
    trials = _Trials(site, goal, objects, panels)
    cuts = dict.fromkeys(trials.most, 0)
    if not (yield from trials.hold(cuts)):
        if not (yield from trials.hold(trials.most)):
            message = _(
                "Even with nothing mined from {panels}, the other panels take these objects past "
                "the goal. Let the search change those too."
            )
            names = some_of(trials.faces[key].panel.name for key in cuts)
            raise ProblemError("goal-out-of-reach", message.format(panels=names))
        steps = max(most + trials.lead[key] for key, most in trials.most.items())
        cuts = trials.together((yield from _least(trials, trials.together, 0, steps)))
        before = None
        while cuts != before:
            before = cuts
            for key in before:
                cuts = yield from _taken_back(trials, cuts, key)
    changed = tuple(key for key, steps in cuts.items() if steps)
    name = _("{what}, grade {grade}").format(
        what=_(Goal.declarations()["vary"].choices[goal.vary]), grade=goal.within
    )
    return Solution(Scenario(name, trials.changes(cuts)), changed, trials.confidence(cuts))


class _Trials:
    """Tries cuts on the plan, and remembers each answer."""

    def __init__(self, site: Site, goal: Goal, objects: Sequence[str], ids: Sequence[str]) -> None:
        self.site, self.goal, self.limits = site, goal, limits_with(site.limits)
        self.faces = faces_by_id(site.panels, self.limits)
        self.start = dict((scenario_of(site) or Scenario("")).changes)
        planned = Readings(site.panels, self.limits, site.doubts)
        self.protection = Protection(site, planned, objects, goal.within)
        self.is_uncertain = is_uncertain(planned)
        points = self.protection.points
        chosen = {key: self.faces[key] for key in ids if key in self.faces} or {
            key: face for key, face in self.faces.items() if _is_near(face, points)
        }
        self.most = {key: self._most(key) for key in chosen}
        clearances = {key: self._clearance(key, points) for key in chosen}
        self.lead = {key: it - min(clearances.values()) for key, it in clearances.items()}
        self._shares: dict[tuple[int, ...], float] = {}

    def together(self, steps: int) -> Cuts:
        return {key: min(max(steps - self.lead[key], 0), most) for key, most in self.most.items()}

    def changes(self, cuts: Cuts) -> dict[str, Change]:
        changes = dict(self.start)
        for key, steps in cuts.items():
            if not steps:
                continue
            own = changes.get(key, Change())
            if self.goal.vary != "height":
                changes[key] = own.changed(**{self.goal.vary: getattr(own, self.goal.vary) + steps})
            elif steps < self.most[key]:
                changes[key] = own.changed(height=round((self.most[key] - steps) * _HEIGHT_STEP, 2))
            else:
                changes[key] = own.changed(
                    stop_short=math.ceil(np.ptp(plan_extent(self.faces[key])))
                )
        return changes

    def hold(self, cuts: Cuts) -> Job[bool]:
        if (key := tuple(cuts.values())) not in self._shares:
            # Halving takes about a dozen trials for each panel, and often far fewer.
            done = len(self._shares) / (len(self._shares) + 10)
            self._shares[key] = yield from within(self._share(cuts), done, done, _("Searching"))
        return self._shares[key] >= self.goal.confidence / 100

    def confidence(self, cuts: Cuts) -> float | None:
        return self._shares[tuple(cuts.values())] if self.is_uncertain else None

    def _share(self, cuts: Cuts) -> Job[float]:
        if not (panels := mined_parts(self.faces, self.site.panels, self.changes(cuts))):
            return 1
        return (
            yield from self.protection.safe_share(Readings(panels, self.limits, self.site.doubts))
        )

    def _most(self, key: str) -> int:
        """The steps that leave nothing of a panel."""
        face, own = self.faces[key], self.start.get(key, Change())
        if self.goal.vary == "height":
            return math.ceil(round((own.height or face.panel.seam.thickness) / _HEIGHT_STEP, 6))
        return max(math.ceil(np.ptp(plan_extent(face)) - own.stop_short - own.start_further), 0)

    def _clearance(self, key: str, points: Floats) -> int:
        """In steps, and up to a constant: how far the panel already stays back."""
        face, own = self.faces[key], self.start.get(key, Change())
        if self.goal.vary == "height":
            return -self.most[key]
        first, last = np.add(plan_extent(face), (own.start_further, -own.stop_short))
        distances = shapely.distance(face.frame.to_plan(face.frame.outline), shapely.points(points))
        reach = _REACH_IN_DEPTHS * face.panel.seam.depth
        along = points[distances <= distances.min() + reach / 4] @ face.directions[0]
        return round(along.min() - last if self.goal.vary == "stop_short" else first - along.max())


def _is_near(face: Face, points: Floats) -> bool:
    distance = face.frame.to_plan(face.frame.outline).distance(shapely.multipoints(points))
    return distance < _REACH_IN_DEPTHS * face.frame.depth(face.frame.outline.bounds[1])


def _taken_back(trials: _Trials, cuts: Cuts, key: str) -> Job[Cuts]:
    def with_own(steps: int) -> Cuts:
        return cuts | {key: steps}

    if not cuts[key] or (yield from trials.hold(with_own(0))):
        return with_own(0)
    if not (yield from trials.hold(with_own(cuts[key] - 1))):
        return cuts
    return with_own((yield from _least(trials, with_own, 0, cuts[key] - 1)))


def _least(trials: _Trials, cuts_of: Callable[[int], Cuts], fails: int, holds: int) -> Job[int]:
    while holds - fails > 1:
        middle = (fails + holds) // 2
        if (yield from trials.hold(cuts_of(middle))):
            holds = middle
        else:
            fails = middle
    return holds
