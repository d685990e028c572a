import numpy as np
import pytest
from numpy.testing import assert_allclose

from geoopt_gui.api.train import new_project, train_project
from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.progress import finish
from geoopt_gui.studies import STUDIES
from geoopt_gui.tables.reading import open_table


def sample(key):
    return Dataset.suggest(finish(open_table(STUDIES[key].sample_path)))


@pytest.mark.parametrize("key", [key for key, study in STUDIES.items() if study.sample])
def test_a_sample_is_synthetic_clean_and_what_its_generator_draws(key):
    dataset = sample(key)
    assert dataset.study == key and dataset.cases.synthetic
    assert [problem for problem in dataset.problems if problem.severity != "notice"] == []
    for name, values in STUDIES[key].sample.draw(np.random.default_rng(0)).items():
        assert_allclose(dataset.assembly.values.values[name], values, atol=1e-9)


@pytest.mark.parametrize(
    ("key", "weights", "held_out"),
    [
        ("subsidence", [8 * nodes + 1 for nodes in (15, 13, 21, 19, 7)], 5),
        ("rockburst", [76], 0),
        ("slope", [37], 5),
        ("groundwater", [46], 0),
        ("seismic", [72], 10),
    ],
)
def test_published_set_ups_have_the_papers_sizes(key, weights, held_out):
    project = new_project(sample(key), "published", folds=0, population=5, iterations=2)
    if project.settings.bp:
        project = new_project(sample(key), "published", folds=0, iterations=2, epochs=2)
    model = finish(train_project(project)).trained
    assert [len(committee.members[0].weights) for committee in model.committees] == weights
    assert model.cases.held_out.sum() == held_out


def test_the_published_seismic_grade_is_derived_when_the_table_has_none(dataset):
    frame = sample("seismic").table.frame
    derived = dataset(frame.drop(columns="Hazard grade")).as_published().cases
    assert derived.fingerprint == sample("seismic").as_published().cases.fingerprint
    assert set(derived.y[:, 1]) == {1, 2, 3, 4}
