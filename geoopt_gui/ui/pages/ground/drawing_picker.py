"""What each layer of a drawing is, and which of its outlines are faces."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyqtgraph as pg
import shapely
from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QDialog, QHeaderView, QWidget

from geoopt_gui.ground.imports.drawing.contents import LayerContents, contents_of, suggested_uses
from geoopt_gui.ground.imports.drawing.dxf import read_drawing
from geoopt_gui.ground.imports.drawing.faces import DrawnFace
from geoopt_gui.ground.imports.drawing.layers import DRAWING_UNITS, USES, Drawing, Use
from geoopt_gui.ground.imports.drawing.outlines import long_side
from geoopt_gui.ground.protected import positions_of
from geoopt_gui.i18n import _
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.progress import Job
from geoopt_gui.ui.latest import Latest
from geoopt_gui.ui.pages.ground.inputs import CHOICES, ChoiceCells
from geoopt_gui.ui.plots.ground_plan import PlanPlot
from geoopt_gui.ui.session import Session
from geoopt_gui.ui.theme import NEUTRAL, series_colour
from geoopt_gui.ui.widgets.controls import Choice, button
from geoopt_gui.ui.widgets.layout import STRETCH, column, framed, holder, row, scrolling
from geoopt_gui.ui.widgets.notices import Notices
from geoopt_gui.ui.widgets.table_view import Index, TableView
from geoopt_gui.ui.widgets.text import label, tooltip

_ENCODINGS = ("gb18030", "big5", "utf-8", "cp1252", "cp1251", "shift_jis")
_MOST_NAMES = 60
_USE = 1


class _Preview(NamedTuple):
    """A drawing, the use of each of its layers, and what they then hold."""

    drawing: Drawing
    uses: dict[str, Use]
    contents: LayerContents


class DrawingPicker(QDialog):
    """Shows a drawing with a suggested use for each layer. `picked` gives a site and problems."""

    picked = Signal(object, object)

    def __init__(self, session: Session, path: Path, drawing: Drawing, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("What is on each layer of {file}?").format(file=path.name))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._path, self._drawing, self._contents = path, drawing, LayerContents()
        self._uses: dict[str, Use] = {}
        self._ticks: dict[bytes, bool] = {}
        self._is_filling = False
        self._latest: Latest[_Preview] = Latest(session, "drawing", self)
        self._latest.ready.connect(self._show)
        self._latest.failed.connect(self._fail)
        self.finished.connect(self._latest.forget)

        self.layers, self._layer_rows = _table(_("Drawing layer"), _("Holds"), _("Found"))
        self.layers.setItemDelegate(ChoiceCells(self.layers))
        self.layers.clicked.connect(self._open_choice)
        self._layer_rows.itemChanged.connect(self._take_use)
        self.faces, self._face_rows = _table(_("Face"), _("Drawing layer"), _("Size (m)"))
        self._face_rows.itemChanged.connect(self._take_tick)
        self.unit = Choice({unit: unit for unit in DRAWING_UNITS})
        self.encoding = Choice({None: _("As detected")} | {name: name for name in _ENCODINGS})
        self.unit.chosen.connect(self._read_again)
        self.encoding.chosen.connect(lambda: self._read_again(self._unit))
        self._unit: str | None = None
        self.plot, self.notices, self.summary = PlanPlot(), Notices(), label()
        self.plot.scene().sigMouseClicked.connect(self._click)
        self.add = button(_("Add to the plan"), self._add, "primary")
        self.add.setDefault(True)
        self._lay_out()
        self.add.setEnabled(False)
        # Once the dialog has opened, since the job would slow that.
        QTimer.singleShot(0, self, lambda: self._ask(_preview(drawing, {})))

    @property
    def chosen(self) -> list[DrawnFace]:
        return [it for it in self._contents.faces if self._ticks.get(it.outline.wkb, not it.doubt)]

    def _lay_out(self) -> None:
        messages = self._messages = scrolling(holder(column(self.notices, STRETCH)))
        messages.setFixedHeight(6 * self.fontMetrics().height())
        settings = row(
            label(_("Drawing unit"), wrap=False),
            self.unit,
            label(_("Code page"), wrap=False),
            self.encoding,
            STRETCH,
        )
        hint = label(_("Click a face in the drawing to take it or leave it out."), "muted")
        body = column(
            (
                row(
                    (column((self.layers, 3), (self.faces, 2)), 2),
                    (column(settings, (framed(self.plot), 1), hint, messages, gap=6), 3),
                ),
                1,
            ),
            row((self.summary, 1), button(_("Cancel"), self.reject), self.add),
        )
        body.setContentsMargins(14, 14, 14, 14)
        self.setLayout(body)
        self.resize(self.screen().availableSize().boundedTo(QSize(1220, 720)) - QSize(40, 50))

    def _ask(self, job: Job[_Preview]) -> None:
        self.add.setEnabled(False)
        self.summary.setText(_("Finding outlines"))
        self._latest.ask(object(), job)

    def _read_again(self, unit: str | None) -> None:
        self._unit = unit
        self._ask(_preview_of_file(self._path, self.encoding.key, unit, dict(self._uses)))

    def _open_choice(self, index: Index) -> None:
        if index.column() == _USE:
            self.layers.edit(index)

    def _take_use(self, item: QStandardItem) -> None:
        if not self._is_filling:
            name = item.index().siblingAtColumn(0).data()
            self._uses[name] = item.data(Qt.ItemDataRole.EditRole)
            self._ask(_preview(self._drawing, dict(self._uses)))

    def _take_tick(self, item: QStandardItem) -> None:
        if not self._is_filling:
            face = self._contents.faces[item.row()]
            self._ticks[face.outline.wkb] = item.checkState() == Qt.CheckState.Checked
            self._draw()

    def _click(self, event: Any) -> None:
        """Take or leave the smallest face around the click."""
        place, faces = self.plot.plotItem.vb.mapSceneToView(event.scenePos()), self._contents.faces
        around = [it for it in faces if shapely.contains_xy(it.outline, place.x(), place.y())]
        if around:
            face = min(around, key=lambda it: it.outline.area)
            self._face_rows.item(faces.index(face)).setCheckState(_tick(face not in self.chosen))

    def _show(self, preview: _Preview) -> None:
        is_new = preview.drawing is not self._drawing or not self._layer_rows.rowCount()
        self._drawing, uses, self._contents = preview
        self._is_filling = True
        self._list_layers(uses, is_new)
        self._list_faces()
        self._is_filling = False
        for table in (self.layers, self.faces):
            table.resizeColumnToContents(1)
            table.resizeColumnToContents(2)
        self.unit.set_key(self._drawing.unit)
        self._say(self._contents.problems)
        self._draw(zoom=is_new)

    def _say(self, problems: list[Problem]) -> None:
        self.notices.show_problems(problems)
        self._messages.setVisible(bool(problems))

    def _fail(self, problem: Problem) -> None:
        self._say([problem])
        self.summary.setText("")

    def _list_layers(self, uses: dict[str, Use], is_new: bool) -> None:
        rows, options = self._layer_rows, [(use, _(text)) for use, text in USES.items()]
        if is_new:
            rows.setRowCount(0)
            for name in sorted(uses, key=lambda name: list(USES).index(uses[name])):
                use = QStandardItem(uses[name])
                use.setData(options, CHOICES)
                rows.appendRow([_cell(name), use, _cell("")])
        for at in range(rows.rowCount()):
            rows.item(at, 2).setText(str(self._contents.counts.get(rows.item(at).text(), "")))

    def _list_faces(self) -> None:
        self._face_rows.setRowCount(0)
        chosen = self.chosen
        for face in self._contents.faces:
            name = _cell(f"{face.panel.name} ({face.doubt})" if face.doubt else face.panel.name)
            name.setCheckable(True)
            name.setCheckState(_tick(face in chosen))
            size = "{1:,.0f} × {2:,.0f}".format(*long_side(face.outline))
            self._face_rows.appendRow([name, _cell(face.layer), _cell(size)])

    def _draw(self, zoom: bool = False) -> None:
        plot, contents, chosen = self.plot, self._contents, self.chosen
        plot.reset()
        plot.plotItem.disableAutoRange()
        plot.add_lines((layer.strokes for layer in contents.base), pg.mkColor(NEUTRAL + "70"))
        rings = {it: shapely.get_coordinates(it.outline) for it in contents.faces}
        left_out = (ring for it, ring in rings.items() if it not in chosen)
        plot.add_lines(left_out, series_colour(0), style=Qt.PenStyle.DashLine)
        footprints = (it.footprint or (it.position,) for it in contents.buildings)
        items = [
            plot.add_lines((rings[it] for it in chosen), series_colour(0), width=2),
            plot.add_lines((np.array([*it, it[0]]) for it in footprints), series_colour(3)),
            plot.add_lines((np.array(it.vertices) for it in contents.lines), series_colour(2)),
        ]
        if contents.towers:
            east, north = positions_of(contents.towers).T
            plot.add_points(east, north, series=4)
        if len(chosen) <= _MOST_NAMES:
            plot.add_labels(
                (it.outline.point_on_surface().coords[0], it.panel.name) for it in chosen
            )
        if zoom:
            # To the faces, or else to the objects, since a base map may reach much further.
            objects = items if contents.buildings or contents.lines else None
            plot.plotItem.autoRange(items=items[:1] if chosen else objects, padding=0.1)
        counts = [len(it) for it in (chosen, contents.buildings, contents.lines, contents.towers)]
        text = _("Faces: {0}. Buildings: {1}. Lines: {2}. Towers: {3}.")
        self.summary.setText(text.format(*counts))
        self.add.setEnabled(any(counts) or bool(contents.base))

    def _add(self) -> None:
        try:
            site = self._contents.site(self.chosen)
        except ProblemError as error:
            self._say(list(dict.fromkeys([error.problem, *self._contents.problems])))
            return
        # The list of faces has shown those in doubt, and the user has settled them.
        problems = [it for it in self._contents.problems if it.code != "doubted-outlines"]
        self.accept()
        self.picked.emit(site, {"drawing": problems})


def _preview(drawing: Drawing, chosen: dict[str, Use]) -> Job[_Preview]:
    uses = {name: chosen.get(name, use) for name, use in suggested_uses(drawing).items()}
    return _Preview(drawing, uses, (yield from contents_of(drawing, uses)))


def _preview_of_file(
    path: Path, encoding: str | None, unit: str | None, chosen: dict[str, Use]
) -> Job[_Preview]:
    drawing = yield from read_drawing(path, encoding, unit)
    return (yield from _preview(drawing, chosen))


def _table(*headers: str) -> tuple[TableView, QStandardItemModel]:
    view = TableView()
    model = QStandardItemModel(0, len(headers), view)
    model.setHorizontalHeaderLabels(list(headers))
    view.setModel(model)
    view.verticalHeader().hide()
    view.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
    view.horizontalHeader().setResizeContentsPrecision(30)
    view.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    return view, model


def _cell(text: str) -> QStandardItem:
    item = QStandardItem(text)
    item.setEditable(False)
    item.setToolTip(tooltip(text))
    return item


def _tick(is_ticked: bool) -> Qt.CheckState:
    return Qt.CheckState.Checked if is_ticked else Qt.CheckState.Unchecked
