"""Sets that are only trained on. Rows with the same `doc` are often twins."""

import hashlib
import re
from collections.abc import Iterator

from benchmarks.data.files import claim_row, json_file, json_lines, json_text, last_number, own_labels
from benchmarks.data.repositories import Repository

BUMP = Repository("dataminr-ai/BUMP", "86327f14b9e0c16a364a3793b8a622dc703d22fd")
FACTCG = Repository("derenlei/FactCG", "41f185413312ed9b3904ec03963fe899693498e0")
TABFACT = Repository("wenhuchen/Table-Fact-Checking", "2ab782ba42b5808076ac91fec846473aa5315a79")
ATTRIBUTION_BENCH = Repository("OSU-NLP-Group/AttributionBench", "b33329b29946b791649cf66d33e10b5a5bbdc44d")


def bump(ids: list[str]) -> Iterator[dict]:
    """The sentence that an edit changed: as it was (`-a`), or as it became (`-b`)."""
    folder = BUMP.fetch("data/task?_dataset.json")
    edits = {
        f"bump-{task}-{edit['id']}": edit
        for task in (1, 2)
        for edit in json_file(folder / f"data/task{task}_dataset.json")
    }
    for id in ids:
        edit, is_original = edits[id[:-2]], id.endswith("-a")
        versions = (re.split(r"(?<= \.) ", edit[key]) for key in ("reference_summary", "edited_summary"))
        before, after = next(pair for pair in zip(*versions, strict=False) if pair[0] != pair[1])
        claim = re.sub(r"\s+\.$", ".", (before if is_original else after).strip())
        yield claim_row(id, claim, [edit["article"].strip()], is_original, doc=f"bump-{edit['article_id']}")


def cg2c(ids: list[str]) -> Iterator[dict]:
    rows, grouped = json_lines(FACTCG.file("data/training_stage2/CG2C_doc.json")), own_labels("cg2c")
    for id in ids:
        row = rows[last_number(id)]
        claim = row["text_b"][0].strip()
        # A row is grouped by its claim, unless we put it with others on the same passage.
        doc = grouped[id]["doc"] if id in grouped else f"cg2c-{_short_hash(claim)}"
        yield claim_row(id, claim, [row["text_a"]], row["orig_label"] == 1, doc=doc)


def tabfact(ids: list[str]) -> Iterator[dict]:
    """The true (`-a`) or false (`-b`) statement of a pair."""
    paths = "pairwise_data/all_positive_negative_pairs.json", "tokenized_data/train_examples.json"
    folder = TABFACT.fetch(*paths)
    pairs, examples = (json_file(folder / path) for path in paths)
    chosen = {id: pairs[last_number(id[:-2])] for id in ids}
    folder = TABFACT.fetch(*(f"data/all_csv/{table}" for table, _, _ in chosen.values()))
    for id, (table, true, false) in chosen.items():
        lines = (folder / "data/all_csv" / table).read_text(encoding="utf-8").strip().split("\n")
        header, *cells = (line.split("#") for line in lines)
        title, is_true = examples[table][2], id.endswith("-a")
        records = json_text({"title": title, "rows": [dict(zip(header, row, strict=False)) for row in cells]})
        closed_up = re.sub(r" (?=[,?!:;%)]|'s\b|n't)|(?<=\() ", "", true if is_true else false)
        yield claim_row(id, closed_up.rstrip(" .") + ".", [records], is_true, doc=f"tabfact-{title}")


def gensearch(ids: list[str]) -> Iterator[dict]:
    splits = "dev_all_subset_balanced", "test_all_subset_balanced_sampled500", "test_ood_balanced"
    paths = [f"data/{split}.jsonl" for split in splits]
    folder = ATTRIBUTION_BENCH.fetch(*paths)
    by_id = {row["id"]: row for path in paths for row in json_lines(folder / path)}
    for id in ids:
        row = by_id[id]
        evidence, is_supported = (
            [each.strip() for each in row["references"]],
            row["attribution_label"] == "attributable",
        )
        yield claim_row(
            id, row["claim"].strip(), evidence, is_supported, doc=f"gensearch-{_short_hash(row['question'])}"
        )


def _short_hash(text: str) -> str:
    return hashlib.sha1(text.encode()).hexdigest()[:10]
