"""A method is a named set of settings, whose defaults are those of its paper."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from geoopt_gui.i18n import N_
from geoopt_gui.learning.settings import (
    KINDS,
    NetworkSettings,
    PreprocessingSettings,
    TrainingSettings,
    ValidationSettings,
)
from geoopt_gui.network.marquardt import LevenbergMarquardt
from geoopt_gui.settings import check_choice

DEFAULT_METHOD = "recommended"


@dataclass(frozen=True)
class Method:
    """A named set of settings."""

    title: str
    summary: str
    settings: Mapping[str, Any]


_WOLVES = {"population": 20, "iterations": 100, "greedy": False, "trainer": "gd"}
_COMMITTEE = {
    "optimiser": "pso",
    "population": 20,
    "iterations": 30,
    "trainer": "bayes",
    "members": 24,
    "scaling": "standard",
    "mixed": True,
}

METHODS = {
    "recommended": Method(
        N_("Recommended"),
        N_("Swarm-started networks, mixed with Gaussian processes and trees. It needs no tuning."),
        _COMMITTEE | {"kinds": "mix"},
    ),
    "bp": Method("BP", N_("Gradient descent from random weights."), {"trainer": "gd"}),
    "pso": Method(
        "PSO",
        N_("A particle swarm alone trains the weights."),
        {"optimiser": "pso", "trainer": "none"},
    ),
    "pso-bp": Method(
        "PSO-BP", N_("A particle swarm, then Levenberg-Marquardt."), {"optimiser": "pso"}
    ),
    "mpso-bp": Method(
        "MPSO-BP",
        N_("A particle swarm with mutation, then Levenberg-Marquardt."),
        {"optimiser": "mpso", "population": 100},
    ),
    "pca-pso-bp": Method(
        "PCA-PSO-BP",
        N_("Four principal components, a Sobol particle swarm, then Levenberg-Marquardt."),
        {
            "optimiser": "sobol-pso",
            "iterations": 400,
            "pca_components": 4,
            "scale_low": 0.1,
            "scale_high": 0.9,
            "activation": "logsig",
        },
    ),
    "gwo-bp": Method(
        "GWO-BP", N_("Grey wolves, then gradient descent."), {"optimiser": "gwo", **_WOLVES}
    ),
    "igwo-bp": Method(
        "IGWO-BP",
        N_("Improved grey wolves, reconstructed from the paper's text, then gradient descent."),
        {"optimiser": "igwo", **_WOLVES},
    ),
    "afsa-bp": Method(
        "AFSA-BP",
        N_("A fish swarm, then gradient descent."),
        {"optimiser": "afsa", "trainer": "gd", "goal": 1e-4, "epochs": 2000},
    ),
    "aco-bp": Method(
        "ACO-BP", N_("An ant colony, then Levenberg-Marquardt."), {"optimiser": "aco"}
    ),
    "ga-bp": Method(
        "GA-BP", N_("A genetic algorithm, then Levenberg-Marquardt."), {"optimiser": "ga"}
    ),
    **{
        kind: Method(
            title,
            N_("One kind of the recommended method's members, alone."),
            _COMMITTEE | {"kinds": kind},
        )
        for kind, title in KINDS.items()
    },
}


def configure(method: str = DEFAULT_METHOD, **changes: Any) -> TrainingSettings:
    """A method's settings, with any of them changed by name."""
    check_choice(method, METHODS)
    return _defaults(method).adjusted(**changes) if changes else _defaults(method)


@cache
def _defaults(method: str) -> TrainingSettings:
    plain = TrainingSettings(
        method=method,
        network=NetworkSettings(),
        swarm=None,
        bp=LevenbergMarquardt(),
        preprocessing=PreprocessingSettings(),
        validation=ValidationSettings(),
    )
    return plain.adjusted(**METHODS[method].settings)
