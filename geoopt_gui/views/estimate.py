"""An estimate of the five parameters, and what it rests on, as tables and sentences."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from geoopt_gui.dataset.estimate.estimation import Estimation
from geoopt_gui.dataset.estimate.model_trial import model_inputs
from geoopt_gui.dataset.estimate.stations import Stations
from geoopt_gui.i18n import _, name_list, unit_caption
from geoopt_gui.learning.cases import LEAST_ROWS
from geoopt_gui.studies.study import level_words
from geoopt_gui.studies.subsidence import SUBSIDENCE
from geoopt_gui.views.ground.listing import Listing
from geoopt_gui.views.numbers import span

NOTHING = "–"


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


class ParameterText(NamedTuple):
    """One parameter of one face in words. `formula` is empty if the face has no classical value."""

    value: str
    interval: str
    formula: str
    basis: str


def parameter_text(estimation: Estimation, key: str) -> ParameterText:
    """For the first face."""
    it, unit = estimation.parameters[key], SUBSIDENCE.columns[key].unit
    if np.isnan(it.values[0]):
        return ParameterText(NOTHING, "", "", _("θ needs the seam dip α."))
    numbers = it.values[0], it.low[0], it.high[0], estimation.formulas.get(key, [np.nan])[0]
    value, low, high, formula = (
        "" if np.isnan(number) else f"{number:z.{_decimals(key)}f}{unit}" for number in numbers
    )
    if it.by_model[0]:
        basis = _("Trained model, {count} stations")
    elif it.stations > 1:
        basis = _("Typical values and {count} stations")
    else:
        basis = _("Typical values and one station") if it.stations else _("Typical values only")
    return ParameterText(value, span(low, high), formula, basis.format(count=it.stations))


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
    trial, inputs = estimation.trial, model_inputs(estimation.stations)
    if trial and trial.better:
        text = _(
            "On stations left out in turn, a trained model predicts {names} better. It takes over "
            "for a face that gives all its inputs and lies within the stations' range."
        )
        notes.append(text.format(names=_symbols(trial.better)))
    elif trial:
        notes.append(_("On stations left out in turn, a trained model did no better."))
    elif inputs and np.isnan([estimation.faces[key] for key in inputs]).any(axis=0).all():
        text = _("A trained model is tried too for a face that gives all of {names}.")
        notes.append(text.format(names=_symbols(inputs)))
    elif max(counts.values()) < LEAST_ROWS:
        notes.append(
            _("From {count} stations on, a trained model is tried too.").format(count=LEAST_ROWS)
        )
    return notes


def stations_listing(stations: Stations) -> Listing:
    """The stations that the estimate rests on, with the columns that any of them has."""
    listing = Listing()
    listing.add("name", _("Name"), list(stations.names))
    for column in (*SUBSIDENCE.targets, *SUBSIDENCE.inputs, *SUBSIDENCE.stand_ins):
        key, values = column.key, stations.values[column.key]
        known, caption = values[np.isfinite(values)], unit_caption(column.symbol, column.unit)
        if not len(known):
            continue
        if words := level_words(column):
            classes = ["" if np.isnan(it) else words[int(it) - 1] for it in values]
            listing.add(key, _(column.label), classes)
        elif column in SUBSIDENCE.targets:
            has_more_digits = not np.allclose(known, known.round(_decimals(key)))
            listing.add(key, caption, values, _decimals(key) + has_more_digits)
        else:
            listing.add(key, caption, values)
    return listing


def _decimals(key: str) -> int:
    return 1 if key == "theta" else 2


def _symbols(keys: list[str]) -> str:
    return name_list(SUBSIDENCE.columns[key].symbol for key in keys)
