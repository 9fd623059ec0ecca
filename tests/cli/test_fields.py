import csv
import io
import json

import pytest
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject, NumberObject, TextStringObject

from sayso.formats.files.sources import read_sources
from tests.fields.verifiers import SCORE

ROW = {"id": "a", "field": "rent", "value": 900, "evidence": ["Rent: 900"]}


def essence(ran):
    assert ran.status == 0 and "sayso:" not in ran.err
    return [
        {**row, "verifications": [each["inputDigest"] for each in row["verifications"]]} for row in ran.rows
    ]


def test_json_has_one_line_for_each_row_with_errors_in_place(fields, write):
    path = write(
        "rows.jsonl", "\n".join([json.dumps(ROW), json.dumps({**ROW, "evidence": []}), "{", json.dumps(ROW)])
    )
    ran = fields(path, "--json", "--verifier", "tests.fields.verifiers:Broken")
    assert (ran.status, [row.get("line") or row["status"] for row in ran.rows]) == (
        2,
        ["evaluated", 2, 3, "evaluated"],
    )
    assert (
        set(ran.rows[1]) == {"line", "error"}
        and "rows.jsonl, line 2: there is no evidence" in ran.rows[1]["error"]
    )
    assert [each["result"] for each in ran.rows[0]["verifications"]] == ["supported", "abstain"]


def test_the_table_shows_what_verifiers_said_and_no_score(fields, examples):
    ran = fields(examples / "lease.jsonl")
    assert ran.status == 0
    for part in (
        "conflicting",
        "pending",
        "verbatim 1.0 (deterministic): supported",
        "$«1,150»",
        "not proof",
    ):
        assert part in ran.out
    assert str(SCORE)[:4] not in ran.out


def test_users_text_stays_text_in_the_table(fields, write):
    text = "[red]x[/red] \x1b]0;title\x07 :smile:"
    ran = fields(
        write(
            "rows.jsonl", [dict.fromkeys(["id", "field", "subject", "value", "confidence", "evidence"], text)]
        )
    )
    assert "[red]x[/red] \\x1b]0;title\\x07 :smile:" in ran.out
    assert "\x1b" not in ran.out and "\x07" not in ran.out


@pytest.mark.parametrize(
    ("value", "cell"),
    [
        *((text, "'" + text) for text in ("=1+1", "+1", "-1", "@SUM(A1)", "\tx", "  =1", "＝1", "007")),
        ("a;=1", "a;'=1"),
        ('say "hi",\nthen', 'say "hi",\nthen'),
        (-3120, "-3120"),
        ("Müller", "Müller"),
    ],
)
def test_csv_output_is_safe_in_a_spreadsheet(fields, write, value, cell):
    ran = fields(
        write("rows.jsonl", [{**ROW, "id": "=id", "field": "@f", "subject": "+s", "value": value}]), "--csv"
    )
    (row,) = csv.DictReader(io.StringIO(ran.out.removeprefix("\ufeff")))
    assert (row["value"], row["id"], row["field"], row["subject"]) == (cell, "'=id", "'@f", "'+s")
    assert ran.out.startswith("\ufeff") != ran.out.isascii()


def resaved(text, delimiter=",", header=str):
    rows, out = list(csv.reader(io.StringIO(text))), io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows([map(header, rows[0]), *rows[1:]])
    return out.getvalue()


@pytest.mark.parametrize(
    "save",
    [
        str,
        lambda text: "\ufeff" + resaved(text, ";").replace("0.91", "0,91"),
        lambda text: resaved(text, "\t", lambda name: f" {name.upper()} ".replace("TYPE", " TYPE")),
        lambda text: "Lease export,,\n\n" + text + ",,,,,,\n\n",
        lambda text: text.replace("\nstart", "\n" + text.partition("\n")[0] + "\nstart"),
        lambda text: text.replace('""', "'").replace(",1150,number", ',"1,150.00",Number'),
    ],
)
def test_csv_as_people_save_it_reads_like_json_lines(fields, examples, write, save):
    path = write("lease.CSV", save((examples / "lease.csv").read_text("utf-8")))
    assert essence(fields(path, "--json")) == essence(fields(examples / "lease.jsonl", "--json"))


def one_cell(fields, cell, kind, *options):
    table = f'field,value,valueType,evidence\nx,"{cell}",{kind},"{"long " * 30_000}"\n'
    return fields("-", "--from", "csv", "--json", *options, stdin=table).rows[0]


