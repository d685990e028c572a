"""Which of a drawing's closed polylines are panels."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import shapely
from PySide6.QtCore import QItemSelectionModel, Qt, Signal
from PySide6.QtWidgets import QDialog, QWidget

from geoopt_gui.arrays import Floats
from geoopt_gui.i18n import _
from geoopt_gui.problems import Problem
from geoopt_gui.ui.plots.ground_plan import PlanPlot
from geoopt_gui.ui.theme import NEUTRAL, series_colour
from geoopt_gui.ui.widgets.controls import Choice, button
from geoopt_gui.ui.widgets.layout import Card, column, row
from geoopt_gui.ui.widgets.notices import Notices
from geoopt_gui.ui.widgets.table import FrameView
from geoopt_gui.ui.widgets.text import label

if TYPE_CHECKING:
    from geoopt_gui.ground.imports.drawing import Outline

_MOST_DRAWN = 2000


class OutlinePicker(QDialog):
    picked = Signal(object)

    def __init__(
        self, outlines: Sequence["Outline"], problems: Sequence[Problem], parent: QWidget
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("Pick the panels"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._all = sorted(outlines, key=lambda outline: -outline.area)
        self._shown = self._all
        layers = sorted({outline.layer for outline in outlines})
        self.layer = Choice({None: _("All layers")} | {name: name for name in layers})
        self.table, self.plot, notices = FrameView(), PlanPlot(), Notices()
        self.table.setSelectionBehavior(self.table.SelectionBehavior.SelectRows)
        self.table.setSelectionMode(self.table.SelectionMode.MultiSelection)
        self.add = button(_("Add as panels"), self._add, "primary")
        notices.show_problems(problems)
        hint = label(
            _("Click each panel, in the drawing or in the list. Ctrl+A picks them all."), "muted"
        )
        body = column(
            notices,
            (row((column(self.layer, self.table), 2), (Card("", self.plot), 3)), 1),
            row((hint, 1), button(_("Cancel"), self.reject), self.add),
        )
        body.setContentsMargins(14, 14, 14, 14)
        self.setLayout(body)
        self.resize(900, 520)
        self.layer.chosen.connect(self._list)
        self.table.selectionModel().selectionChanged.connect(self._draw)
        self.plot.scene().sigMouseClicked.connect(self._click)
        self._list()

    def _list(self) -> None:
        self._shown = [it for it in self._all if self.layer.key in (None, it.layer)]
        self.table.set_frame(
            {
                _("Drawing layer"): [it.layer for it in self._shown],
                _("Corners"): [len(it.corners) for it in self._shown],
                _("Area (ha)"): [it.area / 10_000 for it in self._shown],
            }
        )
        self._draw()
        self.plot.plotItem.autoRange()

    def _draw(self) -> None:
        chosen = [self._shown[at] for at in self.table.selected_rows()]
        self.plot.plotItem.clear()
        self.plot.add_lines(map(_ring, self._shown[:_MOST_DRAWN]), NEUTRAL)
        self.plot.add_lines(map(_ring, chosen[:_MOST_DRAWN]), series_colour(0), width=3)
        self.add.setEnabled(bool(chosen))

    def _click(self, event: Any) -> None:
        """Pick or drop the smallest outline around the click."""
        place = self.plot.plotItem.vb.mapSceneToView(event.scenePos())
        for at in reversed(range(len(self._shown))):
            if shapely.contains_xy(shapely.Polygon(self._shown[at].corners), place.x(), place.y()):
                toggle = (
                    QItemSelectionModel.SelectionFlag.Toggle
                    | QItemSelectionModel.SelectionFlag.Rows
                )
                self.table.selectionModel().select(self.table.model().index(at, 0), toggle)
                return

    def _add(self) -> None:
        corners = [self._shown[at].corners for at in self.table.selected_rows()]
        self.accept()
        self.picked.emit(corners)


def _ring(outline: "Outline") -> Floats:
    return np.array([*outline.corners, outline.corners[0]])
