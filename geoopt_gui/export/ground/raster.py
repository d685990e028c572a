"""One quantity on the grid as an ESRI ASCII raster."""

from pathlib import Path

import numpy as np

from geoopt_gui.files import replacing
from geoopt_gui.ground.assessment import Assessment
from geoopt_gui.ground.trough.fields import all_quantities
from geoopt_gui.ground.trough.readings import worse_of
from geoopt_gui.i18n import _
from geoopt_gui.progress import LAST_CHANCE, Job, Progress

_ROWS_PER_EVENT = 20


def write_raster(assessment: Assessment, quantity: str, path: str | Path) -> Job[None]:
    """In closed form, which is slower than the map's values and has more digits."""
    grid, view, readings = assessment.grid, assessment.view, assessment.readings
    header = {
        "ncols": len(grid.east),
        "nrows": len(grid.north),
        "xllcorner": grid.east[0] - grid.cell / 2,
        "yllcorner": grid.north[0] - grid.cell / 2,
        "cellsize": grid.cell,
        "NODATA_value": -99999,
    }
    from_north = grid.points.reshape(*grid.shape, 2)[::-1]
    with replacing(path) as temporary, temporary.open("w", encoding="ascii") as file:
        file.writelines(f"{name} {value:.13g}\n" for name, value in header.items())
        for row in range(0, len(from_north), _ROWS_PER_EVENT):
            yield Progress(row / len(from_north), _("Saving {file}").format(file=Path(path).name))
            points = from_north[row : row + _ROWS_PER_EVENT].reshape(-1, 2)
            found = (it.basin.on_day(points, view.day) for it in readings)
            values = worse_of(all_quantities(it, view.azimuth) for it in found)[quantity]
            np.savetxt(file, np.round(values.reshape(-1, len(grid.east)), 5) + 0.0, "%.5f")
        yield LAST_CHANCE
