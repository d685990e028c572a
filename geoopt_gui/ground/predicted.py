"""A model's prediction as a panel's parameters."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import brentq

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.layout import beside
from geoopt_gui.ground.panel import (
    DECLARATIONS,
    PARAMETERS,
    Offsets,
    Panel,
    Ranges,
    Rectangle,
    Seam,
)
from geoopt_gui.ground.trough.readings import observed_share
from geoopt_gui.i18n import _, name_list
from geoopt_gui.problems import Problem, ProblemError

SEAM_KEYS = {"H": "depth", "M": "thickness", "alpha": "dip"}
SIZE_KEYS = {"width": "dip_length", "length": "strike_length"}
_USUAL_Q_UP_TO = 1.2
_NEARLY_FULL = 0.9


def new_panel(
    others: Sequence[Panel], name: str, case: Mapping[str, float]
) -> tuple[Panel, list[Problem]]:
    """With what a case says of its seam and size. `case` uses the subsidence study's keys."""

    def known(keys: Mapping[str, str]) -> dict[str, float]:
        return {field: case[key] for key, field in keys.items() if _has(case, key)}

    seam = Seam.checked(**known(SEAM_KEYS))
    # A long panel has the mining degree n = √(0.8·width/H).
    degree = min(max(case["n"], 0.3), 1) if _has(case, "n") else 1
    stand_ins = {"dip_length": seam.depth * degree**2 / 0.8, "strike_length": 3 * seam.depth}
    size = Rectangle.checked(
        **{key: math.ceil(it) for key, it in stand_ins.items()} | known(SIZE_KEYS)
    )
    panel = beside(others, Panel("", size, seam)).with_usual_theta()
    missing = [field for key, field in (SEAM_KEYS | SIZE_KEYS).items() if not _has(case, key)]
    labels = (
        _(DECLARATIONS[field].label) for field in (*missing, "north", "east", "strike_azimuth")
    )
    message = _("The new panel has stand-ins for these, so type its own: {labels}.")
    problem = Problem("stand-ins", message.format(labels=name_list(labels)), "notice")
    panel = panel.given(**known(SEAM_KEYS), **known(SIZE_KEYS), name=name or panel.name)
    return panel, [problem]


def with_prediction(
    panel: Panel, case: Mapping[str, float], residuals: Mapping[str, Floats], apparent_q: bool
) -> tuple[Panel, list[Problem]]:
    """`residuals` are by parameter, row for row. With `apparent_q`, q is Wmax/(M·cos α)."""
    values = {name: float(f"{case[name]:.4g}") for name in PARAMETERS if _has(case, name)}
    problems = _mismatches(panel, case)
    rows = max(map(len, residuals.values()), default=0)
    table = np.full((rows, len(PARAMETERS)), np.nan)
    for column, name in enumerate(PARAMETERS):
        if name in values and name in residuals:
            table[:, column] = residuals[name]
    if kept := [name for name in PARAMETERS if name not in values]:
        labels = name_list(DECLARATIONS[name].label for name in kept)
        message = _("The model does not predict {labels}, so the panel keeps its own.")
        problems.append(Problem("not-predicted", message.format(labels=labels)))
    if not panel.seam.dip:
        if values.get("theta", 90) != 90:
            message = _("The seam is flat, so θ is 90° and not the predicted {theta:g}°.")
            problems.append(Problem("flat-theta", message.format(theta=values["theta"]), "notice"))
        values["theta"], table[:, PARAMETERS.index("theta")] = 90, np.nan

    ranges = {name: size for name, size in panel.ranges if name.removesuffix("_range") in kept}
    panel = replace(
        panel.given(**values),
        offsets=Offsets() if "s_over_H" in values else panel.offsets,
        ranges=Ranges(**ranges),
        source="predicted",
    )
    if case.get("repeated") == 2 and panel.extraction.method == "caving":
        # These parameters allow for repeated mining already.
        panel = panel.given(undermining="repeated", parameters_for="face")
    if apparent_q and values.get("q"):
        panel = _with_solved_q(panel)
        table[:, PARAMETERS.index("q")] *= panel.parameters.q / values["q"]
        problems.append(_solved_notice(panel, values["q"]))
    elif "q" in values:
        problems += _full_mining_reminder(panel)
    table = table[~np.isnan(table).all(axis=1)]
    return replace(panel, residuals=table if len(table) else None), problems


def _solved_notice(panel: Panel, observed: float) -> Problem:
    message = _(
        "The table's q is Wmax/(M·cos α). Panel {name} reaches the predicted {observed:g} "
        "with q = {q:.3f} and s/H = {offset:.3f}. Send it again if the size changes."
    )
    q, offset = panel.parameters.q, panel.parameters.s_over_H
    text = message.format(name=panel.name, observed=observed, q=q, offset=offset)
    return Problem("solved-q", text, "notice")


def _full_mining_reminder(panel: Panel) -> Iterator[Problem]:
    if 0 < (share := observed_share(panel)) < _NEARLY_FULL:
        message = _(
            "q is taken as that of full mining, of which panel {name} reaches {share:.0%}. If the "
            "table's q is Wmax/(M·cos α), tick that on the Predict page and send it again."
        )
        yield Problem("kind-of-q", message.format(name=panel.name, share=share), "notice")


def _with_solved_q(panel: Panel) -> Panel:
    """Solve for q. Where that alone would take an unheard-of q, the offset gives way too."""
    observed, offset = panel.parameters.q, panel.parameters.s_over_H

    def share(s_over_h: float) -> float:
        return observed_share(
            replace(panel, parameters=panel.parameters.changed(s_over_H=s_over_h))
        )

    least = observed / max(_USUAL_Q_UP_TO, observed)
    if offset > 0 and share(offset) < least:
        offset = (
            0 if share(0) <= least else brentq(lambda it: share(it) - least, 0, offset, xtol=1e-5)
        )
        offset = round(offset, 4)
    reached = share(offset)
    if observed > reached * (DECLARATIONS["q"].high or math.inf):
        message = _(
            "Panel {name} is too narrow for its depth to subside by the predicted {observed:g} of "
            "its thickness. Check its size, and that the prediction was made for it."
        )
        raise ProblemError("unreachable-q", message.format(name=panel.name, observed=observed))
    solved = panel.parameters.changed(q=round(observed / reached, 5), s_over_H=offset)
    return replace(panel, parameters=solved, solved_q=solved.q)


def _mismatches(panel: Panel, case: Mapping[str, float]) -> list[Problem]:
    problems = []
    for key, name in SEAM_KEYS.items():
        own = getattr(panel.seam, name)
        if _has(case, key) and not math.isclose(case[key], own, rel_tol=0.05, abs_tol=0.01):
            message = _("The prediction was made for {label} = {given:g}, but {name} has {own:g}.")
            label = _(DECLARATIONS[name].label)
            text = message.format(label=label, given=case[key], name=panel.name, own=own)
            problems.append(Problem("other-geology", text))
    return problems


def _has(case: Mapping[str, float], key: str) -> bool:
    return math.isfinite(case.get(key, math.nan))
