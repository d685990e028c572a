"""The training job, as every front end starts it."""

from dataclasses import replace
from typing import Any

from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.i18n import _
from geoopt_gui.learning.comparison.record import PUBLISHED
from geoopt_gui.learning.methods import configure
from geoopt_gui.learning.settings import TrainingSettings
from geoopt_gui.learning.training.train import train
from geoopt_gui.problems import ProblemError
from geoopt_gui.progress import Job, Progress
from geoopt_gui.project.models import NamedModel
from geoopt_gui.project.project import Project
from geoopt_gui.settings import check_choice
from geoopt_gui.studies import STUDIES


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
        settings=study.published_settings,
        dataset=project.dataset and project.dataset.as_published(),
    )


def method_settings(project: Project, method: str) -> TrainingSettings:
    """A method's own settings, with the user's seed."""
    settings = as_published(project).settings if method == PUBLISHED else configure(method)
    return settings.adjusted(seed=project.settings.validation.seed)


def with_method(project: Project, method: str) -> Project:
    """A topology that the user typed stays, unless the paper's set-up is what they ask for."""
    settings, own = method_settings(project, method), project.settings
    if method == PUBLISHED:
        return replace(project, settings=settings)
    usual = [configure(own.method).network]
    if STUDIES[project.study].published_method == own.method:
        usual.append(method_settings(project, PUBLISHED).network)
    typed = {
        name: getattr(own.network, name)
        for name in ("hidden", "hidden_by_target", "activation", "joint")
        if all(getattr(own.network, name) != getattr(each, name) for each in usual)
    }
    return replace(project, settings=settings.changed(network=settings.network.changed(**typed)))


def train_project(project: Project) -> Job[NamedModel]:
    if project.dataset is None:
        raise ProblemError("no-table", _("There is no table yet. Open one first."))
    yield Progress(0.0, _("Preparing the rows"))
    trained = yield from train(project.dataset.cases, project.settings)
    return NamedModel.of(trained, project.dataset, project.thresholds)
