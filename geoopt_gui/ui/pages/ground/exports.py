"""The page's Export button."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QMenu, QPushButton

from geoopt_gui.export.ground.raster import write_raster
from geoopt_gui.export.ground.tables import write_ground_workbook
from geoopt_gui.ground.assessment import Assessment, View, assess
from geoopt_gui.i18n import _
from geoopt_gui.progress import Job, Progress, within
from geoopt_gui.ui import dialogs, exports
from geoopt_gui.ui.session import Session
from geoopt_gui.ui.widgets.controls import button

Write = Callable[[Assessment, Path], Job[None]]


def export_button(
    session: Session, view: Callable[[], View], quantity: Callable[[], str]
) -> QPushButton:
    """`view` and `quantity` give those that the page shows at the time."""

    def export(name_filter: str, ending: str, write: Write) -> None:
        def steps(assessing: Job[Assessment], path: Path) -> Job[None]:
            assessment = yield from within(assessing, 0, 0.8)
            yield from within(write(assessment, path), 0.8, 1)

        name = _("{name} ground movement").format(name=session.name)
        # A raster has no place for a note, so the name carries the mark.
        name += " SYNTHETIC" if session.project.site.synthetic else ""
        title = _("Export ground movement")
        job = assess(session.project.site, view(), earlier=session.assessment)
        session.export(title, name_filter, name + ending, lambda path: steps(job, path))

    def export_raster() -> None:
        key, name_filter = quantity(), f"{_('ESRI ASCII rasters')} (*.asc)"
        export(
            name_filter, f" {key}.asc", lambda assessment, path: write_raster(assessment, key, path)
        )

    widget = button(_("Export"), lambda: None)
    menu = QMenu(widget)
    menu.addAction(_("Word report…"), lambda: exports.report(session))
    menu.addAction(
        _("Contours, zones and objects as DXF…"),
        lambda: export(f"{_('DXF drawings')} (*.dxf)", ".dxf", _write_drawing),
    )
    menu.addAction(_("The map's grid as an ESRI ASCII raster…"), export_raster)
    menu.addAction(
        _("All tables as Excel…"),
        lambda: export(dialogs.workbook_filter(), ".xlsx", write_ground_workbook),
    )
    widget.setMenu(menu)
    return widget


def _write_drawing(assessment: Assessment, path: Path) -> Job[None]:
    yield Progress(0.0, _("Saving {file}").format(file=path.name))
    from geoopt_gui.export.ground.dxf import write_dxf

    yield from write_dxf(assessment, path)
