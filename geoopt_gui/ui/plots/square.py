"""Plots that are read against their diagonal."""

from PySide6.QtCore import QRectF, QSizeF

from geoopt_gui.ui.plots.plot import Plot


class SquarePlot(Plot):
    """A plot whose axes are equally long, in the middle of its widget."""

    is_square = True

    def __init__(self) -> None:
        super().__init__()
        # The room that the axes' labels take is known only once they have been painted.
        self.scene().sigPrepareForPaint.connect(self._square_up)

    def _square_up(self) -> None:
        item, room = self.plotItem, QRectF(self.rect())
        item.layout.activate()
        around = item.size() - item.vb.size()
        side = min(room.width() - around.width(), room.height() - around.height())
        square = QRectF(room.topLeft(), around + QSizeF(side, side))
        square.moveCenter(room.center())
        item.setGeometry(square)
        item.layout.activate()
