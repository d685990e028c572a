import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from geoopt_gui.cli import main
from geoopt_gui.cli.console import print_csv


def test_text_that_excel_would_run_stays_text_and_numbers_stay_numbers(capsys):
    texts = ["=SUM(1)", " +A1", "-2+3", "@x", "-3.5", "-1e-05", "-", "a=b", None]
    print_csv(pd.DataFrame({"=name": texts, "y": -0.5, "n": pd.array([1] * 8 + [None])}))
    header, *rows = [line.split(",") for line in capsys.readouterr().out.splitlines()]
    assert header == ["'=name", "y", "n"] and rows[0] == ["'=SUM(1)", "-0.5", "1"]
    assert [row[0] for row in rows[1:]] == ["' +A1", "'-2+3", "'@x", *texts[4:-1], ""]


@pytest.mark.parametrize(("platform", "start"), [("win32", "\ufeff"), ("linux", "")])
def test_only_a_new_file_on_windows_begins_with_a_mark(tmp_path, monkeypatch, platform, start):
    path, frame = tmp_path / "a.csv", pd.DataFrame({"采深": [1]})
    for _appended in range(2):
        with path.open("a", encoding="utf-8") as file, monkeypatch.context() as patch:
            patch.setattr(sys, "stdout", file)
            patch.setattr(sys, "platform", platform)
            print_csv(frame)
    assert path.read_text(encoding="utf-8") == start + "采深\n1\n" * 2


@pytest.fixture
def table(tmp_path, made_up):
    made_up().to_csv(tmp_path / "a.csv", index=False)
    return str(tmp_path / "a.csv")


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_under_stdout_is_one_line(table):
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "geoopt_gui.cli", "inspect", table]
        ended = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert ended.returncode == 1
    assert ended.stderr == "geoopt: The results could not be printed: No space left on device\n"


def test_a_closed_stdout_is_one_line(table, capsys, monkeypatch):
    monkeypatch.setattr(sys, "stdout", None)
    assert main(["inspect", table]) == 1
    assert "could not be printed" in capsys.readouterr().err


def test_a_reader_that_has_left_is_no_error(table, monkeypatch):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "w") as pipe:
        monkeypatch.setattr(sys, "stdout", pipe)
        assert main(["inspect", table]) == 0


def test_a_library_that_cannot_be_loaded_is_one_line(table, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "geoopt_gui.cli.inspect", None)
    assert main(["inspect", table]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert "could not be loaded" in line
