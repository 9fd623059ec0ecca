"""What the benchmarks share: where things are, and how a figure is set against its target."""

import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SAYSO = str(Path(sys.executable).with_name("sayso"))
PUBLIC_SETS = (
    "ragtruth-qa",
    "ragtruth-summary",
    "ragtruth-data2txt",
    "summedits",
    "wice",
    "expertqa",
    "factcheck-gpt",
    "infotabs",
)


class Targets:
    """Prints each figure beside its target, and remembers a miss for the exit status."""

    def __init__(self):
        self.missed = False

    def at_least(self, name, figure, target):
        self._show(name, figure, f"at least {target:g}", figure >= target)

    def at_most(self, name, figure, target):
        self._show(name, figure, f"at most {target:g}", figure <= target)

    def _show(self, name, figure, target, is_met):
        self.missed |= not is_met
        print(f"{name:58} {figure:9.3f}  {'met' if is_met else 'MISSED':6}  ({target})", flush=True)
