import io
import shutil
import subprocess
import sys

import pandas as pd
import pytest

import geoopt_gui as geo
from geoopt_gui.cli import COMMANDS, main
from geoopt_gui.paths import SAMPLES

SAMPLE = SAMPLES / "subsidence.xlsx"
TARGETS = ["q", "b", "tan_beta", "s_over_H", "theta"]


def test_train_and_predict_give_what_python_gives(tmp_path, capsys):
    project = str(tmp_path / "p.geoopt")
    assert main(["train", str(SAMPLE), "--seed", "3", "--epochs", "8", "--out", project]) == 0
    assert "tanβ: Beats the mean" in capsys.readouterr().out
    assert main(["predict", project, str(SAMPLE)]) == 0
    printed = capsys.readouterr()
    assert "demonstration data, not for design" in printed.err
    table = geo.read_table(SAMPLE)
    expected = geo.fit(table, study="subsidence", seed=3, epochs=8).predict(table)
    pd.testing.assert_frame_equal(pd.read_csv(io.StringIO(printed.out))[TARGETS], expected[TARGETS])


def test_options_come_from_the_declarations(tmp_path):
    words = "--method published --hidden q=4,3 --iterations 3 --epochs 3 --folds 0 --momentum 0.5"
    assert main(["train", str(SAMPLE), *words.split(), "--out", str(tmp_path / "p.geoopt")]) == 0
    trained = geo.load(tmp_path / "p.geoopt").trained
    assert [str(each.members[0].topology) for each in trained.committees[:2]] == [
        "6-4-3-1",
        "6-13-1",
    ]
    assert trained.settings.bp.momentum == 0.5


@pytest.mark.parametrize(
    ("words", "named"),
    [
        (["train", "absent.xlsx"], "absent.xlsx"),
        (["train", "cases.xlsx", "--target", "nothing"], "nothing"),
        (["train", "cases.xlsx", "--population", "many"], "Population"),
        (["train", "cases.xlsx", "--excel", "cases.xlsx"], "already used"),
        (["train", "cases.xlsx", "--out", "no/p.geoopt"], "folder"),
        (["predict", "cases.xlsx", "cases.xlsx"], "not a GeoOpt project"),
    ],
)
def test_an_error_is_one_line_and_a_failing_status(words, named, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    shutil.copy(SAMPLE, "cases.xlsx")
    assert main(words) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert named in line
    assert (tmp_path / "cases.xlsx").read_bytes() == SAMPLE.read_bytes()


def test_help_loads_no_heavy_library():
    script = (
        "import contextlib, sys\n"
        "from geoopt_gui.cli import COMMANDS, main\n"
        "for words in [[], *([name] for name in COMMANDS)]:\n"
        "    with contextlib.suppress(SystemExit):\n"
        "        main([*words, '--help'])\n"
        "print({'PySide6', 'pandas', 'sklearn'} & set(sys.modules))"
    )
    output = subprocess.check_output([sys.executable, "-c", script], encoding="utf-8")
    assert output.count("usage:") == len(COMMANDS) + 1
    assert output.endswith("set()\n")
