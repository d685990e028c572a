from io import StringIO

import pandas as pd
import pytest

from geoopt_gui.cli import main
from geoopt_gui.paths import SAMPLES


def test_sheets_dates_lines_and_pegs_are_chosen_by_name(capsys):
    def run(*words):
        status = main(["back-analyse", str(SAMPLES / "station.xlsx"), *words])
        out, err = capsys.readouterr()
        return (None if status else pd.read_csv(StringIO(out))), err

    choices = ("--sheet", "Survey 1", "--skip-date", "2023.7.8", "--skip-line", "Q")
    readings, said = run(*choices, "--print", "readings")
    assert (readings["date"].nunique(), set(readings["line"])) == (5, {"Z"}) and "SYNTHETIC" in said
    pegs = run(*choices, "--drop", "Z5", "--print", "pegs")[0].set_index("name")
    assert pegs["state"]["Z5"] == "Dropped"
    assert pegs["W_final"].max() == pytest.approx(2380, rel=0.01)
    assert "no peg “Z99”" in run("--drop", "Z99")[1]
    assert "cannot be left out" in run("--skip-date", "2023-05-04")[1]
