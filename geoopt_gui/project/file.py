"""Saving and opening a project: a zip of JSON and plain arrays, so that opening runs no code."""

import json
import zlib
from collections.abc import Iterator
from dataclasses import fields
from functools import cache
from pathlib import Path
from typing import Any, TypeVar
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import numpy as np
from pydantic import TypeAdapter

from geoopt_gui import __version__
from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.files import replacing
from geoopt_gui.i18n import _
from geoopt_gui.learning.model.prediction import predict
from geoopt_gui.problems import ProblemError
from geoopt_gui.progress import LAST_CHANCE, Job, Progress, finish
from geoopt_gui.project.document import (
    SavedDataset,
    SavedProject,
    SavedSheet,
    SavedTable,
)
from geoopt_gui.project.migration import FORMAT_VERSION, migrate
from geoopt_gui.project.migration.model import with_current_fingerprints
from geoopt_gui.project.project import Project
from geoopt_gui.studies import STUDIES
from geoopt_gui.tables.parsing.cases import interpret
from geoopt_gui.tables.sheet import Cell, Sheet, Table

MOST_UNPACKED_BYTES = 2**30
_DAMAGE = (
    BadZipFile,
    zlib.error,
    EOFError,
    LookupError,
    MemoryError,
    OSError,
    RuntimeError,
    TypeError,
    ValueError,
)
_ROW = TypeAdapter(list[Cell])

Record = TypeVar("Record")


def save_project(project: Project, path: str | Path) -> None:
    finish(saving(project, path))


def saving(project: Project, path: str | Path) -> Job[None]:
    yield Progress(0.0, _("Saving {file}").format(file=Path(path).name))
    with replacing(path) as temporary:
        with ZipFile(temporary, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            _write_project(archive, project)
        yield LAST_CHANCE


def _write_project(archive: ZipFile, project: Project) -> None:
    arrays: list[np.ndarray] = []
    dataset = new_cases = None
    if project.dataset is not None:
        table = _write_table(archive, "cases.jsonl", project.dataset.table)
        dataset = _recast(project.dataset, SavedDataset, table=table)
    if project.new_cases is not None:
        new_cases = _write_table(archive, "new_cases.jsonl", project.new_cases)
    saved = _recast(project, SavedProject, dataset=dataset, new_cases=new_cases)
    document = {
        "format": FORMAT_VERSION,
        "geoopt": __version__,
        "project": _adapter().dump_python(saved, mode="json", context=arrays),
    }
    archive.writestr("project.json", json.dumps(document))
    for number, array in enumerate(arrays):
        with archive.open(f"arrays/{number}.npy", "w") as entry:
            np.save(entry, array, allow_pickle=False)


def load_project(path: str | Path) -> Project:
    try:
        with ZipFile(path) as archive:
            return _read_project(archive)
    except ProblemError as error:
        if error.problem.code == "newer-project":
            raise
        cause: Exception = error
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        message = _("{file} cannot be opened: {reason}.").format(file=path, reason=error.strerror)
        raise ProblemError("not-readable", message) from error
    except _DAMAGE as error:
        cause = error
    message = _("{file} is damaged, or is not a GeoOpt project.").format(file=path)
    raise ProblemError("damaged-project", message) from cause


def _read_project(archive: ZipFile) -> Project:
    if sum(entry.file_size for entry in archive.infolist()) > MOST_UNPACKED_BYTES:
        raise ValueError("unpacks to more than any project")
    document = json.loads(archive.read("project.json"))
    if document["format"] > FORMAT_VERSION:
        message = _("This project was saved by a newer GeoOpt. Update GeoOpt to open it.")
        raise ProblemError("newer-project", message)
    arrays = list(_read_arrays(archive))
    migrate(document["project"], arrays, document["format"])
    saved = _adapter().validate_python(document["project"], context=arrays)
    if not {saved.study, *(model.study for model in saved.models)} <= STUDIES.keys():
        raise ValueError("unknown study")
    for model in saved.models:
        # Arrays that do not fit together fail here, not later in front of the user.
        predict(model.trained, np.zeros((1, len(model.trained.cases.inputs))), saved.level)
    dataset = new_cases = None
    if saved.dataset is not None:
        table = _read_table(archive, "cases.jsonl", saved.dataset.table)
        dataset = _recast(saved.dataset, Dataset, table=table)
    if saved.new_cases is not None:
        new_cases = _read_table(archive, "new_cases.jsonl", saved.new_cases)
    project = _recast(saved, Project, dataset=dataset, new_cases=new_cases)
    return with_current_fingerprints(project) if document["format"] == 1 else project


def _read_arrays(archive: ZipFile) -> Iterator[np.ndarray]:
    for number in range(sum(name.startswith("arrays/") for name in archive.namelist())):
        with archive.open(f"arrays/{number}.npy") as entry:
            yield np.lib.format.read_array(entry, allow_pickle=False)


def _write_table(archive: ZipFile, name: str, table: Table) -> SavedTable:
    with archive.open(name, "w") as entry:
        for row in table.sheet.cells:
            entry.write(_ROW.dump_json(row.tolist()) + b"\n")
    return SavedTable(_recast(table.sheet, SavedSheet), table.layout)


def _read_table(archive: ZipFile, name: str, saved: SavedTable) -> Table:
    rows = [_ROW.validate_json(line) for line in archive.read(name).splitlines()]
    cells = np.empty((len(rows), len(rows[0])), object)
    for number, row in enumerate(rows):
        cells[number] = row
    return interpret(_recast(saved.sheet, Sheet, cells=cells), saved.layout)


def _recast(source: Any, kind: type[Record], **given: Any) -> Record:
    """Another dataclass with the same field values, but for those given."""
    names = {field.name for field in fields(kind)} - given.keys()  # type: ignore[arg-type]
    return kind(**{name: getattr(source, name) for name in names}, **given)


@cache
def _adapter() -> TypeAdapter[SavedProject]:
    return TypeAdapter(SavedProject)
