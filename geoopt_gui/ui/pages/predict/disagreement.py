"""What a target's card says where the model and the classical check disagree."""

from PySide6.QtWidgets import QBoxLayout, QLabel

from geoopt_gui.project.physics.opinions import SecondOpinion
from geoopt_gui.ui.widgets.text import label, restyle, tooltip
from geoopt_gui.views import physics


def show_disagreement(value: QLabel, body: QBoxLayout, opinion: SecondOpinion, row: int) -> str:
    """The more cautious answer takes the large type. Returns the words that go beneath it."""
    if not opinion.disagrees[row]:
        return ""
    is_overruled = bool(opinion.overrules[row])
    if is_overruled and not opinion.is_range:
        value.setText(physics.answer_text(opinion, opinion.governing[row]))
    restyle(value, "disputed", is_overruled)
    text = physics.disagreement_in_brief(opinion, row)
    words = label(text, "warning" if is_overruled else "muted")
    words.setToolTip(tooltip(physics.disagreement(opinion, row)))
    body.insertWidget(body.indexOf(value) + 1, words)
    return text
