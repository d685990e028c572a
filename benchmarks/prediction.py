"""Training, and predicting with intervals and marks, beside a 100-tree forest's bare predict.

Times are CPU seconds on one thread.
"""

import time
import timeit
import warnings
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestRegressor

import geoopt_gui as geo
from geoopt_gui.learning import parallel

NEW_ROWS = 100_000


def synthetic_cases(rows, inputs, seed=0):
    random = np.random.default_rng(seed)
    x = pd.DataFrame(random.uniform(1, 3, (rows, inputs))).add_prefix("x")
    return x.assign(y=x.x0 * np.sin(2 * x.x1) + x.x2**2 / x.x3 + random.normal(0, 0.2, rows))


def cpu_seconds(work):
    return min(timeit.repeat(work, timer=time.process_time, number=1, repeat=2))


def main():
    warnings.simplefilter("ignore", geo.ProblemWarning)
    parallel.WORKERS = 1
    print("| Trained on | Training (s) | File (MB) | 100,000 rows (s) | Forest (s) | Ratio |")
    print("|---|---|---|---|---|---|")
    for rows, inputs in ((40, 6), (250, 6), (1000, 12), (5000, 12)):
        known = synthetic_cases(rows, inputs)
        new = synthetic_cases(NEW_ROWS, inputs, seed=1).drop(columns="y")
        forest = RandomForestRegressor(100, random_state=0).fit(known[list(new)], known.y)
        started = time.process_time()
        model = geo.fit(known, ["y"])
        training = time.process_time() - started
        with TemporaryDirectory() as folder:
            model.save(path := Path(folder, "model.geoopt"))
            size = path.stat().st_size / 1e6
        ours, theirs = (cpu_seconds(partial(each.predict, new)) for each in (model, forest))
        print(
            f"| {rows:,} x {inputs} | {training:.2f} | {size:.1f} | {ours:.2f} | {theirs:.2f} "
            f"| {theirs / ours:.1f}x |"
        )


if __name__ == "__main__":
    main()
