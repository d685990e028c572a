"""One point against the date, and the table by stage."""

from collections.abc import Sequence

import numpy as np

from geoopt_gui.ground.objects.kinds import GRADES
from geoopt_gui.ground.timeline import PointHistory, Stage
from geoopt_gui.ground.trough.extremes import EXTREMES
from geoopt_gui.ground.trough.fields import ALL_QUANTITIES, QUANTITIES, Quantity
from geoopt_gui.i18n import N_, _
from geoopt_gui.views.ground.buildings import grade_counts
from geoopt_gui.views.ground.listing import Listing

HISTORY_QUANTITIES = {"W": QUANTITIES["W"], "speed": Quantity(N_("Speed of subsidence"), "mm/d", 2)}
HISTORY_QUANTITIES |= ALL_QUANTITIES


def history_text(history: PointHistory) -> str:
    speed, (east, north) = history.values["speed"], history.position
    where = _("North {north:.0f}, east {east:.0f}").format(north=north, east=east)
    if speed.max() < 0.005:
        return _("{where} does not sink in this period.").format(where=where)
    text = _("{where} sinks fastest on {day}, by {speed:.1f} mm a day.")
    return text.format(where=where, day=history.days[speed.argmax()], speed=speed.max())


def history_listing(history: PointHistory) -> Listing:
    listing = Listing()
    listing.add("date", _("Date"), [day.isoformat() for day in history.days])
    listing.add("days", _("Days"), [(day - history.days[0]).days for day in history.days], 0)
    for key, quantity in HISTORY_QUANTITIES.items():
        listing.add_quantity(key, quantity, history.values[key])
    return listing


def stages_text() -> str:
    return _(
        "Each row holds the largest settled values, and the grades, that are reached once that "
        "panel and all before it are mined."
    )


def stages_listing(stages: Sequence[Stage]) -> Listing:
    listing = Listing()
    listing.add("panel", _("Panel"), [it.name for it in stages])
    if any(it.first_day for it in stages):
        listing.add("start", _("Starts"), [str(it.first_day or "") for it in stages])
        listing.add("end", _("Ends"), [str(it.last_day or "") for it in stages])
    counts = [grade_counts(it.grades) for it in stages if it.grades is not None]
    for grade, column in zip(GRADES, np.transpose(counts), strict=False):
        listing.add(f"grade_{grade}", _("Grade {grade}").format(grade=grade), column, 0)
    for key, kind in EXTREMES.items():
        values = [it.extremes[key].value if it.extremes else 0.0 for it in stages]
        listing.add_quantity(key, kind.shown_as, values)
    return listing
