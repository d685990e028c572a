from dataclasses import replace

import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from geoopt_gui.api.tables import dataset_of
from geoopt_gui.learning.cases import Cases, Variable
from geoopt_gui.learning.evaluation.scores import cross_validated_scores
from geoopt_gui.learning.methods import configure
from geoopt_gui.learning.training.folds import k_folds
from geoopt_gui.learning.training.train import train
from geoopt_gui.progress import finish


@given(st.integers(0, 10_000), st.integers(2, 6))
def test_duplicates_and_groups_never_straddle_a_fold(seed, folds):
    generator = np.random.default_rng(seed)
    x = generator.integers(0, 15, (60, 2)).astype(float)
    x[x == 0] = np.nan
    groups, none = generator.integers(0, 40, 60), np.zeros(60, bool)
    inputs, targets = (Variable("a", "a"), Variable("b", "b")), (Variable("y", "y"),)
    cases = Cases(
        inputs, targets, x, np.ones((60, 1)), np.arange(60), ("",) * 60, none, none, groups
    )
    splits = next(k_folds(cases, (0,), folds, seed))
    assert sorted(np.concatenate([split.left_out for split in splits])) == list(range(60))
    for training, left_out in splits:
        assert not set(groups[training]) & set(groups[left_out])
        assert not set(map(str, x[training])) & set(map(str, x[left_out]))


def test_excluding_a_poor_fit_cannot_flatter_the_score(made_up):
    table = made_up()
    table.loc[0, "y"] += 20
    cases = dataset_of(table, "custom").cases
    model = finish(train(replace(cases, poor_fit=np.arange(40) == 0), configure()))
    scores = cross_validated_scores(model).loc["y"]
    assert scores["rows"] == 40
    assert scores["rmse"] > 19 / np.sqrt(40)
    assert np.abs(model.residuals()[1:]).max() < 0.6


def test_sites_that_repeat_one_design_are_still_scored_apart(made_up):
    design = made_up(15)
    table = pd.concat([design.assign(Site=f"Soil {at}", y=design.y + at) for at in range(3)])
    cases = dataset_of(table.reset_index(drop=True), "custom", targets=["y"], group="Site").cases
    assert [tuple(map(len, split)) for split in next(k_folds(cases, (0,), 5, 0))] == [(30, 15)] * 3
