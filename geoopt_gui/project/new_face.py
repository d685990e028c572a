"""A face as the engineer describes it, for an estimate of its five parameters."""

from typing import Any, Literal

from geoopt_gui.i18n import N_
from geoopt_gui.settings import Settings, setting
from geoopt_gui.studies.overburden import OVERBURDEN
from geoopt_gui.studies.subsidence import SUBSIDENCE

_LEVELS = {"overburden": OVERBURDEN, "repeated": ("first", "repeated")}


def _value(key: str, label: str) -> Any:
    """Declared as the subsidence study declares it."""
    column = SUBSIDENCE.columns[key]
    help = column.help or column.label
    return setting(None, label, help, low=column.low, high=column.high, unit=column.unit)


class NewFace(Settings):
    """A face to estimate. Any value may be left out."""

    name: str = setting("", N_("Name"), N_("The face's name, which its panel takes."))
    overburden: Literal["", "weak", "medium", "hard"] = setting(
        "",
        N_("Overburden"),
        SUBSIDENCE.columns["overburden"].help,
        choices={"": N_("Not known"), **dict(zip(OVERBURDEN, OVERBURDEN, strict=True))},
    )
    f: float | None = _value("f", N_("Overburden firmness f"))
    M: float | None = _value("M", N_("Mining thickness M"))
    H: float | None = _value("H", N_("Mining depth H"))
    alpha: float | None = _value("alpha", N_("Seam dip α"))
    loose_layer: float | None = _value("loose_layer", N_("Loose layer h"))
    width: float | None = _value("width", N_("Panel width"))
    length: float | None = _value("length", N_("Panel length"))
    repeated: Literal["first", "repeated"] = setting(
        "first",
        N_("First or repeated mining"),
        N_("Ground that was undermined before subsides more."),
        choices={"first": N_("first"), "repeated": N_("repeated")},
    )
    P: float | None = setting(
        None,
        N_("Overburden rating P"),
        N_("From 0 for hard rock to 1.1 for weak. With it, the classical formulas are shown too."),
        low=0,
        high=1.1,
    )

    def values(self) -> dict[str, float]:
        """Those that are given, by the study's keys. A class counts from 1."""
        given = {key: value for key, value in self if value not in (None, "", "first")}
        given.pop("name", None)
        return {
            key: _LEVELS[key].index(it) + 1 if key in _LEVELS else it for key, it in given.items()
        }


class TypedStation(NewFace):
    """A mined face with the parameters that were measured over it."""

    q: float | None = _value("q", "q")
    b: float | None = _value("b", "b")
    tan_beta: float | None = _value("tan_beta", "tanβ")
    s_over_H: float | None = _value("s_over_H", "s/H")
    theta: float | None = _value("theta", "θ")
