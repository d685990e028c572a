"""File > Export."""

from pathlib import Path

from geoopt_gui.i18n import _
from geoopt_gui.progress import Job, Progress
from geoopt_gui.project.project import Project
from geoopt_gui.ui.dialogs import workbook_filter
from geoopt_gui.ui.session import Session


def possible(project: Project) -> bool:
    return bool(project.dataset or project.models or project.site.panels)


def workbook(session: Session) -> None:
    project = session.project

    def write(path: Path) -> Job[None]:
        yield Progress(0.0, _("Saving {file}").format(file=path.name))
        from geoopt_gui.api.export import export_workbook

        yield from export_workbook(project, path)

    name = _("{name} results").format(name=session.name)
    session.export(_("Export an Excel workbook"), workbook_filter(), f"{name}.xlsx", write)


def report(session: Session) -> None:
    project = session.project

    def write(path: Path) -> Job[None]:
        yield Progress(0.0, _("Saving {file}").format(file=path.name))
        from geoopt_gui.api.export import export_report
        from geoopt_gui.ui.report_figures import report_figures

        yield from export_report(project, path, report_figures)

    name = _("{name} report").format(name=session.name)
    name_filter = f"{_('Word documents')} (*.docx)"
    session.export(_("Export a Word report"), name_filter, f"{name}.docx", write)
