import numpy as np
import openpyxl
import pandas as pd
import pytest

import geoopt_gui
from geoopt_gui.cli import main
from geoopt_gui.paths import SAMPLES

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


@pytest.mark.filterwarnings("ignore::geoopt_gui.ProblemWarning")
def test_entries_have_their_own_settings_and_share_their_folds(table):
    joint = {"method": "bp", "joint": True, "name": "one network"}
    methods = ["bp", {"method": "bp", "hidden": 2}, "bp", joint, "mean"]
    result = geoopt_gui.compare(table, ["=y", "state"], methods=methods, epochs=20, seeds=1)
    assert set(result.ranking["method"]) == {"bp", "BP (hidden=2)", "one network", "mean"}
    hidden = [it.entrant.settings.network.hidden for it in result.comparison.entries[:2]]
    assert hidden == [(8,), (2,)] and result.ranking["error"][:4].nunique() == 4
    for wrong in ({"method": "bp", "seed": 3}, {"method": "mean", "hidden": 2}, "published"):
        with pytest.raises(geoopt_gui.ProblemError):
            geoopt_gui.compare(table, ["=y"], methods=[wrong])


@pytest.mark.filterwarnings("ignore::geoopt_gui.ProblemWarning")
def test_a_saved_model_gains_nothing_from_having_learnt_the_rows_by_heart(tmp_path, capsys):
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 5)), columns=[*"abcdy"])
    model = geoopt_gui.fit(noise, ["y"], [*"abd"], method="trees", folds=0)
    assert np.std(model.predict(noise)["y"] - noise["y"]) < 0.1
    with pytest.warns(geoopt_gui.ProblemWarning, match="trained afresh"):
        result = geoopt_gui.compare(noise, ["y"], methods=[model], seeds=1)
    same = geoopt_gui.compare(noise, ["y"], [*"abd"], methods=["trees"], seeds=1)
    assert 0.8 < result.ranking["error"][0] == same.ranking["error"][0]
    with pytest.warns(geoopt_gui.ProblemWarning, match="lacks some of its inputs"):
        geoopt_gui.compare(noise, ["y"], ["a", "c"], methods=[model, "mean"], seeds=1)
    model.save(tmp_path / "p.geoopt")
    noise.to_csv(tmp_path / "t.csv", index=False)
    words = ["compare", str(tmp_path / "t.csv"), "--target", "y", "--seeds", "1"]
    own = ["--method", "bp:hidden=3,2,epochs=4,name=Deep", "--project", str(tmp_path / "p.geoopt")]
    assert main([*words, *own]) == 0
    printed = capsys.readouterr().out
    assert "Deep" in printed and "Model 1" in printed


@pytest.mark.filterwarnings("ignore::geoopt_gui.ProblemWarning")
def test_a_sites_own_level_helps_no_entry_at_a_new_site():
    random = np.random.default_rng(0)
    sites = np.arange(60) % 10
    table = pd.DataFrame({name: sites + random.uniform(0, 0.9, 60) for name in "xu"})
    table["y"], table["mine"] = (
        5 * (sites % 2) + random.normal(0, 0.1, 60),
        [f"M{s}" for s in sites],
    )
    options = {"inputs": ["x", "u"], "methods": ["forest", "trees"], "seeds": 1}
    with pytest.warns(geoopt_gui.ProblemWarning, match="at a new site"):
        by_site = geoopt_gui.compare(table, ["y"], group="mine", **options).ranking["error"]
    by_row = geoopt_gui.compare(table, ["y"], group=False, **options).ranking["error"]
    assert by_row.max() < 2.2 < 2.5 < by_site.min()


def test_the_command_searches_the_published_set_up_on_the_papers_targets(capsys):
    options = ["--method", "published", "--iterations", "2"]
    assert main(["compare", str(SAMPLES / "seismic.xlsx"), "--find-hidden", *options]) == 0
    assert {"D", "grade"} <= set(capsys.readouterr().out.splitlines())
