import pandas as pd
import pytest

import geoopt_gui as geo
from geoopt_gui.studies import STUDIES

STANDARD = pd.DataFrame({"Indicator": ["a", "b"], "I": ["<5", "<1"], "II": ["5~9", "1~2"]})


def test_the_study_is_recognised_and_the_index_kept():
    cases = pd.DataFrame({"σθ/σc": [0.1, 0.6], "σc/σt": 20, "Wet": 4}, index=["p", "q"])
    assert geo.classical_check(cases)["by_stress_ratio"].to_dict() == {"p": "none", "q": "strong"}
    with pytest.raises(geo.ProblemError, match="rockburst_criteria"):
        geo.classical_check(cases, thresholds={"criteria": [[1]]})


def test_a_known_case_is_its_own_nearest():
    known = geo.read_table(STUDIES["subsidence"].sample_path)
    with pytest.warns(geo.ProblemWarning, match="synthetic"):
        similar = geo.similar_cases(known, known.iloc[[6]], count=2)
    assert similar.index.tolist() == [known.index[6]] * 2
    assert similar.iloc[0][["name", "distance"]].tolist() == ["Demo 07", 0]


def test_a_model_trained_from_a_standard_says_that_it_is_synthetic():
    rows = geo.standard_cases(STANDARD, 15)
    with pytest.warns(geo.ProblemWarning, match="your grading standard"):
        model = geo.fit(rows, study="groundwater", members=1, folds=0)
        assert model.predict({"a": 8, "b": 1.8})["grade"][0] == "II"
    fuzzy = geo.classical_check({"a": 8, "b": 1.8}, "groundwater", standard=STANDARD)
    assert fuzzy["fuzzy_grade"][0] == "II"
