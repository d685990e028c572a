"""Format 1 marked a whole panel as assumed, without saying which of its values were stand-ins."""

from typing import Any

import numpy as np

from geoopt_gui.ground.panel import PARAMETERS


def list_the_stand_ins(project: dict[str, Any], _arrays: list[np.ndarray]) -> None:
    for panel in project["site"]["panels"]:
        if panel["source"] == "assumed":
            panel["source"] = "typed"
            panel["stand_ins"] = ["depth", "thickness", "dip", "strike_azimuth", *PARAMETERS]
