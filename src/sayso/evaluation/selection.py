"""Which of a file's rows are scored: one half of the split, a seeded sample, or both."""

import hashlib
import heapq
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from sayso.evaluation.split import in_fit_half
from sayso.formats import Row


@dataclass(frozen=True)
class Selection:
    """Rows are ranked by the seed and their content, so a larger limit only adds rows."""

    split: Literal["fit", "held-out"] | None = None
    limit: int | None = None
    seed: int = 0

    def apply(self, rows: Iterable[Row]) -> Iterator[Row]:
        """Yield one file's chosen rows in order, and every bad row. An empty choice is a bad row too.

        A chosen row takes on the size of those left out, so that progress adds up.
        """
        chosen = self._in_split(rows)
        return chosen if self.limit is None else self._sample(chosen, self.limit)

    def _in_split(self, rows: Iterable[Row]) -> Iterator[Row]:
        row, is_empty, skipped = None, True, 0
        for row in rows:
            if row.error is None and not isinstance(row.value, dict):
                row = replace(row, error="expected an object with a `label` or an `expect`")
            if row.error or self.split is None or in_fit_half(row.value) == (self.split == "fit"):
                yield replace(row, size=row.size + skipped)
                is_empty, skipped = False, 0
            else:
                skipped += row.size
        if row and is_empty:
            yield Row(row.source, None, error=f"has no rows in the {self.split} half")

    def _sample(self, rows: Iterable[Row], limit: int) -> Iterator[Row]:
        kept: list[tuple[bytes, int, Row]] = []
        size = 0
        for position, row in enumerate(rows):
            if row.error:
                yield row
                continue
            size += row.size
            rank = hashlib.sha256(json.dumps([self.seed, row.value], sort_keys=True).encode()).digest()
            (heapq.heappush if len(kept) < limit else heapq.heappushpop)(kept, (rank, position, row))
        for _, _, row in sorted(kept, key=lambda entry: entry[1]):
            yield replace(row, size=size // len(kept))
