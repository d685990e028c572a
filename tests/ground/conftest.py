from dataclasses import replace

import numpy as np
import pytest

from geoopt_gui.ground.panel import Mining, Offsets, Panel, Parameters, Ranges, Rectangle, Seam
from geoopt_gui.ground.seam import plan_outline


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
def scatter():
    return np.random.default_rng(0).uniform((-300, -400), (1100, 900), (300, 2))
