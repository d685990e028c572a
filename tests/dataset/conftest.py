import numpy as np
import pandas as pd
import pytest

from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.progress import finish
from geoopt_gui.tables.dataframes import table_from_frame
from geoopt_gui.tables.reading import open_table


@pytest.fixture
def table():
    return lambda columns: table_from_frame(pd.DataFrame(columns))


@pytest.fixture
def dataset(table):
    return lambda columns, study=None, **choices: Dataset.suggest(table(columns), study, **choices)


@pytest.fixture
def real(real_data):
    return lambda name, study=None: Dataset.suggest(finish(open_table(real_data / name)), study)


@pytest.fixture
def noise():
    """Call it for a column of 20 values between two ends."""
    random = np.random.default_rng(0)
    return lambda low=10, high=90: random.uniform(low, high, 20)


@pytest.fixture
def slopes(noise):
    return {
        "γ": noise(17, 25),
        "c (kPa)": noise(),
        "φ": noise(15, 40),
        "slope angle": noise(20, 50),
        "H": noise(),
        "ru": noise(0, 0.5),
        "FoS": noise(0.8, 2),
    }
