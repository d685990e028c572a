"""Keeps an assessment up with the site: the map first, and the slower steps after."""

from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from geoopt_gui.ground.assessment import LATER_STEPS, Assessment, View, map_out
from geoopt_gui.ground.site import Site
from geoopt_gui.i18n import _
from geoopt_gui.problems import Problem
from geoopt_gui.ui.latest import Latest
from geoopt_gui.ui.session import Session


class _Request(NamedTuple):
    """A site in a view, with how many of the later steps have been reached."""

    site: Site
    view: View
    steps: int = 0


class Assessor(QObject):
    """The latest assessment of the site. `advanced` is emitted after each step that adds to it.

    A map that is under way is finished before another view of the same site is begun, so that
    dragging a slider shows frames as it goes.
    """

    advanced = Signal(Assessment)
    failed = Signal(Problem)

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self._wanted: _Request | None = None
        self._latest: Latest[Assessment] = Latest(session, "ground", self)
        self._latest.ready.connect(self._take)
        self._latest.failed.connect(self._fail)
        self._latest.stopped.connect(self._stop)
        session.replaced.connect(self.forget)
        # One from before a change of language would have its messages in the old one.
        session.assessment = None

    @property
    def assessment(self) -> Assessment | None:
        return self._session.assessment

    @property
    def complete(self) -> Assessment | None:
        request = self._latest.request
        return self._latest.result if request and request.steps == len(LATER_STEPS) else None

    def want(self, site: Site, view: View) -> None:
        if (wanted := _Request(site, view)) == self._wanted:
            return
        self._wanted, running = wanted, self._latest.request
        if not (running and running.site is site and not running.steps):
            self._map_out(wanted)

    def rest(self) -> None:
        """Unfinished work is begun again when it is next wanted."""
        if not self.complete:
            self._wanted = None
            self._latest.forget()

    def forget(self) -> None:
        self._wanted = self._session.assessment = None
        self._latest.forget()

    def _map_out(self, request: _Request) -> None:
        self._latest.ask(request, map_out(request.site, request.view, self.assessment))

    def _take(self, assessment: Assessment) -> None:
        site, view, steps = request = self._latest.request
        earlier, self._session.assessment = self.assessment, assessment
        # It is drawn before the next step starts, which would take half of the interpreter.
        if assessment is not earlier:
            self.advanced.emit(assessment)
        if self._latest.request is not request:
            return
        if self._wanted and self._wanted.view != view:
            self._map_out(self._wanted)
        elif steps < len(LATER_STEPS):
            self._latest.ask(_Request(site, view, steps + 1), LATER_STEPS[steps](assessment))

    def _fail(self, problem: Problem) -> None:
        """What earlier steps gave for this same site still holds."""
        if self.assessment and self._wanted and self.assessment.site is not self._wanted.site:
            self._session.assessment = None
        self._wanted = None
        self.failed.emit(problem)

    def _stop(self) -> None:
        self._fail(Problem("stopped", _("The calculation was stopped before its end.")))
