"""DeBERTa-v3 in torch, with a frozen body and an adapter that learns. Written for speed on a CPU."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

from sayso_verifiers.model.adapter import Adapter
from sayso_verifiers.model.checkpoint import LABELS, PASSING, SAFETENSORS, Checkpoint, UnusableModelError
from sayso_verifiers.model.marks import FLAW_WEIGHT, MARKED_LAYERS, Mark
from sayso_verifiers.model.positions import claim_positions, position_rows

RANK = 16
_DENSE = (
    "attention.self.query_proj",
    "attention.self.key_proj",
    "attention.self.value_proj",
    "attention.output.dense",
    "intermediate.dense",
    "output.dense",
)


class _MergedDense(torch.autograd.Function):
    """One product forwards, with weights that hold the adapter; low-rank products backwards."""

    @staticmethod
    def forward(context: Any, rows: Tensor, weight: Tensor, bias: Tensor, down: Tensor, up: Tensor) -> Tensor:
        context.save_for_backward(rows, weight, down.to(rows.dtype), up.to(rows.dtype))
        return functional.linear(rows, weight, bias)

    @staticmethod
    def backward(context: Any, slope: Tensor) -> tuple[Tensor | None, ...]:
        rows, weight, down, up = context.saved_tensors
        to_rows = slope @ weight if context.needs_input_grad[0] else None
        return to_rows, None, None, ((slope @ up).T @ rows).float(), (slope.T @ (rows @ down.T)).float()


@dataclass(frozen=True)
class _View:
    """Which tokens ask, how many of the first tokens they may read, and how far apart each pair is."""

    asking: slice | Tensor
    reach: int
    distances: Tensor
    mask: Tensor | None


class Network:
    """`learned` holds the adapter's tensors. Call `merge` after they change."""

    def __init__(self, checkpoint: Checkpoint, start: Adapter | None = None, *, seed: int = 0) -> None:
        config = checkpoint.config
        is_v3 = not config.get("conv_kernel_size") and "layer_norm" in config.get("norm_rel_ebd", "")
        if checkpoint.weights.name != SAFETENSORS or not is_v3:
            raise UnusableModelError(f"only a DeBERTa-v3 checkpoint with a {SAFETENSORS} can be trained")
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self._kind = torch.bfloat16 if _has_bfloat16(self.device) else torch.float32
        self._config = checkpoint.config
        self._heads = self._config["num_attention_heads"]
        self._scale = 1 / math.sqrt(3 * self._config["hidden_size"] / self._heads)
        self._layers = [f"deberta.encoder.layer.{at}" for at in range(self._config["num_hidden_layers"])]
        self._frozen = load_file(checkpoint.weights, str(self.device))
        names = [f"{layer}.{part}" for layer in self._layers for part in _DENSE] + ["pooler.dense"]
        self._dense_layers = {name: self._pair(name, self._kind) for name in names}
        self._positions = {layer: self._project_positions(layer) for layer in self._layers}
        adapted = names[-(MARKED_LAYERS * len(_DENSE) + 1) :]
        tensors = start.tensors if start else self._untrained(adapted, checkpoint.labels, seed)
        self.learned = {
            name: torch.tensor(tensors[name], dtype=torch.float32, device=self.device, requires_grad=True)
            for name in sorted(tensors)
        }
        self.merge()

    def merge(self) -> None:
        with torch.no_grad():
            for name, (weight, _) in self._dense_layers.items():
                if f"{name}.up" in self.learned:
                    base = self._frozen[f"{name}.weight"].to(torch.float32, copy=True)
                    weight.copy_(base.addmm_(self.learned[f"{name}.up"], self.learned[f"{name}.down"]))

    def read(
        self, premise: list[int], claims: list[list[int]], marks: list[list[int]]
    ) -> tuple[Tensor, list[Tensor]]:
        """For each claim, its scores in the order of `LABELS`, and each of its tokens' score as a fault."""
        ids = torch.tensor(premise + [token for claim in claims for token in claim], device=self.device)
        marked = torch.tensor(
            [Mark.CONTEXT] * len(premise) + [mark for own in marks for mark in own], device=self.device
        )
        views, firsts, used = self._views(len(premise), [len(claim) for claim in claims])
        embedded = self._frozen["deberta.embeddings.word_embeddings.weight"][ids]
        hidden = self._norm(embedded.float(), "deberta.embeddings.LayerNorm")
        for layer in self._layers[:-1]:
            if layer == self._layers[-MARKED_LAYERS:][0]:
                hidden = hidden + functional.embedding(marked, self.learned["marks.vectors"])
            hidden = self._layer(layer, hidden, slice(None), views, used)
        flaws = (
            hidden @ self.learned["flaw"]
            + self.learned["marks.flaws"][marked]
            - 1e4 * (marked == Mark.CONTEXT)
        )
        own = list(torch.split(flaws[len(premise) :], [len(claim) for claim in claims]))
        hidden = self._layer(self._layers[-1], hidden, firsts.asking, [firsts], used)
        pooled = functional.gelu(self._dense(hidden.to(self._kind), "pooler.dense").float())
        logits = functional.linear(pooled, self.learned["classifier.weight"], self.learned["classifier.bias"])
        failing = torch.tensor([FLAW_WEIGHT * (label not in PASSING) for label in LABELS], device=self.device)
        return logits + torch.stack([each.logsumexp(0) for each in own])[:, None] * failing, own

    def _views(self, premise: int, claims: list[int]) -> tuple[list[_View], _View, slice]:
        """The premise reads itself. A claim reads itself and the premise, less the premise's two marks."""
        places = np.concatenate([np.arange(premise), *(claim_positions(premise, size) for size in claims)])
        rows = position_rows(np.subtract.outer(places, places), self._config)
        used = slice(int(rows.min()), int(rows.max()) + 1)
        distances = torch.tensor(rows - used.start, dtype=torch.long, device=self.device)
        owner = np.repeat(np.arange(len(claims) + 1), [premise, *claims])
        seen = (owner[:, None] == owner) | (owner == 0)
        seen[:, [0, premise - 1]] = False
        mask = torch.tensor(~seen * -1e4, dtype=self._kind, device=self.device)
        firsts = torch.tensor(np.cumsum([premise, *claims[:-1]]), device=self.device)
        own = _View(slice(premise), premise, distances[:premise, :premise], None)
        rest = _View(slice(premise, None), len(places), distances[premise:], mask[premise:])
        return [own, rest], _View(firsts, len(places), distances[firsts], mask[firsts]), used

    def _layer(
        self, name: str, hidden: Tensor, kept: slice | Tensor, views: list[_View], used: slice
    ) -> Tensor:
        rows = hidden.to(self._kind)
        key, value = (self._split(self._dense(rows, f"{name}.{part}")) for part in _DENSE[1:3])
        position_keys, position_queries = (table[:, :, used] for table in self._positions[name])
        by_key = (key @ position_queries).transpose(1, 2)
        contexts = []
        for view in views:
            query = self._split(self._dense(rows[view.asking], f"{name}.{_DENSE[0]}"))
            distances = view.distances.expand(self._heads, -1, -1)
            scores = (query @ position_keys).gather(2, distances)
            scores += by_key[:, :, : view.reach].gather(1, distances)
            if view.mask is not None:
                scores += view.mask
            scores.baddbmm_(query, key[:, : view.reach].transpose(1, 2), alpha=self._scale)
            contexts.append((scores.softmax(-1) @ value[:, : view.reach]).transpose(0, 1).flatten(1))
        update = self._dense(torch.cat(contexts), f"{name}.{_DENSE[3]}")
        attended = self._norm(hidden[kept] + update, f"{name}.attention.output.LayerNorm")
        inner = functional.gelu(self._dense(attended.to(self._kind), f"{name}.{_DENSE[4]}"))
        return self._norm(attended + self._dense(inner, f"{name}.{_DENSE[5]}"), f"{name}.output.LayerNorm")

    def _split(self, rows: Tensor) -> Tensor:
        return rows.view(len(rows), self._heads, -1).transpose(0, 1).contiguous()

    def _dense(self, rows: Tensor, name: str) -> Tensor:
        weight, bias = self._dense_layers[name]
        if f"{name}.up" not in self.learned:
            return functional.linear(rows, weight, bias)
        apply: Any = _MergedDense.apply
        result: Tensor = apply(rows, weight, bias, self.learned[f"{name}.down"], self.learned[f"{name}.up"])
        return result

    def _norm(self, rows: Tensor, name: str) -> Tensor:
        gain, shift = self._pair(name, torch.float32)
        return functional.layer_norm(rows, gain.shape, gain, shift, self._config.get("layer_norm_eps", 1e-7))

    def _pair(self, name: str, kind: torch.dtype) -> tuple[Tensor, Tensor]:
        return self._frozen[f"{name}.weight"].to(kind, copy=True), self._frozen[f"{name}.bias"].to(kind)

    def _project_positions(self, layer: str) -> tuple[Tensor, Tensor]:
        """Position keys and queries, each as [heads, width, distance]."""
        table = self._frozen["deberta.encoder.rel_embeddings.weight"].float()
        table = self._norm(table, "deberta.encoder.LayerNorm")

        def project(part: str) -> Tensor:
            projected = functional.linear(table, *self._pair(f"{layer}.{part}", torch.float32)) * self._scale
            return self._split(projected).transpose(1, 2).to(self._kind).contiguous()

        return project(_DENSE[1]), project(_DENSE[0])

    def _untrained(self, names: list[str], labels: tuple[str, ...], seed: int) -> dict[str, Any]:
        """An adapter that changes no weight. Its new labels start as less likely kinds of neutral."""
        random, tensors = np.random.default_rng(seed), {}
        for name in names:
            outputs, inputs = self._dense_layers[name][0].shape
            tensors[f"{name}.down"] = random.uniform(-2, 2, (RANK, inputs)) / math.sqrt(inputs)
            tensors[f"{name}.up"] = np.zeros((outputs, RANK))
        weight, bias = (tensor.cpu().numpy() for tensor in self._pair("classifier", torch.float32))
        rows = [labels.index(label if label in labels else "neutral") for label in LABELS]
        handicap = np.array([0 if label in labels else 2 for label in LABELS])
        tensors["marks.vectors"], tensors["flaw"] = (
            np.zeros((len(Mark), weight.shape[1])),
            np.zeros(weight.shape[1]),
        )
        tensors["marks.flaws"] = np.full(len(Mark), -3.5)
        return {**tensors, "classifier.weight": weight[rows], "classifier.bias": bias[rows] - handicap}


def _has_bfloat16(device: torch.device) -> bool:
    """Without instructions for it, bfloat16 is slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported())
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))
