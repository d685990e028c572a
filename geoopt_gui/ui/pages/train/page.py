"""Choose a method, adjust it if need be, and watch it train."""

from collections.abc import Iterator
from functools import partial

from geoopt_gui.api.train import PUBLISHED, method_settings, train_project, with_method
from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.i18n import _, name_list
from geoopt_gui.learning.cases import LEAST_ROWS, Cases
from geoopt_gui.learning.methods import METHODS
from geoopt_gui.learning.model.trained import TrainedModel
from geoopt_gui.learning.settings import TrainingSettings
from geoopt_gui.learning.training.checks import trainable
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.project.models import NamedModel
from geoopt_gui.studies import STUDIES
from geoopt_gui.ui import documents
from geoopt_gui.ui.pages.data.target_panel import once_target_is_settled
from geoopt_gui.ui.pages.page import Page
from geoopt_gui.ui.pages.train.live import LivePlots
from geoopt_gui.ui.pages.train.panels import SettingsPanels
from geoopt_gui.ui.widgets.controls import Choice, button
from geoopt_gui.ui.widgets.layout import Card, EmptyState, column, holder, row, scrolling, stacked
from geoopt_gui.ui.widgets.messages import Messages
from geoopt_gui.ui.widgets.text import label, tooltip
from geoopt_gui.views.numbers import number


