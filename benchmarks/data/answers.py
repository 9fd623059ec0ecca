"""Sets with a label on each answer."""

import re
from collections.abc import Iterator

from benchmarks.data.files import json_file, json_lines, json_text, label
from benchmarks.data.repositories import Repository

FAITHJUDGE = Repository("vectara/FaithJudge", "ca35eb45d0d32cffd5ddc2d6513c4e8342cb9f5d")
FACTUAL_NLG = Repository("salesforce/factualNLG", "0da1dfa62c783218d26208c1796d3a2605bec745")


def ragtruth(task: str, ids: list[str]) -> Iterator[dict]:
    by_id = {
        f"ragtruth-{document['source_id']}-{response['model']}": (document["source"], response)
        for document in json_lines(FAITHJUDGE.file(f"eval_data/ragtruth_{task}.jsonl"))
        for response in document["responses"]
    }
    for id in ids:
        source, response = by_id[id]
        if task == "qa":
            passages = re.split(r"(?:^|\n\n)passage \d+:", source["passages"])[1:]
            given = {"question": source["question"], "evidence": [each.strip() for each in passages]}
        else:
            given = {"evidence": [source.strip() if task == "summary" else json_text(source)]}
        spans = sorted((span["start"], span["end"]) for span in response["labels"])
        yield {
            "id": id,
            **given,
            "answer": response["response"].rstrip(),
            "label": label(not spans),
            "spans": [{"start": start, "end": end} for start, end in spans],
        }


def summedits(ids: list[str]) -> Iterator[dict]:
    files = FACTUAL_NLG.fetch("data/summedits/summedits_*.json").glob("data/summedits/*.json")
    by_domain = {
        file.stem.removeprefix("summedits_"): [row for row in json_file(file) if row["split"] == "evaluation"]
        for file in files
    }
    for id in ids:
        _, domain, number = id.split("-")
        row = by_domain[domain][int(number)]
        yield {
            "id": id,
            "answer": row["summary"].strip(),
            "evidence": [row["doc"].strip()],
            "label": label(row["label"] == 1),
        }
