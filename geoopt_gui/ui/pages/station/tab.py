"""What the tabs of a station share. Each draws only while it is in view."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from geoopt_gui.ground.surveys.station import Station
from geoopt_gui.project.project import Project
from geoopt_gui.ui.session import Session
from geoopt_gui.ui.widgets.tabs import LazyTab
from geoopt_gui.views.station.results import StationResults


def edit_station(session: Session, station_id: str, change: Callable[[Station], Station]) -> None:
    def changed(project: Project) -> Project:
        stations = tuple(change(it) if it.id == station_id else it for it in project.site.stations)
        return replace(project, site=replace(project.site, stations=stations))

    session.edit(changed)


class StationTab(LazyTab[StationResults]):
    """A view of the latest results of a station, whose edits go to the project."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.station_id = ""

    def take(self, results: StationResults) -> None:
        self.station_id = results.station.id
        super().take(results)

    def edit(self, change: Callable[[Station], Station]) -> None:
        edit_station(self.session, self.station_id, change)

    def choose(self, **changes: Any) -> None:
        self.edit(lambda station: station.with_choices(**changes))
