import subprocess
import sys

import pytest

from sayso.cli.html import html_file
from sayso.records import InputError
from tests.cli.test_store import LITERAL, sayso
from tests.store.samples import answer_row, checked


def test_no_path_is_no_file():
    with html_file(None) as out:
        assert out is None


def test_each_report_is_on_disk_as_soon_as_it_is_added(tmp_path):
    path = tmp_path / "out.html"
    with html_file(path) as out:
        out.add_report(*checked("earlier"))
    with html_file(path) as out:
        out.add_report(*checked("first \x1b\u202e"))
        assert "first \\x1b\\u202e" in path.read_text()
        out.add_report(*checked("second"))
    text = path.read_text()
    assert text.startswith("<!doctype html>") and text.endswith("</html>") and "2 answers" in text


@pytest.mark.parametrize("name", ["absent/out.html", "."])
def test_an_unwritable_path_fails_before_any_work(tmp_path, name):
    with pytest.raises(InputError, match="cannot be written"), html_file(tmp_path / name):
        pytest.fail("the work began")


@pytest.mark.parametrize(
    ("name", "text"), [("chat.json", "{}"), ("index.html", "<!doctype html><title>Shop</title>")]
)
def test_a_file_that_sayso_did_not_write_is_not_replaced(tmp_path, name, text):
    (path := tmp_path / name).write_text(text)
    with pytest.raises(InputError, match="did not write it"), html_file(path):
        pass
    assert path.read_text() == text


def test_a_failure_loses_no_earlier_file_and_marks_an_unfinished_one(tmp_path):
    earlier = "<!doctype html><title>Checked answers · Sayso</title>".encode()
    (tmp_path / "old.html").write_bytes(earlier)
    for name, reports in (("old.html", []), ("new.html", []), ("part", [checked()])):
        with pytest.raises(KeyboardInterrupt), html_file(tmp_path / name) as out:
            for each in reports:
                out.add_report(*each)
            raise KeyboardInterrupt
    assert (tmp_path / "old.html").read_bytes() == earlier and not (tmp_path / "new.html").exists()
    assert "stopped early" in (tmp_path / "part").read_text()
    with html_file(tmp_path / "part"):
        pass
    assert "0 answers" in (tmp_path / "part").read_text()


def test_the_flag_writes_the_file(tmp_path):
    rows = [answer_row("good"), answer_row("wrong", evidence="It is lost.")]
    assert sayso("check", "-", "--html", tmp_path / "out.html", *LITERAL, rows=rows).exit_code == 1
    text = (tmp_path / "out.html").read_text()
    assert "1 passed" in text and "1 rejected" in text and "It is lost." in text


@pytest.mark.parametrize("good", [[], [answer_row()]])
def test_rows_that_could_not_be_read_are_named(tmp_path, good):
    rows = [{"claim": 4}, *good, {"claim": 5}]
    assert sayso("check", "-", "--html", tmp_path / "out.html", *LITERAL, rows=rows).exit_code == 2
    text = (tmp_path / "out.html").read_text()
    assert "2 rows could not be read" in text and f"line {len(rows)}" in text


def test_it_loads_no_web_framework_and_no_database_library(tmp_path):
    code = (
        "import sys; from sayso.cli.html import html_file\n"
        "with html_file(sys.argv[1]): pass\n"
        "assert not {'fastapi', 'starlette', 'sqlalchemy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code, tmp_path / "out.html"], check=True)
