"""The tab that shows the comparison of the study's paper."""

from PySide6.QtWidgets import QTabWidget, QWidget

from geoopt_gui.i18n import _
from geoopt_gui.learning.comparison.reproduction import Reproduction
from geoopt_gui.project.papers import with_natural_breaks
from geoopt_gui.studies.papers import PAPERS
from geoopt_gui.ui.plots.comparison import AnswersPlot, OverlayPlot
from geoopt_gui.ui.session import Session
from geoopt_gui.ui.widgets.controls import Choice, button
from geoopt_gui.ui.widgets.layout import STRETCH, column, framed, holder, row, scrolling
from geoopt_gui.ui.widgets.notices import Notice
from geoopt_gui.ui.widgets.table import FrameView
from geoopt_gui.ui.widgets.text import label
from geoopt_gui.views import reproduction_notes as notes
from geoopt_gui.views.reproduction import cases_table, cuts_table, scores_table, wrong_cases


class PaperTab(QWidget):
    """Each method's scores beside the paper's, above the test cases that they come from."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._shown: tuple[Reproduction, int] | None = None
        self.title, self.caution, self.target = (
            label(role="heading"),
            Notice(),
            Choice(name=_("Target")),
        )
        self.target.chosen.connect(self.draw)
        self.scores, self.cases, self.cuts = FrameView(), FrameView(), FrameView()
        self.answers, self.errors = AnswersPlot(), OverlayPlot()
        self.findings, self.notes = label(role="muted"), label()
        self.use_cuts = button(_("Grade by these cuts"), lambda: session.edit(with_natural_breaks))
        foot = row((label(notes.cuts_note(), "muted"), 1), self.use_cuts)
        self._cuts = holder(column((self.cuts, 1), foot, gap=4))
        self.views = QTabWidget()
        for view, title in (
            (self.cases, _("Test cases")),
            (framed(self.answers), _("Plot")),
            (framed(self.errors), _("Training error")),
            (self._cuts, _("Grade cuts")),
            (scrolling(holder(column(self.notes, STRETCH))), _("How it was run")),
        ):
            self.views.addTab(view, title)
        top = row((self.title, 1), self.target)
        self.setLayout(
            column(top, self.scores, self.findings, self.caution, (self.views, 1), gap=4)
        )

    def draw(self) -> None:
        project = self._session.project
        if (result := project.reproduction) is None:
            return
        self.use_cuts.setEnabled(with_natural_breaks(project).thresholds != project.thresholds)
        targets = result.cases.targets
        self.target.set_options({at: target.caption for at, target in enumerate(targets)})
        self.target.setVisible(len(targets) > 1)
        if self._shown == (result, index := self.target.key):
            return
        self._shown = result, index
        self.title.setText(notes.title(result.study))
        self.caution.say(
            notes.caution(result), "warning" if PAPERS[result.study].runs > 1 else "notice"
        )
        self.findings.setText(notes.findings(result))
        self.notes.setText("\n\n".join([*notes.method_notes(result), notes.legend()]))
        scores = scores_table(result, index).rename(columns=_on_two_lines)
        self.scores.set_frame(scores, tips=dict.fromkeys(scores, notes.legend()))
        self.scores.fit_height()
        errors = (_("{method} error (%)").format(method=it.entrant.title) for it in result.methods)
        formats = dict.fromkeys(map(_on_two_lines, errors), "{:+.2f}".format)
        self.cases.set_frame(cases_table(result, index).rename(columns=_on_two_lines), formats)
        self.cases.flag_rows(wrong_cases(result, index))
        self.cuts.set_frame(
            {header: values.tolist() for header, values in cuts_table(result).items()}
        )
        self.views.setTabVisible(self.views.indexOf(self._cuts), bool(result.cuts))
        self.answers.draw(result, index)
        self.errors.draw_paper(result, index)


def _on_two_lines(header: str) -> str:
    """Broken at the space nearest its middle, so that every column fits beside the others."""
    spaces = [at for at, letter in enumerate(header) if letter == " "]
    if len(header) < 12 or not spaces:
        return header.replace("：", "：\n")
    at = min(spaces, key=lambda at: abs(2 * at - len(header)))
    return f"{header[:at]}\n{header[at + 1 :]}"
