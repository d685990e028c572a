"""The studies. A new one is a module that declares a `Study`, and a line here."""

from geoopt_gui.i18n import N_
from geoopt_gui.settings import check_choice
from geoopt_gui.studies.groundwater import GROUNDWATER
from geoopt_gui.studies.rockburst import ROCKBURST
from geoopt_gui.studies.seismic import SEISMIC
from geoopt_gui.studies.slope import SLOPE
from geoopt_gui.studies.study import Study
from geoopt_gui.studies.subsidence import SUBSIDENCE

CUSTOM = Study(
    "custom",
    N_("My own table"),
    N_("Any table of cases: choose which columns are inputs and which are to be predicted."),
    advice=N_("Rename the columns and add more as you need. Keep the one to be predicted last."),
)

STUDIES = {it.key: it for it in (SUBSIDENCE, ROCKBURST, SLOPE, GROUNDWATER, SEISMIC, CUSTOM)}


def study_named(key: str) -> Study:
    check_choice(key, STUDIES)
    return STUDIES[key]
