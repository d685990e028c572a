"""Writing a file without ever leaving half of one."""

import errno
import filecmp
import os
import re
import secrets
import shutil
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from geoopt_gui.i18n import _
from geoopt_gui.problems import Problem, ProblemError

_DRAFT = re.compile(r"\.~[0-9a-f]{8}(-[0-9a-f]{8})?(\.\w+)?")
ABANDONED_SECONDS = 3600
# A virus scanner, the indexer or OneDrive holds a fresh file for a moment.
RETRY_PAUSES = (0.02, 0.05, 0.1, 0.2, 0.4, 0.6, 0.6)


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """Give a temporary path to write to, which takes the place of `path` once complete."""
    path = Path(path).resolve()
    prefix = f".~{zlib.crc32(os.fsencode(path.name)):08x}-"
    draft = path.with_name(f"{prefix}{secrets.token_hex(4)}{path.suffix}")
    try:
        if path.exists() and not os.access(path, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        if path.exists() and not path.is_file():
            raise OSError(_("It is a folder or a device."))
        _remove_abandoned_drafts(path.parent, prefix)
        # A file that was kept private stays so.
        draft.touch(path.stat().st_mode | 0o600 if path.exists() else 0o666, exist_ok=False)
        yield draft
        _put_in_place(draft, path)
    except OSError as error:
        raise _cannot_write(path, error) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def back_up(path: Path) -> Problem:
    """Copy `a.geoopt` to the first free `a.backup-N.geoopt`, unless one of those is the same."""
    copies = (path.with_name(f"{path.stem}.backup-{number}{path.suffix}") for number in count(1))
    try:
        copy = next(it for it in copies if not it.exists() or filecmp.cmp(it, path, shallow=False))
        shutil.copy(path, copy)
    except OSError as error:
        raise _cannot_write(path, error) from error
    text = _("{file} held work that the new file does not, so a copy is kept as {copy}.")
    return Problem("backed-up", text.format(file=path, copy=copy.name))


def is_drawing(path: Path) -> bool:
    return path.suffix.lower() in (".dxf", ".dwg")


def has_content(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def stamp(path: Path) -> str:
    """A text that differs once the file has been written again. It is empty if there is none."""
    try:
        status = path.stat()
    except OSError:
        return ""
    return f"{status.st_mtime_ns} {status.st_size}"


def _remove_abandoned_drafts(folder: Path, prefix: str) -> None:
    """Those that a killed program left: any of this file, and old ones of other files."""
    for draft in (each for each in folder.glob(".~*") if _DRAFT.fullmatch(each.name)):
        with suppress(OSError):
            is_old = time.time() - draft.stat().st_mtime > ABANDONED_SECONDS
            if is_old or draft.name.startswith(prefix):
                draft.unlink()


def _put_in_place(draft: Path, path: Path) -> None:
    for pause in (*RETRY_PAUSES, None):
        try:
            with draft.open("r+b") as written:
                os.fsync(written.fileno())
            draft.replace(path)
            return
        except PermissionError:
            if pause is None:
                raise
            time.sleep(pause)


def _cannot_write(path: Path, error: OSError) -> ProblemError:
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        code, cause = "disk-full", _("The disk is full. Free some space or choose another place.")
    elif error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
        code = "not-writable"
        cause = _(
            "It is open in another program such as Excel, or it or its folder is read-only. "
            "Close it or choose another place."
        )
    elif error.errno == errno.ENOENT and path.parent.is_dir():
        code = "not-writable"
        cause = _(
            "Its folder refuses new files, as under Windows' Controlled folder access. "
            "Choose another place."
        )
    elif error.errno == errno.ENOENT:
        code, cause = "no-folder", _("Its folder does not exist.")
    else:
        code, cause = "write-failed", error.strerror or str(error)
    return ProblemError(code, _("{file} was not written. {cause}").format(file=path, cause=cause))
