"""DeBERTa's relative positions, for the graph and for training."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from sayso_verifiers.model.checkpoint import Config

POSITIONS = ("earlier_positions", "positions", "later_positions")
"""The graph's inputs: where the remembered tokens stand, its own, and those that will read its own."""


def position_rows(offset: NDArray[Any], config: Config) -> NDArray[Any]:
    """The row of the relative embeddings for each query-minus-key: exact nearby, logarithmic far off."""
    span = config["position_buckets"]
    reach = config.get("max_relative_positions", -1)
    reach = reach if reach > 0 else config.get("max_position_embeddings", 512)
    near = span // 2
    distance = np.maximum(np.abs(offset), near)
    far = np.ceil(np.log(distance / near) / np.log((reach - 1) / near) * (near - 1)) + near
    bucket = np.where(np.abs(offset) <= near, offset, far * np.sign(offset))
    rows: NDArray[Any] = np.clip(bucket + span, 0, 2 * span - 1)
    return rows.astype(np.int32)


def claim_positions(premise: int, claim: int) -> NDArray[Any]:
    """Where a claim's tokens would stand in one sequence with its premise: the first before, the rest after.

    Both lengths count an opening and a closing mark. A claim brings its own, in place of the premise's.
    """
    return np.concatenate([[0], np.arange(premise - 1, premise + claim - 2)]).astype(np.int64)
