"""Extracted values. A row's id is `SET-DOCUMENT-FIELD-NUMBER`.

The true values are the sources'. The wrong ones are ours: each is in labels/, as a `value`, as an `edit` of
the true value, or as the true value `of` another document's field.
"""

import lzma
import re
from collections.abc import Callable, Iterator
from datetime import datetime

from benchmarks.data.files import json_file, label, own_labels
from benchmarks.data.repositories import Repository

SROIE = Repository("zzzDavid/ICDAR-2019-SROIE", "27be4271b251c256f695acbade9a801bffe85994")
KLEISTER_NDA = Repository("applicaai/kleister-nda", "c2c7bf069b919bfb618b268fda2a2c079c0db316")

_TYPES = {"total": "number", "date": "date", "effective_date": "date"}
_ESCAPES = {"n": "\n", "f": "\n", "t": " ", "\\": "\\"}


def sroie(ids: list[str]) -> Iterator[dict]:
    receipts, labels = {id.split("-")[1] for id in ids}, own_labels("fields-sroie")
    folder = SROIE.fetch(*(f"data/{kind}/{receipt}.*" for receipt in receipts for kind in ("box", "key")))

    def printed(receipt: str, field: str) -> str:
        return json_file(folder / f"data/key/{receipt}.json")[field].strip()

    for id in ids:
        _, receipt, field, _ = id.split("-")
        boxes = (folder / f"data/box/{receipt}.csv").read_text(encoding="utf-8").splitlines()
        text = "\n".join(box.split(",", 8)[8].strip() for box in boxes if box.strip())
        own = labels.get(id, {"kind": "normalised" if field == "total" else "as-printed"})
        value = printed(receipt, field)
        normalise = {"total": _amount, "date": _iso_date}[field] if own["kind"] == "normalised" else str
        yield _row(id, field, normalise(value), text, own, printed)


def kleister_nda(ids: list[str]) -> Iterator[dict]:
    folder, labels = (
        KLEISTER_NDA.fetch("train/in.tsv.xz", "train/expected.tsv"),
        own_labels("fields-kleister-nda"),
    )
    inputs = lzma.decompress((folder / "train/in.tsv.xz").read_bytes()).decode().rstrip("\n").split("\n")
    expected = (folder / "train/expected.tsv").read_text(encoding="utf-8").split("\n")
    texts = {line[:10]: line.split("\t")[5] for line in inputs}
    pairs = {line[:10]: keys.split() for line, keys in zip(inputs, expected, strict=False)}

    def value_of(contract: str, number: str) -> str:
        return pairs[contract][int(number)].partition("=")[2].replace("_", " ")

    for id in ids:
        _, _, contract, number, _ = id.split("-")
        lines = re.sub(r"\\([nft\\])", lambda found: _ESCAPES[found[1]], texts[contract]).split("\n")
        text = "\n".join(" ".join(line.split()) for line in lines if line.strip())
        field, own = pairs[contract][int(number)].partition("=")[0], labels.get(id, {"kind": "normalised"})
        yield _row(id, field, value_of(contract, number), text, own, value_of)


def _row(
    id: str, field: str, true: object, text: str, own: dict, value_of: Callable[[str, str], str]
) -> dict:
    if "of" in own:
        value = value_of(*own["of"].split("-"))
    elif "edit" in own:
        start, end, new = own["edit"]
        value = str(true)[:start] + new + str(true)[end:]
    else:
        value = own.get("value", true)
    return {
        "id": id,
        "field": field,
        "value": value,
        "valueType": _TYPES.get(field, "string"),
        "evidence": [text],
        "label": label(own["kind"] in ("as-printed", "normalised")),
        "kind": own["kind"],
    }


def _amount(printed: str) -> float:
    return float(re.sub(r"[^\d.-]", "", printed))


def _iso_date(printed: str) -> str:
    day, month, year = re.findall(r"\d+|[A-Za-z]+", printed)
    form = f"%d {'%m' if month.isdigit() else '%b'} %y"
    return datetime.strptime(f"{day} {month[:3]} {year[-2:]}", form).date().isoformat()
