from dataclasses import replace

import pytest

from geoopt_gui.api.train import new_project, train_project
from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.progress import finish
from geoopt_gui.tables.reading import table_from_rows


@pytest.fixture
def marked_up(made_up):
    """A maker of trained projects whose headers, labels, IDs and sheet all start with `text`."""

    def make(text):
        headers = ["ID", f"{text} input", "b", f"{text} target", "state"]
        rows = [
            [f"{text} case {at}", it.a, it.b, it.y, f"{text} label" if it.c > 2 else "other"]
            for at, it in made_up(20).iterrows()
        ]
        table = table_from_rows(headers, rows, f"{text} sheet")
        dataset = Dataset.suggest(table, "custom", targets=headers[3:], inputs=headers[1:3])
        project = new_project(dataset, "pso-bp", iterations=3, epochs=5, folds=2, hidden=2)
        return replace(project.with_model(finish(train_project(project))), new_cases=table)

    return make
