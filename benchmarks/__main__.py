"""Runs every benchmark, or those named, each in a process of its own."""

import os
import subprocess
import sys

OF_SPEED = ("swarm_speed", "prediction", "reading", "ground", "window", "features", "compare_speed")
OF_QUALITY = ("accuracy", "swarm_quality", "claims", "stations", "estimate")

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
for name in sys.argv[1:] or OF_SPEED + OF_QUALITY:
    print(f"\n## {name}\n", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
