"""The Start page: the studies, and the files that were open before."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QLabel

from geoopt_gui.i18n import _, name_list
from geoopt_gui.progress import Job, Progress
from geoopt_gui.studies import STUDIES
from geoopt_gui.studies.study import Study
from geoopt_gui.studies.subsidence import SUBSIDENCE
from geoopt_gui.ui import dialogs
from geoopt_gui.ui.pages.page import Page
from geoopt_gui.ui.preferences import recent_files
from geoopt_gui.ui.session import Session
from geoopt_gui.ui.theme import ICONS, colours, icon
from geoopt_gui.ui.widgets.controls import button
from geoopt_gui.ui.widgets.layout import STRETCH, Card, Flow, clear, column, row
from geoopt_gui.ui.widgets.text import label, tooltip

RECENT_SHOWN = 4


class StudyCard(Card):
    """A study's summary, with the ways to start on it."""

    def __init__(self, session: Session, study: Study, leading: bool) -> None:
        drawing = f"study-{study.key}"
        drawing = drawing if (ICONS / f"{drawing}.svg").exists() else "data"
        emblem = QLabel()
        emblem.setPixmap(icon(drawing, colours().link).pixmap(32))
        heading = row(emblem, (label(_(study.title), "heading"), 1))
        super().__init__("", heading, label(_(study.summary)))
        if study.inputs:
            names = name_list(_(each.label) for each in study.inputs)
            self.body.addWidget(label(_("Inputs: {names}").format(names=names), "muted"))
        self.body.addStretch()
        self.body.addSpacing(6)
        self._session, self._study = session, study
        self.setToolTip(tooltip(_(study.advice)))
        self.own = button(_("Open my table…"), partial(session.open_table, study.key))
        buttons = [self.own]
        if study.sample_path:
            self.sample = button(
                _("Try the sample"),
                partial(session.open_file, study.sample_path, study.key, page="train"),
                "primary" if leading else "",
                _("Synthetic cases, for learning your way around."),
            )
            self.template = button(
                _("Template"),
                self._save_template,
                "link",
                _("Save a blank Excel workbook with this study's columns, to fill in."),
            )
            buttons = [self.sample, self.own]
            heading.addWidget(self.template)
        if study is SUBSIDENCE:
            self.estimate = button(
                _("No table? Estimate a face"), partial(session.show_page, "estimate"), "link"
            )
            self.records = button(
                _("Survey records"), partial(session.show_page, "station"), "link"
            )
            self.body.addLayout(row(self.estimate, self.records, STRETCH, gap=0))
        if study.takes_standard:
            standard = button(_("Train from a grading standard…"), self._open_standard, "link")
            self.body.addLayout(row(standard, STRETCH))
        self.body.addLayout(row(*buttons, STRETCH, gap=6))

    def _open_standard(self) -> None:
        from geoopt_gui.ui.pages.predict.standard_panel import open_standard

        open_standard(self._session)

    def _save_template(self) -> None:
        def write(path: Path) -> Job[None]:
            yield Progress(0.0, _("Saving {file}").format(file=path.name))
            from geoopt_gui.export.template import write_template

            yield from write_template(self._study.key, path)

        name = _("{study} template").format(study=_(self._study.title))
        self._session.export(_("Save a template"), dialogs.workbook_filter(), f"{name}.xlsx", write)


class StartPage(Page):
    """The first page: a card for each study, and files to open."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.cards = {
            key: StudyCard(session, study, leading=place == 0)
            for place, (key, study) in enumerate(STUDIES.items())
        }
        self._list = column(gap=0)
        opening = Card(
            _("Open a file"),
            row(
                button(_("Open a table or project…"), session.open_any),
                (label(_("Or drop an Excel, CSV or project file on this window."), "muted"), 1),
            ),
            self._list,
        )
        self.setLayout(column(Flow(list(self.cards.values()), 300, 3), opening, STRETCH))
        session.saved.connect(self.refresh)

    def refresh(self) -> None:
        clear(self._list)
        self.recent = []
        for path in recent_files()[:RECENT_SHOWN]:
            link = button(path.name, partial(self.session.open_file, path), "link", str(path))
            folder = label(str(path.parent), "muted", wrap=False)
            folder.setMinimumWidth(1)
            self.recent.append(link)
            self._list.addLayout(row(link, (folder, 1)))
