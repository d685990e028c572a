import numpy as np
import pandas as pd
import pytest

from geoopt_gui.api.check import classical_check
from geoopt_gui.api.tables import dataset_of, read_table
from geoopt_gui.problems import ProblemWarning


def test_headers_duplicates_and_warnings(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("H (m),State\n1,Stable\n1,Stable\n<5,Failed\n", encoding="utf-8")
    with pytest.warns(ProblemWarning, match="A4"):
        frame = read_table(path)
    assert frame["H (m)"].dtype == float
    assert frame["State"].to_dict() == {0: "Stable", 1: "Stable", 2: "Failed"}


def test_the_decimal_mark_settles_an_ambiguous_file(tmp_path):
    path = tmp_path / "a.tsv"
    path.write_text("V\tn\n1,234\t1\n", encoding="utf-8")
    assert read_table(path, decimal=",")["V"][0] == 1.234
    assert read_table(path, decimal=".")["V"][0] == 1234


@pytest.mark.parametrize("label", ["{} Total", "小计", None])
@pytest.mark.parametrize("summed", [["Depth", "Span", "Closure"], ["Closure"]])
def test_subtotals_in_a_dataframe_do_not_train(label, summed):
    values = np.random.default_rng(0).uniform(10, 90, (18, 3)).round(1)
    cases = pd.DataFrame(values, columns=["Depth", "Span", "Closure"])
    parts = []
    for name, own in (("East", cases[:8]), ("West", cases[8:])):
        total = {"Mine": label and label.format(name), **own[summed].sum().round(1)}
        parts += [own.assign(Mine=name), pd.DataFrame([total])]
    dataset = dataset_of(pd.concat(parts), "custom", targets="Closure", holdout=[9, 10])
    np.testing.assert_array_equal(dataset.cases.y[:, 0], values[:, 2])
    assert np.flatnonzero(dataset.cases.held_out).tolist() == [8, 9]


@pytest.mark.parametrize("mark", ["?", "未测"])
def test_a_slope_whose_ru_is_marked_unknown_is_not_taken_as_dry(mark):
    slope = {"γ": 19, "c": 12, "friction_angle": 25, "slope_angle": 40, "height": 20}
    cases = pd.DataFrame([slope | {"ru": it} for it in (0, "—", mark)])
    with pytest.warns(ProblemWarning):
        dry, dash, unknown = classical_check(cases, "slope").iloc[:, 0]
    assert dry == dash and np.isnan(unknown)