class TrainPage(Page):
    """The method and its settings, beside the live plots."""

    def build(self) -> Iterator[None]:
        session = self.session
        self.training = False
        self._cases: Cases | None = None
        # The user's own columns and the paper's, so that another method can put the first back.
        self._column_change: tuple[Dataset, Dataset] | None = None
        self._plotted: TrainedModel | None = None
        self.method = Choice(name=_("Method"))
        self.method.setToolTip(tooltip(_("A method fills in all the settings below.")))
        self.summary = label(role="muted")
        self.reset = button(_("Reset"), self._reset, "link", _("Back to this method's settings."))
        self.train_button = button(_("Train"), self.train, "primary", "F5")
        self.stop_button = button(_("Stop"), session.stop, tip="Esc")
        for each in (self.train_button, self.stop_button):
            each.setMinimumSize(120, 32)
        self.panels = SettingsPanels()
        yield
        self.live = LivePlots()
        yield
        self.problems, self.outcome = Messages(self), Messages(self)
        self.empty = EmptyState(
            _("No cases to train on yet"),
            _("Open a table with one row for each case, or try a study's sample."),
            (_("Choose a study"), partial(session.show_page, "start")),
            (_("Open a table…"), session.open_table),
        )
        self.blocked = EmptyState(
            _("The table is not ready for training"),
            "",
            (_("Go to the Data page"), partial(session.show_page, "data")),
            (_("Predict without a model"), partial(session.show_page, "predict")),
        )
        self._lay_out()
        self.method.chosen.connect(self._adopt)
        self.panels.edited.connect(self._take)
        session.busy_changed.connect(self._show_buttons)
        session.replaced.connect(self._forget)

    def _lay_out(self) -> None:
        heading = label(_("Method"), "heading", wrap=False)
        actions = (self.reset, self.train_button, self.stop_button)
        bar = Card("", row(heading, self.method, (self.summary, 1), *actions))
        bar.body.setContentsMargins(14, 8, 8, 8)
        settings = scrolling(self.panels)
        settings.setMinimumWidth(290)
        self._content = holder(column(bar, (row((settings, 11), (self.live, 10)), 1)))
        self._states = stacked(self, self.empty, self.blocked, self._content)

    def refresh(self) -> None:
        project, self._cases = self.session.project, None
        if project.dataset is None:
            self._states.setCurrentWidget(self.empty)
            return
        try:
            cases = project.dataset.cases
            if len(cases) < LEAST_ROWS:
                trainable(cases, project.settings)
        except ProblemError as error:
            self.blocked.buttons[1].setVisible(error.problem.code == "too-few-rows")
            self.blocked.text.setText(str(error.problem))
            self._states.setCurrentWidget(self.blocked)
            return
        self._cases = cases
        self._states.setCurrentWidget(self._content)
        self._show_method()
        self.panels.set_project(cases, project.settings)
        self.problems.clear()
        self._show_buttons()
        if project.model_is_stale or project.model is not self._plotted:
            self.outcome.clear()
        if not self.training:
            self._show_plots(cases)

    def train(self) -> None:
        once_target_is_settled(self.session, self._train)

    def _train(self) -> None:
        if self._cases is None or self.session.job_running:
            return
        self.outcome.clear()
        self.problems.clear()
        if mistakes := self.panels.mistakes:
            text = _("Correct these settings first: {names}.").format(names=name_list(mistakes))
            self.problems.show_problems([Problem("bad-setting", text, "error")])
            return
        self.training = True
        self.live.begin(self._cases, self.session.project.settings)
        job = train_project(self.session.project)
        self.session.run(job, self._done, self.live.add, self._failed, self._stopped)

    def _done(self, model: NamedModel) -> None:
        self._end()
        self.session.edit(lambda project: project.with_model(model))
        name = self.session.project.model_named().name
        seconds = number(model.trained.log.seconds, 2)
        text = _("“{name}” was trained in {seconds} s.").format(name=name, seconds=seconds)
        self.outcome.say(
            text,
            "good",
            (_("See the results"), partial(self.session.show_page, "results")),
            (_("Predict"), partial(self.session.show_page, "predict")),
        )
        if not self.isVisible():
            self.session.inform(text)

    def _failed(self, problem: Problem) -> None:
        self._end()
        if self.isVisible():
            self.problems.show_problems([problem])
        else:
            self.session.report(problem)

    def _stopped(self) -> None:
        self._end()
        kept = self.session.project.model is not None
        text = _("Stopped. The previous model is kept.") if kept else _("Stopped.")
        self.problems.show_problems([Problem("stopped", text, "notice")])

    def _end(self) -> None:
        self.training, self._plotted = False, None
        self.live.end()
        self._show_buttons()

    def _forget(self) -> None:
        self._column_change = None
        self.outcome.clear()

    def _show_buttons(self) -> None:
        idle, active = self.stop_button, self.train_button
        if self.training:
            idle, active = active, idle
        idle.hide()  # first, or the two together would resize the plots
        active.show()
        self.train_button.setEnabled(not self.session.job_running)
        self.method.setEnabled(not self.session.job_running)

    def _show_plots(self, cases: Cases) -> None:
        project = self.session.project
        if project.model is None:
            self.live.show_nothing(cases, project.settings)
        elif project.model is not self._plotted:
            self.live.show_model(project.model)
        self._plotted = project.model

    def _show_method(self) -> None:
        settings, study = self.session.project.settings, STUDIES[self.session.project.study]
        titles = [(key, _(method.title)) for key, method in METHODS.items()]
        if study.published_method:
            titles.insert(1, (PUBLISHED, _("As published")))
        self.method.set_options(dict(titles))
        is_published = bool(study.published_method) and settings == self._defaults(PUBLISHED)
        self.method.set_key(PUBLISHED if is_published else settings.method)
        adjusted = settings != self._defaults(self.method.key)
        summary = _(METHODS[settings.method].summary)
        if is_published:
            summary = _("The set-up in this study's paper. {summary}").format(summary=summary)
        self.summary.setText(_("With your own changes to its settings.") if adjusted else summary)
        self.reset.setVisible(adjusted)

    def _defaults(self, method: str) -> TrainingSettings:
        return method_settings(self.session.project, method)

    def _adopt(self, method: str) -> None:
        self.session.edit(lambda project: with_method(project, method))
        dataset = self.session.project.dataset
        if method == PUBLISHED and dataset:
            self.session.run(documents.checked(dataset.as_published), self._take_columns)
        elif self._column_change and self._column_change[1] is dataset:
            self.session.update(dataset=self._column_change[0])

    def _take_columns(self, published: Dataset) -> None:
        own = self.session.project.dataset
        if self.method.key == PUBLISHED and own and own.roles != published.roles:
            self._column_change = own, published
            self.session.update(dataset=published)
            text = _("The inputs and targets are now the paper's. The Data page can change them.")
            self.problems.show_problems([Problem("published-columns", text, "notice")])

    def _reset(self) -> None:
        self._take(self._defaults(self.method.key))

    def _take(self, settings: TrainingSettings) -> None:
        self.session.update(settings=settings)
