"""Back-analysis: a survey, the bounds, and what the fit says of each parameter."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from geoopt_gui.api.library import with_case
from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.export.ground.fit import fit_text, verdict, write_fit_workbook
from geoopt_gui.ground.site import Site, SurveyLine
from geoopt_gui.ground.surveys.back_analysis import BackAnalysis, back_analyse
from geoopt_gui.ground.surveys.unknowns import UNKNOWNS
from geoopt_gui.i18n import _, name_list
from geoopt_gui.problems import Problem
from geoopt_gui.progress import Job, Progress
from geoopt_gui.ui import dialogs
from geoopt_gui.ui.forms import SettingsForm
from geoopt_gui.ui.pages.ground.bounds_form import BoundsForm
from geoopt_gui.ui.pages.ground.plan import Plan
from geoopt_gui.ui.plots.ground_section import READINGS, FitPlot
from geoopt_gui.ui.widgets.controls import Choice, button
from geoopt_gui.ui.widgets.layout import STRETCH, Card, EmptyState, column, holder, row, scrolling
from geoopt_gui.ui.widgets.notices import Notices
from geoopt_gui.ui.widgets.table import FrameView
from geoopt_gui.ui.widgets.text import label


class SurveyTab(QWidget):
    def __init__(self, plan: Plan) -> None:
        super().__init__()
        self.plan, self.session = plan, plan.session
        self.analysis: BackAnalysis | None = None
        self._inputs: object = None
        self._failure: list[Problem] = []
        self.empty = EmptyState(
            _("No survey yet"),
            _(
                "Open the points of a settled trough, by north and east or by distance along a "
                "line, with their subsidence or their elevations by date."
            ),
            (_("Open a survey…"), self._open),
            (_("Save a blank template…"), plan.save_template),
        )
        self.bounds, self.line, self.notices = BoundsForm(plan), SettingsForm(), Notices(limit=12)
        self.line.edited.connect(self._take_line)
        self.plot, self.table, self.reading = FitPlot(), FrameView(), Choice()
        self.reading.chosen.connect(self._draw)
        self._count, self._quality = label(role="heading"), label(role="muted")
        self.fit = button(_("Fit"), self._fit, "primary")
        self.use = button(
            _("Use for the panels"), self._use, tip=_("Give every panel these values.")
        )
        self.keep = button(
            _("Add to the case table"),
            self._keep,
            tip=_("Add this panel and its well-determined parameters to your cases."),
        )
        self.save = button(_("Export…"), self._save)

        settings = column(self.bounds, self.line, self.notices, STRETCH)
        settings.setContentsMargins(0, 0, 4, 0)
        another = button(_("Open another…"), self._open, "link")
        left = Card("", row((self._count, 1), another), (scrolling(holder(settings)), 1), self.fit)
        right = Card(
            "",
            row((self._quality, 1), self.reading),
            (self.plot, 1),
            self.table,
            row(self.use, self.keep, STRETCH, self.save, gap=6),
        )
        self._work = holder(row((left, 2), (right, 3)))
        self.setLayout(column(self.empty, self._work))

    def refresh(self) -> None:
        site = self.plan.site
        self.empty.setVisible(site.survey is None)
        self._work.setVisible(site.survey is not None)
        if site.survey is None or _inputs(site) == self._inputs:
            return
        self._inputs, self._failure = _inputs(site), []
        self._count.setText(_("Points: {count}").format(count=len(site.survey.names)))
        self.bounds.show_site(site)
        self.line.set_settings(site.line)
        self.line.setVisible(site.survey.distances is not None)
        measured = np.isfinite(site.survey.measured).sum(axis=0)
        self.reading.set_options(
            {at: _(it.label) for at, it in enumerate(READINGS) if measured[at]}
        )
        self._show(None)

    def _open(self) -> None:
        self.plan.open_part("survey")

    def _take_line(self, line: SurveyLine) -> None:
        self.plan.change(line=line)

    def _fit(self) -> None:
        inputs = self._inputs

        def end(analysis: BackAnalysis | None, *failure: Problem) -> None:
            if isValid(self) and inputs == self._inputs:
                self._failure = list(failure)
                self._show(analysis)

        if not (self.bounds.error.text() or self.line.errors):
            self.fit.setEnabled(False)
            failed = partial(end, None)
            self.plan.asked_for_worker.emit()
            self.session.run(back_analyse(self.plan.site), end, on_failed=failed, on_stopped=failed)

    def _show(self, analysis: BackAnalysis | None) -> None:
        self.analysis = analysis
        found = analysis.problems if analysis else ()
        self.notices.show_problems([*self._failure, *found, *self.plan.remarks.get("survey", ())])
        self.fit.setEnabled(True)
        for widget in (self.use, self.save):
            widget.setEnabled(analysis is not None)
        self.keep.setEnabled(bool(analysis and analysis.parameters(determined_only=True)))
        self.table.setVisible(analysis is not None)
        self._quality.setText(
            fit_text(analysis) if analysis else _("Check the bounds, then press Fit.")
        )
        self._draw()
        if analysis:
            rows = [(UNKNOWNS[key], it) for key, it in analysis.estimates.items()]
            self.table.set_frame(
                {
                    _("Parameter"): [kind.caption for kind, _it in rows],
                    _("Value"): [f"{it.value:z.{kind.decimals}f}" for kind, it in rows],
                    _("95 % interval"): [
                        ""
                        if it.fixed
                        else f"{it.low:z.{kind.decimals}f} … {it.high:z.{kind.decimals}f}"
                        for kind, it in rows
                    ],
                    _("Verdict"): [verdict(it) for _kind, it in rows],
                }
            )
            self.table.fit_height(5)

    def _draw(self) -> None:
        if survey := self.plan.site.survey:
            self.plot.show_survey(survey, self.reading.key, self.analysis)

    def _use(self) -> None:
        if analysis := self.analysis:
            panels = tuple(map(analysis.applied_to, self.plan.site.panels))
            self._inputs = _inputs(replace(self.plan.site, panels=panels))
            self.plan.change(panels=panels)
            if names := name_list(_(UNKNOWNS[key].label) for key in analysis.undetermined):
                message = _(
                    "Every panel now has the fitted parameters, but the survey does not determine "
                    "{names}. They count as stand-ins until you confirm them."
                )
                self.session.report(Problem("undetermined", message.format(names=names)))
            else:
                self.session.inform(_("Every panel now has the fitted parameters."))

    def _keep(self) -> None:
        analysis, earlier = self.analysis, self.session.project.dataset

        def add(analysis: BackAnalysis) -> Job[Dataset]:
            yield Progress(0.0, _("Adding the case"))
            dataset = with_case(earlier, analysis)
            dataset.problems  # noqa: B018  (found here, so that the window need not wait for them)
            return dataset

        def take(dataset: Dataset) -> None:
            if self.session.project.dataset is earlier:
                self.session.update(dataset=dataset, study=dataset.study)
                message = _("The case was added. Fill in its empty cells on the Data page.")
                self.session.report(Problem("case-added", message, "notice"))
                if isValid(self):
                    self.keep.setEnabled(False)

        if analysis:
            self.plan.asked_for_worker.emit()
            self.session.run(add(analysis), take)

    def _save(self) -> None:
        if self.analysis:
            name = _("{name} back-analysis").format(name=self.session.name) + ".xlsx"
            write = partial(write_fit_workbook, self.analysis)
            self.session.export(
                _("Export the back-analysis"), dialogs.workbook_filter(), name, write
            )


def _inputs(site: Site) -> object:
    """All that a fit depends on. The panels' own parameters are no part of it."""
    panels = [
        (it.name, it.shape, it.seam, it.offsets, it.mining.crushed_pillar) for it in site.panels
    ]
    return panels, site.survey, site.line, site.bounds
