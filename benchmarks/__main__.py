"""Runs the benchmarks in turn: `python -m benchmarks [NAME...]`. The status is 1 on a missed target."""

import subprocess
import sys

NAMES = ("accuracy", "speed", "fields", "service", "scaling", "learning")

chosen = sys.argv[1:] or NAMES
if unknown := set(chosen) - set(NAMES):
    sys.exit(f"No benchmark is named {', '.join(sorted(unknown))}. Choose from {', '.join(NAMES)}.")
missed = []
for name in chosen:
    print(f"\n== {name}", flush=True)
    if subprocess.run([sys.executable, "-m", f"benchmarks.{name}"]).returncode:
        missed.append(name)
sys.exit(f"\nA target was missed in: {', '.join(missed)}" if missed else 0)
