"""Each paper's claim, measured on real tables with every method at its paper's settings.

The papers' own tables are not available, so this tests whether a claim carries over to other data.
"""

import warnings
from collections import Counter
from dataclasses import dataclass

import numpy as np
from scipy.stats import gmean

import geoopt_gui
from benchmarks.real_tables import REAL_TABLES
from geoopt_gui.learning.comparison.ranking import SIGNIFICANCE, paired_p_value
from geoopt_gui.learning.comparison.record import Performance, title_of

SEEDS = 2


@dataclass(frozen=True)
class Claim:
    text: str
    method: str
    rival: str


ACCURACY = (
    Claim("generalises better than", "pso-bp", "bp"),
    Claim("generalises better than", "mpso-bp", "bp"),
    Claim("generalises better than", "afsa-bp", "bp"),
    Claim("generalises better than", "pca-pso-bp", "bp"),
    Claim("predicts better than", "igwo-bp", "gwo-bp"),
    Claim("predicts better than", "igwo-bp", "svr"),
    Claim("predicts better than", "igwo-bp", "pls"),
)

TABLES = (
    "blast_flyrock_262", "concrete_slump_103", "rock_ucs_170", "slope_fos_planar_149",
    "blast_fragmentation_101", "blast_ppv_fieldlog_701", "groundwater_drastic_62",
    "slope_status_184", "liquefaction_cpt_250", "rockburst_zhou2016_246", "liquefaction_gravel_234",
)  # fmt: skip


def measured() -> list[dict[str, Performance]]:
    """Every entrant's performance, for the first target of each table."""
    keys = ["pso", *(key for claim in ACCURACY for key in (claim.method, claim.rival))]
    results = []
    for table in (table for table in REAL_TABLES if table.name in TABLES):
        inputs, targets = table.read()
        target = [targets.columns[0]]
        comparison = geoopt_gui.compare(
            inputs.join(targets),
            target,
            list(inputs),
            methods=keys,
            classes=target if table.is_class else None,
            seeds=SEEDS,
        ).comparison
        results.append({entry.entrant.key: entry.performances[0] for entry in comparison.finished})
    return results


def row(claim: str, pairs: list[tuple[Performance, Performance]]) -> str:
    """Each pair holds the method's and the rival's performance on one table."""
    ratios = [ours.fold_errors.mean() / theirs.fold_errors.mean() for ours, theirs in pairs]
    outcomes = Counter(
        "level" if paired_p_value(*pair) >= SIGNIFICANCE else "held" if ratio < 1 else "reversed"
        for pair, ratio in zip(pairs, ratios, strict=True)
    )
    counts = " | ".join(str(outcomes[name]) for name in ("held", "level", "reversed"))
    return f"| {claim} | Left-out error | {gmean(ratios):.2f} | {counts} |"


def error_after(performance: Performance, steps: str, count: float) -> float:
    trace = performance.convergence.traces[0]
    return np.interp(count, getattr(trace, steps), trace.errors)


def sooner(tables: list[dict[str, Performance]], steps: str, count: int) -> str:
    """Only the median run's curve is kept, so the tables are counted without a test."""
    ratios = np.array(
        [
            error_after(table["pso"], steps, count) / error_after(table["bp"], steps, count)
            for table in tables
            if {"pso", "bp"} <= table.keys()
        ]
    )
    return (
        f"| PSO converges sooner than BP | Training error after {count} {steps}, untested "
        f"| {gmean(ratios):.2f} | {sum(ratios < 1)} | | {sum(ratios >= 1)} |"
    )


def main() -> None:
    with warnings.catch_warnings(action="ignore", category=geoopt_gui.ProblemWarning):
        tables = measured()
    print(f"{len(tables)} real tables, {SEEDS} x 5 folds, corrected paired test at 5 %.")
    print("The ratio is the geometric mean over the tables; below 1 favours the claim.\n")
    print("| Claim | Measure | Ratio | Held | Within the noise | Reversed |")
    print("|---|---|---|---|---|---|")
    print(sooner(tables, "iterations", 200))
    print(sooner(tables, "evaluations", 500))
    for claim in ACCURACY:
        both = [table for table in tables if {claim.method, claim.rival} <= table.keys()]
        pairs = [(each[claim.method], each[claim.rival]) for each in both]
        text = f"{title_of(claim.method)} {claim.text} {title_of(claim.rival)}"
        print(row(text, pairs))


if __name__ == "__main__":
    main()
