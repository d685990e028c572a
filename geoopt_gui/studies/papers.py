"""Each study's paper: the comparison that it makes, and the results that its text states.

The papers' own tables were not available, so nothing is quoted from them.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from geoopt_gui.i18n import N_


@dataclass(frozen=True)
class PaperMethod:
    """One of a paper's methods: a baseline, or the study's published set-up with `changes`.

    `figures` are the paper's, on the paper's data, under the names of our own scores.
    """

    key: str
    title: str
    changes: Mapping[str, Any] = field(default_factory=dict)
    figures: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Paper:
    """A paper's comparison. Its `figures` stand beside the scores of the first of `targets`.

    It tests on the `last_rows`, if it says so. `scores` are those that it gives besides the
    errors, and `cuts` are its natural breaks, by column.
    """

    title: str
    methods: tuple[PaperMethod, ...]
    targets: tuple[str, ...]
    findings: tuple[str, ...]
    departures: str
    last_rows: int | None = None
    runs: int = 1
    scores: tuple[str, ...] = ()
    cuts: Mapping[str, tuple[float, ...]] = field(default_factory=dict)


_NO_SWARM = {"optimiser": "none"}

PAPERS = {
    "seismic": Paper(
        N_("PSO-BP against BP"),
        (
            PaperMethod("pso", "PSO-BP", {}, {"mape": 2.45, "iterations_to_goal": 35}),
            PaperMethod(
                "bp",
                "BP",
                _NO_SWARM | {"trainer": "gd", "epochs": 5000},
                {"mape": 5.78, "iterations_to_goal": 3108},
            ),
        ),
        ("D", "grade"),
        (
            N_("It trained 4-10-2 networks on 138 townships, and tested them on the last 10."),
            N_(
                "PSO-BP reached the error goal in 35 iterations and BP in 3,108. Their mean "
                "relative errors were 2.45 % and 5.78 %."
            ),
        ),
        N_(
            "In the paper's PSO-BP the swarm alone trains the weights. Its text gives neither its "
            "error goal nor BP's settings, so iterations here and there are not counted alike. Nor "
            "does it say which output its errors are of: they stand here beside D."
        ),
        last_rows=10,
        scores=("iterations_to_goal", "evaluations_to_goal"),
        cuts={"E": (1, 3, 7), "slope_hazards": (1, 3, 5), "D": (0.19, 0.26, 0.40)},
    ),
    "rockburst": Paper(
        N_("PSO-BP with mutation against BP"),
        (
            PaperMethod("mpso-bp", "MPSO-BP", {}, {"wrong": 0}),
            PaperMethod("bp", "BP", _NO_SWARM, {"wrong": 1}),
        ),
        ("grade",),
        (
            N_(
                "With 3-9-4 networks, PSO-BP agreed with the observed grades. BP missed one test "
                "case, and could not predict the absence of rockburst."
            ),
        ),
        N_(
            "The paper's text gives neither its count of test cases nor its BP settings. Both "
            "networks here end with Levenberg-Marquardt, so they differ only in their start."
        ),
    ),
    "groundwater": Paper(
        N_("Fish swarm, BP, ant colony and fuzzy evaluation"),
        (
            PaperMethod("afsa-bp", "AFSA-BP"),
            PaperMethod("bp", "BP", _NO_SWARM),
            PaperMethod("aco-bp", "ACO-BP", {"optimiser": "aco"}),
        ),
        ("grade",),
        (
            N_("It trained on a standard of 14 indicators, and had 12 cases."),
            N_(
                "The fish swarm's grades agreed with those of BP and of fuzzy evaluation, and it "
                "ran faster than BP and the ant colony. Its text gives no errors and no times."
            ),
        ),
        N_(
            "The paper names both 5 and 28 hidden nodes, and 5 are used. It gives no settings for "
            "the ant colony, which has the fish swarm's size, length and BP stage here."
        ),
        scores=("seconds",),
    ),
    "slope": Paper(
        N_("PCA-PSO-BP against BP, best of 20 runs"),
        (
            PaperMethod("pca-pso-bp", "PCA-PSO-BP", {}, {"iterations": 436}),
            PaperMethod("bp", "BP", _NO_SWARM | {"pca_components": None, "hidden": 8}),
        ),
        ("factor_of_safety",),
        (
            N_("It trained on 78 slopes, tested on the last 5, and showed the best of 20 runs."),
            N_(
                "BP (6-8-1) fitted the training cases more closely, but PCA-PSO-BP (4-6-1) "
                "predicted better. It took 436 iterations, 400 of them the swarm's, which was 198 "
                "more than BP took. Its text gives no errors."
            ),
        ),
        N_(
            "The paper's four components held 99.9997 % of its variance. Here the inputs are "
            "standardised first, so that small ones such as ru are not discarded."
        ),
        last_rows=5,
        runs=20,
        scores=("median_run", "worst_run", "median_run_wrong", "worst_run_wrong", "iterations"),
    ),
    "subsidence": Paper(
        N_("Improved GWO-BP against SVR and PLS"),
        (
            PaperMethod("igwo-bp", "IGWO-BP", {}, {"rank": 1}),
            PaperMethod("svr", "SVR", {}, {"rank": 2}),
            PaperMethod("pls", "PLS", {}, {"rank": 3}),
        ),
        ("q", "b", "tan_beta", "s_over_H", "theta"),
        (
            N_("It trained on 35 working faces, and tested on the last 5."),
            N_(
                "Over the five parameters, IGWO-BP had the smallest errors and the highest "
                "Willmott's index, then SVR, then PLS. Its text gives this order and no figures."
            ),
        ),
        N_(
            "The improved grey wolves are reconstructed from the paper's text. SVR and PLS are "
            "tuned within the training rows."
        ),
        last_rows=5,
        scores=("willmott", "rank"),
    ),
}
