"""Objects whose coordinates look wrong. They get no grade, since any grade would be I."""

from dataclasses import dataclass, replace

import numpy as np
import shapely

from geoopt_gui.arrays import Flags, Floats
from geoopt_gui.ground.protected import Buildings
from geoopt_gui.ground.site import Site
from geoopt_gui.ground.trough.goaf import Goafs
from geoopt_gui.i18n import N_

FAULTS = {
    "swapped": N_("North and east look swapped"),
    "zone": N_("The zone prefix differs from the plan's"),
    "far": N_("Over 20 km from every panel"),
    "scattered": N_("Its corners lie over 2 km apart"),
}
_FAR = 20_000.0
_LONGEST_BUILDING = 2000.0
_ZONE_STEP = 500_000.0
"""A zone number adds millions of metres to the east, and the false easting half a million."""

_UNMOVED_DEPTHS, _MOVED_DEPTHS = 1.0, 0.5
_LONELY, _SPARSE = 4.0, 6.0
"""How many times further from the others a suspect lies than it would once swapped, and than
they do from one another."""


@dataclass(frozen=True, eq=False)
class Placement:
    """For each object, a key of `FAULTS` or nothing, and where it would lie once corrected."""

    faults: np.ndarray
    corrected: Floats

    @property
    def is_wrong(self) -> Flags:
        return self.faults != ""

    @property
    def can_correct(self) -> Flags:
        return np.isin(self.faults, ("swapped", "zone"))


def far_placement(goafs: Goafs, points: Floats) -> Placement:
    """Of points that lie far beyond any mine plan."""
    faults, corrected = np.full(len(points), "", object), points.copy()
    low, high = shapely.total_bounds(goafs.outlines).reshape(2, 2)

    def is_near(places: Floats) -> Flags:
        return ((places > low - _FAR) & (places < high + _FAR)).all(axis=1)

    faults[~is_near(points)] = "far"
    for fault, turned in (("zone", points), ("swapped", points[:, ::-1])):
        moved = turned + np.round(((low + high) / 2 - turned) / _ZONE_STEP) * _ZONE_STEP
        # No prefix goes on the north, so a shift there shows that the two are swapped.
        fits = (faults == "far") & is_near(moved) & (moved[:, 1] == turned[:, 1])
        faults[fits], corrected[fits] = fault, moved[fits]
    return Placement(faults, corrected)


def building_placement(goafs: Goafs, buildings: Buildings) -> Placement:
    if buildings.positions_confirmed:
        return Placement(np.full(len(buildings.names), "", object), buildings.positions)
    placement = far_placement(goafs, buildings.positions)
    swapped = _swapped_nearby(goafs, buildings.positions, ~placement.is_wrong)
    placement.faults[swapped] = "swapped"
    placement.corrected[swapped] = buildings.positions[swapped, ::-1]

    corners, owners = buildings.corners()
    low, high = buildings.positions.copy(), buildings.positions.copy()
    np.minimum.at(low, owners, corners)
    np.maximum.at(high, owners, corners)
    for place in np.flatnonzero((high - low).max(axis=1) > _LONGEST_BUILDING):
        own = far_placement(goafs, np.array(buildings.footprints[place]))
        is_correctable = (
            own.is_wrong.any() and np.ptp(own.corrected, axis=0).max() < _LONGEST_BUILDING
        )
        placement.faults[place] = own.faults[own.is_wrong][0] if is_correctable else "scattered"
        placement.corrected[place] = own.corrected.mean(axis=0)
    return placement


def with_corrected_positions(site: Site) -> Site:
    """Buildings, lines and towers go where they seem to belong. The others stay as they are."""
    goafs = Goafs(site.panels)

    def corrected(points: object) -> tuple[tuple[float, float], ...]:
        places = far_placement(goafs, np.array(points, float).reshape(-1, 2)).corrected
        return tuple(map(tuple, places.tolist()))

    buildings, placement = site.buildings, building_placement(goafs, site.buildings)
    footprints = list(buildings.footprints)
    for place in np.flatnonzero(placement.can_correct):
        own = footprints[place]
        footprints[place] = (
            corrected(own) if corrected(own) != own else tuple((n, e) for e, n in own)
        )
    positions = np.where(placement.can_correct[:, None], placement.corrected, buildings.positions)
    return replace(
        site,
        buildings=replace(buildings, positions=positions, footprints=tuple(footprints)),
        lines=tuple(replace(it, vertices=corrected(it.vertices)) for it in site.lines),
        towers=tuple(replace(it, position=corrected(it.position)[0]) for it in site.towers),
    )


def with_confirmed_positions(site: Site) -> Site:
    return replace(site, buildings=replace(site.buildings, positions_confirmed=True))


def _swapped_nearby(goafs: Goafs, points: Floats, is_plausible: Flags) -> Flags:
    """On a local grid, a swap moves a building only a little way.

    It is suspect if it lies beyond the trough, and would lie over a panel or close to one once
    swapped. It must also stand alone, and land among the others, unless none of them is near.
    """

    def within(places: Floats, depths: float) -> Flags:
        found, reach = np.zeros(len(places), bool), depths * goafs.deepest
        tree = shapely.STRtree(shapely.points(places))
        found[tree.query(goafs.outlines, "dwithin", reach)[1]] = True
        return found

    suspect = is_plausible & within(points[:, ::-1], _MOVED_DEPTHS)
    is_moved = within(points, _UNMOVED_DEPTHS)
    suspect &= ~is_moved
    if not is_moved.any():
        return suspect if (suspect == is_plausible).all() else np.zeros_like(suspect)
    if not suspect.any():
        return suspect
    others = shapely.STRtree(shapely.points(points[is_plausible]))

    def to_nearest(places: Floats, but_itself: bool) -> Floats:
        found = others.query_nearest(shapely.points(places), None, True, but_itself, False)
        return np.asarray(found[1])

    usual = np.median(to_nearest(points[is_moved], True)) if is_moved.sum() > 2 else 0
    alone = np.maximum(_LONELY * to_nearest(points[suspect, ::-1], False), _SPARSE * usual)
    suspect[suspect] = to_nearest(points[suspect], True) > alone
    return suspect
