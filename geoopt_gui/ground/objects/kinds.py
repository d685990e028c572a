"""Limits by the kind of object. Only those of brick-concrete buildings come with GeoOpt."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.limits import Limits, limits_with, shipped_limits
from geoopt_gui.ground.site import Site
from geoopt_gui.ground.trough.fields import DEFORMATIONS, QUANTITIES, Quantity
from geoopt_gui.i18n import N_, _
from geoopt_gui.problems import ProblemError
from geoopt_gui.settings import check_choice

GRADES = ("I", "II", "III", "IV")
BRICK = ""
"""The kind of a brick-concrete building, and of one whose kind is not given."""

GRADE_KEYS = tuple(f"{name}_{grade}" for name in DEFORMATIONS for grade in GRADES[:-1])
LINE_QUANTITIES = {
    "W": QUANTITIES["W"],
    "tilt_along": Quantity(N_("Change of gradient"), "mm/m", 2),
    "tilt_across": Quantity(N_("Cross-fall"), "mm/m", 2),
    "curvature_along": Quantity(N_("Curvature along"), "10⁻³/m", 3),
    "strain_along": Quantity(N_("Strain along"), "mm/m", 2),
    "U_along": Quantity(N_("Shift along"), "mm", 0),
    "U_across": Quantity(N_("Shift across"), "mm", 0),
}
TOWER_QUANTITIES = {
    "tower_tilt": QUANTITIES["tilt"],
    "top_shift": Quantity(N_("Shift of the top"), "mm", 0),
    "span_change": Quantity(N_("Change of span"), "mm", 0),
}
_BRICK_WORDS = {"", "砖混", "砖混结构", "砖混房", "砖混房屋", "混", "brickconcrete", "brick"}


def building_kind(word: str) -> str:
    """The user's own word, or `BRICK` for the usual words for brick-concrete."""
    letters = "".join(filter(str.isalnum, word.casefold()))
    return BRICK if letters in _BRICK_WORDS else word.strip()


def kinds_in(text: str) -> list[str]:
    """The kinds of one building. One of several structures has semicolons between them."""
    words = filter(str.strip, re.split("[;；]", text))
    return list(dict.fromkeys(map(building_kind, words))) or [BRICK]


def kind_counts(site: Site) -> Counter[str]:
    """How many of the site's buildings have each kind, in order of first use."""
    counts: Counter[str] = Counter()
    for text, count in Counter(site.buildings.kinds).items():
        counts.update(dict.fromkeys(kinds_in(text), count))
    return counts


def limits_of(site: Site, kind: str, keys: Iterable[str]) -> dict[str, float]:
    """Those of `keys` that have a limit for this kind."""
    known = site.kind_limits.get(kind, {})
    if kind == BRICK:
        known = {**known, **limits_with(site.limits)}
    return {key: known[key] for key in keys if key in known}


def grade_limits(limits: Limits) -> Floats:
    """(deformations, 3): the largest value of grades I, II and III, infinite where none is set."""
    table = np.array([limits.get(key, np.inf) for key in GRADE_KEYS], float).reshape(-1, 3)
    for row in table:
        if not (np.diff(row[np.isfinite(row)], prepend=0) > 0).all():
            message = _("Damage limits must be above zero and rise from each grade to the next.")
            raise ProblemError("bad-limits", message)
    return table


def damage_scale(site: Site, text: str) -> Floats | None:
    """The `grade_limits` of a building: of its kinds, the strictest of each.

    None unless each kind has all three limits of some deformation. With fewer, a grade could only
    flatter.
    """
    scales = np.array([grade_limits(limits_of(site, it, GRADE_KEYS)) for it in kinds_in(text)])
    return scales.min(axis=0) if np.isfinite(scales).all(axis=2).any(axis=1).all() else None


def with_limits(site: Site, kind: str, changes: Mapping[str, float | None]) -> Site:
    """None takes a limit away, or returns one that comes with GeoOpt to its own value."""
    kind = building_kind(kind) if set(changes) & set(GRADE_KEYS) else kind
    figures, own = dict(site.limits), dict(site.kind_limits.get(kind, {}))
    for key, value in changes.items():
        is_figure = kind == BRICK and key in shipped_limits()
        if not is_figure:
            check_choice(key, (*GRADE_KEYS, *LINE_QUANTITIES, *TOWER_QUANTITIES))
        chosen = figures if is_figure else own
        chosen.pop(key, None)
        if value is not None:
            _check_limit(key, value)
            chosen[key] = value
    site = replace(site, limits=figures, kind_limits=site.kind_limits | {kind: own})
    grade_limits(limits_of(site, kind, GRADE_KEYS))
    if limits_with(figures)["crushed_pillar"] > limits_with(figures)["narrow_pillar"]:
        message = _("The pillar that counts as goaf cannot be wider than the one that is in doubt.")
        raise ProblemError("bad-limits", message)
    return site


def with_brick_limits(site: Site) -> Site:
    """Each kind of building that has no limits takes those of brick-concrete."""
    for kind in kind_counts(site):
        if not limits_of(site, kind, GRADE_KEYS):
            site = with_limits(site, kind, limits_of(site, BRICK, GRADE_KEYS))
    return site


def _check_limit(key: str, value: float) -> None:
    may_be_zero = key.endswith(("_pillar", "_tan_beta"))
    if not math.isfinite(value) or value < 0 or not (value or may_be_zero):
        raise ProblemError("bad-limits", _("A limit must be a number above zero."))
    if key.endswith("_pillar") and value > 200:
        raise ProblemError("bad-limits", _("A pillar's width here can be at most 200 m."))


def with_building_kind(site: Site, places: Collection[int], kind: str) -> Site:
    chosen = set(places)
    kinds = tuple(kind.strip() if k in chosen else it for k, it in enumerate(site.buildings.kinds))
    return replace(site, buildings=replace(site.buildings, kinds=kinds))
