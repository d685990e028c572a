import shutil
import sys
import tempfile
from pathlib import Path

import conda_packages
from host import WORK
from making import artwork, launchers, libraries, licences, nsis, runtime, signing
from making.release import INSTALLER, VERSION

LARGEST_MIB = 100


def build(scratch: Path, compression: str, signer: str) -> None:
    bundle, conda, pictures = scratch / "bundle", scratch / "conda", scratch / "pictures"
    python = bundle / "runtime"
    site_packages = python / "Lib" / "site-packages"

    print("Gathering Python and the libraries")
    packages = conda_packages.unpack("python.conda.txt", conda)
    runtime.assemble(conda, python)
    libraries.install(site_packages)
    libraries.prune(site_packages)
    runtime.use_one_msvc_runtime(python)
    shutil.copytree(site_packages / "geoopt_gui" / "samples", bundle / "samples")
    licences.collect(packages, site_packages, bundle / "licences")

    print("Compiling")
    runtime.precompile(python)
    artwork.draw(pictures)
    launchers.compile_all(bundle, pictures)
    if signer:
        print("Signing")
        signing.sign_binaries(bundle, signer)

    print(f"Compressing with {compression}")
    made = nsis.make_installer(bundle, pictures, VERSION, compression, signer)
    size = made.stat().st_size / 2**20
    if compression == "lzma" and size > LARGEST_MIB:
        sys.exit(f"The installer takes {size:.1f} MiB, and the limit is {LARGEST_MIB} MiB.")
    INSTALLER.parent.mkdir(exist_ok=True)
    shutil.move(made, INSTALLER)
    print(f"{INSTALLER}: {size:.1f} MiB")


if __name__ == "__main__":
    INSTALLER.unlink(missing_ok=True)
    with tempfile.TemporaryDirectory(dir=WORK) as folder:
        build(Path(folder), compression=sys.argv[1], signer=sys.argv[2])
