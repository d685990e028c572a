"""Checks of the installed program, through its commands and its window."""

import codecs
import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import docx
import ezdxf
import openpyxl
import pandas as pd
from PIL import Image

from checking import screen
from checking.installation import FILE_TYPE_KEYS, TITLE_END, Installation
from host import PYTHON, ROOT, run

SAMPLE = Path("samples", "subsidence.xlsx")
EXPLAINED_IN_A_BOX = 3
IMPORT_EVERYTHING = """
import importlib, pkgutil, geoopt_gui
for module in pkgutil.walk_packages(geoopt_gui.__path__, "geoopt_gui."):
    if not module.name.endswith("__main__"):
        importlib.import_module(module.name)
"""


def imports_every_module(app: Installation) -> None:
    app.wine.output(app.folder / "runtime" / "python.exe", "-c", IMPORT_EVERYTHING)


def predicts_as_on_linux(app: Installation) -> None:
    project = _linux_project(app)
    _on_linux("train", ROOT / SAMPLE, "--out", project)
    _predicts_alike(app, project)


def exports_a_workbook_and_a_report(app: Installation) -> None:
    workbook, report = app.documents / "结果 1.xlsx", app.documents / "报告 1.docx"
    app.geoopt("train", app.folder / SAMPLE, "--excel", workbook, "--report", report)
    assert _count_numbers(workbook) > 100
    document = docx.Document(str(report))
    pictures = [part.blob for part in document.part.package.image_parts]
    assert document.tables and pictures
    assert all(_is_drawn(Image.open(io.BytesIO(picture))) for picture in pictures)


def compares_with_the_baselines(app: Installation) -> None:
    """The forest and SVR are scikit-learn's, whose libraries load only now."""
    cases = app.folder / "samples" / "slope.xlsx"
    printed = app.geoopt("compare", cases, "--seeds", "1", "--folds", "3", "--language", "en")
    for baseline in ("forest", "SVR"):
        assert re.search(rf"{baseline}.* \d+\.\d+", printed), printed


def analyses_a_station(app: Installation) -> None:
    plan, workbook = app.folder / "samples" / "mine_plan.xlsx", app.documents / "观测站 1.xlsx"
    arguments = ("back-analyse", plan, "--language", "en")
    windows, linux = (
        pd.read_csv(io.StringIO(printed), index_col="parameter")["value"]
        for printed in (app.geoopt(*arguments, "--excel", workbook), _on_linux(*arguments))
    )
    assert 0 < linux["q"] < 1
    pd.testing.assert_series_equal(windows, linux, rtol=0.01, atol=0.001)
    assert _count_numbers(workbook) > 100


def redirects_a_table_for_excel(app: Installation) -> None:
    table = app.wine.drive / "table.csv"
    program = app.folder / "bin" / "geoopt.exe"
    sample = app.folder / "samples" / "zh_CN" / "subsidence.xlsx"
    app.wine.output("cmd", "/c", "call", program, "inspect", sample, ">", table)
    assert table.read_bytes().startswith(codecs.BOM_UTF8)
    assert "下沉系数" in table.read_text(encoding="utf-8")


def explains_a_blocked_library(app: Installation) -> None:
    """Python shows the message, or the launcher does if Python cannot."""
    with _missing(app, "Lib/site-packages/PySide6/Qt6Core.dll"):
        assert _fails_with_a_message(app, "blocked-qt") == EXPLAINED_IN_A_BOX
        assert "QtCore" in _log(app).read_text(encoding="utf-8")
        with _missing(app, "DLLs/_ctypes.pyd"):
            assert _fails_with_a_message(app, "blocked-python") == 1
    _log(app).unlink()


def exports_a_drawing(app: Installation) -> None:
    drawing = app.documents / "盆地 1.dxf"
    app.geoopt("basin", app.folder / "samples" / "mine_plan.xlsx", "--dxf", drawing)
    assert len(ezdxf.readfile(drawing).modelspace().query("LWPOLYLINE POLYLINE")) > 5


def opens_from_the_start_menu(app: Installation) -> None:
    starter = app.wine.start("start", app.start_menu_entry)
    screen.wait_for_title(TITLE_END)
    screen.photograph("start")
    screen.close(starter)
    _logged_no_error(app)


def trains_in_the_window(app: Installation) -> None:
    saved = f"subsidence{TITLE_END}"
    program = app.wine.start(app.folder / "bin" / "geoopt-gui.exe", app.folder / SAMPLE)
    screen.wait_for_title(saved)
    screen.press("F5", until=lambda: screen.title() == f"subsidence*{TITLE_END}")
    screen.photograph("trained")
    screen.press("ctrl+s", until=lambda: screen.title() and TITLE_END not in screen.title())
    screen.press("Return", until=lambda: screen.title() == saved)
    assert screen.close(program) == 0
    (project,) = app.wine.drive.rglob("subsidence.geoopt")
    _predicts_alike(app, project)
    _logged_no_error(app)


def opens_a_project_by_its_file_type(app: Installation) -> None:
    project = _linux_project(app)
    # Windows merges the user's file types with the computer's, and Wine 8 does not.
    for key in FILE_TYPE_KEYS:
        assert app.wine.status("reg", "copy", rf"HKCU\{key}", rf"HKLM\{key}", "/s", "/f") == 0
    program = app.wine.start("start", "/wait", project)
    screen.wait_for_title(f"{project.stem}{TITLE_END}")
    screen.photograph("opened")
    assert screen.close(program) == 0
    _logged_no_error(app)


def predictions(geoopt: Callable[..., str], project: Path, cases: Path) -> pd.DataFrame:
    return pd.read_csv(io.StringIO(geoopt("predict", project, cases, "--language", "en")))


@contextmanager
def _missing(app: Installation, pattern: str) -> Iterator[None]:
    (file,) = (app.folder / "runtime").glob(pattern)
    hidden = file.rename(file.with_suffix(".hidden"))
    try:
        yield
    finally:
        hidden.rename(file)


def _fails_with_a_message(app: Installation, picture: str) -> int:
    program = app.wine.start(app.folder / "GeoOpt.exe")
    screen.wait_for_title("GeoOpt")
    screen.photograph(picture)
    return screen.close(program, "Return")


def _log(app: Installation) -> Path:
    return app.wine.profile / "AppData/Local/GeoOpt/geoopt.log"


def _linux_project(app: Installation) -> Path:
    return app.documents / "沉陷 Linux.geoopt"


def _on_linux(*arguments: str | Path) -> str:
    return run(PYTHON, "-E", "-m", "geoopt_gui.cli", *arguments, cwd=ROOT)


def _predicts_alike(app: Installation, project: Path) -> None:
    linux = predictions(_on_linux, project, app.folder / SAMPLE)
    windows = predictions(app.geoopt, project, app.folder / SAMPLE)
    assert linux["q"].nunique() > 10
    pd.testing.assert_frame_equal(windows, linux, rtol=1e-9, atol=1e-12)


def _count_numbers(workbook: Path) -> int:
    rows = (row for sheet in openpyxl.load_workbook(workbook) for row in sheet.values)
    return sum(isinstance(value, float) for row in rows for value in row)


def _is_drawn(picture: Image.Image) -> bool:
    return picture.convert("RGB").getcolors(maxcolors=50) is None


def _logged_no_error(app: Installation) -> None:
    log = _log(app).read_text(encoding="utf-8")
    assert "Traceback" not in log, log
