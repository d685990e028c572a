"""Which objects could not be judged, and why."""

from collections.abc import Iterator

import numpy as np

from geoopt_gui.ground.objects.kinds import (
    LINE_QUANTITIES,
    TOWER_QUANTITIES,
    damage_scale,
    kind_counts,
    limits_of,
)
from geoopt_gui.ground.objects.misplaced import FAULTS, building_placement, far_placement
from geoopt_gui.ground.protected import positions_of
from geoopt_gui.ground.site import Site
from geoopt_gui.ground.trough.checks import why_far
from geoopt_gui.ground.trough.goaf import Goafs
from geoopt_gui.i18n import _, some_of
from geoopt_gui.problems import Problem


def object_problems(site: Site, goafs: Goafs) -> Iterator[Problem]:
    misplaced = misplaced_names(site, goafs)
    for fault, names in misplaced.items():
        message = _("{fault}, so these get no result: {names}.")
        yield Problem("misplaced", message.format(fault=_(FAULTS[fault]), names=some_of(names)))
    positions = site.buildings.positions
    if len(positions) and not misplaced and (cause := why_far(goafs, positions)):
        message = _("Every building is far from every panel. {cause}").format(cause=cause)
        yield Problem("buildings-far", message)

    counts = kind_counts(site).items()
    without = [f"{kind} ({count})" for kind, count in counts if damage_scale(site, kind) is None]
    if without:
        message = _(
            "Buildings of these kinds get no grade until you give their limits: {kinds}. GeoOpt "
            "has only those of brick-concrete."
        )
        yield Problem("kind-without-limits", message.format(kinds=some_of(without)))
    lines = (it for it in site.lines if not limits_of(site, it.kind, LINE_QUANTITIES))
    towers = (it for it in site.towers if not limits_of(site, it.kind, TOWER_QUANTITIES))
    unjudged = [*(it.name for it in lines), *(it.kind or it.name for it in towers)]
    if unjudged:
        message = _("These have values but no verdict until you give their limits: {names}.")
        yield Problem("no-limits", message.format(names=some_of(unjudged)), "notice")


def misplaced_names(site: Site, goafs: Goafs) -> dict[str, list[str]]:
    """Buildings, towers and lines by their key of `FAULTS`."""
    faults = list(building_placement(goafs, site.buildings).faults)
    faults += list(far_placement(goafs, positions_of(site.towers)).faults)
    faults += [max(far_placement(goafs, np.array(it.vertices)).faults) for it in site.lines]
    names = [
        *site.buildings.names,
        *(it.name for it in site.towers),
        *(it.name for it in site.lines),
    ]
    found: dict[str, list[str]] = {}
    for name, fault in zip(names, faults, strict=True):
        if fault:
            found.setdefault(fault, []).append(name)
    return found
