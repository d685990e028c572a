"""The entrants that a project adds to a comparison, and the settings that the user gave any."""

from collections.abc import Sequence
from dataclasses import replace

from geoopt_gui.learning.comparison.entrants import COMMON, distinct, entrants_for
from geoopt_gui.learning.comparison.record import PUBLISHED, SAVED, CompareSetup, Entrant
from geoopt_gui.learning.settings import TrainingSettings
from geoopt_gui.project.project import Project
from geoopt_gui.studies import STUDIES


def compare_setup(project: Project) -> CompareSetup:
    """The user's own; before there is one, that of the last comparison, or else the usual."""
    if project.compare_setup:
        return project.compare_setup
    if last := project.comparison:
        return CompareSetup(tuple(entry.entrant.key for entry in last.entries), last.settings)
    return CompareSetup()


def ready_entrants(project: Project) -> dict[str, Entrant]:
    """The paper's set-up and the saved models, by key. A model enters as settings and inputs."""
    study, entrants = STUDIES[project.study], []
    if study.published_method and project.dataset:
        inputs = [variable.name for variable in project.dataset.assembly.inputs]
        own = () if study.takes_standard else (it.key for it in study.inputs if it.key in inputs)
        settings = study.published_settings
        entrants.append(Entrant(PUBLISHED, settings, inputs=tuple(own)))
    for model in project.models:
        names = tuple(variable.name for variable in model.trained.cases.inputs)
        entrants.append(Entrant(f"{SAVED}{model.id}", model.trained.settings, model.name, names))
    return {entrant.key: entrant for entrant in entrants}


def chosen_entrants(project: Project, keys: Sequence[str]) -> list[Entrant]:
    own = project.entry_settings
    entrants = entrants_for(keys, project.settings, ready=ready_entrants(project))
    return distinct(
        [replace(it, settings=own[it.key], edited=True) if it.key in own else it for it in entrants]
    )


def with_entry_settings(project: Project, key: str, settings: TrainingSettings | None) -> Project:
    """None, or settings that are the entry's usual ones, take its own away."""
    own = {each: it for each, it in project.entry_settings.items() if each != key}
    (usual,) = entrants_for([key], project.settings, ready=ready_entrants(project))
    if settings and usual.settings:
        common = {name: usual.settings.flat()[name] for name in COMMON}
        own |= {} if settings.adjusted(**common) == usual.settings else {key: settings}
    return replace(project, entry_settings=own)
