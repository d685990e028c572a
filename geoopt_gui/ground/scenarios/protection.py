"""Whether chosen buildings, lines and towers are safe under a plan."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import compress

import numpy as np

from geoopt_gui.arrays import Floats, Ints, Singles
from geoopt_gui.ground.objects.checks import misplaced_names
from geoopt_gui.ground.objects.damage import Grader, by_sample
from geoopt_gui.ground.objects.kinds import GRADES, LINE_QUANTITIES, limits_of
from geoopt_gui.ground.objects.lines import routes_of
from geoopt_gui.ground.objects.towers import TOWER_KEYS, read_towers, tower_limits, tower_movements
from geoopt_gui.ground.protected import positions_of
from geoopt_gui.ground.site import Site
from geoopt_gui.ground.trough.ensemble import Ensemble
from geoopt_gui.ground.trough.readings import Readings
from geoopt_gui.i18n import _, some_of
from geoopt_gui.problems import ProblemError
from geoopt_gui.progress import Job, Progress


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
        return not (
            self._site.towers and (yield from tower_movements(self._site, readings)).is_any_over
        )

    def usage(self, ensembles: Sequence[Ensemble]) -> Job[Floats]:
        """For each sample, the largest share of its limit that any object's value takes."""
        shares = [np.zeros(ensembles[0].count)]
        if self._grader:
            job = by_sample(self._grader, ensembles, partial(Grader.usage, grade=self._grade))
            shares += list((yield from job))
        for ensemble in ensembles:
            for route, limits in self._lines:
                yield Progress(0.0)
                sizes = dict(
                    zip(LINE_QUANTITIES, route.envelope(ensemble).max((0, 2)), strict=True)
                )
                shares += [sizes[key] / limit for key, limit in limits.items()]
            if len(self._towers):
                worst = ensemble.worst(self._towers, self._read_towers)
                shares += list(np.nan_to_num(worst / self._tower_limits[..., None]).max(axis=1))
        return np.max(shares, axis=0)

    def _read_towers(self, components: Singles, places: Ints) -> Sequence[Singles]:
        values = read_towers(components, self._heights[places])
        return [abs(values[key]) for key in TOWER_KEYS]
