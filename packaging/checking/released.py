"""The installer that users already have, built again from the repository's history."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from host import ROOT, WORK, run

COMMIT = "8a0f271ff23550d2684a4f0de4f6d2642fdaab5c"
INSTALLER = WORK / f"GeoOpt-{COMMIT[:7]}-setup.exe"
CACHES = ("pip-cache", "conda-cache")


def is_in_history() -> bool:
    """It is not in a shallow clone, nor in a source archive."""
    ask = ["git", "-C", str(ROOT), "cat-file", "-e", f"{COMMIT}^{{commit}}"]
    return bool(shutil.which("git")) and not subprocess.run(ask, capture_output=True).returncode


def build() -> None:
    """With that commit's own scripts and pins. The result is kept for later checks."""
    if INSTALLER.exists():
        return
    print(f"Building the installer of commit {COMMIT[:7]}")
    with tempfile.TemporaryDirectory(dir=WORK) as name:
        archive, checkout = Path(name, "source.tar"), Path(name, "source")
        run("git", "-C", ROOT, "archive", "--output", archive, COMMIT)
        shutil.unpack_archive(archive, checkout)
        work = checkout / WORK.relative_to(ROOT)
        work.mkdir(parents=True)
        for cache in CACHES:
            (WORK / cache).mkdir(exist_ok=True)
            (work / cache).symlink_to(WORK / cache)
        run(sys.executable, checkout / "packaging" / "build_windows.py", "--fast", timeout=1800)
        (made,) = checkout.glob("dist/*.exe")
        made.replace(INSTALLER)
