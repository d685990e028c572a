"""File > Export."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from geoopt_gui.ground.surveys.station import Station
from geoopt_gui.i18n import _
from geoopt_gui.progress import Job, Progress
from geoopt_gui.project.project import Project
from geoopt_gui.ui.dialogs import workbook_filter
from geoopt_gui.ui.report_dialog import ReportDialog
from geoopt_gui.ui.session import Session
from geoopt_gui.views.report import chapters_offered, has_results, station_chapters_offered


def possible(project: Project) -> bool:
    return has_results(project)


def workbook(session: Session) -> None:
    project = session.project

    def write(path: Path) -> Job[None]:
        yield Progress(0.0, _("Saving {file}").format(file=path.name))
        from geoopt_gui.api.export import export_workbook

        yield from export_workbook(project, path)

    name = _("{name} results").format(name=session.name)
    session.export(_("Export an Excel workbook"), workbook_filter(), f"{name}.xlsx", write)


def report(session: Session) -> None:
    def write(project: Project, path: Path) -> Job[None]:
        yield Progress(0.0, _("Saving {file}").format(file=path.name))
        from geoopt_gui.api.export import export_report
        from geoopt_gui.ui.report_figures import draw

        yield from export_report(project, path, draw, earlier=session.assessment)

    _ask_and_report(session, session.name, chapters_offered(session.project), write)


def station_report(session: Session, station: Station) -> None:
    def write(project: Project, path: Path) -> Job[None]:
        yield Progress(0.0, _("Saving {file}").format(file=path.name))
        from geoopt_gui.api.export import export_station_report
        from geoopt_gui.ui.report_figures import draw

        yield from export_station_report(project, station, path, draw)

    _ask_and_report(session, station.name, station_chapters_offered(), write)


def _ask_and_report(
    session: Session, name: str, chapters: list[str], write: Callable[[Project, Path], Job[None]]
) -> None:
    """What was typed stays in the project, even if no report is written."""
    dialog = ReportDialog(session.project.report, chapters)
    is_wanted = dialog.exec()
    session.update(report=dialog.choices)
    dialog.deleteLater()
    if is_wanted:
        file, name_filter = _("{name} report").format(name=name), _("Word documents")
        job = partial(write, session.project)
        session.export(_("Export a Word report"), f"{name_filter} (*.docx)", f"{file}.docx", job)
