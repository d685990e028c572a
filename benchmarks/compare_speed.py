"""`geoopt compare` on the 40-row sample, beside the released code. The target is 1.5x faster.

The two take turns. Processor seconds include the spare process's, and are 0 on Windows.
"""

import os
import subprocess
import sys
import time

import numpy as np

from benchmarks.released import CHECKOUT, COMMIT, released_checkout

REPEATS = 3


def seconds(folder):
    """On the clock, and of the processor."""
    words = [
        sys.executable,
        "-m",
        "geoopt_gui.cli",
        "compare",
        CHECKOUT / "samples/subsidence.xlsx",
    ]
    environment = os.environ | {"PYTHONPATH": str(folder)}
    before, started = os.times(), time.perf_counter()
    subprocess.run(words, cwd=folder, env=environment, capture_output=True, check=True)
    return time.perf_counter() - started, sum(os.times()[2:4]) - sum(before[2:4])


if __name__ == "__main__":
    folders = released_checkout(), CHECKOUT
    released, now = np.median([[seconds(it) for it in folders] for _ in range(REPEATS)], axis=0)
    print(f"| Seconds | {COMMIT} | Now | Faster by |\n|---|---|---|---|")
    for name, old, new in zip(("Clock", "Processor"), released, now, strict=True):
        print(f"| {name} | {old:.1f} | {new:.1f} | {old / (new or np.nan):.2f}x |")
