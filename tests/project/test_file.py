import io
import json
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest

import geoopt_gui as geo
from geoopt_gui.i18n import set_language
from geoopt_gui.project.file import load_project, save_project
from geoopt_gui.project.project import Project

HERE = Path(__file__).parent


@pytest.fixture
def saved(made_up, tmp_path):
    path = tmp_path / "项目 1.geoopt"
    geo.fit(made_up(), ["y"], method="bp", epochs=5).save(path)
    return path


def rewrite(path, name, change):
    with ZipFile(path) as archive:
        entries = {each: archive.read(each) for each in archive.namelist()}
    entries[name] = change(entries[name])
    with ZipFile(path, "w") as archive:
        for each, data in entries.items():
            archive.writestr(each, data)


def refusal(path):
    with pytest.raises(geo.ProblemError) as raised:
        geo.load(path)
    return raised.value.problem.code


@pytest.mark.parametrize("method", ["recommended", "pca-pso-bp"])
def test_a_reopened_project_predicts_identically_in_any_language(made_up, tmp_path, method):
    table = made_up().assign(rock=["=1+1", "砂岩"] * 20, grade=lambda rows: (rows.y > 0) * 1)
    table.loc[3, "b"] = np.nan
    set_language("zh_CN")
    model = geo.fit(
        table, ["y", "grade"], classes=["grade"], method=method, iterations=5, holdout=3
    )
    model.save(tmp_path / "p.geoopt")
    set_language("en")
    again = geo.load(tmp_path / "p.geoopt")
    pd.testing.assert_frame_equal(again.predict(table), model.predict(table), check_exact=True)
    pd.testing.assert_frame_equal(again.scores, model.scores)
    pd.testing.assert_frame_equal(
        again.project.dataset.table.frame, model.project.dataset.table.frame
    )
    assert not again.project.model_is_stale


def test_a_project_of_format_1_opens_whole():
    model = geo.load(HERE / "format_1" / "subsidence.geoopt")
    project, site = model.project, model.project.site
    assert project.dataset.row_states == {3: "poor_fit", 4: "wrong", 5: "held_out"}
    assert (project.study, project.level, project.model_is_stale) == ("subsidence", 0.8, False)
    assert project.thresholds == {"seismic_weights": ((3, 3, 2, 2),)}
    assert (len(site.panels), len(site.buildings.names), len(site.stations)) == (3, 9, 1)
    assert site.panels[0].residuals.shape == (39, 5)
    assert len(project.comparison.finished) == 2
    assert list(model.scores.rmse) == pytest.approx([0.070839088417, 1.37663151141])
    first = model.predict(project.new_cases.frame, level=0.8).iloc[0]
    assert [first.q, first.q_low, first.theta] == pytest.approx(
        [0.595721219925, 0.494752594810, 81.5317841200], rel=1e-9
    )


def test_an_empty_project_is_saved_but_has_no_model(tmp_path):
    save_project(Project("slope"), tmp_path / "p.geoopt")
    assert load_project(tmp_path / "p.geoopt").study == "slope"
    assert refusal(tmp_path / "p.geoopt") == "no-model"


def test_a_newer_project_is_refused(saved):
    rewrite(saved, "project.json", lambda data: json.dumps(json.loads(data) | {"format": 99}))
    assert refusal(saved) == "newer-project"


def test_damage_anywhere_is_refused_or_harmless(saved, made_up):
    data, expected = saved.read_bytes(), geo.load(saved).predict(made_up())
    for place in np.random.default_rng(0).integers(len(data), size=40):
        saved.write_bytes(data[:place] + bytes([data[place] ^ 0x55]) + data[place + 1 :])
        try:
            pd.testing.assert_frame_equal(geo.load(saved).predict(made_up()), expected)
        except geo.ProblemError as error:
            assert error.problem.code == "damaged-project"
    for length in (0, 100, len(data) - 5):
        saved.write_bytes(data[:length])
        assert refusal(saved) == "damaged-project"


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_opening_a_project_runs_no_code(saved, tmp_path):
    pickled = io.BytesIO()
    np.save(pickled, np.array([Trap(tmp_path / "ran")]))
    rewrite(saved, "arrays/0.npy", lambda data: pickled.getvalue())
    assert refusal(saved) == "damaged-project"
    assert not (tmp_path / "ran").exists()


def test_a_kill_during_a_save_leaves_the_old_file_whole(saved):
    before = saved.read_bytes()
    script = (
        "import sys, time, numpy, geoopt_gui as geo\n"
        "model = geo.load(sys.argv[1])\n"
        "numpy.save = lambda *arguments, **options: (print('saving', flush=True), time.sleep(60))\n"
        "model.save(sys.argv[1])"
    )
    with subprocess.Popen([sys.executable, "-c", script, saved], stdout=subprocess.PIPE) as child:
        assert child.stdout.readline().strip() == b"saving"
        child.kill()
    assert saved.read_bytes() == before
