"""The estimate of the five parameters on real stations, each left out in turn."""

import os
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

import geoopt_gui as geo

KEYS = ("q", "b", "tan_beta")

warnings.simplefilter("ignore", geo.ProblemWarning)
stations = geo.read_table(Path(os.environ["GEOOPT_DATA"]) / "cases" / "subsidence_stations_8.csv")
faces = stations.drop(columns=list(KEYS))
alone = geo.estimate_parameters(faces)
pulled = pd.concat(
    geo.estimate_parameters(faces.loc[[row]], stations.drop(row)) for row in stations.index
)

print("| | Stations | RMSE: estimate | prior alone | stations' mean | In the interval | Width |")
print("|---|---|---|---|---|---|---|")
for key in KEYS:
    measured = stations[key].dropna()
    others = (measured.sum() - measured) / (len(measured) - 1)
    errors = [np.sqrt(((it - measured) ** 2).mean()) for it in (pulled[key], alone[key], others)]
    held, widths = [], []
    for table in (pulled.loc[measured.index], alone.loc[measured.index]):
        low, high = table[f"{key}_low"], table[f"{key}_high"]
        held.append(int(measured.between(low, high).sum()))
        widths.append((high - low).mean())
    print(
        f"| {key} | {len(measured)} | {errors[0]:.3f} | {errors[1]:.3f} | {errors[2]:.3f} "
        f"| {held[0]} (prior: {held[1]}) | {widths[0]:.2f} (prior: {widths[1]:.2f}) |"
    )
