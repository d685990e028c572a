"""The tabs of what stands above the mine: buildings, lines and towers."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit, QTabWidget

from geoopt_gui.ground.assessment import Assessment
from geoopt_gui.ground.imports.merging import parts_in
from geoopt_gui.ground.objects.kinds import GRADES, LINE_QUANTITIES, with_building_kind
from geoopt_gui.ground.objects.misplaced import with_confirmed_positions, with_corrected_positions
from geoopt_gui.ground.objects.towers import with_tower_height
from geoopt_gui.ground.site import Site
from geoopt_gui.i18n import _, prose
from geoopt_gui.ui.forms import typed_number
from geoopt_gui.ui.pages.ground.plan import OpenSite
from geoopt_gui.ui.plots.ground_curves import ChainagePlot
from geoopt_gui.ui.plots.ground_objects import GRADE_COLOURS
from geoopt_gui.ui.widgets.controls import Choice, button
from geoopt_gui.ui.widgets.layout import STRETCH, Card, EmptyState, Item, column, row
from geoopt_gui.ui.widgets.listing import show_listing
from geoopt_gui.ui.widgets.table import FrameView
from geoopt_gui.ui.widgets.tabs import LazyTab
from geoopt_gui.ui.widgets.text import label
from geoopt_gui.views.ground import buildings, lines
from geoopt_gui.views.ground.trough import readings_text

_RowsChange = Callable[[Site, list[int], str], Site]


class _RowsBox(QLineEdit):
    """A box whose text, on Enter, changes the rows of the site that are selected in a table."""

    def __init__(self, plan: OpenSite, table: FrameView, hint: str, change: _RowsChange) -> None:
        super().__init__(placeholderText=hint)
        self.plan, self._table, self._change = plan, table, change
        self.setAccessibleName(hint)
        self.setFixedWidth(self.fontMetrics().horizontalAdvance(hint) + 30)
        self.returnPressed.connect(self._apply)

    def _apply(self) -> None:
        if rows := self._table.selected_rows():
            self.plan.edit(lambda site: self._change(site, rows, self.text()))
            self.clear()
        else:
            self.plan.session.inform(_("Select rows in the table first."))


class _ObjectsTab(LazyTab[Assessment]):
    """One `part` of the site, or an invitation to open a table of it while it is empty."""

    def __init__(self, plan: OpenSite, part: str) -> None:
        super().__init__()
        self._part, self._open = part, lambda: plan.open_part(part)
        self._links = (
            button(_("Open another table…"), self._open, "link"),
            button(_("Remove all"), lambda: plan.change(**{part: getattr(Site(), part)}), "link"),
        )

    def _lay_out(self, empty: EmptyState, *items: Item) -> None:
        self.empty, self._card = empty, Card("", *items)
        self.setLayout(column(self.empty, self._card))

    def draw(self, assessment: Assessment) -> None:
        has_any = self._part in parts_in(assessment.site)
        self.empty.setVisible(not has_any)
        self._card.setVisible(has_any)


class BuildingsTab(_ObjectsTab):
    """The buildings' table under its summary, with an offer to mend those that are misplaced."""

    def __init__(self, plan: OpenSite) -> None:
        super().__init__(plan, "buildings")
        empty = EmptyState(
            _("No buildings yet"),
            _("Open a table with a name, north and east. Rows with one name are one footprint."),
            (_("Open a table of buildings…"), self._open),
            (_("Save a blank template…"), plan.save_template),
        )
        self.table, self.summary, self._basis = FrameView(), FrameView(), label(role="muted")
        for view in (self.table, self.summary):
            view.grade_colours = dict(zip(GRADES, GRADE_COLOURS, strict=True))
        self.mend = button(
            _("Mend their coordinates"),
            lambda: plan.edit(with_corrected_positions),
            "primary",
        )
        self.keep = button(_("They are right"), lambda: plan.edit(with_confirmed_positions))
        self._misplaced = label(role="error")
        hint = _("Kind of the selected rows, then Enter")
        self.kind = _RowsBox(plan, self.table, hint, with_building_kind)
        actions = row(self.kind, (self._misplaced, 1), self.mend, self.keep, *self._links)
        self._lay_out(empty, self.summary, actions, (self.table, 1), self._basis)

    def draw(self, assessment: Assessment) -> None:
        super().draw(assessment)
        damage = assessment.damage
        for view in (self.summary, self.table):
            view.setEnabled(damage is not None)
        if not damage:
            return
        show_listing(self.summary, buildings.grades_listing(assessment))
        self.summary.fit_height()
        show_listing(self.table, buildings.damage_listing(assessment), wrap_headers=True)
        self._basis.setText(prose([buildings.damage_text(), readings_text(assessment)]))
        placement = damage.grader.placement
        count = int(placement.is_wrong.sum())
        text = _("Buildings that look misplaced, and have no grade: {count}.")
        self._misplaced.setText(text.format(count=count) if count else "")
        self.mend.setVisible(bool(placement.can_correct.any()))
        self.keep.setVisible(bool(count))


class LinesTab(_ObjectsTab):
    """One quantity along one line, above the tables of all lines."""

    def __init__(self, plan: OpenSite) -> None:
        super().__init__(plan, "lines")
        empty = EmptyState(
            _("No roads, railways, pipes or rivers yet"),
            _("Open a table with a name, north and east for each vertex, or open a drawing."),
            (_("Open a table of lines…"), self._open),
        )
        self.line = Choice(name=_("Route"))
        self.quantity = Choice(
            {key: _(it.label) for key, it in LINE_QUANTITIES.items()}, name=_("Quantity")
        )
        self.plot, tables = ChainagePlot(), QTabWidget()
        self.summary, self.stretches, self.chainages = FrameView(), FrameView(), FrameView()
        tables.addTab(self.summary, _("All lines"))
        tables.addTab(self.stretches, _("Stretches over a limit"))
        tables.addTab(self.chainages, _("By chainage"))
        actions = row(self.line, self.quantity, STRETCH, *self._links)
        note = label(lines.lines_text(), "muted")
        self._lay_out(empty, actions, (self.plot, 5), (tables, 4), note)
        self.line.chosen.connect(self.redraw)
        self.quantity.chosen.connect(self.redraw)

    def draw(self, assessment: Assessment) -> None:
        super().draw(assessment)
        if not (movements := assessment.lines):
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


class TowersTab(_ObjectsTab):
    """The tables of towers and of spans."""

    def __init__(self, plan: OpenSite) -> None:
        super().__init__(plan, "towers")
        empty = EmptyState(
            _("No towers yet"),
            _("Open a table with a name, north, east and height for each, or open a drawing."),
            (_("Open a table of towers…"), self._open),
        )
        self.towers, self.spans = FrameView(), FrameView()
        self.height_box = _RowsBox(
            plan,
            self.towers,
            _("Height of the selected rows (m), then Enter"),
            lambda site, rows, text: with_tower_height(site, rows, float(typed_number(text))),
        )
        actions = row(label(_("Towers"), "heading", False), self.height_box, STRETCH, *self._links)
        spans = label(_("Spans"), "heading"), (self.spans, 1)
        self._lay_out(empty, actions, (self.towers, 1), *spans, label(lines.towers_text(), "muted"))

    def draw(self, assessment: Assessment) -> None:
        super().draw(assessment)
        self._card.setEnabled(assessment.towers is not None)
        if assessment.towers:
            show_listing(self.towers, lines.towers_listing(assessment), wrap_headers=True)
            show_listing(self.spans, lines.spans_listing(assessment), wrap_headers=True)
