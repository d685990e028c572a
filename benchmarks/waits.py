"""The commands that users waited for in the released code, beside that code and on its files.

The two take turns. Processor seconds include the spare process's, and are 0 on Windows.
"""

import io
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import inputs
from benchmarks.released import CHECKOUT, COMMIT, released_checkout


def run(folder, words):
    """Seconds on the clock and of the processor, and what was printed."""
    before, started = os.times(), time.perf_counter()
    printed = subprocess.run(
        [sys.executable, "-m", "geoopt_gui.cli", *words],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(folder)},
        capture_output=True,
        check=True,
    ).stdout
    return (time.perf_counter() - started, sum(os.times()[2:4]) - sum(before[2:4])), printed


def agreement(*printed):
    old, new = (pd.read_csv(io.BytesIO(it), index_col="name") for it in printed)
    gaps = (new.filter(like="chance_") - old.filter(like="chance_")).abs().to_numpy()
    return (
        f"W within {(new['W'] - old['W']).abs().max():.2g} mm; "
        f"{(new['grade'] == old['grade']).mean():.1%} of grades equal; "
        f"chances {gaps.mean():.3f} apart on average and {gaps.max():.2f} at most"
    )


def print_row(title, target, words, repeats):
    folders = released_checkout(), CHECKOUT
    runs = [[run(folder, words) for folder in folders] for _repeat in range(repeats)]
    old, new = np.median([[times for times, _printed in pair] for pair in runs], axis=0)
    results = agreement(*(printed for _times, printed in runs[0])) if "basin" in words else ""
    times = " | ".join(f"{clock:.2f} ({processor:.2f})" for clock, processor in (old, new))
    print(f"| {title} | {times} | {old[0] / new[0]:.1f}x | {target} | {results} |", flush=True)


def main():
    print(f"| Seconds (of the processor) | {COMMIT} | Now | Faster by | Target | Results |")
    print("|---" * 6 + "|")
    samples, panels = released_checkout() / "samples", inputs.panels(20)
    print_row("`geoopt basin`, sample plan", "About 1 s", ["basin", samples / "mine_plan.xlsx"], 3)
    print_row("`geoopt compare`, 40 rows", "1.5x", ["compare", samples / "subsidence.xlsx"], 2)
    with tempfile.TemporaryDirectory() as folder:
        sheets = {"Panels": panels, "Buildings": inputs.places("B", 2000, panels)}
        plan = inputs.write_sheets(Path(folder, "plan.xlsx"), sheets)
        print_row("`geoopt basin`, 20 panels and 2,000 buildings", "10x", ["basin", plan], 1)


if __name__ == "__main__":
    main()
