"""One quantity on the grid as an ESRI ASCII raster."""

from pathlib import Path

import numpy as np

from geoopt_gui.files import replacing
from geoopt_gui.ground.assessment import Assessment
from geoopt_gui.i18n import _
from geoopt_gui.progress import LAST_CHANCE, Job, Progress

_ROWS_PER_EVENT = 20


def write_raster(assessment: Assessment, quantity: str, path: str | Path) -> Job[None]:
    grid, values = assessment.grid, assessment.trough.values[quantity]
    header = {
        "ncols": len(grid.east),
        "nrows": len(grid.north),
        "xllcorner": grid.east[0] - grid.cell / 2,
        "yllcorner": grid.north[0] - grid.cell / 2,
        "cellsize": grid.cell,
        "NODATA_value": -99999,
    }
    from_north = np.round(values[::-1], 5) + 0.0
    with replacing(path) as temporary, temporary.open("w", encoding="ascii") as file:
        file.writelines(f"{name} {value:.13g}\n" for name, value in header.items())
        for row in range(0, len(from_north), _ROWS_PER_EVENT):
            yield Progress(row / len(from_north), _("Saving {file}").format(file=Path(path).name))
            np.savetxt(file, from_north[row : row + _ROWS_PER_EVENT], "%.5f")
        yield LAST_CHANCE
