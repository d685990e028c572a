"""Format 1 had one model, which read new cases through the project's study and table."""

from typing import Any

import numpy as np

from geoopt_gui.i18n import _


def name_the_model(project: dict[str, Any], _arrays: list[np.ndarray]) -> None:
    trained, dataset = project.pop("model"), project["dataset"] or {}
    project |= {"models": [], "chosen_id": 0, "size_searches": [], "searched": ""}
    if trained is None:
        return
    edited = project["thresholds"] if project["study"] == "seismic" else {}
    model = {
        "trained": trained,
        "study": project["study"],
        "roles": dataset.get("roles", []),
        "options": dataset.get("options", []),
        "thresholds": {key: rows for key, rows in edited.items() if key == "seismic_grades"},
        "name": _("Model {number}").format(number=1),
        "id": 1,
    }
    project |= {"models": [model], "chosen_id": 1}
