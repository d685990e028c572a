"""Tables whose headers may repeat, as a user's own may repeat ours."""

from typing import Any

import pandas as pd

from geoopt_gui.i18n import _

Columns = list[tuple[str, Any]]
"""Each column's header and values."""


def frame_of(columns: Columns) -> pd.DataFrame:
    frame = pd.DataFrame(dict(enumerate(values for _header, values in columns)))
    return frame.set_axis([header for header, _values in columns], axis=1)


def interval_columns(name: str, low: Any, high: Any) -> Columns:
    return [(_("{name}, from").format(name=name), low), (_("{name}, to").format(name=name), high)]
