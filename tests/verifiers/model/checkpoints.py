"""Test pairs, and tiny checkpoints with seeded weights. Shared with scripts/make_nli_fixtures.py."""

import json
import string

import numpy as np
from safetensors.numpy import save_file

from sayso_verifiers.model.adapter import Adapter
from sayso_verifiers.model.checkpoint import ADAPTER, LABELS
from sayso_verifiers.model.marks import Mark

REAL_MODEL = ("MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli", "6f5cf0a2b59cabb106aca4c287eed12e357e90eb")
LOGBOOK = " ".join(
    f"On day {day} the survey boat left {port} at {5 + day % 4}:30 and counted {17 * day + 3} seals."
    for day, port in enumerate(["Oban", "Mallaig", "Ullapool", "Stromness", "Wick"] * 3, start=1)
)
REAL_PAIRS = [
    (
        "The parcel left the Leeds depot on Monday and arrived two days later.",
        "The parcel came on Wednesday.",
    ),
    ("The library closes at six on weekdays.", "The library is open all night."),
    ("The bakery sells rye bread.", "The bakery was founded by two sisters."),
    ("order.status: refunded\norder.total:  €41,50", "The customer got their money back."),
    ("Zoë’s café in 東京 seats about forty.", "The café has 42 seats."),
    (LOGBOOK, "The boat counted 20 seals on the first day."),
]
TINY_PAIRS = [
    ("a", "b"),
    ("the cat sat on the mat", "a cat sat"),
    ("the quick brown fox ran " * 4, "it ran off"),
]
TINY_VARIANTS = {"v3": {}, "v2": {"conv_kernel_size": 3, "conv_act": "gelu", "pos_att_type": "p2c|c2p"}}

CONTROL = ["[PAD]", "[CLS]", "[SEP]", "[UNK]"]
PIECES = [*CONTROL, "▁", *string.ascii_letters, "[", "]"]
WIDTH, INNER, LAYERS, BUCKETS = 32, 64, 3, 32
CONFIG = {
    "model_type": "deberta-v2",
    "id2label": {"0": "contradiction", "1": "entailment", "2": "neutral"},
    "hidden_size": WIDTH,
    "pooler_hidden_size": WIDTH,
    "intermediate_size": INNER,
    "num_attention_heads": 4,
    "num_hidden_layers": LAYERS,
    "vocab_size": len(PIECES),
    "max_position_embeddings": 128,
    "position_buckets": BUCKETS,
    "relative_attention": True,
    "share_att_key": True,
    "position_biased_input": False,
    "norm_rel_ebd": "layer_norm",
    "pos_att_type": ["p2c", "c2p"],
}


def write_tiny_deberta(folder, seed=0, **changes):
    config = CONFIG | changes
    write_config_and_tokenizer(folder, config)
    random = np.random.RandomState(seed)
    tensors = {}
    for name, shape in _shapes(config).items():
        gain = 1 if name.endswith("LayerNorm") else 0
        tensors[f"{name}.weight"] = random.normal(gain, 0.2, shape).astype(np.float32)
        if not name.endswith("_embeddings"):
            tensors[f"{name}.bias"] = random.normal(0, 0.1, shape[0]).astype(np.float32)
    save_file(tensors, folder / "model.safetensors", metadata={"format": "pt"})
    return folder


def write_tiny_adapter(folder, seed=0, rank=4):
    """Random, and large enough that leaving out any part of it would show. The first layer has none."""
    random, tensors = np.random.RandomState(seed), {}
    for name, shape in _shapes(CONFIG).items():
        if name.endswith(("_proj", ".dense")) and ".layer.0." not in name:
            tensors[f"{name}.up"] = random.normal(0, 0.2, (shape[0], rank))
            tensors[f"{name}.down"] = random.normal(0, 0.2, (rank, shape[1]))
    tensors["classifier.weight"] = random.normal(0, 0.2, (len(LABELS), WIDTH))
    tensors["classifier.bias"] = random.normal(0, 0.1, len(LABELS))
    for name, shape in {"marks.vectors": (len(Mark), WIDTH), "marks.flaws": len(Mark), "flaw": WIDTH}.items():
        tensors[name] = random.normal(0, 0.2, shape)
    folder.mkdir(parents=True, exist_ok=True)
    Adapter(tensors).write(folder / ADAPTER)
    return folder


def write_config_and_tokenizer(folder, config):
    """One token a letter. It lists its control tokens as pieces, as the real one does, and asks to cut."""
    flags = dict.fromkeys(["single_word", "lstrip", "rstrip", "normalized"], False) | {"special": True}
    tokenizer = {
        "version": "1.0",
        "truncation": {"max_length": 120, "strategy": "LongestFirst", "stride": 0, "direction": "Right"},
        "added_tokens": [{"id": index, "content": token, **flags} for index, token in enumerate(CONTROL)],
        "normalizer": {"type": "NFKC"},
        "pre_tokenizer": {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always"},
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2]},
        "model": {"type": "Unigram", "unk_id": 3, "vocab": [[piece, -1.0] for piece in PIECES]},
    }
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    (folder / "config.json").write_text(json.dumps(config))


def _shapes(config):
    shapes = {
        "deberta.embeddings.word_embeddings": (len(PIECES), WIDTH),
        "deberta.embeddings.LayerNorm": (WIDTH,),
        "deberta.encoder.rel_embeddings": (2 * BUCKETS, WIDTH),
        "deberta.encoder.LayerNorm": (WIDTH,),
        "pooler.dense": (WIDTH, WIDTH),
        "classifier": (len(config["id2label"]), WIDTH),
    }
    layer = {
        **{f"attention.self.{part}_proj": (WIDTH, WIDTH) for part in ("query", "key", "value")},
        "attention.output.dense": (WIDTH, WIDTH),
        "attention.output.LayerNorm": (WIDTH,),
        "intermediate.dense": (INNER, WIDTH),
        "output.dense": (WIDTH, INNER),
        "output.LayerNorm": (WIDTH,),
    }
    for index in range(LAYERS):
        shapes |= {f"deberta.encoder.layer.{index}.{name}": shape for name, shape in layer.items()}
    if "conv_kernel_size" in config:
        shapes["deberta.encoder.conv.conv"] = (WIDTH, WIDTH, config["conv_kernel_size"])
        shapes["deberta.encoder.conv.LayerNorm"] = (WIDTH,)
    return shapes
