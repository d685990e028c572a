"""The report, chapter by chapter."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import pandas as pd
from docx.shared import Cm

from geoopt_gui.export import data_tables, run_tables
from geoopt_gui.export.contents import Contents
from geoopt_gui.export.ground.fit import angles_sheet, parameters_table
from geoopt_gui.export.ground.plan import panels_table
from geoopt_gui.export.ground.tables import notes, summary_tables
from geoopt_gui.export.physics import physics_tables
from geoopt_gui.export.questions import batch_tables, question_tables
from geoopt_gui.export.report import tables as report_tables
from geoopt_gui.export.report.columns import TextColumn
from geoopt_gui.export.report.document import Document
from geoopt_gui.export.report.method import References, method_paragraphs
from geoopt_gui.export.sheets import SheetTable
from geoopt_gui.export.text import about, demonstration_mark, without_marks
from geoopt_gui.files import replacing
from geoopt_gui.i18n import _
from geoopt_gui.learning.comparison.ranking import comparison_problems, conclusion, ranking
from geoopt_gui.learning.comparison.tables import captioned, ranking_table
from geoopt_gui.learning.model.trained import TrainedModel
from geoopt_gui.progress import LAST_CHANCE, Job, Progress
from geoopt_gui.studies import CUSTOM, STUDIES
from geoopt_gui.views.physics import disagreement_problems, physics_problems
from geoopt_gui.views.review import (
    Review,
    classes_notes,
    classes_table,
    kinds_note,
    kinds_table,
    score_help,
)

Section = Literal[
    "method", "scores", "predictions", "questions", "comparison", "ground", "back_analysis"
]


@dataclass(frozen=True)
class Figure:
    """`images` are PNG files. Several stand two abreast."""

    section: Section
    caption: str
    images: tuple[bytes, ...]


def write_report(contents: Contents, figures: Sequence[Figure], path: str | Path) -> Job[None]:
    report = _Report(contents, figures)
    for number, section in enumerate(report.sections):
        yield Progress(number / len(report.sections), _("Writing the report"))
        section()
    yield Progress(1.0, _("Saving {file}").format(file=Path(path).name))
    with replacing(path) as temporary:
        temporary.write_bytes(report.document.content())
        yield LAST_CHANCE


class _Report:
    """A section that has nothing to say writes nothing."""

    def __init__(self, contents: Contents, figures: Sequence[Figure]) -> None:
        self.contents, self.project, self.figures = contents, contents.project, figures
        self.references = References()
        running_head = demonstration_mark() if contents.synthetic else ""
        self.document = Document(self._title(), running_head)
        self.sections = (
            self._summary,
            self._data,
            self._method,
            self._scores,
            self._physics,
            self._predictions,
            self._questions,
            self._comparison,
            self._ground,
            self._back_analysis,
            self._repeating,
            self._references,
            self._signatures,
        )

    def _title(self) -> str:
        project, study = self.project, STUDIES[self.project.answering_study]
        if study is not CUSTOM:
            return _("{study}: report").format(study=_(study.title))
        has_cases = project.dataset or project.models
        return _("Prediction report") if has_cases else _("Ground movement report")

    def _summary(self) -> None:
        document, contents = self.document, self.contents
        self._warn(contents.warnings)
        document.heading(_("Summary"))
        document.table(run_tables.facts_table(_("The project"), run_tables.facts(contents)))
        if contents.review and not contents.doubts:
            document.text(_("On unseen cases, every target beats a constant answer."))
        disputes = disagreement_problems(contents.answers.opinions if contents.answers else ())
        self._warn([*contents.cautions, *(it.message for it in disputes), *contents.omissions])

    def _data(self) -> None:
        document, project = self.document, self.project
        cases, dataset = data_tables.used_cases(project), data_tables.current_dataset(project)
        if cases is None:
            return
        document.heading(_("The data and its checks"))
        if project.model and not project.model.has_cases:
            document.text(_("The model was handed over without its cases."))
            return
        document.table(report_tables.ranges_table(project, cases))
        unused = report_tables.unused_table(project, cases)
        if unused.size:
            document.table(unused)
        if dataset is None:
            document.text(_("These rows trained the model. The table has been changed since."))
        elif dataset.problems:
            document.table(data_tables.problems_table(_("Data checks"), dataset.problems), keys=3)
        else:
            document.text(_("The checks of the data found nothing to report."))
        if project.dataset and self.contents.check and not project.model:
            rows = project.dataset.table.frame.index
            keys = 1 + any(self.contents.check.names)
            document.table(data_tables.check_table(self.contents.check, rows), keys)

    def _method(self) -> None:
        if model := self.project.model:
            self.document.heading(_("Method"))
            for paragraph in method_paragraphs(
                model, self.project.answering_study, self.references
            ):
                self.document.text(paragraph)
            self._figures("method")

    def _scores(self) -> None:
        if not (review := self.contents.review):
            return
        self.document.heading(_("Scores and verdict"))
        if review.score_targets:
            meanings = (about(*pair) for pair in score_help().items() if pair[0] in review.scores)
            title = _("Scores on rows that the model did not see")
            # The verdicts follow in full.
            frame = pd.DataFrame(review.scores).drop(columns=_("Verdict"), errors="ignore")
            keys = 1 + (_("Scored on") in frame)
            self.document.table(SheetTable(title, frame, tuple(meanings)), keys)
        self._verdicts(review)
        self._details(review.model)
        self._bullets(problem.message for problem in review.problems)
        self._figures("scores")

    def _details(self, model: TrainedModel) -> None:
        for index, target in enumerate(model.cases.targets):
            if classes := classes_table(model, index):
                title = _("Recall of {target}").format(target=target.title)
                notes = classes_notes(model, index)
                self.document.table(SheetTable(title, pd.DataFrame(classes), notes))
        if model.settings.validation.kinds == "mix":
            frame = pd.DataFrame(kinds_table(model))
            self.document.table(SheetTable(_("Kinds of member"), frame, (kinds_note(),)), keys=2)

    def _verdicts(self, review: Review) -> None:
        for target, verdict in zip(review.model.cases.targets, review.verdicts, strict=True):
            style = "List Bullet" if verdict.beats_mean and not verdict.missed else "Warning"
            self.document.text(about(target.title, verdict.text), style)

    def _physics(self) -> None:
        physics = self.contents.physics
        if physics and (tables := list(physics_tables(physics))):
            self.document.heading(_("Physics"))
            self._warn(problem.message for problem in physics_problems(physics))
            for table in tables:
                self.document.table(table, keys=2)

    def _predictions(self) -> None:
        if answers := self.contents.answers:
            self.document.heading(_("Predictions"))
            self._warn(self.contents.cautions)
            for table in (
                *batch_tables(self.contents.replies),
                *report_tables.new_case_tables(answers),
            ):
                self.document.table(table)
            self._figures("predictions")
            if answers.problems:
                table = data_tables.problems_table(_("Checks of new cases"), answers.problems)
                self.document.table(table, keys=3)

    def _questions(self) -> None:
        if tables := list(question_tables(self.contents.replies)):
            self.document.heading(_("Further questions"))
            for table in tables:
                self.document.table(table)
            self._figures("questions")

    def _comparison(self) -> None:
        if not (comparison := self.project.comparison):
            return
        self.document.heading(_("Comparison"))
        self._bullets(problem.message for problem in comparison_problems(comparison))
        for index, target in enumerate(comparison.targets):
            self.document.text(about(target.title, conclusion(ranking(comparison, index))))
            frame = captioned(ranking_table(comparison, index), target)
            title = _("Methods compared on {target}").format(target=target.title)
            self.document.table(SheetTable(title, frame))
        self._figures("comparison")

    def _ground(self) -> None:
        if not (ground := self.contents.ground):
            return
        document = self.document
        document.heading(_("Ground movement"))
        self._bullets(without_marks(notes(ground)))
        document.table(panels_table(ground.site))
        self._figures("ground")
        for table in summary_tables(ground, self.contents.scenarios):
            document.table(table)
        if ground.damage:
            document.heading(_("Damage to buildings"))
            document.table(report_tables.damage_table(ground))

    def _back_analysis(self) -> None:
        if self.contents.stations:
            self.document.heading(_("Back-analysis"))
        for account in self.contents.stations:
            title = _("Parameters fitted to the survey")
            self.document.table(replace(parameters_table(account), name=title))
            self.document.table(angles_sheet(account))
        self._figures("back_analysis")

    def _repeating(self) -> None:
        document, project = self.document, self.project
        thresholds = run_tables.thresholds_table(project)
        document.heading(_("Repeating this work"))
        document.text(_("Keep the project file (.geoopt), which holds the data and the settings."))
        if project.model:
            document.text(
                _(
                    "Training on the same data with the settings and seed below gives the same "
                    "model. The workbook holds its weights, and a calculator that needs no GeoOpt."
                )
            )
            document.table(run_tables.settings_table(project.model, project.level), keys=3)
        if thresholds.size:
            document.table(thresholds)

    def _references(self) -> None:
        if lines := self.references.lines():
            self.document.heading(_("References"))
            for line in lines:
                self.document.text(line)

    def _signatures(self) -> None:
        self.document.heading(_("Signatures"))
        roles = TextColumn(_("Duty"), [_("Prepared by"), _("Checked by"), _("Approved by")])
        blanks = [
            TextColumn(it, [" " * 20] * 3) for it in (_("Full name"), _("Signature"), _("Date"))
        ]
        for row in self.document.grid([roles, *blanks]).rows[1:]:
            row.height = Cm(1.1)

    def _warn(self, texts: Iterable[str]) -> None:
        for text in texts:
            self.document.text(text, "Warning")

    def _bullets(self, texts: Iterable[str]) -> None:
        for text in texts:
            self.document.text(text, "List Bullet")

    def _figures(self, section: Section) -> None:
        for figure in self.figures:
            if figure.section == section:
                self.document.figure(figure.caption, figure.images)
