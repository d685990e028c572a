"""What a drawing does not say of its objects, filled in by the user."""

from collections.abc import Collection
from dataclasses import replace

from geoopt_gui.ground.site import Site
from geoopt_gui.i18n import _
from geoopt_gui.problems import ProblemError

_TALLEST = 1000


def with_building_kind(site: Site, places: Collection[int], kind: str) -> Site:
    chosen = set(places)
    kinds = tuple(kind.strip() if k in chosen else it for k, it in enumerate(site.buildings.kinds))
    return replace(site, buildings=replace(site.buildings, kinds=kinds))


def with_tower_height(site: Site, places: Collection[int], height: float) -> Site:
    if not 0 < height <= _TALLEST:
        message = _("A height must be above zero and at most {most:,} m.").format(most=_TALLEST)
        raise ProblemError("bad-height", message)
    towers = (replace(it, height=height) if k in places else it for k, it in enumerate(site.towers))
    return replace(site, towers=tuple(towers))
