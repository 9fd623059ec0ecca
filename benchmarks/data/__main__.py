"""Fetches data ahead of its use: `python -m benchmarks.data [NAME...]`. The status is 1 if any is missing."""

import sys

from benchmarks.data import available, path
from benchmarks.data.registry import CONVERTERS

names = sys.argv[1:] or list(CONVERTERS)
for name in filter(available, names):
    print(f"{name}: {path(name)}", flush=True)
sys.exit(not all(map(available, names)))
