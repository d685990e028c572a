"""The licence of everything that is shipped, in one folder with an index."""

import json
import re
import shutil
import sys
from importlib.metadata import PathDistribution
from pathlib import Path
from string import Template

from conda_packages import Package
from making.release import SOURCES

LICENCE_NAME = re.compile("licen[cs]e|copying|notice", re.IGNORECASE)
DEBIAN_TEXTS = Path("/usr/share/common-licenses")
# The wheels in these folders name a licence, and do not hold its text.
MISSING_TEXTS = {
    "Qt": ("LGPL-3", "GPL-3"),
    "PySide6_Essentials": ("LGPL-3", "GPL-3"),
    "shiboken6": ("LGPL-3", "GPL-3"),
    "lxml": ("LGPL-2.1",),
    "texts": ("Apache-2.0", "CC0-1.0", "LGPL-2.1", "MPL-2.0"),
}
QT_NOTICES = {"qtbase": "libqt6core6", "qtsvg": "libqt6svg6"}


def collect(packages: list[Package], site_packages: Path, folder: Path) -> None:
    shutil.copytree(SOURCES / "licence_texts", folder / "texts")
    index = []
    for package in packages:
        if package.licence_folder.is_dir():
            shutil.copytree(package.licence_folder, folder / package.name)
        index.append(f"{package.name} {package.version}: {package.licence}")
    for owner, names in MISSING_TEXTS.items():
        (folder / owner).mkdir(exist_ok=True)
        for name in names:
            shutil.copy(DEBIAN_TEXTS / name, folder / owner / f"{name}.txt")
    for module, package_name in QT_NOTICES.items():
        notices = Path("/usr/share/doc", package_name, "copyright")
        shutil.copy(notices, folder / "Qt" / f"{module}-notices.txt")
    wheels = {info: PathDistribution(info) for info in site_packages.glob("*.dist-info")}
    index += [_from_wheel(info, wheel, folder) for info, wheel in wheels.items()]
    versions = {wheel.name.lower(): wheel.version for wheel in wheels.values()}
    qt = versions["shiboken6"]
    preface = Template((SOURCES / "licences.txt").read_text(encoding="utf-8")).substitute(
        versions, qt=qt, qt_series=qt.rpartition(".")[0]
    )
    _write(folder / "README.txt", [preface, *sorted(index, key=str.lower)])


def _from_wheel(info: Path, wheel: PathDistribution, folder: Path) -> str:
    """Move the texts, whose paths would be the longest in the bundle, and give the index's line."""
    own = folder / wheel.name
    own.mkdir(exist_ok=True)
    if (info / "licenses").is_dir():
        shutil.copytree(info / "licenses", own, dirs_exist_ok=True)
        shutil.rmtree(info / "licenses")
    for file in info.iterdir():
        if LICENCE_NAME.match(file.name):
            shutil.copy(file, own)
    if not any(own.iterdir()):
        sys.exit(f"{wheel.name} comes with no licence text.")
    for bill in info.glob("sboms/*.cyclonedx.json"):
        _write(own / "crates.txt", _crates(bill, folder / "texts"))
    return (
        f"{wheel.name} {wheel.version}: {wheel.metadata['License-Expression'] or 'see its folder'}"
    )


def _crates(bill: Path, texts: Path) -> list[str]:
    """A line for each crate in a wheel's bill of materials, less those that only built it."""
    known = {text.stem for text in texts.iterdir()}
    lines = []
    for crate in json.loads(bill.read_bytes())["components"]:
        if crate.get("scope") == "excluded":
            continue
        terms = " AND ".join(each["expression"] for each in crate["licenses"])
        if not all(known & set(re.findall(r"[\w.-]+", part)) for part in terms.split(" AND ")):
            sys.exit(f"installer/licence_texts lacks {terms}, which {crate['name']} needs.")
        authors = crate.get("author") or f"the authors of {crate['name']}"
        lines.append(f"{crate['name']} {crate['version']}: copyright {authors}; {terms}")
    return lines


def _write(path: Path, lines: list[str]) -> None:
    path.write_text("\n".join([*lines, ""]), encoding="utf-8", newline="\r\n")
