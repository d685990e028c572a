"""What a column should hold, and the names by which engineers' tables call it."""

from dataclasses import dataclass

from geoopt_gui.arrays import Flags, Floats
from geoopt_gui.i18n import N_


@dataclass(frozen=True)
class Level:
    """One of the words that a column of text can hold. `label` is untranslated."""

    label: str
    spellings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Column:
    """A quantity or a class that a study, a plan or a survey looks for in a table.

    `label` and `help` are untranslated. `low` and `high` are physical limits, in `unit`.
    The key, the symbol and the label match a header too, so `aliases` need not repeat them.
    A class's `levels` run from the least hazardous to the most.
    """

    key: str
    symbol: str
    label: str
    unit: str = ""
    aliases: tuple[str, ...] = ()
    low: float | None = None
    high: float | None = None
    help: str = ""
    levels: tuple[Level, ...] = ()
    is_class: bool = False

    def impossible(self, values: Floats) -> Flags:
        low = float("-inf") if self.low is None else self.low
        high = float("inf") if self.high is None else self.high
        return (values < low) | (values > high)


# A cell's formula may refer to these by symbol, as in 0.1H and 90°-0.6α.
# fmt: off
DEPTH = Column("H", "H", N_("Mining depth"), "m",
               ("H0", "采深", "开采深度", "埋深", "煤层埋深", "深度", "depth", "cover depth",
                "seam depth", "burial depth", "depth of cover"), 5, 4000)
DIP = Column("alpha", "α", N_("Seam dip"), "°",
             ("a", "dip", "倾角", "煤层倾角", "dip angle", "seam dip angle", "seam inclination",
              "inclination"), 0, 90)
# fmt: on
BY_SYMBOL = {column.symbol: column for column in (DEPTH, DIP)}
