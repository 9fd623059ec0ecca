import json

import pytest

from sayso.formats import is_list_of_runs, read_rows

A, B = {"answer": "é\u2028", "evidence": ["x"]}, {"claim": "b"}
LINE_A, LINE_B = (json.dumps(row, ensure_ascii=False) for row in (A, B))


@pytest.fixture
def rows_of(tmp_path):
    def read(content):
        path = tmp_path / "rows.json"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_rows([path], unpack=is_list_of_runs))

    return read


@pytest.mark.parametrize(
    ("content", "lines"),
    [
        (f"{LINE_A}\n{LINE_B}", [1, 2]),
        (f"\ufeff\r\n{LINE_A}\r\n \r\n\ufeff{LINE_B}\r\n\r\n", [2, 4]),
        (f"\n{json.dumps(A, indent=1)}\n{json.dumps(B, indent=1)}\n", [2, 8]),
        ("\ufeff" + json.dumps([A, B], indent=2).replace("\n", "\r\n"), [2, 8]),
        (f"[\n{LINE_A},\n{LINE_B}\n]", [2, 3]),
        (f"[{LINE_A},\n{LINE_B}]", [1, 2]),
    ],
)
def test_files_as_people_save_them(rows_of, content, lines):
    assert [(row.line, row.value) for row in rows_of(content)] == list(zip(lines, [A, B], strict=True))


@pytest.mark.parametrize(
    "broken", [b'{"answer": [', b"{'a': 1}", b"answer,evidence", b'"\xff"', b"[" * 100_000]
)
@pytest.mark.parametrize("place", [0, 1, 2])
def test_a_broken_line_costs_only_itself(rows_of, broken, place):
    lines = [LINE_A.encode(), LINE_B.encode()]
    lines.insert(place, broken)
    rows = rows_of(b"\n".join(lines))
    assert [row.line for row in rows if row.error] == [place + 1]
    assert [row.value for row in rows if not row.error] == [A, B]


def test_a_broken_document_is_one_error_at_its_line(rows_of):
    [row] = rows_of('\n{\n  "answer": "a",\n  "evidence": ["x"]\n  "id": 1\n}\n')
    assert row.line == 5
    assert row.error.startswith("not valid JSON: Expecting ','")


def test_an_empty_file_says_so(rows_of):
    assert [row.error for row in rows_of(b" \n")] == ["is empty"]


def test_a_list_of_messages_is_one_row(rows_of):
    messages = [{"role": "user", "content": "Hi", "context": 1}]
    assert [row.value for row in rows_of(json.dumps(messages))] == [messages]
    assert [row.item for row in rows_of(json.dumps([messages, messages]))] == [1, 2]
