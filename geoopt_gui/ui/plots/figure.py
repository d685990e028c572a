"""A plot as a figure for print, at a chosen size, font size and resolution."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, Literal

from PySide6.QtCore import QSize
from PySide6.QtGui import QImage

from geoopt_gui.i18n import N_, _
from geoopt_gui.problems import ProblemError
from geoopt_gui.settings import Settings, setting
from geoopt_gui.ui.plots import monochrome, pictures
from geoopt_gui.ui.theme import LIGHT, Colours

MM_PER_INCH = 25.4
MOST_PIXELS = 60_000_000


class FigureSettings(Settings):
    """How a plot is to look on paper."""

    width: float = setting(
        140.0,
        N_("Width"),
        N_("A journal's column is about 85 mm wide, and its page about 170 mm."),
        low=40,
        high=420,
        unit="mm",
    )
    height: float = setting(
        90.0, N_("Height"), N_("With the axes and their labels."), low=30, high=420, unit="mm"
    )
    font_size: float = setting(
        9.0, N_("Font size"), N_("Lines and marks grow with the text."), low=5, high=24, unit="pt"
    )
    resolution: int = setting(
        300, N_("Resolution"), N_("An SVG file needs none."), low=72, high=1200, unit="dpi"
    )
    style: Literal["colour", "black"] = setting(
        "colour",
        N_("Style"),
        N_("In black and white, lines differ by their dashes and marks by their filling."),
        choices={"colour": N_("Colour"), "black": N_("Black and white")},
    )
    titled: bool = setting(
        True, N_("With its title"), N_("Journals put a caption beneath the figure instead.")
    )

    def pixels(self, per_inch: float) -> QSize:
        return QSize(*(round(it / MM_PER_INCH * per_inch) for it in (self.width, self.height)))


def figure_image(plot: Any, figure: FigureSettings) -> QImage:
    size = figure.pixels(figure.resolution)
    if size.width() * size.height() > MOST_PIXELS:
        raise ProblemError("figure-too-large", _("Lower the resolution or the size."))
    with _set_for_print(plot, figure):
        picture = pictures.image(plot, size, figure.resolution, _scheme(figure))
    if figure.style == "black":
        return picture.convertToFormat(QImage.Format.Format_Grayscale8)
    return picture


def figure_svg(plot: Any, figure: FigureSettings) -> bytes:
    with _set_for_print(plot, figure):
        drawing = pictures.svg_bytes(plot, figure.pixels(plot.logicalDpiX()), _scheme(figure))
    return monochrome.grey_svg(drawing) if figure.style == "black" else drawing


def _scheme(figure: FigureSettings) -> Colours:
    return monochrome.SCHEME if figure.style == "black" else LIGHT


@contextmanager
def _set_for_print(plot: Any, figure: FigureSettings) -> Iterator[None]:
    """The plot takes the size at which its own font, once scaled to the paper, is as asked."""
    size = figure.pixels(plot.logicalDpiX() * plot.font().pointSizeF() / figure.font_size)
    if size.expandedTo(plot.minimumSize()) != size:
        message = _("The text is too large for so small a figure. Lower the font size.")
        raise ProblemError("figure-too-small", message)
    with ExitStack() as undo:
        undo.callback(pictures.resize, plot, plot.size())
        if not figure.titled:
            undo.callback(plot.set_labels, *plot.labels)
            plot.set_labels(*plot.labels[:2])
        if figure.style == "black":
            monochrome.make_black(plot, undo)
        pictures.resize(plot, size)
        yield
