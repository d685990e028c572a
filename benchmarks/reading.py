"""Reading a workbook with all its checks, against pandas.read_excel with openpyxl."""

import gc
import tempfile
import threading
import time
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd

from benchmarks.timing import best_seconds, seconds
from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.progress import finish
from geoopt_gui.tables.reading import open_table

COLUMNS = 12
REPEATS = 3


def write_cases(path, rows):
    """Synthetic cases: a name, a rock type and ten numbers."""
    random = np.random.default_rng(0)
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.append(["Name", "Rock", *(f"x{number}" for number in range(COLUMNS - 3)), "y"])
    rocks = random.choice(["shale", "sandstone", "granite"], rows).tolist()
    for row, values in enumerate(random.uniform(0, 500, (rows, COLUMNS - 2)).round(3).tolist()):
        sheet.append([f"P{row}", rocks[row], *values])
    book.save(path)


def read_and_check(path):
    return Dataset.suggest(finish(open_table(path))).problems


def longest_stall(work):
    """How long `work`, on another thread, keeps this one waiting."""
    thread = threading.Thread(target=work)
    gc.disable()  # as the window does while a job runs
    stalls = [seconds(thread.start)]
    while thread.is_alive():
        stalls.append(seconds(lambda: time.sleep(0.001)))
    gc.enable()
    return max(stalls)


def measure(path):
    ours = best_seconds(lambda: read_and_check(path), REPEATS)
    peer = best_seconds(lambda: pd.read_excel(path, engine="openpyxl"), REPEATS)
    return ours, peer, longest_stall(lambda: read_and_check(path))


def main():
    print("| Workbook | GeoOpt, with checks (s) | pandas (s) | Ratio | Longest stall (ms) |")
    print("|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for rows in (5_000, 50_000):
            path = Path(folder) / f"{rows}.xlsx"
            write_cases(path, rows)
            ours, peer, stall = measure(path)
            size = f"{rows:,} x {COLUMNS}"
            print(f"| {size} | {ours:.2f} | {peer:.2f} | {peer / ours:.1f}x | {stall * 1e3:.0f} |")


if __name__ == "__main__":
    main()
