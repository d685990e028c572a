"""The default method beside the best peer on each real table.

    python -m benchmarks.accuracy [design | confirming]

A case far outside the training range has no interval. It counts as not covered, and is left out of
both sides of the interval score.
"""

import sys
import warnings

import numpy as np
import pandas as pd

import geoopt_gui as geo
from benchmarks.real_tables import REAL_TABLES
from benchmarks.splits import splits_of
from benchmarks.yardstick import peer_answers

OURS = "GeoOpt"
MISS_COST = 20


def our_answers(split):
    table = split.inputs.assign(target=split.target).iloc[split.training]
    classes = ["target"] * split.table.is_class
    model = geo.fit(table, ["target"], list(split.inputs), seed=split.seed, classes=classes)
    return model.predict(split.inputs.iloc[split.test])


def interval_score(truth, low, high):
    return np.mean(high - low + MISS_COST * np.maximum(np.maximum(low - truth, truth - high), 0))


def number_scores(split, ours):
    truth = split.target.to_numpy()[split.test]
    values, low, high = ours[["target", "target_low", "target_high"]].to_numpy().T
    given, covered = ~np.isnan(low), (low <= truth) & (truth <= high)
    for name, (answers, _chances) in peer_answers(split).items():
        errors = (truth - answers)[given]
        half = np.quantile(np.abs(errors), 0.9)
        rmse = np.sqrt(np.mean((truth - answers) ** 2))
        yield {"model": name, "error": rmse, "second": interval_score(errors, -half, half)}
    lowest, *_middle, highest = np.array_split(covered[np.argsort(values)], 4)
    yield {
        "model": OURS,
        "error": np.sqrt(np.mean((truth - values) ** 2)),
        "second": interval_score(truth[given], low[given], high[given]),
        "Covered": covered.mean(),
        "Lowest quarter": lowest.mean(),
        "Highest quarter": highest.mean(),
        "No interval": 1 - given.mean(),
    }


def class_scores(split, ours):
    truth = split.target.iloc[split.test].astype(str).reset_index(drop=True)
    chances = ours.filter(regex="^p_").rename(columns=lambda name: name[2:])
    every = peer_answers(split) | {OURS: (ours["target"].to_numpy(), chances)}
    for name, (answers, chances) in every.items():
        scores = {"model": name, "error": np.mean(answers.astype(str) != truth.to_numpy())}
        if chances is not None:
            chances = chances.rename(columns=str).reset_index(drop=True)
            errors = chances.sub(pd.get_dummies(truth, dtype=float), fill_value=0)
            scores["second"] = (errors**2).sum(axis=1).mean()
        yield scores


def measure(table):
    """A row for each size and target. `second` is the interval score, or the Brier score."""
    scorer = class_scores if table.is_class else number_scores
    scores = pd.DataFrame(
        {"Rows": split.size, "Table": split.name} | row
        for split in splits_of(table)
        for row in scorer(split, our_answers(split))
    )
    for (rows, name), part in scores.groupby(["Rows", "Table"]):
        means = part.groupby("model").mean(numeric_only=True)
        ours, peers = means.loc[OURS], means.drop(OURS)
        best = peers.loc[peers.error.idxmin()]
        row = {"Rows": rows, "Table": name, "Role": "design" if table.design else "confirming"}
        row |= {"Yardstick": best.name, "source": table.name}
        if table.is_class:
            gain = 100 * (best.error - ours.error)
            yield row | {"Accuracy (points)": gain, "Brier ratio": ours.second / peers.second.min()}
        else:
            row |= {"RMSE ratio": ours.error / best.error}
            row |= {"Interval score ratio": ours.second / best.second}
            yield row | (100 * ours.drop(["error", "second"])).add_suffix(" (%)").to_dict()


def print_results(results):
    """Means of ratios are geometric, and a table with several targets counts once."""
    figures = list(results.select_dtypes(float))
    columns = ["Rows", "Table", "Role", "Yardstick", *figures]

    def print_row(row):
        texts = [f"{row[it]:.{3 if 'ratio' in it else 1}f}" for it in figures]
        print("|", " | ".join([*(row.get(it, "") for it in columns[:4]), *texts]), "|")

    print("\n|", " | ".join(columns), "|\n" + "|---" * len(columns) + "|")
    ratios = [name for name in figures if "ratio" in name]
    for rows, part in results.groupby("Rows", sort=False):
        for _index, row in part.iterrows():
            print_row(row)
        for role, some in [*part.groupby("Role", sort=False), ("all", part)]:
            some = some.assign(**np.log(some[ratios]))
            means = some.groupby("source")[figures].mean().mean()
            means[ratios] = np.exp(means[ratios])
            print_row({"Rows": rows, "Table": "**Mean**", "Role": role, **means})


def main(roles):
    warnings.simplefilter("ignore", geo.ProblemWarning)
    tables = [it for it in REAL_TABLES if ("design" if it.design else "confirming") in roles]
    for is_class in (False, True):
        rows = [row for table in tables if table.is_class == is_class for row in measure(table)]
        print_results(pd.DataFrame(sorted(rows, key=lambda row: len(row["Rows"]))))


if __name__ == "__main__":
    main(sys.argv[1:] or ["design", "confirming"])
