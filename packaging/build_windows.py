"""Make dist/GeoOpt-<version>-setup.exe on Debian 12. See docs/windows.md."""

import argparse
import sys
from pathlib import Path

import host

# Qt's packages are here for their copyright files alone.
DEBIAN_PACKAGES = "nsis gcc-mingw-w64-x86-64-win32 librsvg2-bin libqt6core6 libqt6svg6"

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fast", action="store_true", help="compress quickly, to a larger file")
    parser.add_argument("--sign", metavar="PROGRAM", help="signs, in place, the file it is given")
    arguments = parser.parse_args()
    compression = "zlib" if arguments.fast else "lzma"
    signer = str(Path(arguments.sign).resolve()) if arguments.sign else ""
    host.install_debian_packages(DEBIAN_PACKAGES)
    host.install_tools("tools.txt")
    sys.exit(host.run_module("making", compression, signer))
