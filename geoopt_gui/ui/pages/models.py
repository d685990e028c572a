"""The project's models: choose, rename, delete or hand one over, and see them side by side."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QPushButton, QTabWidget

from geoopt_gui.api import models
from geoopt_gui.i18n import _
from geoopt_gui.project.answers import Predictor
from geoopt_gui.project.models import NamedModel
from geoopt_gui.ui import dialogs
from geoopt_gui.ui.documents import PROJECT_SUFFIX, project_filter
from geoopt_gui.ui.latest import Latest
from geoopt_gui.ui.pages.page import Page
from geoopt_gui.ui.session import Session
from geoopt_gui.ui.widgets.controls import button
from geoopt_gui.ui.widgets.layout import STRETCH, EmptyState, column, holder, row, stacked
from geoopt_gui.ui.widgets.messages import Messages
from geoopt_gui.ui.widgets.table import FrameView
from geoopt_gui.views.models import models_table


class ModelsPage(Page):
    """The list of models, above their scores and their answers for the new cases."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.latest: Latest[models.SideBySide] = Latest(session, "models", self)
        self.list, self.scores, self.predictions = FrameView(), FrameView(), FrameView()
        self.list.setSelectionBehavior(FrameView.SelectionBehavior.SelectRows)
        self.list.setSelectionMode(FrameView.SelectionMode.SingleSelection)
        self.use = self._button(_("Use this model"), self._use, "primary")
        self.rename = self._button(_("Rename…"), self._rename)
        self.delete = self._button(_("Delete"), self._delete)
        self.hand_over = self._button(_("Hand over…"), self._hand_over)
        self.add = button(_("Add from a file…"), self._add)
        self.notices, self.tabs = Messages(self), QTabWidget()
        self.no_cases = EmptyState(
            _("No case yet"),
            _("Type a case or load a sheet on the Predict page, and every model answers it here."),
            (_("Predict"), partial(session.show_page, "predict")),
        )
        self.tabs.addTab(self.scores, _("Scores"))
        self.tabs.addTab(holder(column(self.predictions, self.no_cases)), _("Predictions"))
        self.empty = EmptyState(
            _("No model yet"),
            _("Each training adds a model here. A colleague's model can be added too."),
            (_("Go to the Train page"), partial(session.show_page, "train")),
            (_("Add from a file…"), self._add),
        )
        actions = row(self.use, self.rename, self.delete, STRETCH, self.hand_over, self.add)
        self._states = stacked(self, self.empty, holder(column(self.list, actions, (self.tabs, 1))))
        self.list.doubleClicked.connect(self.use.click)
        self.latest.ready.connect(self._show)
        self.latest.failed.connect(session.reported)

    def refresh(self) -> None:
        project = self.session.project
        self._states.setCurrentIndex(bool(project.models))
        if not project.models:
            return
        selected = self.list.selected_rows()
        self.list.set_frame(models_table(project))
        self.list.fit_height(6)
        is_listed = selected and selected[0] < len(project.models)
        self.list.selectRow(selected[0] if is_listed else project.models.index(project.chosen))
        self.predictions.setVisible(project.new_cases is not None)
        self.no_cases.setVisible(project.new_cases is None)
        request = Predictor.of(project), project.models, project.new_cases
        if self.latest.ask(request, models.side_by_side(project)):
            self.scores.set_frame({})
            self.predictions.set_frame({})

    def _show(self, compared: models.SideBySide) -> None:
        self.scores.set_frame(compared.scores)
        self.predictions.set_frame(compared.predictions)
        self.notices.show_problems(compared.problems)

    def _button(self, text: str, act: Callable[[NamedModel], None], kind: str = "") -> QPushButton:
        def on_selected() -> None:
            for place in self.list.selected_rows():
                act(self.session.project.models[place])

        return button(text, on_selected, kind)

    def _use(self, model: NamedModel) -> None:
        self.session.update(chosen_id=model.id)

    def _rename(self, model: NamedModel) -> None:
        if (name := dialogs.ask_text(_("The model's name"), model.name)) is not None:
            self.session.edit(lambda project: project.with_model_renamed(model.id, name))

    def _delete(self, model: NamedModel) -> None:
        self.session.edit(lambda project: project.without_model(model.id))
        self.session.inform(_("“{name}” was deleted. Undo brings it back.").format(name=model.name))

    def _hand_over(self, model: NamedModel) -> None:
        opening = _("“{name}” will be saved alone, without the case table.").format(name=model.name)
        if dialogs.ask("\n\n".join([opening, *models.disclosure(model)]), {"save": _("Save…")}):
            name, write = model.name + PROJECT_SUFFIX, partial(models.hand_over, model)
            self.session.export(_("Hand over a model"), project_filter(), name, write)

    def _add(self) -> None:
        session = self.session
        if path := session.choose_file(_("Add models from a file"), project_filter()):
            session.run_beside(
                models.models_in(path),
                lambda found: session.edit(lambda project: project.with_models(found)),
            )
