"""Saving over a project from a command or a program, where nobody can be asked first."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.files import back_up, has_content
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.project.file import load_project, save_project
from geoopt_gui.project.models import NamedModel
from geoopt_gui.project.new_table import with_table_of
from geoopt_gui.project.project import Project
from geoopt_gui.tables.sheet import Table


def project_at(path: str | Path | None) -> Project | None:
    """The project that saving to `path` would replace, if one can be read there."""
    try:
        return load_project(path) if path and has_content(Path(path)) else None
    except ProblemError:
        return None


def save_over(project: Project, path: str | Path) -> list[Problem]:
    """Replace the file. If it holds other work, or cannot be read, a copy is kept and told of."""
    return _save(project, path, project_at(path))


def save_joined(
    project: Project, path: str | Path, *models: NamedModel
) -> tuple[Project, list[Problem]]:
    """Add a command's results and `models` to any project at `path`, and give what was saved."""
    saved = project_at(path)
    project = _joined(saved, project).with_models(models)
    return project, _save(project, path, saved)


def _save(project: Project, path: str | Path, saved: Project | None) -> list[Problem]:
    problems = []
    if _would_lose_work(saved, project) if saved else has_content(Path(path)):
        problems.append(back_up(Path(path)))
    save_project(project, path)
    return problems


def with_choices_of(saved: Project | None, project: Project) -> Project:
    """A project to train, with the thresholds and the cover of the one that it will join."""
    if saved is None:
        return project
    return replace(project, thresholds=saved.thresholds, report=saved.report)


def _joined(saved: Project | None, project: Project) -> Project:
    """The saved project takes the command's tables and results, and keeps its models and mine."""
    if saved is None:
        return project
    saved = with_table_of(saved, project)
    if project.new_cases:
        saved = replace(saved, new_cases=project.new_cases, matches=project.matches)
    if project.reproduction:
        return replace(saved, reproduction=project.reproduction)
    return replace(saved, settings=project.settings, report=project.report)


def _would_lose_work(saved: Project, project: Project) -> bool:
    if _parts(saved) - _parts(project) or not _has_cells_of(project.new_cases, saved.new_cases):
        return True
    if _is_one_saved_result(saved) and bool(saved.dataset) == bool(project.dataset):
        return False  # a program replaces its own earlier result
    known_settings = Project().settings, *(it.trained.settings for it in project.models)
    return not (
        all(_has_model(project, model) for model in saved.models)
        and _has_table(project, saved)
        and saved.settings in (project.settings, *known_settings)
    )


def _is_one_saved_result(saved: Project) -> bool:
    """Whether it is as `save` or `hand_over` wrote it, with nothing added since."""
    is_edited = saved.dataset is not None and _is_edited(saved.dataset)
    return len(saved.models) <= 1 and not (saved.source or is_edited or _has_mine(saved))


def _parts(project: Project) -> set[str]:
    """The names of those that hold anything."""
    blank = Project()
    parts = {name for name, value in vars(project).items() if value != getattr(blank, name)}
    parts -= {"study", "source", "settings", "site"}
    return parts | {"site"} if _has_mine(project) else parts


def _has_mine(project: Project) -> bool:
    site = project.site
    return bool(site.panels or site.stations or site.buildings.names or site.lines or site.towers)


def _has_model(project: Project, model: NamedModel) -> bool:
    """The same cases and settings give the same model."""
    return any(
        it.trained.fingerprint == model.trained.fingerprint
        and it.trained.settings == model.trained.settings
        for it in project.models
    )


def _has_table(project: Project, saved: Project) -> bool:
    """A table that is still as its file had it lives on in any model that was trained on it."""
    old, new = saved.dataset, project.dataset
    if old is None or new is None:
        return old is None
    if not _is_edited(old) and any(map(saved.has_cases_of, project.models)):
        return True
    has_same_choices = (old.roles, old.row_states) == (new.roles, new.row_states)
    return has_same_choices and _has_cells_of(new.table, old.table)


def _is_edited(dataset: Dataset) -> bool:
    corrections = dataset.corrections
    is_typed = corrections.originals or dataset.added_rows or not corrections.are_complete
    return bool(is_typed) or bool(set(dataset.row_states.values()) - {"held_out"})


def _has_cells_of(new: Table | None, old: Table | None) -> bool:
    return old is None or (new is not None and np.array_equal(new.sheet.cells, old.sheet.cells))
