"""The user's folder for GeoOpt's own files. It needs no Qt, whose failure must be logged there."""

import os
from pathlib import Path

from platformdirs import user_data_path


def data_folder() -> Path:
    """Holds the preferences, the log and unsaved work. `GEOOPT_HOME` puts it elsewhere."""
    return Path(os.environ.get("GEOOPT_HOME") or user_data_path("GeoOpt", appauthor=False))
