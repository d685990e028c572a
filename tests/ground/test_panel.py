from datetime import date

import numpy as np
import pytest

from geoopt_gui.ground.extraction import as_caved, extraction_problems
from geoopt_gui.ground.layout import beside
from geoopt_gui.ground.limits import shipped_limits
from geoopt_gui.ground.panel import FacePosition, Panel
from geoopt_gui.ground.trough.face import schedule_of


def test_a_typed_panel_marks_its_stand_ins_until_they_are_given():
    panel = beside([])
    assert {"depth", "thickness", "q", "strike_length"} <= set(panel.stand_ins)
    typed = panel.given(depth=620, q=0.6, name="3301").assuming(depth=300, b=0.25)
    assert (typed.seam.depth, typed.parameters.q, typed.parameters.b) == (620, 0.6, 0.25)
    assert set(panel.stand_ins) - set(typed.stand_ins) == {"depth", "q"}
    assert typed.id == panel.id != beside([panel], panel).id


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ({}, (3, 0.75, 2, 0.05)),
        ({"equivalent_height": 0.5}, (3, 0.75, 2, 0.05)),
        ({"method": "backfill"}, (3, 0.75, 2, 0.05)),
        ({"method": "backfill", "equivalent_height": 0.5}, (0.5, 0.75, 1.8, 0)),
        ({"method": "backfill", "equivalent_height": 0.5, "tan_beta": 1.1}, (0.5, 0.75, 1, 0)),
        ({"method": "strips", "recovery": 40}, (1.2, 0.75, 2, 0.05)),
        ({"method": "strips", "recovery": 40, "parameters_for": "face"}, (3, 0.75, 2, 0.05)),
        ({"undermining": "repeated"}, (3, 0.9, 2.5, 0.05)),
        ({"undermining": "repeated", "parameters_for": "face"}, (3, 0.75, 2, 0.05)),
    ],
)
def test_a_method_becomes_the_caved_face_that_acts_alike(values, expected):
    caved = as_caved(Panel("").given(**values), shipped_limits())
    found = [caved.value(key) for key in ("thickness", "q", "tan_beta", "s_over_H")]
    assert found == pytest.approx(expected)
    assert as_caved(caved, shipped_limits()) is caved


def test_the_face_follows_its_known_positions_and_then_their_mean_rate():
    first = date(2025, 3, 1).toordinal()
    known = [(10, 50), (20, 50), (30, 120)]
    positions = tuple(FacePosition(date.fromordinal(first + day), at) for day, at in known)
    panel = Panel("", start=date(2025, 3, 1), positions=positions)
    advance = schedule_of(panel, 200)
    days = [first + day for day in (-1, 5, 15, 40, 99)]
    assert np.interp(days, *advance) == pytest.approx([0, 25, 50, 160, 200])
    assert schedule_of(panel, 85).days[-1] == first + 25
    assert schedule_of(Panel("", start=date(2025, 3, 1)), 200) is None
    assert schedule_of(Panel("", start=date(2025, 3, 1)).given(advance_rate=4), 200).rate == 4


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        ({"equivalent_height": 0.5}, ["unused-height"]),
        ({"method": "backfill"}, ["method-without-effect"]),
        ({"method": "backfill", "q": 0.1}, []),
        ({"method": "strips", "recovery": 50, "q": 0.1}, ["method-twice", "method-applied"]),
        ({"undermining": "repeated"}, ["method-applied"]),
    ],
)
def test_what_a_method_did_or_failed_to_do_is_said(values, codes):
    problems = extraction_problems([Panel("A").given(**values)], shipped_limits())
    assert [it.code for it in problems] == codes
