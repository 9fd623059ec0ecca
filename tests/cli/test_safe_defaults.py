import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.cli.test_store import LITERAL, sayso
from tests.store.samples import answer_row

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    "command", [("check", "--output"), ("check", "--html"), ("eval", "--mistakes")], ids=" ".join
)
def test_a_file_that_holds_evidence_is_private_whether_new_or_written_over(tmp_path, request, command):
    usual = os.umask(0o022)
    request.addfinalizer(lambda: os.umask(usual))
    rows = [{**answer_row(), "label": "unsupported"}]
    for _ in ("new", "written over"):
        assert sayso(*command, tmp_path / "out", "-", *LITERAL, rows=rows).exit_code == 0
        assert {each.stat().st_mode & 0o777 for each in tmp_path.iterdir()} == {0o600}
        (tmp_path / "out").chmod(0o644)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full to stand for a full disk")
def test_a_full_disk_gets_one_line_and_status_2():
    command = [sys.executable, "-m", "sayso", "check", "examples/transcript.json", "--json", *LITERAL]
    with open("/dev/full", "w") as full:
        done = subprocess.run(command, cwd=ROOT, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2
    assert done.stderr == "sayso: the output cannot be written, and is incomplete: No space left on device\n"


def test_nothing_says_to_install_sayso_by_its_bare_name():
    by_name = re.compile(r"""(install|add) +['"`]?sayso(?![\w/-])|sayso\[[^\]]+\](?! *@)""")
    files = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("src/**/*.py")]
    assert [each.name for each in files if by_name.search(each.read_text("utf-8"))] == []
