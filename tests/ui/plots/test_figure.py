from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtGui import QColor, QImage

from geoopt_gui.problems import ProblemError
from geoopt_gui.ui.plots.figure import FigureSettings, figure_image, figure_svg
from geoopt_gui.ui.plots.figure_dialog import FigureDialog
from geoopt_gui.ui.plots.fit import AgreementPlot
from geoopt_gui.ui.plots.plot import Plot

SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture
def plot():
    plot = Plot("x", "y", "A title")
    for series in range(3):
        plot.add_line([0, 1], [series, series], series, f"line {series}")
        plot.add_points([0.5], [series + 0.5], series)
    plot.resize(480, 288)
    plot.show()
    yield plot
    plot.hide()
    plot.deleteLater()


@pytest.mark.parametrize(("width", "points"), [(85, 7.5), (170, 12)])
def test_a_figure_has_the_size_and_the_font_that_were_asked_for(plot, width, points):
    figure = FigureSettings(width=width, height=80, font_size=points, resolution=254)
    image = figure_image(plot, figure)
    assert (image.width(), image.height(), image.dotsPerMeterX()) == (10 * width, 800, 10_000)

    root = ElementTree.fromstring(figure_svg(plot, figure))
    millimetres = float(root.get("width").removesuffix("mm"))
    assert millimetres == pytest.approx(width, abs=0.2)
    size = next(
        float(it.get("font-size")) for it in root.iter(f"{SVG}text") if it.text.strip() == "x"
    )
    scale = millimetres / float(root.get("viewBox").split()[2])
    assert size * scale / 25.4 * 72 == pytest.approx(points, rel=0.02)


def test_black_and_white_tells_lines_apart_and_leaves_the_plot_as_it_was(plot):
    figure_image(plot, FigureSettings())  # its axes settle on their widths
    before, figure = plot.grab().toImage(), FigureSettings(style="black", titled=False)
    assert figure_image(plot, figure).allGray()
    root = ElementTree.fromstring(figure_svg(plot, figure))
    paints = {it.get(key) for it in root.iter() for key in ("fill", "stroke")} - {None, "none"}
    assert all(QColor(paint).saturation() == 0 for paint in paints)
    assert len({it.get("stroke-dasharray") for it in root.iter()} - {None}) == 2
    assert "A title" not in "".join(root.itertext())
    assert plot.grab().toImage() == before


def test_text_that_cannot_fit_is_refused(plot):
    with pytest.raises(ProblemError, match="font size"):
        figure_image(plot, FigureSettings(width=40, font_size=24))


def test_the_dialog_saves_and_remembers(plot, user, tmp_path, type_into):
    dialog = FigureDialog(plot)
    type_into(dialog.form.editors["width"], "12.7 cm")
    user.files.append(tmp_path / "figure.png")
    dialog.png.click()
    assert QImage(tmp_path / "figure.png").width() == 1500
    assert FigureDialog(plot).figure.width == 127


@pytest.mark.parametrize("size", [(600, 300), (300, 500)])
def test_measured_against_predicted_is_square(make_project, size):
    cases, plot = make_project(trained=False).dataset.cases, AgreementPlot()
    plot.draw(cases, 0, cases.y[:, 0] + np.linspace(-1, 1, len(cases)))
    plot.resize(*size)
    plot.show()
    plot.grab()
    plot.grab()
    plot.hide()
    plot.deleteLater()
    assert plot.plotItem.vb.width() == pytest.approx(plot.plotItem.vb.height(), abs=3)
