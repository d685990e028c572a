"""Choosing objects and a goal, for the search that makes a scenario of them."""

from dataclasses import replace
from datetime import date

from PySide6.QtCore import QSortFilterProxyModel, QStringListModel, Qt
from PySide6.QtWidgets import QLineEdit, QListView, QMenu

from geoopt_gui.api.basin import find_scenario
from geoopt_gui.ground.scenarios.changes import fingerprint, scenario_names, with_scenario
from geoopt_gui.ground.scenarios.goal import ProtectionGoal
from geoopt_gui.ground.site import Scenario
from geoopt_gui.i18n import _
from geoopt_gui.problems import Problem
from geoopt_gui.ui.forms import SettingsForm, add_field, form_grid
from geoopt_gui.ui.latest import Latest
from geoopt_gui.ui.pages.ground.plan import OpenSite
from geoopt_gui.ui.widgets.controls import Choice, button
from geoopt_gui.ui.widgets.layout import Card, row
from geoopt_gui.ui.widgets.text import caption, label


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
