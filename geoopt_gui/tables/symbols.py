"""The declared columns that a cell's formula may refer to by symbol, as in 0.1H and 90°-0.6α."""

from geoopt_gui.i18n import N_
from geoopt_gui.tables.columns import Column

# fmt: off
DEPTH = Column("H", "H", N_("Mining depth"), "m",
               ("H0", "采深", "开采深度", "埋深", "煤层埋深", "深度", "depth", "cover depth",
                "seam depth", "burial depth", "depth of cover"), 5, 4000)
DIP = Column("alpha", "α", N_("Seam dip"), "°",
             ("a", "dip", "倾角", "煤层倾角", "dip angle", "seam dip angle", "seam inclination",
              "inclination"), 0, 90)
# fmt: on
BY_SYMBOL = {column.symbol: column for column in (DEPTH, DIP)}
