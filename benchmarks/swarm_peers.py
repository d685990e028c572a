"""Runs other swarm libraries on a network's error, each in an environment of its own.

`run_peer` makes the environment on first use, and starts this module inside it. So the module
imports only NumPy until it knows which library it serves.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
import venv
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from benchmarks.released import CHECKOUT

# mealpy pins an old NumPy. The others get ours, and what our own objective imports.
REQUIREMENTS = {
    "mealpy": ["mealpy==3.0.3"],
    "others": ["pyswarms==1.3.0", "scikit-opt==0.6.6", f"numpy=={np.__version__}", "pydantic"],
}
POPULATION = 40


@dataclass(frozen=True)
class Task:
    """One tanh hidden layer, with every weight between -1 and 1. There is a search per seed."""

    x: list[list[float]]
    y: list[list[float]]
    hidden: int
    iterations: int
    seeds: int
    population: int = POPULATION

    @property
    def dimensions(self) -> int:
        return (len(self.x[0]) + 1) * self.hidden + (self.hidden + 1) * len(self.y[0])


class Outcome(NamedTuple):
    seconds: float
    evaluations: int
    error: float


def run_peer(peer: str, task: Task) -> list[Outcome]:
    """`peer` is a key of `PEERS`."""
    python = _environment("mealpy" if peer.startswith("mealpy") else "others")
    # pyswarms writes report.log wherever it is imported.
    with tempfile.TemporaryDirectory() as folder:
        answer = subprocess.run(
            [python, "-m", __spec__.name, peer],
            input=json.dumps(asdict(task)),
            stdout=subprocess.PIPE,
            encoding="utf-8",
            cwd=folder,
            env=os.environ | {"PYTHONPATH": str(CHECKOUT)},
            check=True,
        )
    return [Outcome(*values) for values in json.loads(answer.stdout)]


def _environment(name: str) -> Path:
    folder = CHECKOUT / ".venv-peers" / name
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    installed, wanted = folder / "installed.txt", " ".join(REQUIREMENTS[name])
    if not installed.exists() or installed.read_text("utf-8") != wanted:
        venv.create(folder, clear=True, with_pip=True)
        install = [python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        subprocess.run([*install, *REQUIREMENTS[name]], check=True)
        installed.write_text(wanted, "utf-8")
    return python


class _Error:
    """One particle's mean squared error, written as the libraries' tutorials write it."""

    def __init__(self, task: Task) -> None:
        self.x, self.y, self.hidden = np.array(task.x), np.array(task.y), task.hidden
        self.evaluations, self.lowest = 0, np.inf

    def of(self, weights: np.ndarray) -> float:
        split = (self.x.shape[1] + 1) * self.hidden
        first = weights[:split].reshape(-1, self.hidden)
        second = weights[split:].reshape(self.hidden + 1, -1)
        outputs = np.tanh(self.x @ first[:-1] + first[-1]) @ second[:-1] + second[-1]
        error = np.mean((outputs - self.y) ** 2)
        self.evaluations += 1
        self.lowest = min(self.lowest, error)
        return error


def _pyswarms(task: Task, error: _Error, seed: int) -> None:
    _pyswarms_search(task, lambda swarm: np.array([error.of(each) for each in swarm]))


def _pyswarms_batched(task: Task, error: _Error, seed: int) -> None:
    from geoopt_gui.network.batch import RunBatch
    from geoopt_gui.network.fitness import swarm_objective
    from geoopt_gui.network.topology import Topology

    topology = Topology(error.x.shape[1], (task.hidden,), error.y.shape[1])
    x, y = error.x[None], error.y[None]
    ours = swarm_objective(RunBatch(topology, x, y, np.ones_like(y)))
    error.lowest = _pyswarms_search(
        task, lambda swarm: ours(np.ascontiguousarray(swarm.T, np.float32)[None])[0]
    )
    error.evaluations = task.population * (task.iterations + 1)


def _pyswarms_search(task: Task, objective: Callable[[np.ndarray], np.ndarray]) -> float:
    from pyswarms.single import GlobalBestPSO

    ones = np.ones(task.dimensions)
    options = {"c1": 0.5, "c2": 0.3, "w": 0.9}
    swarm = GlobalBestPSO(task.population, task.dimensions, options, bounds=(-ones, ones))
    # Its first iteration only scores the first population.
    return swarm.optimize(objective, task.iterations + 1, verbose=False)[0]


def _scikit_opt(task: Task, error: _Error, seed: int) -> None:
    from sko.PSO import PSO

    PSO(
        lambda weights: error.of(weights), task.dimensions, task.population, task.iterations, -1, 1
    ).run()


def _scikit_opt_fish(task: Task, error: _Error, seed: int) -> None:
    from sko.AFSA import AFSA

    AFSA(error.of, task.dimensions, task.population, task.iterations, max_try_num=5).run()


def _mealpy(family: str, name: str, **options: Any) -> Callable[[Task, _Error, int], None]:
    def search(task: Task, error: _Error, seed: int) -> None:
        import mealpy

        ones = np.ones(task.dimensions)
        bounds = mealpy.FloatVar(lb=-ones, ub=ones)
        problem = {"obj_func": error.of, "bounds": bounds, "minmax": "min", "log_to": None}
        kind = getattr(getattr(mealpy, family), name)
        kind(epoch=task.iterations, pop_size=task.population, **options).solve(problem, seed=seed)

    return search


PEERS = {
    "pyswarms": _pyswarms,
    "pyswarms-batched": _pyswarms_batched,
    "scikit-opt": _scikit_opt,
    "scikit-opt-afsa": _scikit_opt_fish,
    "mealpy-pso": _mealpy("PSO", "OriginalPSO"),
    "mealpy-pso-falling-inertia": _mealpy("PSO", "LDW_PSO"),
    "mealpy-gwo": _mealpy("GWO", "OriginalGWO"),
    "mealpy-aco": _mealpy("ACOR", "OriginalACOR", sample_count=POPULATION),
    "mealpy-ga": _mealpy("GA", "BaseGA"),
}


def _serve() -> None:
    """The first search includes the library's import, so time a peer by its fastest."""
    task, outcomes = Task(**json.load(sys.stdin)), []
    for seed in range(task.seeds):
        np.random.seed(seed)
        error, start = _Error(task), time.perf_counter()
        PEERS[sys.argv[1]](task, error, seed)
        outcomes.append((time.perf_counter() - start, error.evaluations, float(error.lowest)))
    json.dump(outcomes, sys.stdout)


if __name__ == "__main__":
    _serve()
