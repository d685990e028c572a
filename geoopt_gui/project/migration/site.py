"""Bringing the mine of format 1 up to date."""

from typing import Any

import numpy as np

from geoopt_gui.ground.panel import PARAMETERS

_HEADERS = ("W (mm)", "U_east (mm)", "U_north (mm)", "U (mm)")


def list_the_stand_ins(project: dict[str, Any], _arrays: list[np.ndarray]) -> None:
    """Format 1 marked a whole panel as assumed, and not which of its values."""
    for panel in project["site"]["panels"]:
        if panel["source"] == "assumed":
            panel["source"] = "typed"
            panel["stand_ins"] = ["depth", "thickness", "dip", "strike_azimuth", *PARAMETERS]


def keep_the_survey_as_a_station(project: dict[str, Any], arrays: list[np.ndarray]) -> None:
    """Format 1 kept one survey of one date as arrays. It becomes a station with a field book."""
    site = project["site"]
    survey, line, bounds = site.pop("survey"), site.pop("line"), site.pop("bounds")
    if survey is None:
        return
    has_positions = survey["positions"] is not None
    places = arrays[survey["positions" if has_positions else "distances"]]
    numbers = np.column_stack([places, arrays[survey["measured"]]])
    cells = np.where(np.isnan(numbers), np.array(None), numbers).tolist()
    headers = ["name", *(("east", "north") if has_positions else ("distance",)), *_HEADERS]
    rows = [headers, *([name, *row] for name, row in zip(survey["names"], cells, strict=True))]
    site["stations"] = [
        {
            "name": "Survey",
            "book": [{"name": "", "rows": rows}],
            "synthetic": survey["synthetic"],
            "choices": {"placements": {"": line}, "bounds": bounds},
        }
    ]
