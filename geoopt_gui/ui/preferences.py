"""What the window remembers between runs."""

from pathlib import Path

from PySide6.QtCore import QSettings

from geoopt_gui.ui.data_folder import data_folder

RECENT_FILES = 8


def preferences() -> QSettings:
    return QSettings(str(data_folder() / "preferences.ini"), QSettings.Format.IniFormat)


def preference(name: str, default: str = "") -> str:
    return str(preferences().value(name, default))


def recent_files() -> list[Path]:
    return [Path(line) for line in preference("recent").splitlines()]


def remember_file(path: Path) -> None:
    paths = dict.fromkeys([path.resolve(), *recent_files()])
    preferences().setValue("recent", "\n".join(map(str, list(paths)[:RECENT_FILES])))
