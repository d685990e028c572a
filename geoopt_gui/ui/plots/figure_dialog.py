"""The dialog in which a plot is set up as a figure and saved."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QApplication, QDialog, QLabel

from geoopt_gui.files import replacing
from geoopt_gui.i18n import _
from geoopt_gui.problems import ProblemError
from geoopt_gui.ui import dialogs
from geoopt_gui.ui.forms import SettingsForm
from geoopt_gui.ui.plots.figure import FigureSettings, figure_image, figure_svg
from geoopt_gui.ui.plots.pictures import encode_png
from geoopt_gui.ui.preferences import preference, preferences
from geoopt_gui.ui.widgets.controls import button
from geoopt_gui.ui.widgets.layout import STRETCH, column, row
from geoopt_gui.ui.widgets.text import label

PREVIEW = QSize(560, 400)
PREVIEW_DPI = 150


class FigureDialog(QDialog):
    """A figure's settings beside its preview. They are remembered, so that figures match."""

    def __init__(self, plot: Any) -> None:
        super().__init__(plot.window())
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(_("Save as a figure"))
        self._plot = plot
        plot.destroyed.connect(self.reject)
        self.form = SettingsForm(_remembered(), omit=["height"] if plot.is_square else [])
        self.form.setFixedWidth(260)
        self.preview, self.note = QLabel(alignment=Qt.AlignmentFlag.AlignCenter), label()
        self.preview.setFixedSize(PREVIEW)
        self.copy = button(_("Copy"), lambda: self._finish(self._copy))
        self.png = button(_("Save as PNG…"), lambda: self._save("png"), "primary")
        self.svg = button(_("Save as SVG…"), lambda: self._save("svg"))
        buttons = self.png, self.svg, self.copy, button(_("Cancel"), self.reject)
        settings = column(self.form, self.note, STRETCH)
        layout = column(row(settings, self.preview, gap=16), row(STRETCH, *buttons))
        layout.setContentsMargins(14, 14, 14, 14)
        self.setLayout(layout)
        self.form.edited.connect(self._show_preview)
        self._show_preview()

    @property
    def figure(self) -> FigureSettings:
        figure = self.form.settings
        return figure.changed(height=figure.width) if self._plot.is_square else figure

    def _show_preview(self) -> None:
        try:
            picture = figure_image(self._plot, self.figure.changed(resolution=PREVIEW_DPI))
        except ProblemError as error:
            self.preview.clear()
            self.note.setText(str(error.problem))
            return
        ratio, smooth = self.devicePixelRatioF(), Qt.TransformationMode.SmoothTransformation
        picture = picture.scaled(PREVIEW * ratio, Qt.AspectRatioMode.KeepAspectRatio, smooth)
        picture.setDevicePixelRatio(ratio)
        self.preview.setPixmap(QPixmap.fromImage(picture))
        size, text = self.figure.pixels(self.figure.resolution), _("{width} × {height} pixels")
        self.note.setText(text.format(width=size.width(), height=size.height()))

    def _copy(self) -> bool:
        QApplication.clipboard().setImage(figure_image(self._plot, self.figure))
        return True

    def _save(self, suffix: str) -> None:
        self._finish(lambda: ask_and_save(suffix, self._content))

    def _content(self, path: Path) -> bytes:
        if path.suffix.lower() == ".svg":
            return figure_svg(self._plot, self.figure)
        return encode_png(figure_image(self._plot, self.figure))

    def _finish(self, act: Callable[[], bool]) -> None:
        try:
            if not self.form.errors and act():
                preferences().setValue("figure", self.form.settings.model_dump_json())
                self.accept()
        except ProblemError as error:
            self.note.setText(str(error.problem))


def ask_and_save(suffix: str, content_for: Callable[[Path], bytes]) -> bool:
    """Return whether the picture was saved."""
    title, name_filter = _("Save the plot"), f"{suffix.upper()} (*.{suffix})"
    path = dialogs.file_to_save(title, name_filter, f"{_('plot')}.{suffix}")
    while path:
        content = content_for(path)
        try:
            with replacing(path) as temporary:
                temporary.write_bytes(content)
            return True
        except ProblemError as error:
            path = dialogs.another_try(error.problem, path, title, name_filter)
    return False


def _remembered() -> FigureSettings:
    with suppress(ValidationError):
        return FigureSettings.model_validate_json(preference("figure"))
    return FigureSettings()
