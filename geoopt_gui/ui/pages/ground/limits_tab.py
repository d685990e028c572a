"""The limits of each kind of object, and the figures behind the safe defaults."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtWidgets import QWidget

from geoopt_gui.ground.objects.kinds import GRADES, with_brick_limits, with_limits
from geoopt_gui.ground.site import Site
from geoopt_gui.i18n import _
from geoopt_gui.ui.pages.ground.inputs import NumberGrid
from geoopt_gui.ui.pages.ground.plan import OpenSite
from geoopt_gui.ui.widgets.controls import button
from geoopt_gui.ui.widgets.layout import STRETCH, Card, column, row
from geoopt_gui.ui.widgets.text import label
from geoopt_gui.views.ground import limits
from geoopt_gui.views.ground.limits import LimitRow

Rows = Callable[[Site], Iterator[LimitRow]]


class LimitsTab(QWidget):
    """Three grids of the site's limits."""

    def __init__(self, plan: OpenSite) -> None:
        super().__init__()
        self.plan = plan
        self.buildings = NumberGrid([_("{grade} up to").format(grade=it) for it in GRADES[:-1]])
        self.others, self.figures = NumberGrid([_("Limit")]), NumberGrid([_("Value")])
        self._rows: dict[NumberGrid, Rows] = {
            self.buildings: limits.building_limits,
            self.others: limits.other_limits,
            self.figures: limits.figures,
        }
        for grid in self._rows:
            grid.typed.connect(partial(self._take, grid))
            grid.refused.connect(plan.session.report)
        self.like_brick = button(
            _("Give empty kinds the limits of brick-concrete"),
            lambda: plan.edit(with_brick_limits),
            "link",
        )
        buildings = Card(
            _("Buildings"),
            (self.buildings, 1),
            row(self.like_brick, STRETCH),
            label(_("A kind is graded once one of its rows has all three limits."), "muted"),
        )
        hint = _("GeoOpt has no limits for these. Type those of your own code or owner.")
        others = Card(_("Lines and towers"), (self.others, 1), label(hint, "muted"))
        hint = _("Most of these are rules of thumb. An emptied cell returns to its usual value.")
        figures = Card(_("Figures of the method"), (self.figures, 1), label(hint, "muted"))
        self.setLayout(row((column((buildings, 1), (figures, 1)), 1), (others, 1)))

    def refresh(self) -> None:
        site = self.plan.site
        for grid, rows_of in self._rows.items():
            rows = list(rows_of(site))
            grid.show_rows([it.title for it in rows], [it.values for it in rows])
        self.like_brick.setVisible(with_brick_limits(site) is not site)

    def _take(self, grid: NumberGrid, row: int, column: int, value: float | None) -> None:
        chosen = list(self._rows[grid](self.plan.site))[row]
        self.plan.edit(lambda it: with_limits(it, chosen.kind, {chosen.keys[column]: value}))
