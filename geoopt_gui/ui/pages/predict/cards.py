"""A card for each target of the case in view, with the classical check beside them."""

import math

from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from geoopt_gui.dataset.classical import ClassicalCheck
from geoopt_gui.i18n import N_, _
from geoopt_gui.learning.cases import Cases
from geoopt_gui.project.answers import Answers, Predictor
from geoopt_gui.project.physics.opinions import needs_worst_class
from geoopt_gui.studies.study import Study
from geoopt_gui.ui.pages.predict.target_card import TargetCard
from geoopt_gui.ui.pages.predict.worst_class import WorstClassChoice
from geoopt_gui.ui.session import Session
from geoopt_gui.ui.widgets import layout
from geoopt_gui.ui.widgets.layout import Card, Flow
from geoopt_gui.ui.widgets.symbols import symbol_label
from geoopt_gui.ui.widgets.text import label, restyle
from geoopt_gui.views import cards as views

CARDS_IN_A_ROW = 5
LEAST_CARD_WIDTH = 120
MOST_CARDS_BESIDE_THE_CHECK = 2


class CheckCard(Card):
    """The classical check of the case in view."""

    def __init__(self, check: ClassicalCheck, row: int, study: Study) -> None:
        super().__init__(study.term(N_("Classical check: {title}")).format(title=check.title))
        self.body.setSpacing(5)
        self.results: dict[str, QLabel] = {}
        grid = QGridLayout()
        grid.setVerticalSpacing(3)
        lines = max(4, math.ceil(len(check.findings) / 2))
        for place, finding in enumerate(check.findings):
            side, line = divmod(place, lines)
            result = label(views.finding_text(finding, row), "heading", wrap=False)
            self.results[finding.key] = result
            if finding.words and finding.target and finding.text(row):
                restyle(
                    result, "hazard", views.grade_tone(int(finding.values[row]), len(finding.words))
                )
            grid.addWidget(symbol_label(finding.title), line, 2 * side)
            grid.addWidget(result, line, 2 * side + 1)
        self.body.addLayout(grid)
        self.body.addStretch()
        self.body.addWidget(label(views.check_notes(check, row), "muted"))


class Cards(QWidget):
    """All the cards of one case. Of many targets, each card holds its own part of the check."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.targets: dict[str, TargetCard] = {}
        self.check: CheckCard | None = None
        self._body = layout.column(gap=8)
        self.setLayout(self._body)

    def show_case(
        self, predictor: Predictor, answers: Answers | None, row: int, similar: Cases | None
    ) -> None:
        layout.clear(self._body)
        self.targets = {it.name: TargetCard(it, predictor) for it in views.card_targets(predictor)}
        cards, check = list(self.targets.values()), answers.check if answers else None
        is_check_beside = len(cards) <= MOST_CARDS_BESIDE_THE_CHECK
        self.check = CheckCard(check, row, predictor.study) if check and is_check_beside else None
        for card in cards:
            if answers:
                self._fill(card, answers, row, similar)
            card.body.addStretch()
        if is_check_beside:
            self._body.addLayout(
                layout.row(*((it, 2) for it in cards), (self.check or QWidget(), 3))
            )
        else:
            self._body.addWidget(Flow(cards, LEAST_CARD_WIDTH, min(len(cards), CARDS_IN_A_ROW)))
        # The cards themselves say that a case is far outside.
        if answers and answers.remarks[row] and not answers.is_far(row):
            self._body.addWidget(label(answers.remarks[row], "warning"))
        if check and not is_check_beside:
            self._body.addWidget(label(views.check_in_brief(check, row), "muted"))

    def _fill(self, card: TargetCard, answers: Answers, row: int, similar: Cases | None) -> None:
        target, model = card.target, answers.predictor.model
        card.show_answer(answers, row)
        for finding in () if self.check else answers.findings:
            if finding.target == target.name and finding.text(row):
                card.add_other(_("Typical"), views.finding_text(finding, row))
        if measured := views.measured_text(target, similar):
            card.add_other(_("Similar cases") if target.levels else _("Nearest case"), measured)
        if model and needs_worst_class(target, answers.predictor.study.columns.get(target.name)):
            if model.class_hazards(target) is None:
                text = _("Choose the worst class, so that the classical check can be compared.")
                card.body.addWidget(label(text, "warning"))
            card.body.addWidget(choice := WorstClassChoice(self._session))
            choice.show_target(model, target)
