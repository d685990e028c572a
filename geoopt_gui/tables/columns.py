"""What a column should hold, and the names by which engineers' tables call it."""

from dataclasses import dataclass

from geoopt_gui.arrays import Flags, Floats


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
