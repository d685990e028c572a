"""The limits of a site as rows, for editing and for the notes of an export."""

from collections.abc import Iterator
from typing import NamedTuple

from geoopt_gui.ground.objects import kinds
from geoopt_gui.ground.objects.kinds import BRICK, GRADES
from geoopt_gui.ground.site import Site
from geoopt_gui.ground.trough.fields import DEFORMATIONS, QUANTITIES
from geoopt_gui.i18n import N_, _
from geoopt_gui.views.ground.buildings import kind_title

_FIGURES = {
    "affected_W": N_("Subsidence that bounds affected land (mm)"),
    "crushed_pillar": N_("Widest pillar that counts as goaf (m)"),
    "narrow_pillar": N_("Widest pillar that may be crushed (m)"),
    "least_depth_ratio": N_("Least cover / thickness for a smooth trough"),
    "steepest_dip": N_("Steepest dip for the method (°)"),
    "time_factor": N_("Knothe's c × depth / advance rate"),
    "repeated_q": N_("Repeated mining multiplies q by"),
    "repeated_tan_beta": N_("Repeated mining adds to tanβ"),
    "backfill_tan_beta": N_("Backfill takes from tanβ"),
    "coal_density": N_("Density of coal (t/m³)"),
}


class LimitRow(NamedTuple):
    """One quantity of one kind of object: its keys, and their values where they are set."""

    title: str
    kind: str
    keys: tuple[str, ...]
    values: tuple[float | None, ...]


def building_limits(site: Site) -> Iterator[LimitRow]:
    for kind in dict.fromkeys([BRICK, *kinds.kind_counts(site)]):
        for name in DEFORMATIONS:
            keys = [f"{name}_{grade}" for grade in GRADES[:-1]]
            yield _row(site, f"{kind_title(kind)}: {QUANTITIES[name].caption}", kind, keys)


def other_limits(site: Site) -> Iterator[LimitRow]:
    for objects, unnamed, quantities in (
        (site.lines, _("Lines"), kinds.LINE_QUANTITIES),
        (site.towers, _("Towers"), kinds.TOWER_QUANTITIES),
    ):
        for kind in dict.fromkeys(it.kind for it in objects):
            for key, quantity in quantities.items():
                yield _row(site, f"{kind or unnamed}: {quantity.caption}", kind, [key])


def figures(site: Site) -> Iterator[LimitRow]:
    return (_row(site, _(title), BRICK, [key]) for key, title in _FIGURES.items())


def limit_sentences(site: Site) -> Iterator[str]:
    for row in (*building_limits(site), *other_limits(site)):
        if any(row.values):
            limits = ", ".join("–" if it is None else f"{it:g}" for it in row.values)
            text = _("{quantity}: grades I, II and III end at {limits}.")
            text = text if len(row.keys) > 1 else _("{quantity}: the limit is {limits}.")
            yield text.format(quantity=row.title, limits=limits)
    for row in figures(site):
        if row.keys[0] in site.limits:
            yield f"{row.title}: {row.values[0]:g}"


def _row(site: Site, title: str, kind: str, keys: list[str]) -> LimitRow:
    known = kinds.limits_of(site, kind, keys)
    return LimitRow(title, kind, tuple(keys), tuple(map(known.get, keys)))
