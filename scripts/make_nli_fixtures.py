"""Store what transformers says about the test pairs, for the tests that hold our graph to it.

Run from the repository root, in an environment with torch and transformers:

    python -m scripts.make_nli_fixtures
"""

import json
import tempfile
from pathlib import Path

import torch
from transformers import AutoModelForSequenceClassification, PreTrainedTokenizerFast

from tests.verifiers.model.checkpoints import (
    REAL_MODEL,
    REAL_PAIRS,
    TINY_PAIRS,
    TINY_VARIANTS,
    write_tiny_deberta,
)


def outputs(name, pairs, revision=None):
    tokenizer = PreTrainedTokenizerFast.from_pretrained(name, revision=revision)
    model = AutoModelForSequenceClassification.from_pretrained(name, revision=revision, dtype=torch.float32)
    results = []
    for premise, hypothesis in pairs:
        ids = tokenizer(premise, hypothesis, return_tensors="pt").input_ids
        with torch.inference_mode():
            shares = model(input_ids=ids).logits[0].double().softmax(0).tolist()
        labelled = {model.config.id2label[index]: round(share, 7) for index, share in enumerate(shares)}
        results.append({"tokens": ids.shape[1], **labelled})
    return results


def main():
    name, revision = REAL_MODEL
    stored = {"real": outputs(name, REAL_PAIRS, revision)}
    for variant, changes in TINY_VARIANTS.items():
        with tempfile.TemporaryDirectory() as folder:
            stored[variant] = outputs(write_tiny_deberta(Path(folder), **changes), TINY_PAIRS)
    Path("tests/verifiers/model/transformers_outputs.json").write_text(json.dumps(stored, indent=1) + "\n")


if __name__ == "__main__":
    main()
