"""What a search is asked for."""

from datetime import date
from typing import Literal

from geoopt_gui.i18n import N_
from geoopt_gui.settings import Settings, setting
from geoopt_gui.tables.dates import typed_date


class ProtectionGoal(Settings):
    """What the search may change, and how safe the objects must be."""

    vary: Literal["stop_short", "start_further", "height"] = setting(
        "stop_short",
        N_("Find"),
        N_("Lengths are found to 1 m, and heights to 5 cm."),
        choices={
            "stop_short": N_("Stopping line"),
            "start_further": N_("Set-up room"),
            "height": N_("Mining height"),
        },
    )
    within: Literal["I", "II", "III"] = setting(
        "I",
        N_("Keep within grade"),
        N_("For buildings. Lines and towers are kept within the limits of their kinds."),
        choices={"I": "I", "II": "II", "III": "III"},
    )
    confidence: float = setting(
        90.0,
        N_("Confidence"),
        N_(
            "The share of the parameters' samples in which all chosen objects must be safe at once."
        ),
        low=50,
        high=99,
        unit="%",
    )
    mined_by: str = setting(
        "",
        N_("Already mined by"),
        N_("Coal that dated panels have mined by this day stays mined. Left empty, it is today."),
    )

    @property
    def today(self) -> date:
        return typed_date(self.mined_by) if self.mined_by else date.today()
