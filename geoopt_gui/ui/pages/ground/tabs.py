"""What the tabs that show an assessment share."""

import re
from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QLineEdit

from geoopt_gui.ground.site import Site
from geoopt_gui.i18n import _
from geoopt_gui.ui.session import Session
from geoopt_gui.ui.widgets.table import FrameView
from geoopt_gui.views.ground.listing import Listing

_BREAK = re.compile(r"(?<=,) |(?<=，)| (?=[(≥])")


class RowsBox(QLineEdit):
    """A box whose text, on Enter, changes the rows of the site that are selected in a table."""

    def __init__(
        self,
        session: Session,
        table: FrameView,
        hint: str,
        change: Callable[[Site, list[int], str], Site],
    ) -> None:
        super().__init__(placeholderText=hint)
        self._session, self._table, self._change = session, table, change
        self.setAccessibleName(hint)
        self.setFixedWidth(self.fontMetrics().horizontalAdvance(hint) + 30)
        self.returnPressed.connect(self._apply)

    def _apply(self) -> None:
        if rows := self._table.selected_rows():
            edit_site(self._session, lambda site: self._change(site, rows, self.text()))
            self.clear()
        else:
            self._session.inform(_("Select rows in the table first."))


def edit_site(session: Session, change: Callable[[Site], Site]) -> None:
    session.edit(lambda project: replace(project, site=change(project.site)))


def show_listing(view: FrameView, listing: Listing, wrap_headers: bool = False) -> None:
    headers = {
        key: _BREAK.sub("\n", header) if wrap_headers else header
        for key, header in listing.headers.items()
    }
    formats = {headers[key]: f"{{:z.{places}f}}".format for key, places in listing.decimals.items()}
    formats |= {headers[key]: "{:.0%}".format for key in listing.shares}
    view.set_frame({headers[key]: values for key, values in listing.columns.items()}, formats)
    view.flag_rows(listing.alarming)
