"""Refits the `local` verifier's weights: `python -m scripts.combiner`. It reads fit halves only."""

import json
import zlib

import numpy as np

from benchmarks.common import PUBLIC_SETS, ROOT
from scripts.combiner.examples import read_examples
from scripts.combiner.fitting import Table
from scripts.combiner.remembered import RememberingModel
from scripts.combiner.rows import SETS

FOLDS = 5
WEIGHTS = ROOT / "src" / "sayso_verifiers" / "local" / "weights.json"


def cross_validate(table: Table) -> None:
    folds = np.array([zlib.crc32(f"{example.document}x".encode()) % FOLDS for example in table.examples])
    passes = np.choose(folds, [table.passes(table.fit(folds != fold)) for fold in range(FOLDS)])
    sources = np.array([example.source for example in table.examples])
    balanced = {}
    for name in SETS:
        rows = sources == name
        passed, caught = passes[rows & ~table.faulty].mean(), 1 - passes[rows & table.faulty].mean()
        balanced[name] = (passed + caught) / 2
        print(f"{name:20} passed {passed:.2f}  caught {caught:.2f}  balanced {balanced[name]:.3f}")
    print(f"Public sets, cross-validated by document: {np.mean([balanced[n] for n in PUBLIC_SETS]):.3f}")


def main() -> None:
    model = RememberingModel(ROOT / "build" / "judgements.sqlite")
    table = Table([example for name in SETS for example in read_examples(name, model)])
    cross_validate(table)
    weights = table.fit(np.ones(len(table.examples), bool))
    WEIGHTS.write_text(json.dumps(table.as_stored(weights), indent=1) + "\n")


if __name__ == "__main__":
    main()
