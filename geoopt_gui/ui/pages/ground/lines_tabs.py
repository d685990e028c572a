"""Lines by chainage, and towers with their spans."""

from PySide6.QtWidgets import QTabWidget

from geoopt_gui.ground.assessment import Assessment
from geoopt_gui.ground.objects.edits import with_tower_height
from geoopt_gui.ground.objects.kinds import LINE_QUANTITIES
from geoopt_gui.i18n import _
from geoopt_gui.ui.forms import typed_number
from geoopt_gui.ui.pages.ground.plan import OpenSite
from geoopt_gui.ui.pages.ground.tabs import RowsBox, show_listing
from geoopt_gui.ui.plots.ground_curves import ChainagePlot
from geoopt_gui.ui.widgets.controls import Choice, button
from geoopt_gui.ui.widgets.layout import STRETCH, Card, EmptyState, column, row
from geoopt_gui.ui.widgets.table import FrameView
from geoopt_gui.ui.widgets.tabs import LazyTab
from geoopt_gui.ui.widgets.text import label
from geoopt_gui.views.ground import lines


class LinesTab(LazyTab[Assessment]):
    """One quantity along one line, above the tables of all lines."""

    def __init__(self, plan: OpenSite) -> None:
        super().__init__()
        self.empty = EmptyState(
            _("No roads, railways, pipes or rivers yet"),
            _("Open a table with a name, north and east for each vertex, or open a drawing."),
            (_("Open a table of lines…"), lambda: plan.open_part("lines")),
        )
        self.line = Choice()
        self.line.setAccessibleName(_("Route"))
        self.quantity = Choice({key: _(it.label) for key, it in LINE_QUANTITIES.items()})
        self.quantity.setAccessibleName(_("Quantity"))
        self.plot, tables = ChainagePlot(), QTabWidget()
        self.summary, self.stretches, self.chainages = FrameView(), FrameView(), FrameView()
        tables.addTab(self.summary, _("All lines"))
        tables.addTab(self.stretches, _("Stretches over a limit"))
        tables.addTab(self.chainages, _("By chainage"))
        actions = row(
            self.line,
            self.quantity,
            STRETCH,
            button(_("Open another table…"), lambda: plan.open_part("lines"), "link"),
            button(_("Remove all"), lambda: plan.change(lines=()), "link"),
        )
        self._card = Card(
            "", actions, (self.plot, 5), (tables, 4), label(lines.lines_text(), "muted")
        )
        self.setLayout(column(self.empty, self._card))
        self.line.chosen.connect(self.redraw)
        self.quantity.chosen.connect(self.redraw)

    def draw(self, assessment: Assessment) -> None:
        movements, has_lines = assessment.lines, bool(assessment.site.lines)
        self.empty.setVisible(not has_lines)
        self._card.setVisible(has_lines)
        if not movements:
            self.plot.reset()
            for view in (self.summary, self.stretches, self.chainages):
                view.set_frame({})
            return
        self.line.set_options(dict(enumerate(it.line.name for it in movements)))
        chosen = movements[self.line.key]
        self.plot.show_line(chosen, self.quantity.key)
        show_listing(self.summary, lines.lines_listing(assessment), wrap_headers=True)
        show_listing(self.stretches, lines.stretches_listing(movements))
        show_listing(self.chainages, lines.chainage_listing([chosen]), wrap_headers=True)


class TowersTab(LazyTab[Assessment]):
    """The tables of towers and of spans."""

    def __init__(self, plan: OpenSite) -> None:
        super().__init__()
        self.empty = EmptyState(
            _("No towers yet"),
            _("Open a table with a name, north, east and height for each, or open a drawing."),
            (_("Open a table of towers…"), lambda: plan.open_part("towers")),
        )
        self.towers, self.spans = FrameView(), FrameView()
        self.height_box = RowsBox(
            plan.session,
            self.towers,
            _("Height of the selected rows (m), then Enter"),
            lambda site, rows, text: with_tower_height(site, rows, float(typed_number(text))),
        )
        actions = row(
            label(_("Towers"), "heading", False),
            self.height_box,
            STRETCH,
            button(_("Open another table…"), lambda: plan.open_part("towers"), "link"),
            button(_("Remove all"), lambda: plan.change(towers=()), "link"),
        )
        spans = label(_("Spans"), "heading"), (self.spans, 1)
        self._card = Card(
            "", actions, (self.towers, 1), *spans, label(lines.towers_text(), "muted")
        )
        self.setLayout(column(self.empty, self._card))

    def draw(self, assessment: Assessment) -> None:
        self.empty.setVisible(not assessment.site.towers)
        self._card.setVisible(bool(assessment.site.towers))
        self._card.setEnabled(assessment.towers is not None)
        if assessment.towers:
            show_listing(self.towers, lines.towers_listing(assessment), wrap_headers=True)
            show_listing(self.spans, lines.spans_listing(assessment), wrap_headers=True)
