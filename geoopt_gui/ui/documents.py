"""Jobs that read and write the window's files. They import on the worker, to keep it responsive."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.i18n import _
from geoopt_gui.problems import ProblemError
from geoopt_gui.progress import Job, Progress, within
from geoopt_gui.project.project import Project
from geoopt_gui.ui.page_list import load_pages

PROJECT_SUFFIX = ".geoopt"


def project_filter() -> str:
    return f"{_('GeoOpt projects')} (*{PROJECT_SUFFIX})"


def import_table(path: Path, study: str | None) -> Job[Project]:
    yield from load_pages(_("Opening {file}").format(file=path.name))
    from geoopt_gui.tables.reading import open_table

    table = yield from within(open_table(path), 0.0, 0.8)
    dataset = yield from within(checked(lambda: Dataset.suggest(table, study)), 0.8, 1.0)
    return Project(study=dataset.study, source=str(path), dataset=dataset)


def load(path: Path) -> Job[Project]:
    yield from load_pages(_("Opening {file}").format(file=path.name))
    from geoopt_gui.project.file import load_project

    project = load_project(path)
    if project.dataset:
        _check(project.dataset)
    return project


def save(project: Project, path: Path) -> Job[None]:
    yield Progress(0.0, _("Saving {file}").format(file=path.name))
    from geoopt_gui.project.file import saving

    yield from saving(project, path)


def first_page(project: Project) -> str:
    if project.model:
        return "results" if project.dataset else "predict"
    if project.dataset:
        return "data"
    if project.site.panels:
        return "ground"
    if project.site.stations:
        return "station"
    return "estimate" if project.face.values() else "start"


def checked(change: Callable[[], Dataset]) -> Job[Dataset]:
    yield Progress(0.0, _("Checking the table"))
    dataset = change()
    _check(dataset)
    return dataset


def _check(dataset: Dataset) -> None:
    """Fill the dataset's caches now, rather than on the window's thread."""
    with suppress(ProblemError):
        dataset.cases.fingerprint  # noqa: B018
