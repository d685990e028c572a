"""Copies of files that a command or a program is about to replace. The window asks instead."""

import filecmp
import re
import shutil
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path
from xml.etree import ElementTree
from zipfile import BadZipFile, ZipFile

from geoopt_gui.files import replacing
from geoopt_gui.i18n import _
from geoopt_gui.problems import Problem

EXPORT_MARK = "GeoOpt"
"""The category of each workbook and report, and the last saver of each drawing."""

# What the head of our drawings and rasters says. CAD puts its user's name in place of ours.
_OWN_HEAD, _HEAD_BYTES = re.compile(rb"\$LASTSAVEDBY\s+1\s+GeoOpt|NODATA_value -99999\s"), 8192


def export_time() -> datetime:
    """For a document's properties. It is a second ago, so that any later save shows as later."""
    return datetime.now(UTC) - timedelta(seconds=1)


def has_content(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def back_up(path: Path) -> Path:
    """Copy `a.xlsx` to the first free `a.backup-N.xlsx`, unless one of those is the same."""
    copies = (path.with_name(f"{path.stem}.backup-{number}{path.suffix}") for number in count(1))
    copy = next(it for it in copies if not it.exists() or filecmp.cmp(it, path, shallow=False))
    if not copy.exists():
        with replacing(copy) as temporary:
            shutil.copyfile(path, temporary)
    return copy


def make_way_for_export(path: str | Path) -> list[Problem]:
    """Back up the file at `path`, unless it is an earlier export that nobody has saved since."""
    path = Path(path)
    if not has_content(path) or _is_untouched_export(path):
        return []
    text = _(
        "{file} was not written by GeoOpt, or has been edited since, so a copy is kept as {copy}."
    )
    return [Problem("backed-up", text.format(file=path, copy=back_up(path).name))]


def _is_untouched_export(path: Path) -> bool:
    try:
        with ZipFile(path) as archive:
            properties = ElementTree.fromstring(archive.read("docProps/core.xml"))
    except BadZipFile:
        with path.open("rb") as file:
            return bool(_OWN_HEAD.search(file.read(_HEAD_BYTES)))
    except (KeyError, OSError, ElementTree.ParseError):
        return False
    category, created, modified = (
        properties.findtext(f"{{*}}{name}") for name in ("category", "created", "modified")
    )
    return category == EXPORT_MARK and created == modified