@pytest.mark.parametrize(
    ("cell", "kind", "options", "value"),
    [
        ("52.00", "", [], "52.00"),
        ("52.50", "number", [], 52.5),
        ("1.284,50", "number", [], 1284.5),
        ("84,5", "number", [], 84.5),
        ("1,284", "number", ["--locale", "en-US"], 1284),
        ("1.284", "number", ["--locale", "de_DE"], 1284),
        ("1,284", "number", ["--locale", "de_DE"], 1.284),
        ("$5", "number", [], "$5"),
        ("12345678901234567890", "number", [], "12345678901234567890"),
        ("FALSE", "boolean", [], False),
        ("[1, 2]", "array", [], [1, 2]),
        ("", "number", [], None),
    ],
)
def test_a_cell_is_read_as_its_type(fields, cell, kind, options, value):
    found = one_cell(fields, cell, kind, *options)["value"]
    assert (found, type(found)) == (value, type(value))


@pytest.mark.parametrize(
    ("cell", "kind", "message"),
    [
        ("1,284", "number", "--locale"),
        ("maybe", "boolean", "true or false"),
        ("5", "array", "JSON array"),
        ("47999", "date", "serial"),
    ],
)
def test_a_cell_that_is_ambiguous_or_wrong_is_named(fields, cell, kind, message):
    row = one_cell(fields, cell, kind)
    assert row["line"] == 2 and message in row["error"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("name,amount\na,1\n", "columns field and value"),
        ("field,value,Value\n", "two columns"),
        ("field,value\n", "no rows"),
        ("field,value,evidence\né,".encode() + b"\xff,b\n", "line 2: not UTF-8"),
        ('field,value,evidence\na,1,"two\nlines"\nb,1,x, y\n', "line 4: has 4 cells"),
        ('field,value,evidence\na,1,"open\nb,2,x\n', "line 2: not valid CSV"),
        ("field,value,evidence\na,1,\n", "line 2: there is no evidence"),
    ],
)
def test_bad_csv(fields, write, content, message):
    ran = fields(write("rows.csv", content))
    assert ran.status == 2 and message in ran.err


def test_an_extracted_object_is_located_in_its_source(fields, examples, write):
    text = (examples / "invoice.txt").read_text("utf-8")
    rows = essence(fields(examples / "invoice.json", "--source", examples / "invoice.txt", "--json"))
    (place,) = next(row for row in rows if row["id"] == "items[0].unit_price")["locations"]
    assert (place["evidenceId"], text[place["start"] : place["end"]]) == ("invoice.txt", "11.50")
    from_windows = write("invoice.txt", "\ufeff" + text.replace("\n", "\r\n"))
    assert essence(fields(examples / "invoice.json", "--source", from_windows, "--json")) == rows


def test_langextract_output(fields, examples):
    rows = fields(examples / "langextract.jsonl", "--json").rows
    assert [(row["field"], row["verifications"][0]["result"], len(row["locations"])) for row in rows] == [
        ("medication", "supported", 1),
        ("medication.dose", "supported", 1),
        ("medication", "not-addressed", 0),
    ]


def test_the_locale_reaches_the_verifiers_that_take_it(fields, write):
    ran = fields(
        write("r.jsonl", [ROW]), "--json", "--locale", "de_DE", "--verifier", "tests.fields.verifiers:Broken"
    )
    assert [each["verifier"]["version"] for each in ran.rows[0]["verifications"]] == ["1.0+de_DE", "2"]


def pdf(*pages, password=None):
    """A PDF whose pages are lists of (x, y, text)."""

    def names(**members):
        return DictionaryObject(
            {NameObject(f"/{k}"): NameObject(v) if isinstance(v, str) else v for k, v in members.items()}
        )

    writer, out = PdfWriter(), io.BytesIO()
    for pieces in pages:
        page, stream = writer.add_blank_page(600, 800), DecodedStreamObject()
        font = names(Type="/Font", Subtype="/Type1", BaseFont="/Helvetica")
        page[NameObject("/Resources")] = names(Font=names(F1=font))
        stream.set_data(
            "".join(f"BT /F1 12 Tf {x} {y} Td ({text}) Tj ET\n" for x, y, text in pieces).encode()
        )
        page.replace_contents(stream)
    if password:
        writer.encrypt(password)
    writer.write(out)
    return out.getvalue()


def test_a_pdf_table_drawn_column_by_column_is_read_row_by_row(write):
    columns = [(50, 700, "Tile"), (50, 680, "Grout"), (300, 700, "3.50"), (300, 680, "8.00")]
    (source,) = read_sources([write("bill.pdf", pdf(columns))])
    assert [line.split() for line in source.excerpt.splitlines()] == [["Tile", "3.50"], ["Grout", "8.00"]]


