"""An estimate of the five parameters, and what it rests on, as tables and sentences."""

from typing import Any

import numpy as np
import pandas as pd

from geoopt_gui.dataset.estimate.estimation import Estimation, ParameterEstimate
from geoopt_gui.dataset.estimate.stations import Stations
from geoopt_gui.i18n import _, name_list, unit_caption
from geoopt_gui.learning.cases import LEAST_ROWS
from geoopt_gui.studies.study import level_words
from geoopt_gui.studies.subsidence import SUBSIDENCE


def estimate_frame(estimation: Estimation, suffix: str = "") -> pd.DataFrame:
    """Under the names that programs use. A `suffix` follows each parameter's key."""
    columns: dict[str, Any] = {}
    for key, it in estimation.parameters.items():
        name = key + suffix
        columns |= {name: it.values, f"{name}_low": it.low, f"{name}_high": it.high}
    for key, it in estimation.parameters.items():
        pooled = "stations" if it.stations else "prior"
        columns[f"{key}_basis"] = np.where(it.by_model, "model", pooled)
    if np.isfinite(estimation.faces["P"]).any():
        columns |= {f"{key}_formula": values for key, values in estimation.formulas.items()}
    return pd.DataFrame(columns)


def basis_of(estimate: ParameterEstimate, row: int) -> str:
    if estimate.by_model[row]:
        return _("Trained model, {count} stations").format(count=estimate.stations)
    if not estimate.stations:
        return _("Typical values only")
    if estimate.stations == 1:
        return _("Typical values and one station")
    return _("Typical values and {count} stations").format(count=estimate.stations)


def basis_notes(estimation: Estimation) -> list[str]:
    """What the numbers rest on, in plain words."""
    counts = {key: it.stations for key, it in estimation.parameters.items()}
    if not any(counts.values()):
        return [
            _(
                "No station is used. The values are typical for the overburden, from ranges that "
                "are unconfirmed, and the intervals are wider than those ranges."
            )
        ]
    notes = [
        _(
            "The estimate starts from unconfirmed typical ranges for the overburden. Your stations "
            "pull it toward their own level, and those most like the face pull hardest."
        )
    ]
    if unmeasured := [key for key, count in counts.items() if not count]:
        notes.append(_("No station gives {names}.").format(names=_symbols(unmeasured)))
    contest = estimation.contest
    if contest.won_by_model:
        text = _(
            "On stations left out in turn, a trained model predicts {names} better. It takes over "
            "for a face that gives all its inputs and lies within the stations' range."
        )
        notes.append(text.format(names=_symbols(contest.won_by_model)))
    elif contest.errors:
        notes.append(_("On stations left out in turn, a trained model did no better."))
    elif max(counts.values()) < LEAST_ROWS:
        notes.append(
            _("From {count} stations on, a trained model is tried too.").format(count=LEAST_ROWS)
        )
    return notes


def stations_table(stations: Stations) -> dict[str, Any]:
    """The stations that the estimate rests on, with the columns that any of them has."""
    table: dict[str, Any] = {_("Name"): list(stations.names)}
    for column in (*SUBSIDENCE.targets, *SUBSIDENCE.inputs, *SUBSIDENCE.stand_ins):
        values, words = stations.values[column.key], level_words(column)
        if np.isfinite(values).any() and words:
            table[_(column.label)] = ["" if np.isnan(it) else words[int(it) - 1] for it in values]
        elif np.isfinite(values).any():
            table[unit_caption(column.symbol, column.unit)] = values
    return table


def _symbols(keys: list[str]) -> str:
    return name_list(SUBSIDENCE.columns[key].symbol for key in keys)
