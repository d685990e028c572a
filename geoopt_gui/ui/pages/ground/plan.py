"""Changes to the mine plan, and the files that they come from."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from geoopt_gui.export.ground.plan import write_plan_template
from geoopt_gui.ground.imports import merging
from geoopt_gui.ground.imports.panels.edits import holds_outlines, with_table
from geoopt_gui.ground.imports.panels.face_positions import with_positions
from geoopt_gui.ground.imports.plan import open_part, read_part, read_plan
from geoopt_gui.ground.layout import beside
from geoopt_gui.ground.panel import Panel
from geoopt_gui.ground.site import Site
from geoopt_gui.i18n import N_, _, name_list, sample_file
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.progress import Job, Progress
from geoopt_gui.tables.sheet import Table
from geoopt_gui.ui import dialogs
from geoopt_gui.ui.session import Session

if TYPE_CHECKING:
    from geoopt_gui.ground.imports.drawing.layers import Drawing
    from geoopt_gui.ui.pages.ground.drawing_picker import DrawingPicker

ProblemsByPart = dict[str, list[Problem]]

_TITLES = {
    "buildings": N_("Open a table of buildings"),
    "lines": N_("Open a table of roads, pipes or rivers"),
    "towers": N_("Open a table of towers"),
    "advance": N_("Open a table of face positions"),
}
_PART_NAMES = {
    "panels": N_("panels"),
    "buildings": N_("buildings"),
    "lines": N_("lines"),
    "towers": N_("towers"),
}


class OpenSite(QObject):
    """The open project's site, for the widgets that change it.

    `needs_values` is emitted when panels have arrived whose depth is still a stand-in.
    """

    needs_values = Signal()

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.session, self._window = session, parent
        self._problems: dict[str, tuple[object, list[Problem]]] = {}
        self.picker: DrawingPicker | None = None
        session.replaced.connect(self._problems.clear)

    @property
    def site(self) -> Site:
        return self.session.project.site

    @property
    def problems(self) -> list[Problem]:
        """What reading noticed, for as long as the site holds what was read."""
        return [
            problem
            for part, (held, problems) in self._problems.items()
            if held is _held(self.site, part)
            for problem in problems
        ]

    def edit(self, change: Callable[[Site], Site]) -> None:
        """A change that is refused is reported."""
        self.session.edit(lambda project: replace(project, site=change(project.site)))

    def change(self, **fields: Any) -> None:
        self.edit(partial(replace, **fields))

    def put_panels(self, panels: Iterable[Panel], problems: Iterable[Problem] = ()) -> None:
        self._move_to(self.site.with_panels(panels), {"panels": list(problems)})

    def add_panel(self, like: Panel | None = None, polygon: bool = False) -> None:
        self.change(panels=(*self.site.panels, beside(self.site.panels, like, polygon)))

    def remove_panels(self, panels: Collection[Panel]) -> None:
        self.change(panels=tuple(it for it in self.site.panels if it not in panels))

    def open_sample(self) -> None:
        self._open_plan(sample_file("mine_plan.xlsx"))

    def open_panels(self, path: Path | None = None) -> None:
        """A table without coordinates gives its values to the panels that it names."""

        def take(table: Table) -> None:
            if self.site.panels and not holds_outlines(table):
                self.put_panels(*with_table(self.site.panels, table))
            elif path:
                self._open_plan(path)

        if path := path or self.session.choose_file(_("Open a table of panels")):
            self._read(open_part(path, "panels"), take)

    def open_part(self, part: str, path: Path | None = None) -> None:
        """`part` is buildings, lines, towers or advance."""
        if not (path := path or self.session.choose_file(_(_TITLES[part]))):
            return
        if part == "advance":
            job: Job[Any] = open_part(path, part)
            self._read(job, lambda table: self.put_panels(*with_positions(self.site.panels, table)))
        else:
            job = read_part(Site(), path, part)
            self._read(job, lambda read: self.take(read[0], {part: read[1]}))

    def open_drawing(self, path: Path | None = None) -> None:
        name_filter = f"{_('DXF drawings')} (*.dxf)"
        if path := path or self.session.choose_file(_("Open a drawing"), name_filter):
            self._read(_read_drawing(path), lambda drawing: self._pick_from(path, drawing))

    def save_template(self) -> None:
        name = _("Mine plan") + ".xlsx"
        self.session.export(
            _("Save a blank plan"), dialogs.workbook_filter(), name, write_plan_template
        )

    def take(self, new: Site, problems: ProblemsByPart) -> None:
        """Join what was read to the site, asking first if the site has any of its parts."""
        answer: str | None = "replace"
        if clashes := merging.clashes(self.site, new):
            question = _("The plan already has {parts}. Replace them, or add the new ones?")
            answer = dialogs.ask(
                question.format(parts=name_list(_(_PART_NAMES[part]) for part in clashes)),
                {"replace": _("Replace them"), "add": _("Add")},
            )
        if answer:
            site = (merging.replaced if answer == "replace" else merging.added)(self.site, new)
            self._move_to(site, problems)
            if new.panels and any("depth" in panel.stand_ins for panel in site.panels):
                self.needs_values.emit()

    def _move_to(self, site: Site, problems: ProblemsByPart) -> None:
        self._problems |= {part: (_held(site, part), it) for part, it in problems.items()}
        self.session.update(site=site)

    def _open_plan(self, path: Path) -> None:
        self._read(read_plan(path, False), lambda read: self.take(*read))

    def _read(self, job: Job[Any], take: Callable[[Any], None]) -> None:
        self.session.run_beside(job, lambda read: self._reporting(take, read))

    def _reporting(self, take: Callable[..., None], *read: Any) -> None:
        try:
            if isValid(self):
                take(*read)
        except ProblemError as error:
            self.session.report(error.problem)

    def _pick_from(self, path: Path, drawing: "Drawing") -> None:
        from geoopt_gui.ui.pages.ground.drawing_picker import DrawingPicker

        self.picker = DrawingPicker(self.session, path, drawing, self._window)
        self.picker.picked.connect(partial(self._reporting, self.take))
        self.picker.open()


def _held(site: Site, part: str) -> object:
    """What the problems on a part are about. Those on a drawing outlast edits of its faces."""
    return getattr(site, {"advance": "panels", "drawing": "base"}.get(part, part))


def _read_drawing(path: Path) -> Job["Drawing"]:
    yield Progress(0.0, _("Reading {file}").format(file=path.name))
    # These are slow to load, so the worker loads them.
    from geoopt_gui.ground.imports.drawing.dxf import read_drawing

    import_module("geoopt_gui.ui.pages.ground.drawing_picker")
    return (yield from read_drawing(path))
