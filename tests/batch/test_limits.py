import gzip
import json
import tracemalloc

import pytest
from starlette.testclient import TestClient

import sayso as library
from sayso.formats import Limits, read_rows
from sayso.formats.rows.answer_columns import AnswerColumns
from sayso.server import Service, Settings, Verifiers, create_app
from sayso.store import Store
from tests.batch.commands import json_lines, row, sayso
from tests.batch.test_inputs import as_parquet
from tests.store.samples import Literal


def nested(levels):
    return "[" * levels + "]" * levels


def answer(text="It shipped.", evidence="It shipped."):
    return {"answer": text, "evidence": [evidence]}


@pytest.mark.parametrize(
    ("variable", "limit", "at", "past"),
    [
        ("SAYSO_MAX_EVIDENCE_MB", "0.001", answer(evidence="é" * 500), answer(evidence="é" * 501)),
        ("SAYSO_MAX_ANSWER_CHARS", "50", answer("é" * 50), answer("é" * 51)),
        ("SAYSO_MAX_NESTING", "8", answer(evidence=nested(8)), answer(evidence=nested(9))),
    ],
)
def test_library_command_and_service_draw_the_same_line(tmp_path, monkeypatch, variable, limit, at, past):
    assert library.check(past, verifier=Literal()).verdict
    monkeypatch.setenv(variable, limit)
    assert library.check(at, verifier=Literal()).verdict
    with pytest.raises(library.InputError, match=variable) as refusal:
        library.check(past, verifier=Literal())

    printed = sayso("check", "-", "--json", input=gzip.compress(json_lines([past, at]).encode())).stdout
    refused, checked = map(json.loads, printed.splitlines())
    assert refused["error"].endswith(str(refusal.value)) and checked["verdict"]

    with Store(tmp_path / "store.db") as store:
        app = create_app(Service(store, Verifiers([Literal()]), Settings()))
        with TestClient(app, "http://localhost") as client:
            refused, checked = (client.post("/v1/check", json=each) for each in (past, at))
    assert (refused.status_code, checked.status_code) == (422, 200)
    assert refused.json()["error"].endswith(str(refusal.value))


def test_the_defaults_and_an_argument_that_overrides_them():
    assert Limits() == Limits(evidence_mb=20, answer_chars=200_000, nesting=100)
    with pytest.raises(library.InputError, match="over the limit of 5 "):
        library.check(answer(), verifier=Literal(), limits=Limits(answer_chars=5))


def test_fields_have_the_same_limits(monkeypatch):
    monkeypatch.setenv("SAYSO_MAX_EVIDENCE_MB", "0.001")
    large = row("fields", 1) | {"evidence": "x" * 1001}
    assert "SAYSO_MAX_EVIDENCE_MB" in sayso("fields", "-", input=json.dumps(large)).stderr
    [refused] = library.verify_fields([large], verifiers=[Literal()]).errors
    assert "SAYSO_MAX_EVIDENCE_MB" in refused.to_dict()["error"]


def test_a_mistyped_limit_is_named(monkeypatch):
    monkeypatch.setenv("SAYSO_MAX_EVIDENCE_MB", "20MB")
    result = sayso("check", "-", input=json.dumps(answer()))
    assert (result.exit_code, "SAYSO_MAX_EVIDENCE_MB must be a plain number" in result.stderr) == (2, True)


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("a.jsonl.gz", b'{"answer": "', b'"}\n{"answer": "next"}\n'),
        ("a.json.gz", b'{\n"answer":\n"', b'"\n}\n{\n"answer": "next"\n}'),
        ("a.csv.gz", b'answer,evidence\n"', b'",b\nnext,b\n'),
    ],
)
def test_a_huge_compressed_row_is_refused_without_being_held(tmp_path, name, before, after):
    megabyte = gzip.compress(b"a" * 10**6)
    (tmp_path / name).write_bytes(gzip.compress(before) + megabyte * 60 + gzip.compress(after))
    tracemalloc.start()
    try:
        huge, following = read_rows([tmp_path / name], columns=AnswerColumns(), limits=Limits(evidence_mb=1))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert "SAYSO_MAX_EVIDENCE_MB" in huge.error
    assert following.value["answer"] == "next"
    assert peak < 25 * 10**6


def test_a_huge_parquet_row_is_refused(tmp_path):
    (tmp_path / "a.parquet").write_bytes(as_parquet([answer(evidence="a" * 5 * 10**6)]))
    [huge] = read_rows([tmp_path / "a.parquet"], limits=Limits(evidence_mb=1))
    assert "SAYSO_MAX_EVIDENCE_MB" in huge.error
