"""A made-up observation station with known parameters, for the sample, tests and benchmarks."""

from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
import pandas as pd

from geoopt_gui.ground.azimuths import axes_along, heading
from geoopt_gui.ground.imports.panels.table import read_panels
from geoopt_gui.ground.trough import fields
from geoopt_gui.ground.trough.basin import Basin
from geoopt_gui.tables.dataframes import table_from_frame

START = date(2023, 5, 4)
MINING = {
    "name": "2201",
    "north": 3_950_000,
    "east": 487_000,
    "strike_azimuth": 90,
    "strike_length": 800,
    "dip_length": 320,
    "depth": 300,
    "dip": 0,
    "thickness": 3,
    "start": START.isoformat(),
    "advance": "strike",
    "advance_rate": 4,
}
TRUTH = {"q": 0.8, "b": 0.28, "tan_beta": 2.2, "s_over_H": 0.06, "theta": 90, "time_factor": 0.03}
DAYS = (0, 40, 70, 100, 130, 160, 200, 250, 330, 440, 600)


@dataclass(frozen=True)
class MadeStation:
    """`readings` is (dates, pegs, 3): north, east and elevation in metres."""

    names: list[str]
    dates: list[date]
    readings: np.ndarray

    @property
    def subsidence(self):
        return 1000 * (self.readings[0, :, 2] - self.readings[..., 2])

    def frame(self):
        """A row for each peg on each date."""
        index = pd.MultiIndex.from_product([self.dates, self.names], names=["date", "point"])
        table = pd.DataFrame(self.readings.reshape(-1, 3), index, ["north", "east", "elevation"])
        return table.dropna(how="all").reset_index()


def made_station(mining=MINING, truth=TRUTH, days=DAYS, levelling=2, plan=6, spacing=25, seed=0):
    """Line Q crosses the panel and line Z follows its strike. The errors are in mm."""
    random, (panel,) = np.random.default_rng(seed), panels_of(mining | truth)
    reach, length, width = mining["depth"], mining["strike_length"], mining["dip_length"]
    shift = reach / np.tan(np.radians(truth["theta"]))
    across = np.arange(-0.9 * reach - shift, width + 0.9 * reach - shift, spacing)
    along = np.arange(-0.9 * reach, 0.7 * length, spacing)
    local = [(0.5 * length, it) for it in across] + [(it, 0.5 * width - shift) for it in along]
    axes = axes_along(heading(mining["strike_azimuth"]))
    points = np.array(local) @ axes + (mining["east"], mining["north"])
    names = [f"Q{k + 1}" for k in range(len(across))] + [f"Z{k + 1}" for k in range(len(along))]
    dates = [START + timedelta(day) for day in days]
    ordinals = np.array([day.toordinal() for day in dates], float)
    moved = Basin.of([panel]).history(points, ordinals)
    east, north = moved[fields.MOVEMENT]
    ground = 860 + 4 * np.sin(np.arange(len(names)) / 3) + random.normal(0, 0.5, len(names))
    first = np.column_stack([points[:, 1], points[:, 0], ground])
    errors = random.normal(0, (plan, plan, levelling), (len(days), len(names), 3))
    readings = first + (np.dstack([north, east, -moved[fields.W]]) + errors) / 1000
    return MadeStation(names, dates, readings.round(3))


def spoilt(station, seed, lost=3, blunders=4):
    """With pegs that are lost from some date on, and single readings that are 8 to 80 cm out."""
    random, readings = np.random.default_rng(seed), station.readings.copy()
    dates, pegs, _components = readings.shape
    for _blunder in range(blunders):
        size = random.choice((-1, 1)) * random.uniform(0.08, 0.8)
        readings[tuple(random.integers(readings.shape))] += round(size, 3)
    for peg in random.choice(pegs, lost, replace=False):
        readings[random.integers(1, dates) :, peg] = np.nan
    return MadeStation(station.names, station.dates, readings)


def panels_of(values):
    return read_panels(table_from_frame(pd.DataFrame([values])), need_parameters=False)[0]
