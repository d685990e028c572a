"""No command and no Python call loses what a file held."""

from dataclasses import replace
from pathlib import Path

import openpyxl
import pytest

import geoopt_gui as geo
from geoopt_gui.cli import main
from geoopt_gui.ground.panel import Panel
from geoopt_gui.ground.site import Site
from geoopt_gui.paths import SAMPLES
from geoopt_gui.project.file import load_project, save_project
from geoopt_gui.project.project import Project
from geoopt_gui.project.report import ReportChoices

QUICK = {"targets": ["y"], "method": "bp", "epochs": 3, "folds": 0}
TRAIN = ["train", "cases.csv", "--method", "bp", "--epochs", "3", "--folds", "0"]
pytestmark = pytest.mark.filterwarnings("ignore::geoopt_gui.problems.ProblemWarning")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, made_up):
    monkeypatch.chdir(tmp_path)
    made_up().to_csv("cases.csv", index=False)


def backups():
    return sorted(path.name for path in Path().glob("*.backup-*"))


def edit_project(change):
    save_project(change(load_project("p.geoopt")), "p.geoopt")


def test_training_again_on_a_growing_file_adds_models_and_needs_no_copy(made_up):
    Path("p.geoopt").touch()
    for rows in (30, 40, 40):
        made_up(rows).to_csv("cases.csv", index=False)
        assert main([*TRAIN, "--seed", str(rows), "--out", "p.geoopt"]) == 0
    project = load_project("p.geoopt")
    assert [len(it.trained.cases) for it in project.models] == [30, 40, 40]
    assert not project.model_is_stale and not backups()


@pytest.mark.parametrize(
    "change",
    [
        lambda it: it.with_dataset(it.dataset.with_cells({(3, 0): "2.5"})),
        lambda it: it.with_dataset(it.dataset.with_row_states([3], "wrong")),
        lambda it: it.with_dataset(it.dataset.with_role("c", role="ignored")),
        lambda it: replace(it, settings=it.settings.adjusted(hidden=9)),
    ],
    ids=["correction", "exclusion", "role", "settings"],
)
def test_work_that_training_would_replace_is_kept_in_a_copy(change, capsys):
    main([*TRAIN, "--out", "p.geoopt"])
    edit_project(change)
    before = Path("p.geoopt").read_bytes()
    assert main([*TRAIN, "--out", "p.geoopt"]) == 0
    assert Path("p.backup-1.geoopt").read_bytes() == before
    assert "a copy is kept as p.backup-1.geoopt" in capsys.readouterr().err
    assert main([*TRAIN, "--out", "p.geoopt"]) == 0
    assert backups() == ["p.backup-1.geoopt"]


def test_a_model_that_joins_a_project_is_graded_by_its_cuts_and_keeps_its_cover():
    cuts = {"seismic_grades": ((1.0, 3.0, 7.0), (1.0, 3.0, 5.0), (0.01, 0.02, 0.03))}
    cover = ReportChoices().changed({"client": "East", "author": "Li"})
    save_project(Project("seismic", thresholds=cuts, report=cover), "p.geoopt")
    words = ["train", str(SAMPLES / "seismic.xlsx"), *TRAIN[2:], "--cover", "author=Wang"]
    assert main([*words, "--out", "p.geoopt"]) == 0
    project = load_project("p.geoopt")
    assert project.chosen.thresholds == cuts and not project.model_is_stale
    assert (project.report.cover.client, project.report.cover.author) == ("East", "Wang")


def test_a_file_that_is_no_project_is_copied_with_its_permissions(made_up, capsys):
    path, model = Path("p.geoopt"), geo.fit(made_up(), **QUICK)
    writes = (lambda name: main([*TRAIN, "--out", name]), model.save, model.hand_over)
    for number, write in enumerate(writes, 1):
        path.write_text(f"half of project {number}")
        path.chmod(0o600)
        write("p.geoopt")
        copy = Path(f"p.backup-{number}.geoopt")
        assert copy.read_text() == f"half of project {number}"
        assert copy.stat().st_mode == path.stat().st_mode
        assert geo.load(path).targets == ["y"]
    assert "a copy is kept as p.backup-1.geoopt" in capsys.readouterr().err


def test_a_program_replaces_its_own_model_but_keeps_a_copy_of_anything_more(made_up):
    for seed in (0, 1):
        model = geo.fit(made_up(seed=seed), **QUICK)
        model.save("p.geoopt")
    edit_project(lambda it: replace(it, site=Site((Panel("3301"),))))
    geo.load("p.geoopt").with_report(checker="Wang").save("p.geoopt")
    assert not backups()
    with pytest.warns(geo.ProblemWarning, match="backup-1"):
        model.save("p.geoopt")
    model.hand_over("p.geoopt")
    assert load_project("p.backup-1.geoopt").site.panels
    assert load_project("p.backup-2.geoopt").dataset


def test_a_filled_template_outlives_a_blank_one():
    geo.write_template("slope", "t.xlsx")
    assert not backups()
    book = openpyxl.load_workbook("t.xlsx")
    book.active["A30"] = "my slope"
    book.save("t.xlsx")
    geo.write_template("slope", "t.xlsx")
    assert openpyxl.load_workbook("t.backup-1.xlsx").active["A30"].value == "my slope"