def test_what_was_typed_into_a_pdf_form_is_read_with_its_label(write):
    writer, out = PdfWriter(io.BytesIO(pdf([(50, 700, "Claim form")]))), io.BytesIO()
    entries = [
        {"/T": TextStringObject("f1"), "/TU": TextStringObject("Amount"), "/V": TextStringObject("52.00")},
        {"/T": TextStringObject("Paid"), "/FT": NameObject("/Btn"), "/V": NameObject("/Yes")},
        {"/T": TextStringObject("Unseen"), "/F": NumberObject(2), "/V": TextStringObject("99")},
        {"/T": TextStringObject("Blank")},
    ]
    for entry in entries:
        members = {"/Subtype": NameObject("/Widget"), **entry}
        writer.add_annotation(0, DictionaryObject({NameObject(key): each for key, each in members.items()}))
    writer.write(out)
    (source,) = read_sources([write("form.pdf", out.getvalue())])
    assert source.excerpt.splitlines() == ["Claim form", "Amount: 52.00", "Paid: Yes"]


def test_several_objects_are_not_checked_against_one_anothers_sources(fields, write):
    sources = ["--source", write("a.txt", "Total 1"), "--source", write("b.txt", "Total 2")]
    ran = fields(write("both.jsonl", [{"total": 1}, {"total": 1}]), *sources, "--json")
    assert ran.status == 2 and "once for each document" in ran.rows[1]["error"]


def test_a_pdf_gives_page_numbers_and_names_pages_without_text(fields, write):
    source = write("bill.pdf", pdf([(50, 700, "Cover")], [], [(50, 700, "Bill"), (50, 680, "Total 52.00")]))
    ran = fields(write("bill.json", '{"total": 52}'), "--source", source)
    assert ran.status == 0 and "bill.pdf, page 3, line 2: Total «52.00»" in ran.out
    assert "no text on page 2" in ran.err


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("scan.pdf", pdf([]), "no text layer"),
        ("locked.pdf", pdf([(1, 1, "x")], password="sample"), "password"),
        ("cut.pdf", b"%PDF-1.7\n1 0", "cannot be read"),
        ("photo.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "text or a PDF"),
        ("blank.txt", "\n", "is empty"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_source_without_text_says_so(fields, write, name, content, message):
    ran = fields(write("bill.json", '{"total": 52}'), "--source", write(name, content), "--json")
    assert (ran.status, ran.out) == (2, "") and message in ran.err and name in ran.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.jsonl"], "missing.jsonl: cannot be read"),
        (["missing.csv"], "missing.csv: cannot be read"),
        (["-", "--source", "missing.txt"], "missing.txt: cannot be read"),
        (["-", "--source", "-"], "not both"),
        (["-", "--json", "--csv"], "choose one"),
        (["a", "b", "--source", "a", "--source", "b"], "once for each document"),
        (["-", "--verifier", "tests.fields.verifiers:Unready"], "no weights"),
    ],
)
def test_bad_usage(fields, arguments, message):
    ran = fields(*arguments, stdin=json.dumps(ROW))
    assert (ran.status, ran.out) == (2, "") and message in ran.err


def test_records_validate_reads_every_wrapping_and_names_each_bad_record(sayso, fields, write):
    (row,) = fields(write("r.jsonl", [ROW]), "--json").rows
    good = row["verifications"][0]
    bad = {**good, "result": "contradicted"}
    clean = [
        row,
        good,
        [good],
        {"candidates": [{"verifications": [good]}]},
        {"line": 3, "error": "no evidence"},
    ]
    ran = sayso("records", "validate", write("good.jsonl", clean))
    assert (ran.status, ran.out) == (0, "4 records: 4 valid, 0 failed validation.\n")

    path = write(
        "bad.jsonl", [good, {**row, "verifications": [good, bad]}, {**good, "verifications": []}, {"a": 1}]
    )
    ran = sayso("records", "validate", path)
    assert ran.status == 2 and f"line 2, verifications[1], {good['id']}: the id does not match" in ran.out
    findings = sayso("records", "validate", path, "--json").rows
    assert [(each["line"], each["valid"]) for each in findings] == [
        (1, True),
        (2, True),
        (2, False),
        (3, False),
        (4, False),
    ]


@pytest.mark.parametrize("content", ["[]", '{"verifications": []}', "{", ""])
def test_records_validate_does_not_pass_a_file_without_records(sayso, write, content):
    ran = sayso("records", "validate", write("none.jsonl", content))
    assert ran.status == 2 and "none.jsonl" in ran.err
