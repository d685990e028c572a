"""What the user has set up on the Compare page."""

from dataclasses import dataclass, field

from geoopt_gui.learning.comparison.record import USUAL, CompareSettings


@dataclass(frozen=True)
class CompareSetup:
    """The keys of the entrants that are ticked, and the settings that they will be compared by."""

    keys: tuple[str, ...] = USUAL
    settings: CompareSettings = field(default_factory=CompareSettings)
