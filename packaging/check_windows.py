"""Install, use, upgrade and remove the installer in dist/ under Wine. See docs/windows.md."""

import argparse
import sys

import host
from build_windows import DEBIAN_PACKAGES

WINE_PACKAGES = "wine wine64 locales fonts-wqy-microhei xvfb xauth openbox x11-utils xdotool"
PRIVATE_DISPLAY = ("xvfb-run", "--auto-servernum", "--server-args=-screen 0 1366x768x24 -noreset")

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--release", action="store_true", help="fail rather than skip a check")
    parser.parse_args()
    host.install_debian_packages(f"{DEBIAN_PACKAGES} {WINE_PACKAGES}")
    host.install_tools("tools.txt", "libraries.txt")
    sys.exit(host.run_module("checking", *sys.argv[1:], wrapper=PRIVATE_DISPLAY))
