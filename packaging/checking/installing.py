"""Checks of the installer and the uninstaller. Each builds on those before it in __main__.py."""

import shutil
from dataclasses import replace
from pathlib import Path

import pandas as pd

from checking import released, screen, using
from checking.dll_imports import unmet_imports
from checking.installation import (
    APP_KEY,
    FILE_TYPE_KEYS,
    TITLE_END,
    Installation,
    older_installer,
    write,
)
from checking.waiting import wait_for
from making.nsis import UNINSTALLER
from making.release import INSTALLER, VERSION

OLD_WINDOWS, RUNNING, LONG_FOLDER, IN_THE_WAY = 3, 4, 6, 7
# Longer than the text that NSIS can hold, and with a variable that must stay one.
USERS_PATH = ";".join(rf"%USERPROFILE%\工具 {number}" for number in range(80))
USERS_FILES = ("README.txt", "bin/tool.bat", "samples/我的 项目.geoopt", "runtime/Lib/notes.txt")
STALE_FILES = ("old.dll", "runtime/Lib/site-packages/geoopt_gui/dropped/module.py")
USERS_TEXT = "用户的文件"


def refuses_an_old_windows(app: Installation) -> None:
    for version in ("win7", "win81"):
        app.wine.set_version(version)
        assert app.install(INSTALLER) == OLD_WINDOWS
    app.wine.set_version("win10")
    assert not app.folder.exists()


def refuses_a_folder_that_it_would_harm_or_not_fit(app: Installation) -> None:
    taken = replace(app, folder=app.wine.drive / "Another program")
    write(taken.folder / "runtime" / "python.exe", USERS_TEXT)
    assert taken.install(INSTALLER) == IN_THE_WAY
    assert taken.files() == {"runtime/python.exe"}
    assert replace(app, folder=app.wine.drive / ("long" * 50)).install(INSTALLER) == LONG_FOLDER


def installs_silently_among_a_users_files(app: Installation) -> None:
    _set_users_path(app, USERS_PATH)
    for name in USERS_FILES:
        write(app.folder / name, USERS_TEXT)
    assert app.install(INSTALLER) == 0
    _holds_this_version(app)
    assert "samples/subsidence.xlsx" in app.files()
    for launcher in ("GeoOpt.exe", "bin/geoopt.exe"):  # Wine has no limit to try it against
        assert b">true</longPathAware>" in (app.folder / launcher).read_bytes()
    program = app.wine.name(app.folder / "GeoOpt.exe")
    for shortcut in (app.start_menu_entry, app.desktop_shortcut):
        assert program.encode("utf-16-le") in shortcut.read_bytes()


def needs_no_dll_beyond_its_own_and_windows(app: Installation) -> None:
    unmet = unmet_imports(app.folder)
    assert not unmet, "\n".join(unmet)


def ships_what_the_licences_ask_for(app: Installation) -> None:
    for name, words in {
        "README.txt": "Written offer",
        "PySide6_Essentials/LGPL-3.txt": "LESSER GENERAL PUBLIC",
        "Qt/qtbase-notices.txt": "harfbuzz",
        "lxml/LGPL-2.1.txt": "Version 2.1",
        "pydantic_core/crates.txt": "serde",
        "python-calamine/crates.txt": "quick-xml",
    }.items():
        assert words in (app.folder / "licences" / name).read_text(encoding="utf-8"), name


def adds_the_command_to_the_path(app: Installation) -> None:
    path, added = _users_path(app), app.wine.name(app.folder / "bin")
    assert path == f"{USERS_PATH};{added}"
    _set_users_path(app, added)  # Wine 8 does not read a long one to its end
    assert app.wine.output("cmd", "/c", "geoopt", "--version").strip() == VERSION
    _set_users_path(app, path)


def refuses_to_change_a_running_program(app: Installation) -> None:
    program = app.wine.start(app.folder / "GeoOpt.exe")
    screen.wait_for_title(TITLE_END)
    assert app.install(INSTALLER) == RUNNING
    in_place = f"_?={app.wine.name(app.folder)}".split(" ")
    assert app.wine.status(app.folder / UNINSTALLER, "/S", *in_place) == RUNNING
    assert screen.close(program) == 0
    _holds_this_version(app)


