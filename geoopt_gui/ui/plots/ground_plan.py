"""A plan to one scale, which the map and the drawing's preview build on."""

import html
from collections.abc import Iterable, Sequence
from typing import Any

import pyqtgraph as pg

from geoopt_gui.arrays import Floats, joined_lines
from geoopt_gui.i18n import _
from geoopt_gui.ui.plots.plot import Plot, tinted
from geoopt_gui.ui.theme import Colours


class PlanPlot(Plot):
    """East against north to one scale, with coordinates written in full and a north arrow."""

    def __init__(self) -> None:
        self._north = pg.LabelItem()
        self._inked: list[tuple[pg.PlotCurveItem, float]] = []
        super().__init__(_("East (m)"), _("North (m)"), zoomable=True)
        self.plotItem.setAspectLocked()
        for side in ("left", "bottom"):
            self.plotItem.getAxis(side).tickStrings = _in_full
        self._north.setParentItem(self.plotItem.vb)
        self._north.anchor((0, 0), (0, 0), (6, 2))

    def add_lines(self, lines: Iterable[Floats], colour: Any, **pen: Any) -> pg.PlotCurveItem:
        east, north = joined_lines(lines).T
        item = pg.PlotCurveItem(
            east, north, pen=pg.mkPen(colour, **pen), connect="finite", antialias=len(east) < 20_000
        )
        self.plotItem.addItem(item)
        return item

    def add_inked(self, lines: Iterable[Floats], width: float) -> pg.PlotCurveItem:
        """Add lines in the colour of text, which they keep in every scheme."""
        self._inked.append((self.add_lines(lines, self._scheme.text, width=width), width))
        return self._inked[-1][0]

    def add_name(self, place: Any, text: str, anchor: tuple[float, float] = (0.5, 0.5)) -> Any:
        item = self.add_text(place[0], place[1], text, anchor)
        item.textItem.document().setDocumentMargin(1)
        return item

    def recolour(self, scheme: Colours) -> None:
        super().recolour(scheme)
        letter = html.escape(_("N"))
        self._north.setText(f"<center>▲<br><b>{letter}</b></center>", color=scheme.text)
        for item, width in self._inked:
            item.setPen(scheme.text, width=width)
        backing = tinted(scheme.surface, 170)
        for name in self._texts:
            name.fill = pg.mkBrush(backing)


def _in_full(values: Sequence[float], scale: float, spacing: float) -> list[str]:
    return [f"{value:.{0 if spacing >= 1 else 2}f}" for value in values]
