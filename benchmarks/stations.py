"""How often a back-analysis's 95 % intervals hold the truth, on seeded synthetic stations."""

import sys
import time
import warnings

import numpy as np
import pandas as pd

import geoopt_gui as geo
from scripts.synthetic_station import MINING, made_station, spoilt

KEYS = ["q", "b", "tan_beta", "s_over_H", "theta", "time_factor"]
KINDS = (
    "all dates",
    "still moving",
    "errors shared by date",
    "one settled line",
    "narrow and deep",
)


def drawn(kind, seed):
    """A panel, its true parameters and a survey with noise, lost pegs and blunders."""
    random = np.random.default_rng([KINDS.index(kind), seed])
    is_narrow = kind == "narrow and deep"
    depth = random.uniform(550, 750) if is_narrow else random.uniform(200, 500)
    dip = random.choice([0, random.uniform(4, 25)])
    mining = MINING | {
        "depth": depth,
        "dip": dip,
        "dip_length": depth
        * (random.uniform(0.25, 0.35) if is_narrow else random.uniform(0.7, 1.3)),
        "strike_length": 2.6 * depth,
        "strike_azimuth": random.uniform(0, 360),
        "thickness": random.uniform(1.5, 6),
        "advance_rate": depth / random.uniform(60, 110),
    }
    truth = {
        "q": random.uniform(0.5, 0.95),
        "b": random.uniform(0.2, 0.4),
        "tan_beta": random.uniform(1.5, 2.8),
        "s_over_H": random.uniform(0, 0.08 if is_narrow else 0.15),
        "theta": 90 - dip * random.uniform(0.5, 0.8),
        "time_factor": random.uniform(0.012, 0.05),
    }
    days = {"still moving": range(0, 151, 30), "all dates": range(0, 500, 45)}
    days = days.get(kind, range(0, 500, 45) if "date" in kind else (0, 2000))
    levelling = random.uniform(2, 15)
    made = made_station(mining, truth, days, levelling, 2 * levelling, depth / 12, seed)
    if kind == "errors shared by date":
        made.readings[...] += random.normal(0, levelling / 1000, (len(made.dates), 1, 3))
    survey = spoilt(made, seed, blunders=4 if len(days) > 2 else 3).frame()
    if len(days) == 2:
        survey = (
            survey[survey["point"].str.startswith("Q")]
            .drop(columns=["north", "east"])
            .merge(survey.groupby("point")[["north", "east"]].first(), on="point")
        )
        mining = {key: it for key, it in mining.items() if key not in ("start", "advance_rate")}
    return mining, truth, survey


def main(count):
    warnings.simplefilter("ignore", geo.ProblemWarning)
    print(
        "| Stations | "
        + " | ".join(KEYS)
        + " | All | Determined | Of those, held the truth | Seconds |"
    )
    print("|---" * (len(KEYS) + 5) + "|")
    for kind in KINDS:
        tables, started = [], time.process_time()
        for seed in range(count):
            mining, truth, survey = drawn(kind, seed)
            table = geo.back_analyse([mining], survey).parameters.query("not fixed")
            tables.append(
                table.assign(
                    holds=pd.Series(truth)[table.index].between(table["low"], table["high"])
                )
            )
        every, seconds = pd.concat(tables), (time.process_time() - started) / count
        by_key = every.groupby("parameter")["holds"].mean().reindex(KEYS)
        shares = [
            *by_key,
            every["holds"].mean(),
            every["determined"].mean(),
            every["holds"][every["determined"]].mean(),
        ]
        cells = ["" if np.isnan(it) else f"{100 * it:.0f} %" for it in shares]
        print(f"| {kind} | " + " | ".join(cells) + f" | {seconds:.1f} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 60)
