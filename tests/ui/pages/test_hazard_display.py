import pytest

from geoopt_gui.learning.cases import Variable
from geoopt_gui.studies import STUDIES
from geoopt_gui.ui.widgets.symbols import typeset
from geoopt_gui.views.cards import against_limits, grade_scale


@pytest.mark.parametrize(
    ("value", "ends", "words", "tone"),
    [
        (0.9, (0.8, 1.1), "Below the limit of 1", "alarming"),
        (1.2, (1.1, 1.4), "Below the limit of 1.3", "raised"),
        (1.4, (1.2, 1.6), "The interval reaches past the limit of 1.3", "raised"),
        (1.6, (1.4, 1.8), "", ""),
    ],
)
def test_a_factor_of_safety_against_its_limits(value, ends, words, tone):
    assert against_limits(value, ends, (1.3, 1.0), hazard=-1) == (words, tone)


def test_the_mildest_class_of_a_table_need_not_be_calm():
    target = Variable("grade", "grade", levels=("moderate", "strong"), graded=True)
    grades, count = grade_scale(target, STUDIES["rockburst"], None)
    assert (grades["moderate"], grades["strong"], count) == (2, 3, 4)


def test_symbols_get_subscripts_and_words_do_not():
    assert typeset("σθ/σc <b>") == "σ<sub>θ</sub>/σ<sub>c</sub> &lt;b&gt;"
    assert typeset("Pore pressure ratio ru") == "Pore pressure ratio r<sub>u</sub>"
    assert all(typeset(text) == text for text in ("Wet density", "Peru", "ZK-D1"))
