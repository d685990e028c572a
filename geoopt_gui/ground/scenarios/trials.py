"""Trying cuts on a plan, to see whether chosen objects are then safe."""

import math
from collections.abc import Sequence

import numpy as np
import shapely

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.limits import limits_with
from geoopt_gui.ground.scenarios.changes import chosen_changes, faces_by_id, mined_parts
from geoopt_gui.ground.scenarios.goal import ProtectionGoal
from geoopt_gui.ground.scenarios.protection import ProtectedObjects
from geoopt_gui.ground.site import Change, Site
from geoopt_gui.ground.trough.face import Face
from geoopt_gui.ground.trough.readings import Readings
from geoopt_gui.ground.trough.uncertainty import is_uncertain, sampled_readings
from geoopt_gui.i18n import _
from geoopt_gui.progress import Job, Progress, Result, within

_HEIGHT_STEP = 0.05
_REACH_IN_DEPTHS = 2.0

Cuts = dict[str, int]
"""By the id of a panel, how many steps it gives up: metres of length, or 5 cm of height."""


class CutTester:
    """Tests whether given cuts of a plan's panels meet a goal.

    Dictionaries are by the id of a panel. `begun` holds the share that is already mined, and
    `largest_cuts` leave no more than that of each panel that may be cut. `clearances` are how many
    steps further from the objects each panel already ends than the nearest one. `deciding_sample`
    lay at the wanted confidence in the last full trial.
    """

    def __init__(
        self, site: Site, goal: ProtectionGoal, objects: Sequence[str], ids: Sequence[str]
    ) -> None:
        self.site, self.goal, self.limits = site, goal, limits_with(site.limits)
        self.faces = faces_by_id(site)
        self.start = chosen_changes(site)
        planned = Readings(site.panels, self.limits, site.assumptions)
        self.objects = ProtectedObjects(site, planned, objects, goal.within)
        self.is_uncertain = is_uncertain(planned)
        points = self.objects.points
        self.distances = {key: _distance(face, points) for key, face in self.faces.items()}
        near = [key for key, it in self.distances.items() if it < _REACH_IN_DEPTHS]
        # Among dated panels, one with no dates is old goaf, which nobody can stop short.
        dated = [key for key in near if self.faces[key].schedule]
        chosen = [key for key in ids if key in self.faces] or dated or near
        today = goal.today.toordinal()
        shares = {key: float(self.faces[key].share_on(today)) for key in chosen}
        self.begun = {key: it for key, it in shares.items() if it and self.faces[key].schedule}
        self.largest_cuts = {key: self._largest_cut(key) for key in chosen}
        clearances = {key: self._clearance(key, points) for key in chosen}
        self.clearances = {key: it - min(clearances.values()) for key, it in clearances.items()}
        self.deciding_sample: int | None = None
        self._count = 0
        self._shares: dict[tuple[int, ...], float] = {}

    def together(self, steps: int) -> Cuts:
        """All panels cut back to one distance from the objects, or down to one height."""
        return {
            key: min(max(steps - self.clearances[key], 0), most)
            for key, most in self.largest_cuts.items()
        }

    def changes(self, cuts: Cuts) -> dict[str, Change]:
        changes = dict(self.start)
        for key, steps in cuts.items():
            if not steps:
                continue
            own = changes.get(key, Change())
            if self.goal.vary != "height":
                changes[key] = own.changed(**{self.goal.vary: getattr(own, self.goal.vary) + steps})
            elif steps < self.largest_cuts[key]:
                changes[key] = own.changed(
                    height=round((self.largest_cuts[key] - steps) * _HEIGHT_STEP, 2)
                )
            else:
                changes[key] = own.changed(stop_short=math.ceil(self.faces[key].plan_length))
        return changes

    def is_roughly_safe(self, cuts: Cuts) -> Job[bool]:
        """With the parameters as given, and in the sample that decided the last full trial."""
        if not (readings := self._readings(cuts)):
            return True
        if not (yield from self._counted(self.objects.is_safe_as_given(readings))):
            return False
        if self.deciding_sample is None:
            return True
        ensembles = sampled_readings(readings, np.array([self.deciding_sample]))
        return (yield from self._counted(self.objects.usage(ensembles))).item() <= 1

    def is_safe(self, cuts: Cuts) -> Job[bool]:
        """With the parameters as given, and in enough of all samples."""
        if (key := tuple(cuts.values())) not in self._shares:
            self._shares[key] = yield from self._counted(self._share(cuts))
        return self._shares[key] >= self.goal.confidence / 100

    def confidence(self, cuts: Cuts) -> float | None:
        return self._shares[tuple(cuts.values())] if self.is_uncertain else None

    def _share(self, cuts: Cuts) -> Job[float]:
        if not (readings := self._readings(cuts)):
            return 1
        if not (yield from self.objects.is_safe_as_given(readings)):
            return 0
        if not self.is_uncertain:
            return 1
        usage = yield from self.objects.usage(sampled_readings(readings))
        needed = math.ceil(round(self.goal.confidence / 100 * len(usage), 6))
        self.deciding_sample = int(np.argsort(usage)[needed - 1])
        return float((usage <= 1).mean())

    def _readings(self, cuts: Cuts) -> Readings | None:
        panels = mined_parts(self.faces, self.site.panels, self.changes(cuts))
        return Readings(panels, self.limits, self.site.assumptions) if panels else None

    def _counted(self, job: Job[Result]) -> Job[Result]:
        """How many trials a search takes is not known beforehand."""
        self._count += 1
        done = self._count / (self._count + 30)
        yield Progress(done, _("Searching"))
        return (yield from within(job, done, done, _("Searching")))

    def _largest_cut(self, key: str) -> int:
        """The steps that leave nothing of a panel, or only what is already mined."""
        face, own = self.faces[key], self.start.get(key, Change())
        if key in self.begun:
            # Its set-up room and its height are settled, and its end only ahead of the face.
            ahead = math.floor((1 - self.begun[key]) * face.plan_length - own.stop_short)
            return max(ahead, 0) if self.goal.vary == "stop_short" else 0
        if self.goal.vary == "height":
            return math.ceil(round((own.height or face.panel.seam.thickness) / _HEIGHT_STEP, 6))
        return max(math.ceil(face.plan_length - own.stop_short - own.start_further), 0)

    def _clearance(self, key: str, points: Floats) -> int:
        """In steps, and up to a constant: how far the panel already stays back."""
        face, own = self.faces[key], self.start.get(key, Change())
        if self.goal.vary == "height":
            return -self.largest_cuts[key]
        first, last = np.add(face.plan_extent, (own.start_further, -own.stop_short))
        distances = shapely.distance(face.frame.plan_outline, shapely.points(points))
        reach = _REACH_IN_DEPTHS * face.panel.seam.depth
        along = points[distances <= distances.min() + reach / 4] @ face.directions[0]
        return round(along.min() - last if self.goal.vary == "stop_short" else first - along.max())


def _distance(face: Face, points: Floats) -> float:
    """To the nearest point, in depths of the panel's lower edge."""
    distance = face.frame.plan_outline.distance(shapely.multipoints(points))
    return distance / face.frame.depth(face.frame.outline.bounds[1])
