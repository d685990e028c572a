"""The scenarios side by side, and the changes of the chosen one."""

from dataclasses import replace

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from geoopt_gui.ground.assessment import Outcome, compare_scenarios, deciding_parts
from geoopt_gui.ground.scenarios import changes
from geoopt_gui.ground.site import Change
from geoopt_gui.i18n import _
from geoopt_gui.problems import Problem
from geoopt_gui.ui.latest import Latest
from geoopt_gui.ui.pages.ground.inputs import NumberGrid
from geoopt_gui.ui.pages.ground.plan import OpenSite
from geoopt_gui.ui.pages.ground.search_card import SearchCard
from geoopt_gui.ui.widgets.controls import button
from geoopt_gui.ui.widgets.layout import Card, column, row
from geoopt_gui.ui.widgets.listing import show_listing
from geoopt_gui.ui.widgets.table import FrameView
from geoopt_gui.ui.widgets.text import label, tooltip
from geoopt_gui.views.ground import scenarios

_KEYS = tuple(Change.model_fields)


class ScenariosTab(QWidget):
    """The search on the left; on the right, the chosen scenario above the comparison of all."""

    def __init__(self, plan: OpenSite) -> None:
        super().__init__()
        self.plan, self.search = plan, SearchCard(plan)
        self.name, self.note, self.comparison = QLineEdit(), label(), FrameView()
        self.name.setAccessibleName(_("Name of the scenario"))
        self.name.setMaxLength(60)
        self.name.editingFinished.connect(self._rename)
        self.changes = NumberGrid(list(scenarios.change_headers().values()))
        for place, declaration in enumerate(Change.declarations().values()):
            if header := self.changes.horizontalHeaderItem(place):
                header.setToolTip(tooltip(_(declaration.help)))
        self.changes.typed.connect(self._change)
        self.changes.refused.connect(plan.session.report)
        tip = _("It starts as a copy of the one that is chosen below.")
        self.add = button(_("New scenario"), self._add, tip=tip)
        self.delete = button(_("Delete"), self._delete, "link")
        top = row(label(_("Scenario"), "heading", False), (self.name, 1), self.add, self.delete)
        chosen = Card("", top, self.note, self.changes)
        self.setLayout(row(self.search, (column(chosen, (Card("", (self.comparison, 1)), 1)), 1)))

        self.outcomes: Latest[tuple[Outcome, ...]] = Latest(plan.session, "scenarios", self)
        self.outcomes.ready.connect(self._show_outcomes)
        self.outcomes.failed.connect(self._show_failure)

    def refresh(self) -> None:
        site, scenario = self.plan.site, changes.scenario_of(self.plan.site)
        if not (self.isVisible() and site.panels):
            return
        self.search.refresh()
        self.name.setText(scenario.name if scenario else _("As planned"))
        self.name.setEnabled(scenario is not None)
        self.delete.setEnabled(scenario is not None)
        hint = _(
            "A scenario is the plan with some faces shorter, thinner, backfilled or in strips."
        )
        self.note.setText(scenarios.note_of(site, scenario) if scenario else hint)
        self.note.setVisible(bool(self.note.text()))
        self.changes.setVisible(scenario is not None)
        if scenario:
            own = [scenario.changes.get(panel.id, Change()) for panel in site.panels]
            values = [[getattr(it, key) or None for key in _KEYS] for it in own]
            self.changes.show_rows([panel.name for panel in site.panels], values)
            rows = min(len(own), 4.5) * self.changes.verticalHeader().defaultSectionSize()
            self.changes.setFixedHeight(
                round(rows) + self.changes.horizontalHeader().sizeHint().height() + 4
            )
        if self.outcomes.ask(deciding_parts(replace(site, scenario="")), compare_scenarios(site)):
            self.comparison.setEnabled(False)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def _show_outcomes(self, outcomes: tuple[Outcome, ...]) -> None:
        show_listing(self.comparison, scenarios.comparison_listing(self.plan.site, outcomes))
        self.comparison.setEnabled(True)

    def _show_failure(self, problem: Problem) -> None:
        self.comparison.set_frame({_("Result"): [str(problem)]})

    def _add(self) -> None:
        self.plan.edit(changes.with_new_scenario)
        self.name.setFocus()
        self.name.selectAll()

    def _delete(self) -> None:
        self.plan.edit(lambda it: changes.without_scenario(it, it.scenario))

    def _rename(self) -> None:
        if (scenario := changes.scenario_of(self.plan.site)) and self.name.text() != scenario.name:
            renamed = replace(scenario, name=self.name.text())
            self.plan.edit(lambda it: changes.with_scenario(it, renamed))

    def _change(self, row: int, column: int, value: float | None) -> None:
        panel, values = self.plan.site.panels[row].id, {_KEYS[column]: value}
        self.plan.edit(lambda it: changes.with_change(it, it.scenario, panel, **values))
