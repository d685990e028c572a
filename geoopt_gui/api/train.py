"""The training job, as every front end starts it."""

from dataclasses import replace
from typing import Any

from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.i18n import _
from geoopt_gui.learning.methods import configure
from geoopt_gui.learning.model.trained import TrainedModel
from geoopt_gui.learning.training.train import train
from geoopt_gui.problems import ProblemError
from geoopt_gui.progress import Job, Progress
from geoopt_gui.project.project import Project
from geoopt_gui.settings import check_choice
from geoopt_gui.studies import STUDIES

PUBLISHED = "published"


def new_project(dataset: Dataset, method: str, **settings: Any) -> Project:
    """`method` is a method's name, or `published` for the set-up of the study's paper."""
    if method == PUBLISHED:
        project = as_published(Project(dataset.study, dataset=dataset))
    else:
        project = Project(dataset.study, dataset=dataset, settings=configure(method))
    project = replace(project, settings=project.settings.adjusted(**settings))
    if isinstance(sizes := settings.get("hidden_by_target", settings.get("hidden")), dict):
        targets = [target.name for target in dataset.cases.targets]
        for name in sizes:
            check_choice(name, targets)
    return project


def as_published(project: Project) -> Project:
    study = STUDIES[project.study]
    if not study.published_method:
        raise ProblemError("not-published", _("Only the five studies have a published set-up."))
    return replace(
        project,
        settings=configure(study.published_method, **study.published),
        dataset=project.dataset and project.dataset.as_published(),
    )


def train_project(project: Project) -> Job[TrainedModel]:
    if project.dataset is None:
        raise ProblemError("no-table", _("There is no table yet. Open one first."))
    yield Progress(0.0, _("Preparing the rows"))
    return (yield from train(project.dataset.cases, project.settings))
