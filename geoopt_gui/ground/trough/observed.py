"""A q that was solved from an observed Wmax holds for one set of offsets only."""

import numpy as np

from geoopt_gui.ground.panel import Panel
from geoopt_gui.ground.trough.basin import Basin
from geoopt_gui.ground.trough.goaf import Goafs, Sides
from geoopt_gui.ground.trough.sources import Terms, terms_of

_LATTICE = np.stack(np.meshgrid(*[np.linspace(-1, 1, 17)] * 2), axis=-1).reshape(-1, 2)


def observed_share(panel: Panel, sides: Sides | None = None) -> float:
    """Wmax/W0 of the panel by itself, with its own offsets or these. Full mining gives 1."""
    goafs = Goafs([panel])
    own = terms_of(goafs, 0)
    basin = Basin(goafs, [own._replace(q=1, sides=sides or own.sides)])
    if not basin.sources:
        return 0.0
    first = basin.sources[0]
    corners = np.vstack([source.starts for source in basin.sources]) @ first.axes.T
    best, reach = corners.min(axis=0) + np.ptp(corners, axis=0) / 2, np.ptp(corners, axis=0) / 2
    for zoom in range(3):
        around = best + _LATTICE * reach / 8**zoom
        depths = basin.final(first.origin + around @ first.axes)[0]
        best = around[depths.argmax()]
    return depths.max() / first.w0


def keeping_wmax(panel: Panel, terms: Terms) -> Terms:
    """Under other offsets, a solved q is solved again, so that Wmax stays the predicted one."""
    if not panel.has_solved_q or not (share := observed_share(panel, terms.sides)):
        return terms
    return terms._replace(q=terms.q * (observed_share(panel) or share) / share)
