"""Puts a checkpoint's tokenizer and graph together."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from sayso_verifiers.model.cache import cached_folder
from sayso_verifiers.model.checkpoint import SAFETENSORS, Checkpoint, UnusableModelError
from sayso_verifiers.model.model import NliModel
from sayso_verifiers.model.tokens import TextEncoder

_GRAPH = "model.onnx"
_MOST_THREADS = 8


def load_model(checkpoint: Checkpoint, key: str, *, quantise: bool) -> NliModel:
    """`key` names the built graph in the cache. A graph that the checkpoint brings is run as it is."""
    threads = min(cores(), _MOST_THREADS)
    # The tokenizer takes longer to load than the graph, and releases the interpreter while it does.
    with ThreadPoolExecutor(1) as pool:
        encoder = pool.submit(TextEncoder, checkpoint.tokenizer)
        from sayso_verifiers.model.session import Session

        graph = checkpoint.weights
        if graph.name == SAFETENSORS:
            graph = cached_folder(key, lambda to: _build(checkpoint, encoder.result(), quantise, to)) / _GRAPH
        session = Session(graph, threads)
    shape, labels = session.output_shape, len(checkpoint.outputs)
    if len(shape) != 2 or (isinstance(shape[1], int) and shape[1] != labels):
        raise UnusableModelError(f"its graph gives {shape}, not one score for each of its {labels} labels")
    return NliModel(encoder.result(), session, checkpoint, threads)


def _build(checkpoint: Checkpoint, encoder: TextEncoder, quantise: bool, folder: Path) -> None:
    from sayso_verifiers.model.deberta import Deberta
    from sayso_verifiers.model.int8 import write_int8

    if not (quantise and write_int8(checkpoint, encoder, folder / _GRAPH)):
        Deberta(checkpoint, folder / _GRAPH).write()


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
