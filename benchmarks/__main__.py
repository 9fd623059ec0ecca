"""Runs the benchmarks in turn: `python -m benchmarks [NAME...]`. The status is 1 on a missed target."""

import subprocess
import sys

from benchmarks.common import SHARED

NAMES = ("accuracy", "speed", "fields", "service", "scaling", "learning")
NEED_DATA = ("fields",)

chosen = sys.argv[1:] or NAMES
if unknown := set(chosen) - set(NAMES):
    sys.exit(f"No benchmark is named {', '.join(sorted(unknown))}. Choose from {', '.join(NAMES)}.")
missed = []
for name in chosen:
    print(f"\n== {name}", flush=True)
    if name in NEED_DATA and not SHARED.is_dir():
        print(f"Skipped: no benchmark data at {SHARED}")
    elif subprocess.run([sys.executable, "-m", f"benchmarks.{name}"]).returncode:
        missed.append(name)
sys.exit(f"\nA target was missed in: {', '.join(missed)}" if missed else 0)
