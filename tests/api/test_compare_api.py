import numpy as np
import openpyxl
import pandas as pd
import pytest

import geoopt_gui
from geoopt_gui.cli import main

QUICK = ["--seeds", "1", "--iterations", "3", "--epochs", "3"]


@pytest.fixture
def table():
    """Synthetic: a number with gaps under a header that looks like a formula, and a class."""
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.uniform(1, 2, (40, 2)), columns=["a", "b"])
    table["=y"] = (table.a + table.b + random.normal(0, 0.05, 40)).mask(table.index < 3)
    table["state"] = np.where(table.a > 1.5, "failed", "stable")
    return table


@pytest.mark.filterwarnings("ignore::geoopt_gui.ProblemWarning")
@pytest.mark.parametrize("joint", [False, True])
def test_numbers_and_classes_are_ranked_and_exported(table, tmp_path, joint):
    result = geoopt_gui.compare(
        table, ["=y", "state"], methods=["pso", "linear", "mean"], iterations=20, joint=joint
    )
    last = result.ranking.groupby("target").last()
    assert last[["method", "judgement"]].values.tolist() == [["mean", "Worse"]] * 2
    assert len(result.runs) == 2 * 3 * 15
    assert set(result.curves["method"]) == {"pso"}
    result.to_excel(tmp_path / "r.xlsx")
    cells = [cell for row in openpyxl.load_workbook(tmp_path / "r.xlsx").active for cell in row]
    assert pytest.approx(result.ranking["error"][0]) in [cell.value for cell in cells]
    assert {cell.data_type for cell in cells if str(cell.value).startswith("=y")} == {"s"}


def test_the_command_prints_the_ranking_and_writes_the_workbook(table, tmp_path, capsys):
    table.to_csv(tmp_path / "t.csv", index=False)
    words = ["compare", str(tmp_path / "t.csv"), "--target", "state", "--language", "en", *QUICK]
    excel = ["--excel", str(tmp_path / "r.xlsx")]
    assert main([*words, "--method", "gwo-bp", "--method", "mean", *excel]) == 0
    printed = capsys.readouterr().out
    assert "GWO-BP" in printed and "Wrong classes (%)" in printed and "optimistic" in printed
    assert len(openpyxl.load_workbook(tmp_path / "r.xlsx").sheetnames) == 5
    assert main([*words, "--method", "mean"]) == 1
    assert "epochs, iterations" in capsys.readouterr().err


@pytest.mark.filterwarnings("ignore::geoopt_gui.ProblemWarning")
def test_a_found_size_can_be_passed_to_fit(table):
    options = {"targets": ["=y"], "inputs": ["a", "b"], "method": "bp", "epochs": 5}
    sizes = geoopt_gui.find_hidden_size(table, **options)
    model = geoopt_gui.fit(table, hidden=sizes, **options)
    assert model.trained.networks_of(0)[0].topology.hidden == (sizes["=y"],)
