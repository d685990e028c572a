"""Trying cuts on a plan, to see whether chosen objects are then safe."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import compress

import numpy as np
import shapely

from geoopt_gui.arrays import Floats, Ints, Singles
from geoopt_gui.ground.limits import limits_with
from geoopt_gui.ground.objects.checks import misplaced_names
from geoopt_gui.ground.objects.damage import Grader, by_sample
from geoopt_gui.ground.objects.kinds import GRADES, LINE_QUANTITIES, limits_of
from geoopt_gui.ground.objects.lines import routes_of
from geoopt_gui.ground.objects.towers import TOWER_KEYS, read_towers, tower_limits, tower_movements
from geoopt_gui.ground.protected import positions_of
from geoopt_gui.ground.scenarios.changes import chosen_changes, faces_by_id, mined_parts
from geoopt_gui.ground.scenarios.goal import ProtectionGoal
from geoopt_gui.ground.site import Change, Site
from geoopt_gui.ground.trough.ensemble import Ensemble
from geoopt_gui.ground.trough.face import Face
from geoopt_gui.ground.trough.readings import Readings
from geoopt_gui.ground.trough.uncertainty import is_uncertain, sampled_readings
from geoopt_gui.i18n import _, some_of
from geoopt_gui.problems import ProblemError
from geoopt_gui.progress import Job, Progress, Result, within

_HEIGHT_STEP = 0.05
_REACH_IN_DEPTHS = 2.0

Cuts = dict[str, int]
"""By the id of a panel, how many steps it gives up: metres of length, or 5 cm of height."""


class ProtectedObjects:
    """The objects of a site that have these names, each with what it must stay within."""

    def __init__(self, site: Site, planned: Readings, names: Sequence[str], grade: str) -> None:
        if not names:
            raise ProblemError("no-objects", _("Choose the objects to protect."))
        wanted, self._grade = set(names), GRADES.index(grade)
        lines = tuple(it for it in site.lines if it.name in wanted)
        towers = tuple(it for it in site.towers if it.name in wanted)
        self._site = replace(site, lines=lines, towers=towers)
        self._lines = [
            (route, limits_of(site, line.kind, LINE_QUANTITIES))
            for line, route in routes_of(lines, planned)
        ]
        self._towers = positions_of(towers)
        self._heights = np.array([it.height or 0.0 for it in towers])[:, None]
        self._tower_limits = np.array([tower_limits(site, towers, key) for key in TOWER_KEYS])
        self._tower_limits[TOWER_KEYS.index("top_shift"), self._heights[:, 0] == 0] = np.nan
        places = np.flatnonzero([name in wanted for name in site.buildings.names])
        self._grader = Grader.of(site, planned).only(places) if len(places) else None

        misplaced = misplaced_names(self._site, planned.standing).values()
        judged = self._with_limits(places).difference(*misplaced)
        if unjudged := [name for name in names if name not in judged]:
            message = _("These are unknown, misplaced or without limits: {names}.")
            raise ProblemError("unjudged-objects", message.format(names=some_of(unjudged)))

    def _with_limits(self, buildings: Ints) -> set[str]:
        site = self._site
        names = {it.name for it in site.lines if limits_of(site, it.kind, LINE_QUANTITIES)}
        names |= {it.name for it in compress(site.towers, np.isfinite(self._tower_limits).any(0))}
        if self._grader:
            has_limits = ~np.isnan(self._grader.limits[0, 0])
            names |= {site.buildings.names[place] for place in buildings[has_limits]}
        return names

    @property
    def points(self) -> Floats:
        buildings = [self._grader.footprints.points] if self._grader else []
        return np.vstack([self._towers, *buildings, *(route.points for route, _it in self._lines)])

    def is_safe_as_given(self, readings: Readings) -> Job[bool]:
        """With the parameters as they are given. Only this also judges the spans."""
        if (yield from self.usage([it.ensemble for it in readings])).item() > 1:
            return False
        towers = (yield from tower_movements(self._site, readings)) if self._site.towers else None
        return not (towers and any(towers.is_over(key).any() for key in towers.limits))

    def usage(self, ensembles: Sequence[Ensemble]) -> Job[Floats]:
        """For each sample, the largest share of its limit that any object's value takes."""
        usage = np.zeros(ensembles[0].count)
        if self._grader:
            job = by_sample(self._grader, ensembles, partial(Grader.usage, grade=self._grade))
            usage = (yield from job).max(axis=0)
        for ensemble in ensembles:
            shares = [usage[ensemble.samples]]
            for route, limits in self._lines:
                yield Progress(0.0)
                sizes = dict(
                    zip(LINE_QUANTITIES, route.envelope(ensemble).max((0, 2)), strict=True)
                )
                shares += [sizes[key] / limit for key, limit in limits.items()]
            if len(self._towers):
                worst = ensemble.worst(self._towers, self._read_towers)
                shares += list(np.nan_to_num(worst / self._tower_limits[..., None]).max(axis=1))
            usage[ensemble.samples] = np.max(shares, axis=0)
        return usage

    def _read_towers(self, components: Singles, places: Ints) -> Sequence[Singles]:
        values = read_towers(components, self._heights[places])
        return [abs(values[key]) for key in TOWER_KEYS]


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
