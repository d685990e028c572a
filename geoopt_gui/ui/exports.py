"""File > Export."""

from pathlib import Path

from geoopt_gui.ground.surveys.station import Station
from geoopt_gui.i18n import _
from geoopt_gui.progress import Job, Progress
from geoopt_gui.ui.dialogs import workbook_filter
from geoopt_gui.ui.report_dialog import ReportDialog
from geoopt_gui.ui.session import Session
from geoopt_gui.views.report import STATION_REPORT, chapters_offered


def workbook(session: Session) -> None:
    project = session.project

    def write(path: Path) -> Job[None]:
        yield Progress(0.0, _("Saving {file}").format(file=path.name))
        from geoopt_gui.api.export import export_workbook

        yield from export_workbook(project, path)

    name = _("{name} results").format(name=session.name)
    session.export(_("Export an Excel workbook"), workbook_filter(), f"{name}.xlsx", write)


def report(session: Session, station: Station | None = None) -> None:
    """On the project, or on one station. What is typed stays, even if no report is written."""
    chapters = STATION_REPORT if station else chapters_offered(session.project)
    dialog = ReportDialog(session.project.report, chapters)
    is_wanted = dialog.exec()
    session.update(report=dialog.choices)
    dialog.deleteLater()
    project, assessment = session.project, session.assessment

    def write(path: Path) -> Job[None]:
        yield Progress(0.0, _("Saving {file}").format(file=path.name))
        from geoopt_gui.api.export import export_report, export_station_report
        from geoopt_gui.ui.report_figures import draw

        if station:
            yield from export_station_report(project, station, path, draw)
        else:
            yield from export_report(project, path, draw, earlier=assessment)

    if is_wanted:
        name = _("{name} report").format(name=station.name if station else session.name)
        name_filter = _("Word documents") + " (*.docx)"
        session.export(_("Export a Word report"), name_filter, f"{name}.docx", write)
