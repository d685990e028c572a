"""Where our optimisers end beside mealpy's: the same network error, bounds and evaluations.

Every optimiser has its own defaults. Ours were chosen on generated problems, not on these tables.
"""

import numpy as np
from scipy.stats import mannwhitneyu

from benchmarks.real_tables import REAL_TABLES
from benchmarks.swarm_peers import POPULATION, Task, run_peer
from geoopt_gui.network.batch import RunBatch
from geoopt_gui.network.fitness import swarm_objective
from geoopt_gui.network.topology import Topology
from geoopt_gui.swarm import OPTIMISERS

HIDDEN = {"slope_fos_planar_149": 6, "concrete_slump_103": 9, "blast_flyrock_262": 10}
PAIRS = (
    ("pso", "mealpy-pso"),
    ("pso", "mealpy-pso-falling-inertia"),
    ("gwo", "mealpy-gwo"),
    ("aco", "mealpy-aco"),
    ("ga", "mealpy-ga"),
)
ITERATIONS = 100
SEEDS = 7


def scaled(frame) -> list[list[float]]:
    return (2 * (frame - frame.min()) / (frame.max() - frame.min()) - 1).to_numpy().tolist()


def ours(key: str, task: Task):
    x, y = np.array([task.x] * task.seeds), np.array([task.y] * task.seeds)
    topology = Topology(x.shape[2], (task.hidden,), y.shape[2])
    objective = swarm_objective(RunBatch(topology, x, y, np.ones_like(y)))
    optimiser = OPTIMISERS[key](population=POPULATION, iterations=task.iterations)
    generators = [np.random.default_rng(seed) for seed in range(task.seeds)]
    *_, best = optimiser.search(objective, task.dimensions, generators)
    return best


def verdict(our_errors, their_errors) -> str:
    if mannwhitneyu(our_errors, their_errors).pvalue >= 0.05:
        return "within the noise"
    return "better" if np.median(our_errors) < np.median(their_errors) else "WORSE"


def main() -> None:
    print(f"Median training error of {SEEDS} seeds; Mann-Whitney test at 5 %.\n")
    print("| Table | Optimiser | Peer | Evaluations, ours / peer | Ours | Peer | Ours is |")
    print("|---|---|---|---|---|---|---|")
    for table in (table for table in REAL_TABLES if table.name in HIDDEN):
        inputs, targets = table.read()
        task = Task(scaled(inputs), scaled(targets), HIDDEN[table.name], ITERATIONS, SEEDS)
        for key, peer in PAIRS:
            best, outcomes = ours(key, task), run_peer(peer, task)
            theirs = [outcome.error for outcome in outcomes]
            print(
                f"| {table.name} | {key} | {peer} "
                f"| {best.evaluations[0]} / {outcomes[0].evaluations} "
                f"| {np.median(best.fitness):.4f} | {np.median(theirs):.4f} "
                f"| {verdict(best.fitness, theirs)} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
