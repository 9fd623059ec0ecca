"""The ids, digests and labels in the repository, against the files that they were taken from."""

import lzma
from collections import defaultdict
from datetime import date

import pytest

from benchmarks import data
from benchmarks.data import fields, samples, transcripts
from benchmarks.data.files import json_lines
from benchmarks.data.registry import CONVERTERS


@pytest.mark.parametrize("name", CONVERTERS)
def test_the_sample_is_that_of_the_shared_file(shared, name):
    rows = json_lines(shared / f"{name}.jsonl")
    assert samples.read(name) == samples.Sample([row["id"] for row in rows], samples.digest(rows))


def test_agent_turns_are_rebuilt_from_transcripts(shared, monkeypatch):
    monkeypatch.setenv("SAYSO_SHARED", str(shared))
    sample = samples.read("data/agent-turns")
    assert samples.digest(list(transcripts.agent_turns(sample.ids))) == sample.digest


def test_receipts_are_rebuilt_from_their_true_values(shared, publish):
    rows, files = json_lines(shared / "data/fields-sroie.jsonl"), defaultdict(dict)
    for row in (row for row in rows if row["label"] == "supported"):
        receipt, value = row["id"].split("-")[1], str(row["value"])
        if (row["field"], row["kind"]) == ("date", "normalised"):
            value = f"{date.fromisoformat(value):%d/%m/%Y}"
        files[f"data/key/{receipt}.json"][row["field"]] = value
        files[f"data/box/{receipt}.csv"] = "\n".join(
            "0," * 8 + each for each in row["evidence"][0].split("\n")
        )
    publish(fields, "SROIE", files)
    assert data.rows("data/fields-sroie") == rows


def test_contracts_are_rebuilt_from_their_true_values(shared, publish):
    rows, texts, pairs = json_lines(shared / "data/fields-kleister-nda.jsonl"), {}, defaultdict(dict)
    for row in (row for row in rows if row["label"] == "supported"):
        _, _, contract, number, _ = row["id"].split("-")
        texts[contract] = row["evidence"][0].replace("\n", "\\n")
        pairs[contract][int(number)] = f"{row['field']}={row['value'].replace(' ', '_')}"
    inputs = "".join(f"{contract}.pdf\t\t\t\t\t{text}\n" for contract, text in texts.items())
    expected = "".join(" ".join(own[n] for n in range(len(own))) + "\n" for own in pairs.values())
    files = {"train/in.tsv.xz": lzma.compress(inputs.encode(), preset=0), "train/expected.tsv": expected}
    publish(fields, "KLEISTER_NDA", files)
    assert data.rows("data/fields-kleister-nda") == rows


def test_the_tasks_of_the_further_agent_turns_are_kept_out_of_training(shared):
    from training.sources import tasks_kept_out

    turns = json_lines(shared / "data/agent-turns-more.jsonl")
    kept_out = [tasks_kept_out(domain, set()) for domain in {turn["domain"] for turn in turns}]
    assert set().union(*kept_out) == {turn["task"] for turn in turns}
