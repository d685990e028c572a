from dataclasses import replace

import numpy as np
import pytest

from geoopt_gui.ground.assessment import View, assess, with_chances, with_damage, with_objects
from geoopt_gui.ground.panel import Mining, Offsets, Panel, Parameters, Ranges, Rectangle, Seam
from geoopt_gui.ground.protected import Buildings
from geoopt_gui.ground.seam import plan_outline
from geoopt_gui.ground.site import Site
from geoopt_gui.progress import finish


@pytest.fixture(scope="session")
def panel():
    """Makes a panel from flat values. It is 800 m east by 200 m north, 400 m deep and 3 m thick."""

    def make(name="P", start=None, residuals=None, polygon=False, **values):
        parts = [
            kind(**{key: values.pop(key) for key in list(values) if key in kind.model_fields})
            for kind in (Rectangle, Seam, Parameters, Offsets, Ranges, Mining)
        ]
        assert not values
        made = Panel(name, *parts[:5], residuals, parts[5], start)
        if polygon:
            return replace(made, shape=tuple(plan_outline(made).exterior.coords[:-1]))
        return made

    return make


@pytest.fixture(scope="session")
def site():
    """Makes a site whose buildings, named 0, 1 and so on, are points or lists of corners."""

    def make(panels, *places, kinds=(), **parts):
        corners = [np.reshape(it, (-1, 2)).astype(float) for it in places]
        buildings = Buildings(
            tuple(map(str, range(len(places)))),
            np.reshape([it.mean(axis=0) for it in corners], (-1, 2)),
            footprints=tuple(tuple(map(tuple, it)) if len(it) > 1 else () for it in corners),
            kinds=kinds,
        )
        return Site(tuple(panels), buildings, **parts)

    return make


@pytest.fixture(scope="session")
def assessed():
    """The map and the objects of a site, in a view."""

    def work_out(site, **view):
        return finish(assess(site, View(**view), (with_damage, with_objects, with_chances)))

    return work_out


@pytest.fixture(scope="session")
def scatter():
    return np.random.default_rng(0).uniform((-300, -400), (1100, 900), (300, 2))
