"""Each building's grade, and the counts by grade."""

from geoopt_gui.ground.assessment import Assessment
from geoopt_gui.ground.objects.edits import with_building_kind
from geoopt_gui.ground.objects.kinds import GRADES
from geoopt_gui.ground.objects.misplaced import with_confirmed_positions, with_corrected_positions
from geoopt_gui.ground.protected import Buildings
from geoopt_gui.i18n import _, prose
from geoopt_gui.ui.pages.ground.plan import OpenSite
from geoopt_gui.ui.pages.ground.tabs import RowsBox, edit_site, show_listing
from geoopt_gui.ui.plots.ground_objects import GRADE_COLOURS
from geoopt_gui.ui.widgets.controls import button
from geoopt_gui.ui.widgets.layout import Card, EmptyState, column, row
from geoopt_gui.ui.widgets.table import FrameView
from geoopt_gui.ui.widgets.tabs import LazyTab
from geoopt_gui.ui.widgets.text import label
from geoopt_gui.views.ground import buildings
from geoopt_gui.views.ground.trough import readings_text


class BuildingsTab(LazyTab[Assessment]):
    """The buildings' table under its summary, with an offer to mend those that are misplaced."""

    def __init__(self, plan: OpenSite) -> None:
        super().__init__()
        self.plan = plan
        self.empty = EmptyState(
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
            lambda: edit_site(plan.session, with_corrected_positions),
            "primary",
        )
        self.keep = button(
            _("They are right"), lambda: edit_site(plan.session, with_confirmed_positions)
        )
        self._misplaced = label(role="error")
        hint = _("Kind of the selected rows, then Enter")
        self.kind = RowsBox(plan.session, self.table, hint, with_building_kind)
        actions = row(
            self.kind,
            (self._misplaced, 1),
            self.mend,
            self.keep,
            button(_("Open another table…"), self._open, "link"),
            button(_("Remove all"), lambda: plan.change(buildings=Buildings()), "link"),
        )
        self._card = Card("", self.summary, actions, (self.table, 1), self._basis)
        self.setLayout(column(self.empty, self._card))

    def draw(self, assessment: Assessment) -> None:
        has_buildings, damage = bool(assessment.site.buildings.names), assessment.damage
        self.empty.setVisible(not has_buildings)
        self._card.setVisible(has_buildings)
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

    def _open(self) -> None:
        self.plan.open_part("buildings")
