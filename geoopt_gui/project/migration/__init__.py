"""Bringing the document of an earlier format up to date, one format at a time."""

from collections.abc import Callable
from typing import Any

import numpy as np

from geoopt_gui.project.migration.model import name_the_model, store_heads_and_scores
from geoopt_gui.project.migration.site import keep_the_survey_as_a_station, list_the_stand_ins

Step = Callable[[dict[str, Any], list[np.ndarray]], None]

STEPS: dict[int, tuple[Step, ...]] = {
    1: (
        store_heads_and_scores,
        name_the_model,
        list_the_stand_ins,
        keep_the_survey_as_a_station,
    )
}
"""By the format that they start from. Each changes the project's JSON and its arrays in place."""

FORMAT_VERSION = max(STEPS) + 1


def migrate(project: dict[str, Any], arrays: list[np.ndarray], version: int) -> None:
    for each in range(version, FORMAT_VERSION):
        for step in STEPS[each]:
            step(project, arrays)
