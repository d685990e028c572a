"""Format 1 kept one survey of one date as arrays. It becomes a station with a field book."""

from typing import Any

import numpy as np

_HEADERS = ("W (mm)", "U_east (mm)", "U_north (mm)", "U (mm)")


def keep_the_survey_as_a_station(project: dict[str, Any], arrays: list[np.ndarray]) -> None:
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
