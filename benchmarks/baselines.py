"""The two baselines that Sayso is timed against, each run as a whole process.

    python benchmarks/baselines.py usual|encoder FILE.jsonl

Reads answer rows and prints `{id, score, supported}` for each. Needs torch and transformers, and not Sayso.

usual    The recipe of SummaC, AlignScore and MiniCheck with Sayso's default model in float32: every answer
         sentence against every 300-word chunk of evidence, best chunk, worst sentence, threshold 0.5.
encoder  LettuceDetect-base's architecture: one pass over evidence and answer. Its weights are random, so
         its time counts and its verdicts mean nothing.
"""

import argparse
import json
import os
import re
from pathlib import Path

os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

import torch
import transformers

MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
REVISION = "6f5cf0a2b59cabb106aca4c287eed12e357e90eb"
CHUNK_WORDS = 300
MOST_TOKENS = 512
THRESHOLD = 0.5


def sentences(answer):
    parts = (part.strip() for part in re.split(r"(?<=[.!?])\s+|\n", answer))
    # A list's "1." is not a sentence, and checking it would make the baseline slower than it need be.
    return [part for part in parts if any(map(str.isalpha, part))]


def chunks(evidence):
    for text in evidence:
        words = text.split()
        for start in range(0, len(words), CHUNK_WORDS):
            yield " ".join(words[start : start + CHUNK_WORDS])


def usual_recipe():
    tokenizer = transformers.AutoTokenizer.from_pretrained(MODEL, revision=REVISION)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(
        MODEL, revision=REVISION, dtype=torch.float32
    ).eval()
    entailment = model.config.label2id["entailment"]

    def support(chunk, sentence):
        # One pair at a time: on a CPU a batch gains little, and its padding is wasted work.
        inputs = tokenizer(chunk, sentence, truncation=True, max_length=MOST_TOKENS, return_tensors="pt")
        return model(**inputs).logits[0].softmax(0)[entailment].item()

    def score(row):
        premises = list(chunks(row["evidence"]))
        best = (
            max((support(chunk, part) for chunk in premises), default=0.0)
            for part in sentences(row["answer"])
        )
        return min(best, default=1.0)

    return score


def one_pass_encoder():
    torch.manual_seed(0)
    config = transformers.ModernBertConfig()
    model = transformers.ModernBertForTokenClassification(config).eval()
    # Only the number of tokens matters to the time, so the tokenizer that is already on disk stands in.
    tokenizer = transformers.AutoTokenizer.from_pretrained(MODEL, revision=REVISION)

    def score(row):
        context = "\n".join([row.get("question") or "", *row["evidence"]])
        limit = config.max_position_embeddings
        inputs = tokenizer(context, row["answer"], truncation=True, max_length=limit, return_tensors="pt")
        supported = model(input_ids=inputs.input_ids % config.vocab_size).logits[0].softmax(1)[:, 0]
        in_answer = torch.tensor([part == 1 for part in inputs.sequence_ids()])
        return min(supported[in_answer].tolist(), default=1.0)

    return score


BASELINES = {"usual": usual_recipe, "encoder": one_pass_encoder}


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("baseline", choices=BASELINES)
    parser.add_argument("file", type=Path)
    arguments = parser.parse_args()
    with arguments.file.open(encoding="utf-8-sig") as lines:
        rows = [json.loads(line) for line in lines if line.strip()]
    score = BASELINES[arguments.baseline]()
    with torch.inference_mode():
        for row in rows:
            result = score(row)
            print(
                json.dumps({"id": row.get("id"), "score": result, "supported": result >= THRESHOLD}),
                flush=True,
            )


if __name__ == "__main__":
    main()
