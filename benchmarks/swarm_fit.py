"""Times `fit` for swarm_speed.py, with whichever GeoOpt is on PYTHONPATH. JSON in, JSON out."""

import json
import sys
import time
import timeit
import warnings

import pandas as pd

import geoopt_gui

WARMING_SECONDS = 1.5  # long enough for the spare process to start

if __name__ == "__main__":
    warnings.simplefilter("ignore", geoopt_gui.ProblemWarning)
    task, settings = json.load(sys.stdin)
    inputs = pd.DataFrame(task["x"]).add_prefix("x")
    targets = pd.DataFrame(task["y"]).add_prefix("y")
    table = inputs.join(targets)
    settings |= {name: task[name] for name in ("hidden", "population", "iterations")}

    def fit():
        return geoopt_gui.fit(table, list(targets), method="pso", folds=0, joint=True, **settings)

    model, warm = fit(), time.monotonic() + WARMING_SECONDS
    while time.monotonic() < warm:
        fit()
    seconds = min(timeit.repeat(fit, number=1, repeat=task["seeds"]))
    answers = model.predict(inputs)[list(targets)].to_numpy().tolist()
    json.dump([1e6 * seconds / model.evaluations, answers], sys.stdout)
