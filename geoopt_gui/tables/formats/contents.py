"""The bytes of a table's file, or the reason why there are none."""

from pathlib import Path

from geoopt_gui.i18n import _
from geoopt_gui.problems import ProblemError
from geoopt_gui.tables import limits
from geoopt_gui.tables.formats.refusals import no_cases
from geoopt_gui.tables.formats.workbook import is_workbook


def contents_of(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            limit = limits.MAX_BYTES if is_workbook(file.peek(4)) else limits.MAX_TEXT_BYTES
            limits.check_bytes(path.stat().st_size, limit)
            data = file.read(limit)
    except FileNotFoundError:
        code, message = "no-file", _("{file} does not exist.")
    except OSError:
        code = "not-readable"
        message = _(
            "{file} cannot be opened. If it is open in Excel or another program, close it there "
            "and try again."
        )
        if path.is_dir():
            message = _("{file} is a folder. Choose a file inside it.")
    else:
        if not path.name.startswith("~$") or is_workbook(data):
            if not data:
                raise no_cases()
            return data
        code = "not-a-table"
        message = _("{file} is Excel's lock file. Open the file whose name does not start with ~$.")
    raise ProblemError(code, message.format(file=path))
