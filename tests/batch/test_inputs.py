import csv
import gzip
import io
import json

import pyarrow
import pytest
from pyarrow import parquet

from tests.batch.commands import findings, json_lines, row, sayso
from tests.formats.traces.test_otel import ANSWER, ASK, CALL, chat, export, tool

ROWS = [
    {
        "id": "a",
        "answer": "Café Müller pays.",
        "evidence": ['It said "no"; then,\nyes.', "Café Müller pays."],
    },
    {"id": "b", "answer": "Order 2 shipped.", "evidence": ["Order 2 is late."]},
]


def table(header=("id", "answer", "evidence"), cell=json.dumps, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(
        [header, *([r["id"], r["answer"], cell(r["evidence"])] for r in ROWS)]
    )
    return text.getvalue()


def as_parquet(rows):
    parquet.write_table(pyarrow.Table.from_pylist(rows), content := io.BytesIO())
    return content.getvalue()


SAVED = {
    "array.json": json.dumps(ROWS, indent=2).encode(),
    "rows.jsonl.gz": gzip.compress(json_lines(ROWS).encode()),
    "rows.parquet": as_parquet(ROWS),
    "plain.csv": table().encode(),
    "EXCEL.CSV": f"Export of March;;\r\n;;\r\n{table(delimiter=';')};;\r\n".encode("utf-8-sig"),
    "headers.tsv": table((" ID", "Answer ", "EVIDENCE"), delimiter="\t").encode(),
    "pandas.csv.gz": gzip.compress(table(cell=repr).encode()),
    "numpy.csv": table(cell=lambda texts: "[" + "\n ".join(map(repr, texts)) + "]").encode(),
}


@pytest.fixture(scope="module")
def clean():
    found = findings(sayso("check", "-", "--json", input=json_lines(ROWS)).stdout)
    assert [each[:2] for each in found] == [("a", "PASS"), ("b", "REJECT")]
    return found


@pytest.mark.parametrize("name", SAVED)
def test_a_file_as_saved_or_piped_gives_what_the_clean_one_does(tmp_path, clean, name):
    (tmp_path / name).write_bytes(SAVED[name])
    read_as = ["--from", "csv"] if "sv" in name.lower() else []
    assert findings(sayso("check", tmp_path / name, "--json").stdout) == clean
    assert findings(sayso("check", "-", "--json", *read_as, input=SAVED[name]).stdout) == clean


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", table().encode() + b"c,\xff,x\r\n", "save the file as CSV UTF-8"),
        ("a.csv", b"name,text\n1,2\n", "has no header with a column for the answer"),
        ("a.csv", b"answer,evidence\nYes, it did.,It did.\n", "line 2: has 3 cells for 2 columns"),
        ("a.csv", b"id,answer,evidence\nExported in March\n", "line 2: has one cell for 3 columns"),
        ("a.csv", b"answer,evidence\nYes.,['It did\n", "may have been cut short"),
        ("a.dat", table().encode(), "--from csv"),
        ("a.jsonl", json_lines(ROWS).replace("\n", "\r").encode(), "end each row with a line feed"),
        ("answer.md", b"Order 81 has shipped.", "--answer"),
        ("sayso.db", b"SQLite format 3\0\x10\n\xff\n", "is a SQLite database"),
        ("a.xlsx", b"PK\x03\x04", "cannot be read as an .xlsx workbook"),
        ("a.jsonl.gz", SAVED["rows.jsonl.gz"][:-12], "damaged or cut short"),
        ("a.parquet", SAVED["rows.parquet"][:-12], "cannot be read as Parquet"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_names_the_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    result = sayso("check", tmp_path / name)
    assert cause in result.stderr
    assert result.exit_code == 2


def test_a_folder_is_read_by_name_at_any_depth(tmp_path):
    (tmp_path / "b").mkdir()
    for number, name in enumerate(["a.json", "b/a.ndjson", "c.jsonl", ".hidden.json", "notes.md"]):
        (tmp_path / name).write_text(json.dumps(row("check", number)))
    result = sayso("check", tmp_path, "--json")
    assert [each[0] for each in findings(result.stdout)] == ["r0", "r1", "r2"]
    assert "left out 1 of its files" in result.stderr


def test_plain_text_is_checked_against_each_file_and_can_be_a_page(tmp_path):
    answer, notes, result, page = (tmp_path / name for name in ("a.md", "notes.txt", "r.json", "a.html"))
    answer.write_bytes("\ufeffOrder 81 shipped.\r\n\r\nThe lamp is red.\r\n".encode())
    notes.write_text("Order 81 shipped.")
    result.write_text('{"note": "The lamp is red."}')
    plain = ("check", "--answer", answer, "--evidence", notes)
    both = sayso(*plain, "--evidence", result, "--question", "What of <my> order?", "--html", page)
    assert (both.exit_code, sayso(*plain).exit_code) == (0, 1)
    assert all(text in page.read_text() for text in ("What of &lt;my&gt; order?", "notes.txt", "r.json"))
    assert "give --answer and --evidence" in sayso("check", "--answer", answer).stderr


def test_a_trace_split_over_lines_and_files_gets_one_report(tmp_path):
    spans = [chat(1, [ASK], [CALL]), tool(2, "4 left."), chat(3, [ASK], [ANSWER])]
    other = chat(5, [ASK], [ANSWER], trace="bb")
    (tmp_path / "1.jsonl").write_text(json_lines([export(other, spans[2]), export(spans[0])]))
    (tmp_path / "2.jsonl").write_text(json_lines([export(spans[1])]))
    split = findings(sayso("check", tmp_path, "--json").stdout)
    assert [each[:2] for each in split] == [("aa", "PASS"), ("bb", "LOW_CONFID")]
    assert split == findings(sayso("check", "-", "--json", input=json.dumps(export(*spans, other))).stdout)


def test_each_turn_is_checked_against_only_its_past():
    said = {"role": "assistant", "content": "Order 81 shipped."}
    messages = [{"role": "user", "content": "Hi"}, said, {"role": "user", "content": said["content"]}, said]
    result = sayso(
        "check", "-", "--json", "--turns", "all", input=json.dumps({"id": "t", "messages": messages})
    )
    assert [each[:2] for each in findings(result.stdout)] == [("t#1", "REJECT"), ("t#3", "PASS")]


def test_the_summary_counts_verdicts_labels_abstentions_and_tools():
    def run(tool, label):
        quote = {"invocation_ref": "call_1", "excerpt": "late"}
        checks = [{"claim_id": "c1", "verification": label, "evidence": [quote]}] if label else []
        calls = [{"id": "call_1", "tool": tool, "result": "late"}]
        return {"answer": "It is late.", "invocations": calls, "verifier_output": {"claim_checks": checks}}

    rows = [run(name, "contradicted") for name in ("stock", "orders", "orders")]
    rows += [run("stock", "direct_observation"), run("stock", None), {"answer": 1}]
    assert sayso("check", "-", input=json_lines(rows), verifier="recorded").stdout.splitlines()[-5:] == [
        "5 answers: 1 PASS, 1 LOW_CONFID, 3 REJECT",
        "Labels: 3 contradicted, 1 direct_observation",
        "Abstentions: 1 empty",
        "Tools most often contradicted: orders (2), stock (1)",
        "Bad rows: 1",
    ]
