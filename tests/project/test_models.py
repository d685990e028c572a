import io
from dataclasses import replace
from zipfile import ZipFile

import pandas as pd
import pytest

import geoopt_gui as geo
from geoopt_gui.cli import main
from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.studies import STUDIES


def test_no_later_edit_of_the_project_changes_a_models_answers():
    table = geo.read_table(STUDIES["seismic"].sample_path)
    model = geo.fit(table, study="seismic", method="bp", epochs=50)
    expected, project = model.predict(table)[["D", "D_low", "grade"]], model.project
    cuts = {"seismic_grades": ((1, 3, 7), (1, 3, 5), (0.01, 0.02, 0.03))}
    for edited in (
        project.with_dataset(Dataset.suggest(project.dataset.table, "custom")),
        replace(project, thresholds=cuts),
        replace(project, dataset=None, study="slope"),
    ):
        pd.testing.assert_frame_equal(geo.Model(edited).predict(table)[list(expected)], expected)
    assert replace(project, thresholds=cuts).model_is_stale


def test_a_handed_over_model_holds_no_name_of_a_case_and_answers_alike(made_up, tmp_path):
    table = made_up().assign(Name=[f"secret{row}" for row in range(40)])
    model, path = geo.fit(table, ["y"]), tmp_path / "alone.geoopt"
    statement = model.hand_over(path)
    alone = geo.load(path)
    pd.testing.assert_frame_equal(alone.predict(table), model.predict(table))
    pd.testing.assert_frame_equal(alone.scores, model.scores)
    assert any("Gaussian processes keep the inputs" in sentence for sentence in statement)
    with ZipFile(path) as archive:
        assert not any(b"secret" in archive.read(name) for name in archive.namelist())


def test_commands_add_name_choose_and_delete_models(made_up, tmp_path, capsys):
    cases, project = str(tmp_path / "cases.csv"), str(tmp_path / "p.geoopt")
    made_up().to_csv(cases, index=False)

    def printed(*words):
        capsys.readouterr()
        assert main(words) == 0
        return pd.read_csv(io.StringIO(capsys.readouterr().out))

    for options in (["--target", "y", "--name", "first"], ["--target", "a"]):
        assert main(["train", cases, "--method", "bp", "--out", project, *options]) == 0
    assert list(printed("models", project).Model) == ["first", "Model 2"]
    assert (geo.load(project).targets, geo.load(project, "first").targets) == (["a"], ["y"])
    first = printed("predict", project, cases, "--model", "first")
    both = printed("models", project, "--predict", cases)
    assert list(both[both.Model == "first"]["Model's answer"]) == pytest.approx(list(first.y))
    printed("models", project, "--model", "first", "--use")
    printed("models", project, "--rename", "kept")
    assert list(printed("models", project, "--model", "Model 2", "--delete").Model) == ["kept"]
    assert main(["predict", project, cases, "--model", "Model 2"]) == 1
    assert "It has: kept." in capsys.readouterr().err
