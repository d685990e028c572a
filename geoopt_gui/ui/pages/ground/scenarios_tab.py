"""The scenarios side by side, the changes of the chosen one, and the search for a safe one."""

from dataclasses import replace
from datetime import date

from PySide6.QtCore import QSortFilterProxyModel, QStringListModel, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QListView, QMenu, QWidget

from geoopt_gui.api.basin import find_scenario
from geoopt_gui.ground.assessment import Outcome, compare_scenarios, deciding_parts
from geoopt_gui.ground.scenarios import changes
from geoopt_gui.ground.scenarios.changes import fingerprint, scenario_names, with_scenario
from geoopt_gui.ground.scenarios.goal import ProtectionGoal
from geoopt_gui.ground.site import Change, Scenario
from geoopt_gui.i18n import _
from geoopt_gui.problems import Problem
from geoopt_gui.ui.forms import SettingsForm, add_field, form_grid
from geoopt_gui.ui.latest import Latest
from geoopt_gui.ui.pages.ground.inputs import NumberGrid
from geoopt_gui.ui.pages.ground.plan import OpenSite
from geoopt_gui.ui.widgets.controls import Choice, button
from geoopt_gui.ui.widgets.layout import Card, column, row
from geoopt_gui.ui.widgets.listing import show_listing
from geoopt_gui.ui.widgets.table import FrameView
from geoopt_gui.ui.widgets.text import caption, label, tooltip
from geoopt_gui.views.ground import scenarios

_KEYS = tuple(Change.model_fields)


class SearchCard(Card):
    """The form of a search. What it finds becomes a scenario of the project."""

    def __init__(self, plan: OpenSite) -> None:
        super().__init__(_("What keeps these safe?"))
        self.plan = plan
        self._names, shown = QStringListModel(self), QSortFilterProxyModel(self)
        shown.setSourceModel(self._names)
        shown.setFilterCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.filter = QLineEdit(placeholderText=_("Filter by name"))
        self.filter.textChanged.connect(shown.setFilterFixedString)
        self.objects = QListView(uniformItemSizes=True)
        self.objects.setAccessibleName(_("Objects to protect"))
        self.objects.setModel(shown)
        self.objects.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.objects.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.objects.selectionModel().selectionChanged.connect(self._count)
        self.goal, self.message = SettingsForm(ProtectionGoal()), label(role="muted")
        self.goal.editors["mined_by"].setPlaceholderText(date.today().isoformat())
        self.panels, self._panel_menu = button("", lambda: None), QMenu(self)
        self.panels.setMenu(self._panel_menu)
        self._panel_menu.triggered.connect(self._count)
        tip = _(
            "With none ticked, those nearby. Undated ones are then left alone if others have dates."
        )
        self.start, panels = Choice(), form_grid()
        add_field(panels, _("Panels to change"), self.panels, tip)
        add_field(panels, _("Starting from"), self.start)
        self.find_button = button(_("Search"), self._search, "primary")
        self.body.addLayout(
            row((self.filter, 1), button(_("Select all"), self.objects.selectAll, "link"))
        )
        self.body.addWidget(self.objects, 1)
        self.body.addWidget(self.goal)
        self.body.addLayout(panels)
        self.body.addWidget(self.message)
        self.body.addWidget(self.find_button)
        self.setFixedWidth(max(300, self.fontMetrics().horizontalAdvance("0") * 38))

        self._found: Latest[Scenario] = Latest(plan.session, "search", self)
        self._found.ready.connect(self._take)
        self._found.failed.connect(self._fail)
        self._found.stopped.connect(self._count)

    def refresh(self) -> None:
        site = self.plan.site
        others = (it.name for part in (site.lines, site.towers) for it in part)
        names = list(dict.fromkeys([*site.buildings.names, *others]))
        if names != self._names.stringList():
            self._names.setStringList(names)
        ticked = self._ticked()
        self._panel_menu.clear()
        for panel in site.panels:
            action = self._panel_menu.addAction(caption(panel.name))
            action.setData(panel.id)
            action.setCheckable(True)
            action.setChecked(panel.id in ticked)
        self.start.set_options(scenario_names(site))
        self._count()

    def _chosen(self) -> list[str]:
        return [index.data() for index in sorted(self.objects.selectionModel().selectedIndexes())]

    def _ticked(self) -> list[str]:
        return [action.data() for action in self._panel_menu.actions() if action.isChecked()]

    def _count(self) -> None:
        ticked = len(self._ticked())
        self.panels.setText(
            _("Ticked: {count}").format(count=ticked) if ticked else _("All nearby")
        )
        count = len(self._chosen())
        self.find_button.setEnabled(bool(count))
        hint = _("Chosen: {count}. Ctrl or Shift adds more.").format(count=count)
        self.message.setText(hint)

    def _search(self) -> None:
        if self.goal.errors:
            return
        job = find_scenario(
            replace(self.plan.site, scenario=self.start.key),
            self.goal.settings,
            self._chosen(),
            self._ticked(),
        )
        self._found.ask(object(), job)
        self.message.setText(_("Searching"))

    def _take(self, scenario: Scenario) -> None:
        if scenario.found_for == fingerprint(self.plan.site):
            self.plan.edit(lambda site: with_scenario(site, scenario))
        else:
            self.message.setText(_("The plan changed during the search. Search again."))

    def _fail(self, problem: Problem) -> None:
        self.message.setText(str(problem))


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
        self.delete = button(_("Delete"), lambda: plan.edit(changes.without_scenario), "link")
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

    def _rename(self) -> None:
        if (scenario := changes.scenario_of(self.plan.site)) and self.name.text() != scenario.name:
            renamed = replace(scenario, name=self.name.text())
            self.plan.edit(lambda it: changes.with_scenario(it, renamed))

    def _change(self, row: int, column: int, value: float | None) -> None:
        panel, values = self.plan.site.panels[row], {_KEYS[column]: value}
        self.plan.edit(lambda it: changes.with_change(it, panel, **values))
