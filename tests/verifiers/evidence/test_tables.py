import pytest

from sayso_verifiers.evidence import tables
from tests.verifiers.evidence.texts import whole


@pytest.mark.parametrize(
    "text",
    [
        "| kiln | peak |\n|---|---|\n| North | 1220 |\n| South | 1060 |",
        "+------+------+\n| kiln | peak |\n+------+------+\n| North | 1220 |\n| South | 1060 |\n+------+",
        " kiln  | peak\n-------+-----\n North | 1220\n South | 1060",
        "│ kiln │ peak │\n├──────┼──────┤\n│ North │ 1220 │\n│ South │ 1060 │",
        "kiln\tpeak\nNorth\t1220\nSouth\t1060",
        "kiln    peak\nNorth   1220\nSouth   1060",
        'kiln,peak\r\n"North",1220\r\nSouth,1060\r\n',
    ],
)
def test_each_cell_is_given_its_header(text):
    assert whole(text) == "2 items [{kiln: North, peak: 1220} {kiln: South, peak: 1060}]"


@pytest.mark.parametrize(
    "text",
    [
        "North,1220\nSouth,1060\nWest,990",
        "red,green,blue\ncyan,pink,grey",
        "Well, yes, it is\nSo, 3, or 4",
        "name,name,age\na,b,3",
        "INFO  started  ok\nINFO  job 2  ok\nINFO  job 3  ok",
        "NAME   STATE   AGE\nweb    4d",
    ],
)
def test_lines_with_no_sure_header_stay_lines(text):
    assert (
        whole(text)
        == text.replace("\n", "; ").replace("    ", " ").replace("   ", " ").replace("  ", " ") + "."
    )


def test_a_row_that_does_not_fit_ends_the_table_and_is_kept():
    written = whole("NAME   STATE   AGE\nweb    up      4d\ndb             9d")
    assert written == "[{NAME: web, STATE: up, AGE: 4d}]; db 9d."


def test_a_header_that_is_printed_again_starts_another_table():
    page = "NAME   AGE\n" + "".join(f"pod{number}   {number}\n" for number in range(20))
    assert whole(page * 2).count("20 items [") == 2


def test_a_long_text_with_no_header_is_not_read_once_for_each_line(monkeypatch):
    read, cells = [], tables._cells
    monkeypatch.setattr(tables, "_cells", lambda split, line: read.append(line) or cells(split, line))
    whole("red,green,blue\n" * 400)
    assert len(read) < 400 * 20


def test_keys_over_names_are_a_header():
    text = "name,boss,site\nAda,Bo,York\nCy,Bo,Hull\nDi,Ed,York"
    assert whole(text).startswith("3 items [{name: Ada, boss: Bo, site: York}")
