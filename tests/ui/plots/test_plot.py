import gc
import math
import threading
import time
import weakref
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QSize
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from geoopt_gui.progress import CurveSegment, Progress, finish
from geoopt_gui.ui import theme
from geoopt_gui.ui.plots import pictures
from geoopt_gui.ui.plots.convergence import ErrorPlot, log_ticks
from geoopt_gui.ui.plots.plot import Plot
from geoopt_gui.ui.widgets.notices import DEMONSTRATION
from geoopt_gui.ui.worker import Worker

SIZE = QSize(320, 192)


@pytest.fixture
def plot(monkeypatch):
    monkeypatch.setattr(theme, "_current", theme.DARK)
    plot = Plot("<b>x</b> (m)", "=1+1", "<i>title</i>")
    plot.add_line([0, 1], [1, 1], name="<u>line</u>")
    plot.resize(480, 288)
    plot.show()
    yield plot
    plot.hide()


def test_a_png_is_300_dpi_on_white_with_lines_to_scale(plot, tmp_path, count_pixels):
    image = QImage.fromData(plot.picture_for(tmp_path / "plot.png"))
    assert (image.width(), round(image.dotsPerMeterX() * 0.0254)) == (1500, 300)
    assert count_pixels(image, "white", 0) > 0.8 * image.width() * image.height()
    assert count_pixels(image, theme.SERIES[0]) > 5 * 1000
    assert count_pixels(plot, theme.DARK.surface, 0) > 0.8 * 480 * 288


def test_an_svg_holds_the_users_text_as_text(plot, tmp_path):
    plot.setProperty(DEMONSTRATION, "Demonstration data, not for design")
    words = "".join(ElementTree.fromstring(plot.picture_for(tmp_path / "plot.svg")).itertext())
    for text in ("<b>x</b>", "=1+1", "<i>title</i>", "<u>line</u>", "not for design"):
        assert text in words


def test_copying(qapp, plot, count_pixels):
    plot.copy()
    assert count_pixels(qapp.clipboard().image(), theme.SERIES[0]) > 1000


def points():
    assert threading.current_thread() is threading.main_thread()
    plot = Plot()
    plot.add_points([1, 2, 3], [1000, 4000, 9000], series=1)
    return plot


def test_a_job_that_waits_for_a_drawing_can_be_shut_down(session):
    drawn = []
    session.run(pictures.rendering(lambda: drawn.append(1), id, SIZE), print)
    session.shut_down()
    QApplication.processEvents()
    assert drawn == []


@pytest.mark.parametrize("is_stopped", [False, True])
def test_only_the_windows_thread_frees_a_jobs_plot(session, qtbot, monkeypatch, is_stopped):
    freed_on, in_turn = [], pictures.on_window_thread

    def watched():
        plot = points()
        weakref.finalize(plot, lambda: freed_on.append(threading.current_thread()))
        if is_stopped:
            session.stop()
        return plot

    def lingering(work):
        result = yield from in_turn(work)
        time.sleep(0.03)
        yield Progress(0.0)
        return result

    monkeypatch.setattr(pictures, "on_window_thread", lingering)
    session.run(pictures.rendering(watched, id, SIZE), print)
    qtbot.waitUntil(lambda: not Worker.threads_alive)
    qtbot.waitUntil(lambda: gc.collect() >= 0 and bool(freed_on))
    assert freed_on == [threading.main_thread()]


def test_a_job_renders_the_same_with_and_without_a_worker(session, idle, count_pixels):
    results = []
    session.run(pictures.rendering(points, id, SIZE), results.append)
    idle()
    assert results == [finish(pictures.rendering(points, id, SIZE))]
    image = results[0]
    assert (image.width(), image.height()) == (1000, 600)
    assert count_pixels(image, theme.SERIES[1], 70) > 3 * 300


def test_the_live_range_only_widens_and_survives_zero():
    plot, ranges = ErrorPlot("bp"), []
    plot.begin([], 10)
    for error in [0.5, 0.4, 0.02, 0.3, 0.0]:
        plot.add(CurveSegment("q", "bp", 0, [error]))
        plot.redraw()
        ranges.append(plot.viewRange()[1])
    lows, highs = zip(*ranges, strict=True)
    assert list(lows) == sorted(lows, reverse=True) and list(highs) == sorted(highs)
    assert -0.6 < lows[1] < math.log10(0.4) and -15 < lows[4] <= -12


@pytest.mark.parametrize(("low", "high"), [(0.31, 0.39), (0.8, 1.3), (0.011, 0.9), (1e-9, 1)])
def test_any_range_of_errors_has_round_ticks_within_it(low, high):
    ticks = log_ticks(math.log10(low), math.log10(high))
    assert 4 <= len(ticks) <= 10
    for place, text in ticks:
        assert low * 0.999 < 10**place < high * 1.001
        assert "10⁻" in text or float(text) == pytest.approx(10**place)
