"""Choosing the level of the project's intervals."""

from geoopt_gui.i18n import _
from geoopt_gui.ui.session import Session
from geoopt_gui.ui.widgets.controls import Choice

LEVELS = (0.5, 0.8, 0.9, 0.95, 0.99)


class LevelChoice(Choice):
    """A list of the usual levels and the project's own."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.chosen.connect(lambda level: session.update(level=level))

    def show_level(self, level: float) -> None:
        text = _("{percent:g} % interval")
        self.set_options({it: text.format(percent=100 * it) for it in sorted({*LEVELS, level})})
        self.set_key(level)
