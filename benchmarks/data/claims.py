"""Sets with a label on each claim."""

import csv
import re
from collections.abc import Iterator

from benchmarks.data.files import claim_row, json_file, json_lines, json_text, last_number
from benchmarks.data.repositories import Repository

WICE = Repository("ryokamoi/wice", "ddeb6c183665e2a20c5f03c5aa07f03888b9870f")
EXPERTQA = Repository("chaitanyamalaviya/ExpertQA", "1aa7ba81bd4c083c12ef1aa2fee338f6cb60fa87")
FACTCHECK_GPT = Repository("yuxiaw/Factcheck-GPT", "a9e6a04a953ad880806529c504a679dd1ad06528")
INFOTABS = Repository("infotabs/infotabs", "34e7dc0900a0d861ad62be3d7371d8eb0aace4fe")


def wice(ids: list[str]) -> Iterator[dict]:
    rows = json_lines(WICE.file("data/entailment_retrieval/claim/dev.jsonl"))
    by_id = {f"wice-{row['meta']['id']}": row for row in rows}
    for id in ids:
        row = by_id[id]
        yield claim_row(id, row["claim"], ["\n".join(row["evidence"]).strip()], row["label"] == "supported")


def expertqa(ids: list[str]) -> Iterator[dict]:
    questions = json_lines(EXPERTQA.file("data/lfqa/rand_val.jsonl"))
    for id in ids:
        _, _, question, system, number = id.split("-")
        claim = questions[int(question)]["answers"][system]["claims"][int(number)]
        text = re.sub(r"\s*\[\d+(?:,\s*\d+)*\]", "", claim["claim_string"]).strip()
        passages = [re.sub(r"^\s*\[\d+\]\s*\S*", "", each).strip() for each in claim["evidence"]]
        yield claim_row(id, text, list(filter(None, passages)), claim["support"] == "Complete")


def factcheck_gpt(ids: list[str]) -> Iterator[dict]:
    pairs = json_lines(FACTCHECK_GPT.file("subtasks/subtask3_claim_evidence_stance.jsonl"))
    three_way = {"completely-support": "supported", "refute": "contradicted", "irrelevant": "not-addressed"}
    for id in ids:
        pair = pairs[last_number(id)]
        said = three_way.get(pair["stance"])
        row = claim_row(id, pair["claim"].strip(), [pair["evidence"].strip()], said == "supported")
        yield row | ({"label3": said} if said else {})


def infotabs(split: str, ids: list[str]) -> Iterator[dict]:
    with INFOTABS.file(f"data/maindata/infotabs_{split}.tsv").open(encoding="utf-8", newline="") as lines:
        statements = list(csv.DictReader(lines, delimiter="\t"))
    chosen = {id: statements[last_number(id)] for id in ids}
    tables = {id: f"data/tables/json/{statement['table_id']}.json" for id, statement in chosen.items()}
    folder = INFOTABS.fetch(*tables.values())
    for id, statement in chosen.items():
        said = {"E": "supported", "C": "contradicted", "N": "not-addressed"}[statement["label"]]
        table = json_text(json_file(folder / tables[id]))
        row = claim_row(id, statement["hypothesis"].strip(), [table], said == "supported", label3=said)
        yield row | ({"doc": f"infotabs-{statement['table_id']}"} if split == "train" else {})
