"""Runs every benchmark, or those named, each in a process of its own."""

import compileall
import os
import subprocess
import sys

from benchmarks.released import CHECKOUT

OF_SPEED = ("waits", "swarm_speed", "prediction", "reading", "ground", "window", "features")
OF_QUALITY = ("accuracy", "swarm_quality", "claims", "stations", "estimate")

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
compileall.compile_dir(CHECKOUT / "geoopt_gui", quiet=1)  # as an installed package is
for name in sys.argv[1:] or OF_SPEED + OF_QUALITY:
    print(f"\n## {name}\n", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
