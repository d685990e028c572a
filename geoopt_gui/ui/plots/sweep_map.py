"""Two inputs swept."""

import html
from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from contourpy import contour_generator
from PySide6.QtCore import QRectF

from geoopt_gui.arrays import Floats
from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import Variable
from geoopt_gui.learning.parallel import one_blas_thread
from geoopt_gui.project.physics.opinions import SecondOpinion
from geoopt_gui.project.questions.overview import round_cuts
from geoopt_gui.project.questions.sweep import Sweep
from geoopt_gui.studies.study import long_title
from geoopt_gui.ui.plots.answer_plot import (
    CALM_TO_ALARMING,
    CHECK,
    LOW_TO_HIGH,
    AnswerPlot,
    class_colours,
    grade_colours,
)
from geoopt_gui.ui.plots.plot import tinted
from geoopt_gui.ui.theme import NEUTRAL
from geoopt_gui.views.numbers import number

MAP_PIXELS = 400
MOST_CONTOURS = 8
CHECK_ON_MAP = "#a0328c"


class ContourPlot(AnswerPlot):
    """The model's bands or classes, with the classical check's contours dashed over them."""

    def draw(self, sweep: Sweep) -> None:
        self.reset()
        trials, study, shape = sweep.trials, sweep.case.study, tuple(map(len, sweep.grids))
        estimate, opinion = trials.prediction.estimates[sweep.target], trials.opinion(sweep.target)
        across, up = (it.variable for it in sweep.varied)
        title = long_title(estimate.target, study)
        self.set_labels(long_title(across, study), long_title(up, study), title)
        (x, to_x), (y, to_y) = map(_pixels, (across, up), sweep.grids)

        def fine(values: Floats) -> Floats:
            """(y, x) pixels."""
            with one_blas_thread():  # waiting for its other threads would stall the window
                return to_y @ np.nan_to_num(values).reshape(shape).T @ to_x.T

        limits = sweep.case.expected(sweep.target).limits(sweep.case.thresholds)
        if estimate.probabilities is None:
            cuts = np.unique([*round_cuts(estimate.values, MOST_CONTOURS), *limits])
            hazard = sweep.case.expected(sweep.target).hazard
            colours = grade_colours(
                len(cuts) + 1, CALM_TO_ALARMING[::hazard] if hazard else LOW_TO_HIGH
            )
            bands = cuts.searchsorted(fine(estimate.values))
            self._add_contours(x, y, fine(estimate.values), cuts, NEUTRAL, "")
        else:
            colours = class_colours(estimate.target)
            bands = np.argmax([fine(share) for share in estimate.probabilities.T], axis=0)
            for colour, level in zip(colours, estimate.target.levels, strict=True):
                self.add_swatch(tinted(colour, 130), str(level))
        pixels = np.array([tinted(colour, 130).getRgb() for colour in colours], np.uint8)[bands]
        is_outside = fine(trials.outside.astype(float)) > 0.5
        grey = tinted(NEUTRAL, 70)
        pixels[is_outside] = 0.25 * pixels[is_outside] + 0.75 * np.array(grey.getRgb())
        if trials.outside.any():
            self.add_swatch(grey, _("Unlike the known cases"))
        image = pg.ImageItem(pixels, axisOrder="row-major", levels=(0, 255))
        image.setRect(QRectF(x[0], y[0], np.ptp(x), np.ptp(y)))
        image.setZValue(-10)
        self.plotItem.addItem(image)
        if opinion and not opinion.is_range and not np.isnan(opinion.low).any():
            self._add_check_contours(
                x, y, opinion, [fine(it.values) for it in opinion.findings], limits
            )
        here = np.array([[it.value] for it in sweep.varied])
        if np.isfinite(here).all():
            self.add_marks(here[0], here[1], self._scheme.text, "o", _("This case"))
        self.name_levels("bottom", across)
        self.name_levels("left", up)
        self.plotItem.setRange(xRange=x[[0, -1]], yRange=y[[0, -1]], padding=0)

    def _add_check_contours(
        self,
        x: Floats,
        y: Floats,
        opinion: SecondOpinion,
        surfaces: list[Floats],
        limits: Sequence[float],
    ) -> None:
        levels = opinion.target.levels
        for finding, surface in zip(opinion.findings, surfaces, strict=True):
            cuts = np.unique(limits) if len(limits) else round_cuts(finding.values, MOST_CONTOURS)
            texts = [f"≥ {level}" for level in levels[1:]]
            cuts = np.arange(0.5, len(texts), dtype=float) if levels else cuts
            name = _("Classical check") if len(surfaces) > 1 else finding.title
            is_named = any(label.text == html.escape(name) for _item, label in self.legend.items)
            self._add_contours(x, y, surface, cuts, CHECK, "" if is_named else name, texts)

    def _add_contours(
        self,
        x: Floats,
        y: Floats,
        surface: Floats,
        cuts: Floats,
        colour: str,
        name: str,
        texts: Sequence[str] = (),
    ) -> None:
        generator, is_check = contour_generator(x, y, surface), colour == CHECK
        for place, (cut, text) in enumerate(zip(cuts, texts or map(number, cuts), strict=True)):
            # A plateau may lie on the cut, where rounding alone would draw lines.
            lines = [np.asarray(line) for line in generator.lines(cut - 1e-9 * abs(cut))]
            if not lines:
                continue
            points = np.concatenate([[*line[::2], line[-1], (np.nan, np.nan)] for line in lines])
            across, up = points.T
            if is_check:
                self.add_curve(across, up, CHECK_ON_MAP, name, is_dashed=True)
            else:
                self._add(across, up, "", pen=pg.mkPen(colour), connect="finite", antialias=True)
            longest, name = max(lines, key=len), ""
            along = 0.62 + 0.1 * (place % 3) if is_check else 0.45  # so that labels seldom meet
            across, up = longest[int(len(longest) * along)]
            words = self.add_text(across, up, text, (0, 1) if is_check else (0.5, 0.5))
            if is_check:
                words.setColor(CHECK_ON_MAP)


def _pixels(variable: Variable, grid: Floats) -> tuple[Floats, Floats]:
    """Fine steps along an axis, and the (steps, points) weights that fill them from the grid."""
    margin = 0.499 * bool(variable.levels)
    steps = np.linspace(grid[0] - margin, grid[-1] + margin, MAP_PIXELS)
    at = steps.round() if variable.levels else steps
    return steps, np.column_stack([np.interp(at, grid, unit) for unit in np.eye(len(grid))])
