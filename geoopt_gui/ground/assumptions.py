"""What the user assumes of a plan that can be read in two ways."""

from typing import Literal

from geoopt_gui.i18n import N_
from geoopt_gui.settings import Settings, setting


class Assumptions(Settings):
    """Which readings of the plan are worked out where it allows two."""

    pillars: Literal["both", "standing", "crushed"] = setting(
        "both",
        N_("Doubtful pillars"),
        N_("A pillar that is neither plainly crushed nor plainly stable may act either way."),
        choices={
            "both": N_("Pillars: the worse"),
            "standing": N_("Pillars stand"),
            "crushed": N_("Pillars are crushed"),
        },
    )
    offsets: Literal["both", "kept", "dropped"] = setting(
        "both",
        N_("Offsets of narrow panels"),
        N_("Where the offsets take much of a panel's width, its trough hangs on s/H."),
        choices={
            "both": N_("Offsets: the worse"),
            "kept": N_("Offsets kept"),
            "dropped": N_("Offsets left out"),
        },
    )
