"""Low-rank weights that turn the default NLI checkpoint into a judge of claims."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save

from sayso_verifiers.model.checkpoint import ADAPTER, LABELS, UnusableModelError, reading
from sayso_verifiers.model.marks import Mark


@dataclass(frozen=True)
class Adapter:
    """For a dense layer NAME, `NAME.up @ NAME.down` is added to its weight. `classifier` is replaced.

    `marks.vectors` is added to each token by its mark. `flaw` and `marks.flaws` score each token as a fault.
    Relative positions are projected with the checkpoint's own weights, which makes training cheaper.
    """

    tensors: dict[str, NDArray[Any]]

    @classmethod
    def read(cls, file: Path) -> "Adapter":
        with reading(file):
            return cls({name: tensor.astype(np.float32) for name, tensor in load_file(file).items()})

    def write(self, file: Path) -> None:
        halves = {name: tensor.astype(np.float16) for name, tensor in self.tensors.items()}
        draft = file.with_suffix(".draft")
        draft.write_bytes(save(halves))
        draft.replace(file)

    def require_fit(self, shapes: dict[str, list[int]]) -> None:
        """Given a checkpoint's shapes, refuse an adapter that would be applied in part or broadcast."""
        wanted = {
            "classifier.weight": (len(LABELS), *shapes["classifier.weight"][1:]),
            "classifier.bias": (len(LABELS),),
            "marks.vectors": (len(Mark), *shapes["classifier.weight"][1:]),
            "marks.flaws": (len(Mark),),
            "flaw": tuple(shapes["classifier.weight"][1:]),
        }
        for name, tensor in self.tensors.items():
            layer = name.removesuffix(".down")
            if len(shape := shapes.get(f"{layer}.weight", [])) == 2:
                rank = tensor.shape[:1]
                wanted |= {f"{layer}.up": (shape[0], *rank), f"{layer}.down": (*rank, shape[1])}
        given = {name: tensor.shape for name, tensor in self.tensors.items()}
        if misfits := sorted(given.items() ^ wanted.items()):
            raise UnusableModelError(f"its {ADAPTER} does not fit the checkpoint at {misfits[0][0]}")

    def merged(
        self, name: str, weight: NDArray[Any], bias: NDArray[Any]
    ) -> tuple[NDArray[Any], NDArray[Any]]:
        """A layer's weight and bias with the adapter applied."""
        if f"{name}.weight" in self.tensors:
            return self.tensors[f"{name}.weight"], self.tensors[f"{name}.bias"]
        if f"{name}.up" in self.tensors:
            return weight + self.tensors[f"{name}.up"] @ self.tensors[f"{name}.down"], bias
        return weight, bias
