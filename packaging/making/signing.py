"""Smart App Control judges each binary by itself, so a publisher signs them all."""

from pathlib import Path

import pefile

from host import run

SIGNATURE = pefile.DIRECTORY_ENTRY["IMAGE_DIRECTORY_ENTRY_SECURITY"]


def sign_binaries(bundle: Path, signer: str) -> None:
    """Those that their makers have signed stay as they are."""
    for binary in bundle.rglob("*"):
        if binary.suffix in (".exe", ".dll", ".pyd") and not _is_signed(binary):
            run(signer, binary)


def _is_signed(binary: Path) -> bool:
    with pefile.PE(binary, fast_load=True) as image:
        return bool(image.OPTIONAL_HEADER.DATA_DIRECTORY[SIGNATURE].Size)
