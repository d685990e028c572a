import docx
import numpy as np
import pandas as pd
import pytest

import geoopt_gui as geo
from geoopt_gui.learning import near_copies

QUICK = {"iterations": 5, "epochs": 20}


def test_a_new_site_has_its_own_score_and_a_wider_interval():
    generator = np.random.default_rng(0)
    sites = np.repeat(np.arange(10), 8)
    rock, level = generator.random((2, 10))[:, sites]
    table = pd.DataFrame({"Site": [f"Mine {it}" for it in sites], "rock": rock})
    table["a"] = generator.random(80)
    table["y"] = 10 * (np.argsort(np.argsort(rock)) // 8 % 2) + level + table.a
    model = geo.fit(table, ["y"], ["rock", "a"], group="Site", **QUICK)
    assert model.scores.r2["y"] < 0.1
    assert model.known_site_scores.r2["y"] > 0.7
    assert model.verdicts["y"].startswith("Does not beat the mean")
    assert "That is for a new site. At a known site" in model.verdicts["y"]
    found = model.predict(table.iloc[[3] * 3].assign(Site=[" mine 0", "Elsewhere", None]))
    known, new, unnamed = found.y_high - found.y_low
    assert list(found.known_site) == [True, False, False]
    assert new == pytest.approx(unnamed)
    assert new > 2 * known


def test_a_target_that_one_site_measured_is_scored_by_row_and_says_so(made_up):
    table = made_up(60).assign(Site=np.repeat(["A", "B", "C"], [40, 10, 10]))
    table["z"] = table.y.where(table.index <= 40)
    model = geo.fit(table, ["y", "z"], **QUICK)
    assert list(model.scores.rows) == [60, 41]
    assert list(model.known_site_scores.index) == ["y"]
    assert "new site" in model.verdicts["y"] and "new site" not in model.verdicts["z"]
    assert "of one site" in model.verdicts["z"] and "of one site" not in model.verdicts["y"]
    assert geo.compare(table, ["z"], ["a", "b"], methods=["linear"]).ranking.r2.item() > 0.9


def test_near_copies_cannot_make_a_random_target_look_learnt():
    generator = np.random.default_rng(1)
    rows = np.repeat(generator.uniform(10, 100, (20, 6)), 4, axis=0)
    table = pd.DataFrame(rows * generator.normal(1, 0.005, rows.shape), columns=list("abcdey"))
    assert geo.fit(table, ["y"], **QUICK).scores.r2["y"] < 0.1


@pytest.mark.parametrize("most_compared", [10, 10_000])
def test_near_copies_are_found_without_chaining_or_joining_categories(monkeypatch, most_compared):
    monkeypatch.setattr(near_copies, "MOST_COMPARED", most_compared)
    x = np.random.default_rng(0).random((50, 5))
    x[:, 4] = 0
    x[0, 0] = 1e9
    copies = np.vstack([x, x + [1e-3, -1e-3, 0, 0, 0], x + [0, 0, 0, 0, 1]])  # noqa: RUF005
    found = near_copies.near_copies(copies, np.arange(5) < 4)
    assert list(found[:50]) == list(found[50:100])
    assert len(set(found)) == 100
    dense = near_copies.near_copies(np.linspace(0, 1, 900)[:, None], np.ones(1, bool))
    assert len(set(dense)) > 50


def test_with_three_sites_the_report_says_three_folds(made_up, tmp_path):
    table = made_up(45).assign(Site=np.repeat(["North", "South", "East"], 15))
    model = geo.fit(table, ["y"], group="Site", method="bp", epochs=5)
    geo.export_report(model, tmp_path / "a.docx")
    text = " ".join(it.text for it in docx.Document(tmp_path / "a.docx").paragraphs)
    assert "split into 3 folds" in text
