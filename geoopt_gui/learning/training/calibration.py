"""From committees' raw outputs to each target's head and its left-out answers."""

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.learning.cases import Cases
from geoopt_gui.learning.model.coding import encode, stretches
from geoopt_gui.learning.model.trained import Committee, Head, answer
from geoopt_gui.learning.training.folds import scored_rows

SHARPNESSES = np.geomspace(0.05, 30, 60)
# Outputs that are fitted to 0 and 1 are nearly probabilities already, which takes a sharpness near
# 2.5. This penalty keeps a few dozen rows from straying far from that.
PENALTIES = 6 * np.log(SHARPNESSES / 2.5) ** 2


def fit_heads(cases: Cases, committee: Committee) -> list[Head]:
    coded = encode(cases.inputs, cases.x)
    outputs, fold_of = _left_out_outputs(committee, coded)
    validated = bool(np.any(fold_of >= 0))
    variables = [cases.targets[index] for index in committee.targets]
    heads = []
    for index, target, columns in zip(
        committee.targets, variables, stretches(variables), strict=True
    ):
        if not target.levels:
            heads.append(Head(1.0, answer(target, outputs[:, columns], 1.0)))
            continue
        rows = scored_rows(cases, (index,))
        known = (outputs if validated else committee.outputs(coded))[rows, columns]
        losses = _log_losses(known, cases.y[rows, index])
        left_out = np.full((len(cases), len(target.levels)), np.nan)
        # Each fold's probabilities are sharpened as the other folds suggest, never by its own rows.
        for fold in np.unique(fold_of[rows]) if validated else []:
            inside = fold_of[rows] == fold
            left_out[rows[inside]] = answer(target, known[inside], _best(losses[:, ~inside]))
        heads.append(Head(_best(losses), left_out))
    return heads


def _left_out_outputs(committee: Committee, coded: Floats) -> tuple[Floats, np.ndarray]:
    """Each row's mean output over the networks that left it out, and the first of those."""
    total = np.zeros((len(coded), committee.networks[0].topology.outputs))
    count, first = np.zeros((len(coded), 1)), np.full(len(coded), -1)
    for number, network in reversed(list(enumerate(committee.networks))):
        if len(network.left_out):
            total[network.left_out] += network.share * network.outputs(coded[network.left_out])
            count[network.left_out] += network.share
            first[network.left_out] = number
    return total / np.where(count > 0, count, np.nan), first


def _log_losses(outputs: Floats, classes: Floats) -> Floats:
    """(sharpnesses, rows). Labels are softened a little, so a few rows cannot claim certainty."""
    doubt = 1 / (len(outputs) + 2)
    gaps = outputs - outputs.max(axis=1, keepdims=True)
    wanted = (1 - doubt) * gaps[np.arange(len(gaps)), classes.astype(int)] + doubt * gaps.mean(
        axis=1
    )
    return np.array([np.log(np.exp(s * gaps).sum(axis=1)) - s * wanted for s in SHARPNESSES])


def _best(losses: Floats) -> float:
    return float(SHARPNESSES[np.argmin(losses.sum(axis=1) + PENALTIES)])
