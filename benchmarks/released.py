"""The released code, as a peer."""

import compileall
import shutil
import subprocess
from pathlib import Path

COMMIT = "8a0f271"
CHECKOUT = Path(__file__).resolve().parent.parent


def released_checkout() -> Path:
    """A folder to put on PYTHONPATH. It is taken from the git history on first use."""
    folder = CHECKOUT / "build" / f"released-{COMMIT}"
    if not folder.exists():
        archive = folder.with_suffix(".tar")
        archive.parent.mkdir(exist_ok=True)
        subprocess.run(["git", "archive", "--output", archive, COMMIT], cwd=CHECKOUT, check=True)
        shutil.unpack_archive(archive, folder)
        archive.unlink()
    compileall.compile_dir(folder / "geoopt_gui", quiet=1)
    return folder
