"""A folder of files becomes an installer that knows which files are its own."""

from pathlib import Path, PureWindowsPath

from host import run
from making.release import SOURCES, four_numbers

FILE_LIST = "geoopt-files.txt"
UNINSTALLER = "uninstall-geoopt.exe"
LONGEST_WINDOWS_PATH = 259


def make_installer(
    bundle: Path, pictures: Path, version: str, compression: str, signer: str = ""
) -> Path:
    """Write the installer and its list of files beside `bundle`."""
    installer, file_list = bundle.with_suffix(".exe"), bundle.with_name(FILE_LIST)
    paths = list(bundle.rglob("*"))
    # Installed copies rely on this order: see refusals.nsh and own_files.nsh.
    lines = sorted((_line(path, bundle) for path in paths), key=str.lower, reverse=True)
    file_list.write_text("\n".join([*lines, ""]), encoding="utf-16", newline="\r\n")
    definitions = {
        "VERSION": version,
        "NUMBERS": ".".join(four_numbers(version)),
        "COMPRESSION": "/SOLID lzma" if compression == "lzma" else compression,
        "SIGNER": signer,
        "BUNDLE": bundle,
        "PICTURES": pictures,
        "INSTALLER": installer,
        "UNINSTALLER": UNINSTALLER,
        "FILE_LIST": FILE_LIST,
        "NEW_FILE_LIST": file_list,
        "SIZE_KB": sum(path.stat().st_size for path in paths) // 1024,
        "LONGEST_FOLDER": LONGEST_WINDOWS_PATH - 1 - max(map(len, lines)),
    }
    run(
        *("makensis", "-V2", "-WX", "-INPUTCHARSET", "UTF8"),
        *(f"-D{name}={value}" for name, value in definitions.items()),
        SOURCES / "geoopt.nsi",
        timeout=2400,
    )
    return installer


def _line(path: Path, bundle: Path) -> str:
    return str(PureWindowsPath(path.relative_to(bundle))) + ("\\" if path.is_dir() else "")
