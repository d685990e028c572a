"""Results go to stdout; progress and problems go to stderr."""

import errno
import os
import stat
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from tqdm import tqdm

from geoopt_gui.i18n import _
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.progress import Job, Progress, Result, finish
from geoopt_gui.views.inert import inert
from geoopt_gui.views.problems import console_lines

if TYPE_CHECKING:
    import pandas as pd


def run_job(job: Job[Result]) -> Result:
    """The bar shows on a terminal only, so that logs stay clean."""
    shape = "{desc} {percentage:3.0f}%|{bar}| {elapsed}"
    hidden = sys.stderr is None or not sys.stderr.isatty()
    with tqdm(total=1.0, bar_format=shape, leave=False, disable=hidden, miniters=0) as bar:

        def show(event: Progress) -> None:
            bar.set_description_str(event.text, refresh=False)
            bar.update(min(event.fraction, 1.0) - bar.n)

        return finish(job, show)


def report(problems: Iterable[Problem], every: bool = False) -> None:
    for line in console_lines(problems, every):
        print(line, file=sys.stderr)


def print_csv(frame: "pd.DataFrame") -> None:
    """In a form that Excel opens as it is meant."""
    if sys.stdout is None:
        raise OSError(errno.EBADF, os.strerror(errno.EBADF))
    safe = frame.apply(lambda column: column if column.dtype.kind in "fiub" else column.map(inert))
    if sys.platform == "win32" and _starts_a_file():
        print("\N{BYTE ORDER MARK}", end="")  # without it, Excel reads the local code page
    print(safe.rename(columns=inert).to_csv(index=False, lineterminator="\n"), end="")


def table_text(frame: "pd.DataFrame", index: bool = False) -> str:
    """In aligned columns, for a person to read."""
    return frame.to_string(index=index, index_names=False, float_format="{:.4g}".format, na_rep="-")


def _starts_a_file() -> bool:
    with suppress(OSError):
        status = os.fstat(sys.stdout.fileno())
        return stat.S_ISREG(status.st_mode) and not status.st_size
    return False


def check_outputs(outputs: Sequence[str | Path | None], *sources: str | Path | None) -> None:
    """Refuse, before any work is done, to write over an input or into a missing folder."""
    taken = [Path(source) for source in sources if source]
    for output in (Path(name) for name in outputs if name):
        if any(_same_file(output, other) for other in taken):
            message = _("{file} is already used by this command. Choose another name to write to.")
            raise ProblemError("overwrites-input", message.format(file=output))
        if not output.resolve().parent.is_dir():
            message = _("The folder of {file} does not exist.")
            raise ProblemError("no-folder", message.format(file=output))
        taken.append(output)


def _same_file(one: Path, other: Path) -> bool:
    if one.exists() and other.exists():
        return one.samefile(other)
    return one.resolve() == other.resolve()
