"""Workbooks, and the text that Excel and PowerShell write."""

import json
from datetime import datetime
from zipfile import ZipFile

import pytest
from openpyxl import Workbook

from sayso.evaluation import document_key
from sayso.evaluation.labelled import read_labelled
from sayso.formats import Limits, read_rows
from sayso.formats.files.sources import read_sources
from sayso.formats.rows.answer_columns import AnswerColumns


def read(path):
    return [row.error or row.value for row in read_labelled([str(path)], read_as=None, locale="de_DE")]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("utf-16", "The café’s lamp 💡 costs £40."),
        ("utf-16-le", "The lamp costs $40."),
        ("cp1252", "The lamp costs £40."),
        ("cp1252", "It’s “fine” – €5 at the café."),
        ("cp1250", "Zamówienie zostało wysłane z Łodzi."),
        ("cp1251", "Заказ отправлен вчера."),
        ("cp932", "注文は昨日発送されました。"),
    ],
)
def test_text_in_any_windows_encoding_reads_as_utf8_does(tmp_path, caplog, encoding, text):
    row = {"answer": text, "evidence": [text], "label": "supported"}
    saved = {
        "a.csv": f"answer,evidence,label\r\n{text},{text},supported\r\n",
        "a.txt": f"answer\tevidence\tlabel\r\n{text}\t{text}\tsupported\r\n",
        "a.json": json.dumps([row], indent=4, ensure_ascii=False),
    }
    for name, content in saved.items():
        (tmp_path / name).write_bytes(content.encode(encoding))
        assert read(tmp_path / name) == [row]
    assert text in read_sources([tmp_path / "a.txt"])[0].excerpt
    assert ("was read as" in caplog.text) == encoding.startswith("cp")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
@pytest.mark.parametrize("offset", [0, 1])
def test_the_first_accent_may_come_late(tmp_path, encoding, offset):
    start = "answer,evidence,label\nYes.,"
    evidence = "a" * (2**16 - len(start) - offset) + "é at the café"
    (tmp_path / "a.csv").write_bytes(f"{start}{evidence},supported\n".encode(encoding))
    assert read(tmp_path / "a.csv")[0]["evidence"] == [evidence]


def save(path, *rows):
    book = Workbook()
    book.active.append(["Read me first."])
    sheet = book.create_sheet("Labels")
    for row in rows:
        sheet.append(row)
    book.save(path)
    return path


def test_a_workbook_reads_as_its_json_twin(tmp_path):
    rows = [
        ["March"],
        [],
        ["ID", "Answer", "Notes", "Evidence", "Label", "Task"],
        [7, 42, "x", '["a", "b"]', "supported", 3],
    ]
    [row] = read(save(tmp_path / "a.xlsx", *rows, [None, None]))
    assert row == {"id": "7", "answer": "42", "evidence": ["a", "b"], "label": "supported", "task": "3"}
    assert document_key(row) == document_key({"task": 3, "evidence": ["other"]})


def test_a_workbooks_values_keep_their_types(tmp_path):
    cells = [("number", 1.284), ("date", datetime(2026, 3, 4)), ("boolean", False)]
    rows = [["f", value, kind, "text", "supported"] for kind, value in cells]
    found = read(save(tmp_path / "a.xlsx", ["field", "value", "valueType", "evidence", "label"], *rows))
    assert [row["value"] for row in found] == [1.284, "2026-03-04", False]


def test_a_bad_cell_costs_only_its_row(tmp_path):
    rows = [["answer", "evidence"], ["#N/A", "a"], ["Yes.", "a" * 40_000], ["Yes.", "a"]]
    error, cut, good = read_rows([save(tmp_path / "a.xlsx", *rows)], columns=AnswerColumns())
    assert (error.place.endswith("a.xlsx, sheet Labels, line 2"), "#N/A" in error.error) == (True, True)
    assert ("cut short" in cut.error, good.error) == (True, None)


def test_a_file_that_is_no_table_says_why(tmp_path):
    assert "has no header with" in read(save(tmp_path / "a.xlsx", ["name", "text"]))[0]
    for name, cause in (
        ("word/document.xml", "no .xlsx workbook"),
        ("xl/sharedStrings.xml", "takes more than"),
    ):
        with ZipFile(tmp_path / "b.xlsx", "w", compression=8, compresslevel=1) as archive:
            archive.writestr(name, b"a" * 17_000_000)
        [row] = read_rows([tmp_path / "b.xlsx"], columns=AnswerColumns(), limits=Limits(evidence_mb=1))
        assert cause in row.error
