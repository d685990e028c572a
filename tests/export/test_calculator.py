import re
import shutil
import subprocess
from itertools import product
from types import SimpleNamespace
from typing import get_args

import numpy as np
import openpyxl
import pandas as pd
import pytest

import geoopt_gui as geo
from geoopt_gui.export.workbook import budget
from geoopt_gui.learning import parallel
from geoopt_gui.learning.model.members import Kind
from geoopt_gui.learning.model.prediction import far_remark
from geoopt_gui.learning.model.steps import InputStep, TargetStep
from geoopt_gui.learning.side_processes import SideProcesses
from geoopt_gui.learning.training import trees
from geoopt_gui.network.topology import Activation
from geoopt_gui.paths import SAMPLES

pytestmark = pytest.mark.filterwarnings("ignore::geoopt_gui.problems.ProblemWarning")

QUICK = {"iterations": 3, "epochs": 8, "folds": 2, "hidden": 3}
RELU = {"activation": "relu"}
INSIDE = {"a": 1.7, "b": 2.31, "c": 1.55, "rock": "sh*"}
NEAR_OUT = INSIDE | {"a": 3.2, "mine": " south"}
FAR_OUT = {"a": -4000.0, "b": 9e5, "c": 0.0, "rock": "=1+1"}
FAULTS = {"gap": {"b": None}, "text": {"b": "two"}, "unknown": {"rock": "s*"}}
MODELS = {
    "committee": {"targets": ["y", "z"], "members": 4},
    "boosted": {"targets": ["y", "state"], "method": "boosted", "holdout": 20},
    "sites": {"targets": ["z"], "members": 2, "group": "mine"},
    "rare": {"targets": ["event"], "method": "trees"},
    "pca": {"targets": ["y"], "method": "pca-pso-bp", "pca_components": 3},
    "classifier": {"targets": ["state"], "members": 4},
    "joint": {
        "targets": ["grade", "y", "state"],
        "classes": ["grade"],
        "method": "pso-bp",
        "joint": True,
        "activation": "relu",
        "hidden": [4, 3],
        "folds": 0,
    },
}


def cases():
    generator = np.random.default_rng(1)
    frame = pd.DataFrame(generator.uniform(1, 3, (40, 3)), columns=["a", "b", "c"])
    frame["rock"] = np.resize(["=1+1", "shale", "sh*"], 40)
    frame["y"] = frame.a**2 - 2 * frame.b + (frame.rock == "shale") + generator.normal(0, 0.2, 40)
    frame["z"] = np.exp(frame.b) * frame.c + generator.normal(0, 0.3, 40)
    frame["state"] = np.where(frame.a + generator.normal(0, 0.3, 40) > 2, "<b>x</b>", "=2+2")
    frame["mine"] = np.repeat(["North", "South", "East", "West"], 10)
    frame["event"] = np.where(frame.a > 2.7, "fall", "none")
    return frame.assign(grade=np.digitize(frame.c + generator.normal(0, 0.2, 40), [1.7, 2.3]))


def named(book, name, right=0, down=0):
    ((sheet, address),) = book.defined_names[name].destinations
    return book[sheet][address.replace("$", "")].offset(down, right)


@pytest.fixture(scope="module", autouse=True)
def few_trees():
    """Side processes would not see the change, so none is used."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(trees, "MOST_TREES", 4)
        patch.setattr(parallel, "side_processes", lambda _pid: SideProcesses(0))
        yield


@pytest.fixture(scope="module")
def recalculated(tmp_path_factory):
    """Each model's workbook, typed into as a user would, after one run of LibreOffice."""
    if not shutil.which("soffice"):
        pytest.skip("LibreOffice is not installed")
    folder, runs = tmp_path_factory.mktemp("calculators"), {}
    models = {it: geo.fit(cases(), inputs=list(INSIDE), **QUICK | MODELS[it]) for it in MODELS}
    typing = {(name, "inside"): INSIDE for name in MODELS} | {(it, "far"): FAR_OUT for it in MODELS}
    typing |= {(name, "near"): NEAR_OUT for name in ("committee", "sites", "rare", "classifier")}
    typing |= {("joint", fault): INSIDE | change for fault, change in FAULTS.items()}
    typing["joint", "empty"] = dict.fromkeys(INSIDE)
    sample = geo.read_table(SAMPLES / "subsidence.xlsx")
    models["limits"] = geo.fit(sample, ["q"], study="subsidence", method="pso-bp", **QUICK | RELU)
    for sign in (1, -1):
        typing["limits", sign] = dict.fromkeys(models["limits"].inputs, 1.0) | {"f": sign * 1e4}
    bursts = geo.read_table(SAMPLES / "rockburst.xlsx")
    models["graded"] = geo.fit(bursts, study="rockburst", members=2, **QUICK)
    known = models["graded"].trained.cases.x
    chances = models["graded"].trained.answers(known)[0]
    unsure = known[chances.max(axis=1).argmin()]
    typing["graded", "inside"] = dict(zip(models["graded"].inputs, unsure, strict=True))
    for name, model in models.items():
        model.export_workbook(folder / f"{name}.xlsx")
    for (name, kind), values in typing.items():
        book = openpyxl.load_workbook(folder / f"{name}.xlsx")
        for other in set(book.sheetnames) - {"Calculator"}:
            del book[other]
        for number, key in enumerate(models[name].inputs, 1):
            cell = named(book, f"in_{number}")
            cell.value = values[key]
            cell.data_type = "s" if isinstance(values[key], str) else "n"
        if "site" in book.defined_names:
            named(book, "site").value = values.get("mine")
        book.save(folder / f"{name}-{kind}.xlsx")
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", folder / "out"]
    subprocess.run([*command, *folder.glob("*-*.xlsx")], check=True, capture_output=True)
    for (name, kind), values in typing.items():
        book = openpyxl.load_workbook(folder / "out" / f"{name}-{kind}.xlsx", data_only=True)
        runs[name, kind] = SimpleNamespace(model=models[name], typed=values, book=book)
    return runs


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        *product(MODELS, ["inside", "far"]),
        *product(["committee", "sites", "rare", "classifier"], ["near"]),
        ("graded", "inside"),
    ],
)
def test_the_formulas_give_the_models_answers(recalculated, name, kind):
    run = recalculated[name, kind]
    frame = run.model.predict(run.typed)
    expected = frame.iloc[0]
    for number, target in enumerate(run.model.trained.cases.targets, 1):

        def shown(right=0, down=0, number=number):
            return named(run.book, f"out_{number}", right, down).value

        if target.levels:
            assert shown() == expected[target.name]
            prefix = f"p_{target.name}_" if name == "joint" else "p_"
            chances = [expected[f"{prefix}{level}"] for level in target.levels]
            below = [shown(down=1 + place) for place in range(len(chances))]
            assert below == pytest.approx(chances, rel=0, abs=1e-9)
            if name in ("rare", "graded"):
                assert shown(down=1 + len(chances)) == expected[f"{target.name}_cautious"]
        else:
            ends = [expected[target.name + end] for end in ("", "_low", "_high")]
            beside = [np.nan if shown(at) is None else shown(at) for at in range(3)]
            assert beside == pytest.approx(ends, rel=1e-12, abs=1e-9, nan_ok=True)
        assert shown(3) == {"near": "Outside the training range", "far": far_remark()}.get(kind)


