"""A `Listing` in a table of the window."""

import re

from geoopt_gui.ui.widgets.table import FrameView
from geoopt_gui.views.ground.listing import Listing

_BREAK = re.compile(r"(?<=,) |(?<=，)| (?=[(≥])")


def show_listing(view: FrameView, listing: Listing, wrap_headers: bool = False) -> None:
    headers = {
        key: _BREAK.sub("\n", header) if wrap_headers else header
        for key, header in listing.headers.items()
    }
    formats = {headers[key]: f"{{:z.{places}f}}".format for key, places in listing.decimals.items()}
    formats |= {headers[key]: "{:.0%}".format for key in listing.shares}
    view.set_frame({headers[key]: values for key, values in listing.columns.items()}, formats)
    view.flag_rows(listing.alarming)
