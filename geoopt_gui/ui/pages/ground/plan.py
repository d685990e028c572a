"""Changes to the mine plan, and the files that they come from."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from geoopt_gui.export.ground.plan import write_plan_template
from geoopt_gui.ground.imports.plan import read_part, read_plan
from geoopt_gui.ground.layout import beside, unused_name
from geoopt_gui.ground.panel import Panel, Position
from geoopt_gui.ground.site import Buildings, Site
from geoopt_gui.i18n import _, sample_file
from geoopt_gui.problems import Problem
from geoopt_gui.progress import Job, Progress
from geoopt_gui.ui import dialogs
from geoopt_gui.ui.pages.ground.outline_picker import OutlinePicker
from geoopt_gui.ui.session import Session


class Plan(QObject):
    """`remarks` are what reading the latest file noticed, by part of the site."""

    asked_for_worker = Signal()

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.session, self._window = session, parent
        self.remarks: dict[str, list[Problem]] = {}
        self.picker: OutlinePicker | None = None
        session.replaced.connect(self._start_afresh)

    @property
    def site(self) -> Site:
        return self.session.project.site

    def change(self, **fields: Any) -> None:
        self.remarks.pop("panels", None)
        self.session.update(site=replace(self.site, **fields))

    def change_panel(self, index: int, **fields: Any) -> None:
        panels = list(self.site.panels)
        panels[index] = replace(panels[index], **fields)
        self.change(panels=tuple(panels))

    def add_panel(self, like: Panel | None = None, polygon: bool = False) -> None:
        self.change(panels=(*self.site.panels, beside(self.site.panels, like, polygon)))

    def open_sample(self) -> None:
        self._read(read_plan(sample_file("mine_plan.xlsx"), False), self._take_plan)

    def open_panels(self, path: Path | None = None) -> None:
        if path := path or self.session.choose_file(_("Open a table of panels")):
            self._read(read_plan(path, False), self._take_plan)

    def open_part(self, part: str, path: Path | None = None) -> None:
        title = _("Open a table of buildings") if part == "buildings" else _("Open a survey")

        def take(read: tuple[Site, list[Problem]]) -> None:
            self.remarks[part] = read[1]
            self.change(**{part: getattr(read[0], part)})

        if path := path or self.session.choose_file(title):
            self._read(read_part(self.site, path, part), take)

    def open_drawing(self, path: Path | None = None) -> None:
        def pick(read: tuple[list[Any], list[Problem]]) -> None:
            self.picker = OutlinePicker(*read, self._window)
            self.picker.picked.connect(self._take_outlines)
            self.picker.open()

        name_filter = f"{_('DXF drawings')} (*.dxf)"
        if path := path or self.session.choose_file(_("Open a drawing"), name_filter):
            self._read(_read_drawing(path), pick)

    def save_template(self) -> None:
        name = _("Mine plan") + ".xlsx"
        self.session.export(
            _("Save a blank plan"), dialogs.workbook_filter(), name, write_plan_template
        )

    def _read(self, job: Job[Any], take: Callable[[Any], None]) -> None:
        self.asked_for_worker.emit()
        self.session.run(job, lambda read: take(read) if isValid(self) else None)

    def _take_plan(self, read: tuple[Site, dict[str, list[Problem]]]) -> None:
        site, problems = read
        if (kept := self._kept()) is not None:
            self.remarks = problems
            self.session.update(
                site=replace(
                    kept,
                    panels=(*kept.panels, *site.panels),
                    buildings=site.buildings if site.buildings.names else kept.buildings,
                    survey=site.survey or kept.survey,
                )
            )

    def _take_outlines(self, outlines: Sequence[tuple[Position, ...]]) -> None:
        if (kept := self._kept()) is not None:
            panels = list(kept.panels)
            for corners in outlines:
                like = panels[-1] if panels else Panel("")
                name = unused_name(panels)
                panels.append(Panel(name, corners, like.seam, like.parameters, source="assumed"))
            self.remarks.clear()
            self.session.update(site=replace(kept, panels=tuple(panels)))

    def _kept(self) -> Site | None:
        """What stays beside new panels, or None on Cancel. A sample's other parts go with it."""
        site = self.site
        if not site.panels:
            return site
        question = _("The plan already has panels. Replace them, or add the new ones?")
        answer = dialogs.ask(question, {"replace": _("Replace them"), "add": _("Add")})
        if answer != "replace":
            return site if answer else None
        return replace(
            site,
            panels=(),
            section=None,
            buildings=Buildings() if site.buildings.synthetic else site.buildings,
            survey=None if site.survey and site.survey.synthetic else site.survey,
        )

    def _start_afresh(self) -> None:
        self.remarks.clear()


def _read_drawing(path: Path) -> Job[Any]:
    yield Progress(0.0, _("Reading {file}").format(file=path.name))
    from geoopt_gui.ground.imports.drawing import read_outlines

    return (yield from read_outlines(path))
