"""Write the sample plan in each language: invented panels and buildings, and a computed survey."""

from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd

from geoopt_gui.export.ground.plan import SYNTHETIC_NOTE, panels_table
from geoopt_gui.export.sheets import SheetTable, write_workbook
from geoopt_gui.ground.panel import Mining, Panel, Parameters, Ranges, Rectangle, Seam
from geoopt_gui.ground.seam import frame_of
from geoopt_gui.ground.site import Site
from geoopt_gui.ground.trough import fields
from geoopt_gui.ground.trough.basin import Basin
from geoopt_gui.i18n import LANGUAGES, N_, _, prose, sample_file, set_language
from geoopt_gui.progress import finish

FIRST = Panel(
    "1201",
    Rectangle(north=3_912_400, east=39_506_200, strike_length=1100, dip_length=220),
    Seam(depth=420, thickness=3.2, dip=8, strike_azimuth=70),
    Parameters(q=0.78, b=0.3, tan_beta=2.1, s_over_H=0.06, theta=85),
    ranges=Ranges(q_range=0.08, b_range=0.04, tan_beta_range=0.25, s_over_H_range=0.03),
    mining=Mining(advance="strike", advance_rate=5),
    start=date(2026, 3, 1),
    synthetic=True,
)
FRAME = frame_of(FIRST)
# Along the strike and up the dip from the first panel's corner, in metres.
THIRD_OUTLINE = [(150, 520), (1000, 520), (1000, 640), (820, 760), (150, 760)]
BUILDINGS = {
    N_("School"): (560, 200),
    N_("Clinic"): (240, -125),
    N_("Pump house"): (1080, 330),
    N_("Pylon 14"): (-120, 260),
    N_("Pylon 15"): (420, 660),
    N_("Farm"): (900, 860),
    N_("Bridge"): (1330, 80),
    N_("Houses, south"): (760, -190),
    N_("Houses, west"): (-60, 680),
}


def on_plan(points: object) -> np.ndarray:
    return (np.array(points) * (1, FRAME.cos_dip) @ FRAME.axes + FRAME.origin).round(2)


def panels() -> tuple[Panel, ...]:
    east, north = on_plan((0, 220))
    second = replace(
        FIRST,
        name="1202",
        shape=FIRST.shape.changed(north=north, east=east),
        seam=FIRST.seam.changed(depth=round(FRAME.depth(330))),
        start=date(2026, 12, 1),
    )
    third = replace(
        FIRST,
        name="1203",
        shape=tuple(map(tuple, on_plan(THIRD_OUTLINE).tolist())),
        seam=FIRST.seam.changed(depth=round(FRAME.depth(635)), thickness=2.4),
        start=date(2027, 9, 1),
    )
    return FIRST, second, third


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
    site = Site(panels())
    east, north = on_plan(list(BUILDINGS.values())).T
    buildings = pd.DataFrame(
        {_("Name"): list(map(_, BUILDINGS)), _("North (m)"): north, _("East (m)"): east}
    )
    how = _("Computed from the panels, with normal noise of 12 mm and a blunder of 400 mm at S23.")
    tables = [
        panels_table(site),
        SheetTable(_("Buildings"), buildings, (_(SYNTHETIC_NOTE),)),
        SheetTable(_("Survey"), survey(site), (prose([_(SYNTHETIC_NOTE), how]),)),
    ]
    finish(write_workbook(path, tables))


if __name__ == "__main__":
    for language in LANGUAGES:
        set_language(language)
        write(sample_file("mine_plan.xlsx"))
