"""Write the sample plan in each language: invented panels and objects, and a computed survey."""

from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import pandas as pd

from geoopt_gui.export.ground.plan import SYNTHETIC_NOTE, part_table
from geoopt_gui.export.sheets import write_workbook
from geoopt_gui.export.table import ExportTable
from geoopt_gui.ground.panel import (
    FacePosition,
    Mining,
    Panel,
    Parameters,
    Position,
    Ranges,
    Rectangle,
    Seam,
)
from geoopt_gui.ground.protected import Building, Buildings, Line, Tower
from geoopt_gui.ground.seam import frame_of
from geoopt_gui.ground.site import Site
from geoopt_gui.ground.trough import fields
from geoopt_gui.ground.trough.basin import Basin
from geoopt_gui.i18n import LANGUAGES, N_, _, prose, sample_file, set_language
from geoopt_gui.progress import finish

# Far ahead, since the search for a stopping line leaves alone what has been mined by today.
START = date(2036, 3, 1)
FIRST = Panel(
    "1201",
    Rectangle(north=3_912_400, east=39_506_200, strike_length=1100, dip_length=220),
    Seam(depth=420, thickness=3.2, dip=8, strike_azimuth=70),
    Parameters(q=0.78, b=0.3, tan_beta=2.1, s_over_H=0.06, theta=85),
    ranges=Ranges(q_range=0.08, b_range=0.04, tan_beta_range=0.25, s_over_H_range=0.03),
    mining=Mining(advance="strike", advance_rate=5),
    start=START,
    synthetic=True,
)
FRAME = frame_of(FIRST)
# Along the strike and up the dip from the first panel's corner, in metres.
THIRD_OUTLINE = [(150, 520), (1000, 520), (1000, 640), (820, 760), (150, 760)]
# The middle, the length and the width, the storeys, and the village.
BUILDINGS = {
    N_("School"): ((560, 225), 48, 14, 3, N_("East village")),
    N_("Clinic"): ((240, -125), 24, 12, 2, N_("South village")),
    N_("Pump house"): ((1080, 330), 10, 8, 1, N_("East village")),
    N_("Farm"): ((900, 860), 30, 10, 1, N_("East village")),
    N_("Houses, south"): ((760, -190), 60, 10, 2, N_("South village")),
    N_("Houses, west"): ((-60, 680), 40, 10, 1, N_("West village")),
}
RAILWAY = [(-400, -330), (300, -260), (900, -60), (1500, 260)]
WATER_MAIN = [(1080, 345), (700, 470), (-60, 660)]
PYLONS = [(-120, 260), (150, 460), (420, 660), (690, 860)]
# Days since the start, and metres from the set-up room.
FIRST_POSITIONS = [(30, 130), (91, 450), (152, 750), (220, 1100)]


def on_plan(points: object) -> np.ndarray:
    return (np.array(points) * (1, FRAME.cos_dip) @ FRAME.axes + FRAME.origin).round(2)


def placed(points: object) -> tuple[Position, ...]:
    return tuple(map(tuple, on_plan(points).tolist()))


def panels() -> tuple[Panel, ...]:
    east, north = on_plan((0, 220))
    second = replace(
        FIRST,
        name="1202",
        shape=FIRST.shape.changed(north=north, east=east),
        seam=FIRST.seam.changed(depth=round(FRAME.depth(330))),
        start=date(2036, 12, 1),
    )
    third = replace(
        FIRST,
        name="1203",
        shape=placed(THIRD_OUTLINE),
        seam=FIRST.seam.changed(depth=round(FRAME.depth(635)), thickness=2.4),
        start=date(2037, 9, 1),
    )
    positions = (FacePosition(START + timedelta(days), at) for days, at in FIRST_POSITIONS)
    first = replace(FIRST, positions=tuple(positions))
    return tuple(replace(it, seam_name=_("Seam 12"), id=it.name) for it in (first, second, third))


def buildings() -> Buildings:
    box, listed = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) / 2, []
    for name, (middle, length, width, storeys, village) in BUILDINGS.items():
        footprint, area = placed(middle + box * (length, width)), length * width * storeys
        own = {_("Village"): _(village)}
        listed.append(
            Building(_(name), placed([middle])[0], footprint, _("Brick-concrete"), area, own)
        )
    return Buildings.of(listed)


def lines() -> tuple[Line, ...]:
    return (
        Line(_("Branch railway"), placed(RAILWAY), _("Railway"), 2400),
        Line(_("Water main"), placed(WATER_MAIN), _("Pipe")),
    )


def towers() -> tuple[Tower, ...]:
    pylons = (
        Tower(_("Pylon {number}").format(number=number), at, 32, _("Pylon"), _("110 kV line"))
        for number, at in enumerate(placed(PYLONS), 13)
    )
    return (*pylons, Tower(_("Chimney"), placed([(1180, 120)])[0], 45, _("Chimney")))


def survey(site: Site) -> pd.DataFrame:
    random = np.random.default_rng(1)
    points = on_plan([(500, v) for v in range(-400, 1051, 25)])
    found = Basin.of(site.panels).final(points)
    subsidence, east, north = random.normal([found[fields.W], *found[fields.MOVEMENT]], 12).round()
    subsidence[22] += 400
    return pd.DataFrame(
        {
            _("Name"): [f"S{number}" for number in range(1, len(points) + 1)],
            _("North (m)"): points[:, 1],
            _("East (m)"): points[:, 0],
            _("Subsidence (mm)"): subsidence,
            _("Movement north (mm)"): north,
            _("Movement east (mm)"): east,
        }
    )


def write(path: Path) -> None:
    site = Site(panels(), buildings(), lines=lines(), towers=towers())
    how = _("Computed from the panels, with normal noise of 12 mm and a blunder of 400 mm at S23.")
    tables = [
        *(part_table(site, part) for part in ("panels", "advance", "buildings", "lines", "towers")),
        ExportTable(_("Survey"), survey(site), (prose([_(SYNTHETIC_NOTE), how]),)),
    ]
    finish(write_workbook(path, tables))


if __name__ == "__main__":
    for language in LANGUAGES:
        set_language(language)
        write(sample_file("mine_plan.xlsx"))
