import zipfile
from dataclasses import replace

import numpy as np
import openpyxl
import pandas as pd
import pytest

import geoopt_gui as geo
from geoopt_gui.api.export import export_workbook
from geoopt_gui.api.train import train_project
from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.ground.imports.plan import read_plan
from geoopt_gui.paths import SAMPLES
from geoopt_gui.progress import finish
from geoopt_gui.project.project import Project
from geoopt_gui.tables.reading import open_table

pytestmark = pytest.mark.filterwarnings("ignore::geoopt_gui.problems.ProblemWarning")

QUICK = {"method": "pso-bp", "iterations": 3, "epochs": 8, "folds": 2, "hidden": 3}


@pytest.fixture
def exported(tmp_path):
    def export(project):
        finish(export_workbook(project, tmp_path / "a.xlsx"))
        return openpyxl.load_workbook(tmp_path / "a.xlsx")

    return export


def table(sheet):
    """What stands below the notes. The header is the last frozen row."""
    header, *rows = list(sheet.values)[int(sheet.freeze_panes[1:]) - 2 :]
    return pd.DataFrame(rows, columns=header)


def test_scores_predictions_and_settings_are_the_models(made_up, exported):
    model, new = (
        geo.fit(made_up(), ["y"], seed=7, **QUICK),
        made_up(3, seed=1).assign(a=[2, 2, 3.3]),
    )
    book, expected = exported(model.project_with(new)), model.predict(new)
    predictions = table(book["Predictions"])
    assert predictions[["y", "y, from", "y, to"]].to_numpy() == pytest.approx(
        expected[["y", "y_low", "y_high"]].to_numpy()
    )
    assert predictions["Marks"][2] == "Outside the training range: a."
    fit = table(book["Fit of y"])
    rmse = np.sqrt(np.mean((fit["Measured"] - fit["Predicted"]) ** 2))
    assert rmse == pytest.approx(model.scores.rmse["y"]) == table(book["Scores"])["RMSE"][0]
    assert table(book["Settings"]).set_index("Name")["Value"]["seed"] == "7"
    assert model.verdicts["y"] in table(book["Summary"])["Value"].tolist()
    charted = {sheet.title for sheet in book if sheet._charts}
    assert charted == {
        "Fit of y",
        "Importance",
        "Convergence, swarm",
        "Convergence, BP",
    }
    assert not any("SYNTHETIC" in sheet["A1"].value for sheet in book)


def test_the_weights_and_scaling_sheets_are_enough_to_predict(made_up, exported):
    model = geo.fit(made_up(), ["y"], **QUICK)
    book, x = exported(model.project), np.array([1.5, 2.5, 2.0])
    expected = model.predict(dict(zip("abc", x, strict=True))).y[0]
    scaling = table(book["Scaling"]).set_index(["Applies to", "Parameter"])[["1", "2", "3"]]
    x = (x - scaling.loc["Inputs", "c"].to_numpy()) * scaling.loc["Inputs", "f"].to_numpy()
    for layer, nodes in table(book["Weights"]).groupby("Layer"):
        x = nodes[["w1", "w2", "w3"]].to_numpy() @ x + nodes["Bias"].to_numpy()
        x = np.tanh(x) if layer == 1 else x
    answer = x[0] / scaling["1"]["Outputs", "f"] + scaling["1"]["Outputs", "c"]
    assert answer == pytest.approx(expected, abs=1e-9)


def test_the_data_sheet_records_how_each_row_was_used(made_up, exported):
    frame = made_up()
    frame.loc[2, "y"] = np.nan
    project = geo.fit(frame, ["y"], holdout_last=1, **QUICK).project
    dataset = project.dataset.with_row_states([1], "wrong").with_row_states([2], "poor_fit")
    project = replace(project, dataset=dataset)

    stale = exported(project)
    assert all("out of date" in stale[name]["A1"].value for name in ("Summary", "Calculator"))
    assert set(table(stale["Data"])["Note"]) == {"Used", "Held out for testing"}

    data = table(exported(project.with_model(finish(train_project(project))))["Data"])
    assert data["Note"].tolist() == [
        "Excluded: wrong data",
        "Excluded: fits badly",
        "Excluded: no target",
        *["Used"] * 36,
        "Held out for testing",
    ]
    assert data["a"].to_numpy() == pytest.approx(frame.a.to_numpy())


def test_synthetic_data_marks_every_sheet_and_stays_marked(exported, tmp_path):
    sample = geo.read_table(SAMPLES / "rockburst.xlsx")
    model = geo.fit(sample, study="rockburst", pca_components=2, holdout=5, **QUICK)
    book = exported(model.project_with(sample.head(1)))
    assert {sheet["A1"].value for sheet in book} == {
        "SYNTHETIC: Demonstration data, not for design"
    }
    assert {"Principal components", "Classes of grade", "Classical check"} < set(book.sheetnames)
    again = Dataset.suggest(finish(open_table(tmp_path / "a.xlsx", "Data"))).cases
    assert again.synthetic
    assert again.inputs == model.trained.cases.inputs
    assert again.x == pytest.approx(model.trained.cases.x)


def test_a_project_with_no_model_gives_its_check_and_ground_movement(exported):
    site, _problems = finish(read_plan(SAMPLES / "mine_plan.xlsx", True))
    dataset = Dataset.suggest(finish(open_table(SAMPLES / "subsidence.xlsx")))
    site = replace(
        site,
        panels=site.panels[:1],
        stations=(site.stations[0].with_choices(skipped_lines=("S",)),),
    )
    book = exported(Project("subsidence", dataset=dataset, site=site))
    assert "Calculator" not in book
    assert len(table(book["Classical check"])) == len(dataset.cases)
    assert table(book["Buildings"])["Name"].tolist() == list(site.buildings.names)
    assert any("Left out: Back-analysis" in it for it in table(book["Summary"])["Value"])


def test_an_empty_project_is_refused(exported):
    with pytest.raises(geo.ProblemError, match="nothing to export"):
        exported(Project())


@pytest.mark.parametrize("text", ["=1+1", "<b>x</b>"])
def test_users_text_stays_text(text, tmp_path, marked_up):
    finish(export_workbook(marked_up(text), tmp_path / "a.xlsx"))
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    cells = {sheet.title: [cell for row in sheet for cell in row] for sheet in book}
    assert not [
        c for each in cells.values() for c in each if text in str(c.value) and c.data_type != "s"
    ]
    for name, wanted in {
        "Summary": ["sheet"],
        "Data": ["input", "target", "label", "case 1"],
        "Predictions": ["input", "target", "label", "case 1"],
        "Calculator": ["input", "target", "label"],
    }.items():
        assert {f"{text} {it}" for it in wanted} <= {cell.value for cell in cells[name]}
    series = book["Importance"]._charts[0]
    assert series.series[0].tx.v == f"{text} target (%)"
    assert series.title.tx.rich.p[0].r[0].t == f"What drives {text} target"
    with zipfile.ZipFile(tmp_path / "a.xlsx") as archive:
        assert not any(b"<b>x" in archive.read(name) for name in archive.namelist())


def test_what_is_missing_or_unreliable_is_said(made_up, tmp_path):
    model = geo.fit(made_up(), ["y"], ["c"], **QUICK)
    model.export_workbook(tmp_path / "a.xlsx", {"a": 1})
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    assert book["Calculator"]["A1"].value == "Do not rely on these targets: y."
    assert table(book["Summary"])["Value"].iloc[-1].startswith("Left out: Predictions.")
