"""The projects in format_1/ were saved by commit 8a0f271, which also gave answers.json."""

import json
from datetime import date
from pathlib import Path
from zipfile import ZipFile

import pandas as pd
import pytest

import geoopt_gui as geo
from geoopt_gui.ground.assessment import readings_of
from geoopt_gui.ground.trough.checks import plan_problems

FOLDER = Path(__file__).parent / "format_1"
ANSWERS = json.loads((FOLDER / "answers.json").read_text(encoding="utf-8"))


@pytest.fixture(params=["as saved", "saved again"])
def opened(request, tmp_path):
    def load(name):
        model = geo.load(FOLDER / f"{name}.geoopt")
        if request.param == "as saved":
            return model
        model.save(tmp_path / "again.geoopt")
        return geo.load(tmp_path / "again.geoopt")

    return load


@pytest.mark.parametrize("name", ANSWERS)
def test_its_model_gives_the_same_answers_and_scores(opened, name):
    model = opened(name)
    project, expected = model.project, ANSWERS[name]
    answers = model.predict(project.new_cases.frame, project.level)
    for column, values in expected["predictions"].items():
        is_text = isinstance(values[0], str)
        assert list(answers[column]) == (values if is_text else pytest.approx(values, rel=1e-9))
    for target, scores in expected["scores"].items():
        known = pd.Series(scores).dropna()
        assert list(model.scores.loc[target, known.index]) == pytest.approx(list(known), rel=1e-9)
    assert not project.model_is_stale and project.synthetic


def test_its_table_and_settings_are_whole(opened):
    project = opened("custom").project
    states = {3: "poor_fit", 5: "wrong", 8: "included"} | dict.fromkeys((34, 35, 36), "held_out")
    assert project.dataset.row_states == states
    roles = [role.role for role in project.dataset.roles]
    assert roles == ["id", "group", "input", "input", "input", "target", "target"]
    assert (project.settings.network.hidden, project.settings.network.joint) == ((4, 3), True)
    assert (project.level, project.source) == (0.8, "C:\\Cases\\custom.xlsx")
    assert [it.entrant.key for it in project.comparison.entries] == ["bp", "pso-bp", "linear"]
    assert opened("groundwater").project.thresholds["grading_standard"][1][1] == ">30"


def test_its_mine_is_whole(opened):
    site = opened("custom").project.site
    rectangle, polygon = site.panels
    assert (rectangle.start, rectangle.source) == (date(2025, 3, 4), "predicted")
    assert (rectangle.offsets.s_upper, rectangle.ranges.q_range) == (-5, 0.05)
    assert (rectangle.mining.time_factor, rectangle.residuals.shape) == (0.02, (12, 5))
    assert (polygon.shape[2], polygon.parameters.theta) == ((2450, 160), 85)
    assert (len(site.buildings.names), site.section[1]) == (9, (2500, 300))
    assert site.limits == {"strain_I": 1.5}


def test_an_assumed_panel_keeps_its_values_as_stand_ins(tmp_path):
    path = tmp_path / "assumed.geoopt"
    with ZipFile(FOLDER / "custom.geoopt") as saved, ZipFile(path, "w") as changed:
        for name in saved.namelist():
            changed.writestr(name, saved.read(name).replace(b'"fitted"', b'"assumed"'))
    site = geo.load(path).project.site
    given, assumed = site.panels
    assert not given.stand_ins and {"depth", "thickness", "q", "theta"} <= set(assumed.stand_ins)
    assert (assumed.seam.depth, assumed.parameters.q) == (300, 0.6)
    (problem,) = (it for it in plan_problems(readings_of(site)) if it.code == "assumed-values")
    assert "B" in problem.message


def test_a_unit_that_is_now_told_from_its_header_leaves_the_model_up_to_date(opened):
    project = opened("units_in_headers").project
    assert (project.model.cases.inputs[0].unit, project.dataset.cases.inputs[0].unit) == ("", "kg")
    assert not project.model_is_stale
    assert project.with_dataset(project.dataset.with_row_states([4], "wrong")).model_is_stale
