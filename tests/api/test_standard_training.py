import warnings

import pandas as pd
import pytest

import geoopt_gui as geo
from geoopt_gui.cli import main

# Invented.
STANDARD = pd.DataFrame(
    [
        ["Water table (m)", ">20", "10~20", "<10"],
        ["Inflow", "20~50", "50~150", "150~300"],
        ["Cover", "clay", "silt, loam", "sand"],
    ],
    columns=["Indicator", "I", "II", "III"],
)
WELLS = pd.DataFrame(
    [[400, 20, "clay"], [30, 20, "clay"], [0, 300, "sand"], [25, 290, "loam"], [15, 301, "silt"]],
    columns=["Water table (m)", "Inflow", "Cover"],
)


@pytest.mark.parametrize("through_a_file", [False, True])
def test_only_a_well_beyond_the_standards_ranges_is_outside(through_a_file, tmp_path):
    rows = geo.standard_cases(STANDARD, 20)
    if through_a_file:
        STANDARD.to_csv(tmp_path / "s.csv", index=False)
        assert main(["standard", str(tmp_path / "s.csv"), str(tmp_path / "r.xlsx")]) == 0
        rows = geo.read_table(tmp_path / "r.xlsx")
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        model = geo.fit(rows, study="groundwater", method="bp", epochs=50, folds=0)
        model.save(tmp_path / "p.geoopt")
        answers = geo.load(tmp_path / "p.geoopt").predict(WELLS)
    said = " ".join(str(it.message) for it in caught)
    assert "your grading standard" in said and "emonstration" not in said
    assert "worthless" not in said
    assert answers["outside"].tolist() == ["", "", "", "", "Inflow"]
    # 400 m and 30 m are both just “>20”.
    assert answers["p_I"][0] == pytest.approx(answers["p_I"][1])