def uninstalls_only_its_own_files(app: Installation) -> None:
    app.uninstall()
    assert app.files() == set(USERS_FILES)
    assert not (app.folder / "runtime" / "Lib" / "site-packages").exists()
    _users_files_are_whole(app)
    assert not app.start_menu_entry.exists() and not app.desktop_shortcut.exists()
    for key in (APP_KEY, *FILE_TYPE_KEYS):
        assert not app.wine.registry(key), key
    assert _users_path(app) == USERS_PATH


def upgrades_without_stale_files(app: Installation) -> None:
    older = older_installer(app.wine.scratch, ("GeoOpt.exe", *STALE_FILES))
    elsewhere = replace(app, folder=app.wine.drive / "Elsewhere")
    assert elsewhere.install(older, "/NODESKTOP", "/NOPATH") == 0
    assert set(STALE_FILES) <= elsewhere.files()
    assert app.install(older) == 0
    assert not elsewhere.folder.exists()

    newly_shipped = app.folder / "samples" / "slope.xlsx"
    write(newly_shipped, USERS_TEXT)
    assert app.install(INSTALLER) == IN_THE_WAY
    assert set(STALE_FILES) <= app.files()
    newly_shipped.unlink()

    assert app.install(INSTALLER) == 0
    _holds_this_version(app)
    assert not (app.folder / STALE_FILES[1]).parent.exists()
    assert not app.desktop_shortcut.exists() and _users_path(app) == USERS_PATH


def upgrades_from_the_released_version(app: Installation) -> None:
    """A project of that version must give the answers that it gave."""
    project, sample = app.documents / "旧版 项目.geoopt", app.folder / using.SAMPLE
    app.uninstall()
    assert app.install(released.INSTALLER) == 0
    old_files = app.files()
    app.geoopt("train", sample, "--out", project)
    old_sample = Path(shutil.copyfile(sample, app.documents / "旧版.xlsx"))
    before = using.predictions(app.geoopt, project, old_sample)

    assert app.install(INSTALLER) == 0
    _holds_this_version(app)
    assert old_files - app.files(), "the two installers hold the same files"
    assert app.start_menu_entry.exists() and app.desktop_shortcut.exists()
    assert _users_path(app) == f"{USERS_PATH};{app.wine.name(app.folder / 'bin')}"
    after = using.predictions(app.geoopt, project, old_sample)
    answers = [name for name in before if before[name].dtype.kind == "f"]
    assert "q" in answers
    pd.testing.assert_frame_equal(after[answers], before[answers], rtol=1e-9, atol=1e-12)


def speaks_chinese_and_english(app: Installation) -> None:
    _open_wizard(app, "End", "GeoOpt 安装", "installer-zh")
    _open_wizard(app, "Home", "GeoOpt Setup", "installer-en")


def _open_wizard(app: Installation, choosing_key: str, title: str, picture: str) -> None:
    wizard = app.wine.start(INSTALLER)
    wait_for("the choice of language", lambda: screen.title() == "GeoOpt")
    screen.press(f"{choosing_key} Return", until=lambda: screen.title() == title)
    screen.photograph(picture)
    screen.close(wizard, "Escape")


def _holds_this_version(app: Installation) -> None:
    difference = app.files() ^ {*app.listed_files(), *USERS_FILES}
    assert not difference, f"Unexpected or missing: {sorted(difference)[:20]}"
    _users_files_are_whole(app)
    entry = app.wine.registry(APP_KEY)
    assert entry["DisplayVersion"] == app.geoopt("--version").strip() == VERSION
    assert entry["UninstallString"] == f'"{app.wine.name(app.folder / UNINSTALLER)}"'


def _users_files_are_whole(app: Installation) -> None:
    for name in USERS_FILES:
        assert (app.folder / name).read_text(encoding="utf-8") == USERS_TEXT


def _set_users_path(app: Installation, path: str) -> None:
    add = ("reg", "add", r"HKCU\Environment", "/v", "Path", "/t", "REG_EXPAND_SZ", "/f", "/d")
    assert app.wine.status(*add, path) == 0


def _users_path(app: Installation) -> str:
    values = {name.lower(): value for name, value in app.wine.registry("Environment").items()}
    kind, _colon, digits = values["path"].partition(":")
    assert kind == "hex(2)", "PATH no longer expands its variables"
    return bytes.fromhex(digits.replace(",", "")).decode("utf-16-le").rstrip("\0")
