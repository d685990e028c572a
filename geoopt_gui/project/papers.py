"""What in a project its paper's comparison runs on, and what can be taken from the result."""

import hashlib
from dataclasses import replace

from geoopt_gui.dataset.standard_notes import is_from_standard
from geoopt_gui.project.project import Project
from geoopt_gui.studies import STUDIES
from geoopt_gui.studies.papers import PAPERS
from geoopt_gui.studies.thresholds import STANDARD, Rows
from geoopt_gui.tables.sheet import Table

_INVENTED_RANGES = {"I": "≤2", "II": "2~4", "III": "4~6", "IV": "6~8", "V": ">8"}


def standard_of(project: Project) -> Rows | None:
    """The grading standard that the networks are to learn from, if there is one."""
    if not STUDIES[project.study].takes_standard:
        return None
    return project.thresholds.get(STANDARD) or _invented_standard(project)


def _invented_standard(project: Project) -> Rows | None:
    """Equal bands of every rating. Only demonstration wells get it, and never real ones."""
    dataset = project.dataset
    if dataset is None or not dataset.table.synthetic or is_from_standard(dataset.table):
        return None
    ratings = {column.key for column in STUDIES[project.study].inputs}
    headers = [role.header for role in dataset.roles if role.key in ratings]
    rows = ((header, *_INVENTED_RANGES.values()) for header in headers)
    return (("", *_INVENTED_RANGES), *rows) if len(headers) == len(ratings) else None


def wells_of(project: Project) -> Table | None:
    """The case table, or the new cases where the table's rows only stand for the standard."""
    dataset = project.dataset
    return dataset.table if dataset and not is_from_standard(dataset.table) else project.new_cases


def paper_fingerprint(project: Project) -> str:
    """A fingerprint of all that the paper's comparison would be run on."""
    if (standard := standard_of(project)) is None:
        return project.dataset.assembly.cases.fingerprint if project.dataset else ""
    wells = wells_of(project)
    parts = standard, project.matches, wells and wells.frame.to_csv()
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def reproduction_is_stale(project: Project) -> bool:
    result = project.reproduction
    return result is not None and result.fingerprint != paper_fingerprint(project)


def with_natural_breaks(project: Project) -> Project:
    """Grade by the cuts that the paper's comparison found. A column that gave none keeps its."""
    study, reproduction = STUDIES[project.study], project.reproduction
    if not (study.follow_up and study.check and reproduction and reproduction.cuts):
        return project
    (table,) = (table for table in study.check.tables if table.key == study.follow_up.cuts)
    present = zip(PAPERS[study.key].cuts, table.figures(project.thresholds), strict=True)
    rows = tuple(tuple(reproduction.cuts.get(key, cuts).tolist()) for key, cuts in present)
    return replace(project, thresholds=project.thresholds | {table.key: rows})