def test_those_models_hold_every_step_and_activation(recalculated):
    trained = [recalculated[name, "inside"].model.trained for name in MODELS]
    members = [it for model in trained for each in model.committees for it in each.members]
    assert {it.kind for it in members} == set(get_args(Kind))
    assert {it.smooth for it in members if it.kind == "processes"} == {True, False}
    assert {it.topology.activation for it in members if it.kind == "networks"} == set(
        get_args(Activation)
    )
    for steps, kinds in (("input_steps", InputStep), ("target_steps", TargetStep)):
        used = {type(step) for it in members for step in getattr(it, steps)}
        assert used == set(get_args(get_args(kinds)[0]))


def test_answers_stay_within_physical_limits(recalculated):
    runs = [recalculated["limits", sign] for sign in (1, -1)]
    target, answers = runs[0].model.trained.cases.targets[0], []
    for run in runs:
        answers.append(named(run.book, "out_1").value)
        x = np.array([[run.typed[name] for name in run.model.inputs]])
        assert answers[-1] == pytest.approx(run.model.trained.answers(x)[0][0], abs=1e-9)
    assert {target.low, target.high} & set(answers)


@pytest.mark.parametrize(
    ("fault", "marks"),
    [
        ("empty", [None] * 4),
        ("gap", [None] * 4),
        ("text", [None, "Type a number", None, None]),
        ("unknown", [None, None, None, "Choose from the list"]),
    ],
)
def test_results_stay_blank_until_every_input_is_valid(recalculated, fault, marks):
    book = recalculated["joint", fault].book
    assert [named(book, f"out_{number}").value for number in (1, 2, 3)] == [None] * 3
    assert [named(book, f"in_{number}", 3).value for number in (1, 2, 3, 4)] == marks
    assert not [cell for row in book["Calculator"] for cell in row if cell.data_type == "e"]


def test_only_the_calculator_has_formulas_and_they_are_plain_ones(tmp_path):
    model = geo.fit(cases(), ["z", "state"], list(INSIDE), members=4, **QUICK)
    model.export_workbook(tmp_path / "a.xlsx")
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    formulas = [cell for sheet in book for row in sheet for cell in row if cell.data_type == "f"]
    assert {cell.parent.title for cell in formulas} == {"Calculator"}
    assert max(len(cell.value) for cell in formulas) < 1000
    in_excel_2010 = (
        "ABS AND ASINH EXACT EXP IF INDEX ISNUMBER LN MATCH MAX MIN OR PRODUCT SIGN SINH SQRT "
        "STDEVP SUM SUMPRODUCT SUMXMY2 TANH TRIM UPPER"
    )
    used = {name for cell in formulas for name in re.findall(r"(\w+)\(", cell.value)}
    assert used == set(in_excel_2010.split())
    assert [named(book, f"in_{number}").value for number in (1, 2, 3, 4)] == [None] * 4


def test_a_note_replaces_a_calculator_that_would_be_too_large(tmp_path, monkeypatch):
    monkeypatch.setattr(budget, "MOST_WEIGHTS", 10)
    geo.fit(cases(), ["y"], ["a", "b"], method="pso-bp", **QUICK).export_workbook(
        tmp_path / "a.xlsx"
    )
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    assert "13 weights, which is too large" in book["Calculator"]["A2"].value
    assert not book.defined_names


def test_beyond_its_budget_the_calculator_says_what_it_computes(tmp_path, monkeypatch):
    model = geo.fit(cases(), ["y"], ["a", "b"], members=2, **QUICK)
    monkeypatch.setattr(budget, "MOST_CELLS", 10)
    assert budget.Budget.of(model.trained).whole
    monkeypatch.setattr(budget, "ALWAYS_WHOLE_ROWS", 39)
    model.export_workbook(tmp_path / "a.xlsx")
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    labels = " ".join(str(cell.value) for cell in book["Calculator"]["A"])
    assert "BP networks alone. It leaves out: Gaussian processes, Extra trees." in labels
    assert "Kernel" not in labels
    assert "Half the interval" not in labels
