"""The whole of `fit`, table checks included, beside the bare search of other swarm libraries.

Five networks have the papers' sizes. The rows are synthetic, since only their number matters here.
Every figure is the best of several tries, and ratios are of the time for each evaluation.
Name some sizes, such as `small long`, to time only those.
"""

import json
import os
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.released import CHECKOUT, COMMIT, released_checkout
from benchmarks.swarm_peers import POPULATION, Task, run_peer

ITERATIONS = 200
FISH_ITERATIONS = 100
TRIES = 5


class Size(NamedTuple):
    name: str
    inputs: int
    hidden: int
    outputs: int
    rows: int
    population: int = POPULATION

    def task(self, iterations: int, tries: int = TRIES) -> Task:
        random = np.random.default_rng(0)
        x = random.uniform(-1, 1, (self.rows, self.inputs))
        y = np.tanh(x @ random.normal(size=(self.inputs, self.outputs)))
        return Task(x.tolist(), y.tolist(), self.hidden, iterations, tries, self.population)


SIZES = (
    Size("seismic", 4, 10, 2, 138),
    Size("rockburst", 3, 9, 4, 40),
    Size("groundwater", 14, 5, 1, 50),
    Size("slope", 4, 6, 1, 78),
    Size("subsidence", 6, 15, 1, 35),
    Size("small", 5, 12, 1, 44, 24),
    Size("long", 7, 9, 1, 160, 36),
)


class Timed(NamedTuple):
    microseconds: float
    answers: list[list[float]]


def ours(task: Task, checkout: Path = CHECKOUT, **settings) -> Timed:
    done = subprocess.run(
        [sys.executable, "-P", Path(__file__).with_name("swarm_fit.py")],
        input=json.dumps([asdict(task), settings]),
        stdout=subprocess.PIPE,
        encoding="utf-8",
        env=os.environ | {"PYTHONPATH": str(checkout)},
        check=True,
    )
    return Timed(*json.loads(done.stdout))


def theirs(peer: str, task: Task) -> float:
    return min(1e6 * each.seconds / each.evaluations for each in run_peer(peer, task))


def row(size: Size) -> list[str]:
    task, fish_task = size.task(ITERATIONS), size.task(FISH_ITERATIONS, tries=3)
    peers = [theirs(peer, task) for peer in ("pyswarms", "scikit-opt", "mealpy-pso")]
    now = [ours(task, members=members) for members in (1, 20)]
    then = [ours(task, released_checkout(), members=members) for members in (1, 20)]
    pairs = list(zip(now, then, strict=True))
    difference = max(np.abs(np.subtract(new.answers, old.answers)).max() for new, old in pairs)
    batched = theirs("pyswarms-batched", task) / now[1].microseconds
    fish = theirs("scikit-opt-afsa", fish_task) / ours(fish_task, optimiser="afsa").microseconds
    return [
        f"{size.inputs}-{size.hidden}-{size.outputs}, {size.name}",
        f"{size.rows}, {size.population}",
        ", ".join(f"{each:.1f}" for each in peers),
        *(
            f"{min(peers) / new.microseconds:.1f}x ({min(peers) / old.microseconds:.1f}x)"
            for new, old in pairs
        ),
        f"{batched:.1f}x",
        f"{fish:.1f}x",
        f"{difference:.1g}",
    ]


def main() -> None:
    print(f"Commit {COMMIT} is in brackets.\n")
    print(
        "| Network | Rows, particles | pyswarms, scikit-opt, mealpy (µs an evaluation) "
        "| One run (target 7x) | 20 runs (20x) | 20 runs, pyswarms given our objective (4x) "
        f"| Fish swarm (20x) | Largest difference from {COMMIT}'s predictions |"
    )
    print("|---" * 8 + "|")
    for size in SIZES:
        if size.name in sys.argv[1:] or not sys.argv[1:]:
            print("|", " | ".join(row(size)), "|", flush=True)


if __name__ == "__main__":
    main()
