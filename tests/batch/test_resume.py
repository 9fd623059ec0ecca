import json
import signal

import pytest

from sayso.store import Store
from tests.batch.commands import FATAL, findings, sayso, sayso_process, write_batch


def stored_ids(location, command):
    with Store(location) as store:
        if command == "check":
            return [each.id for each in reversed(store.reports().items)]
        return [found.id for each in store.fields() for found in store.field(each.key).field.candidates]


@pytest.fixture
def stopped(tmp_path):
    """A batch whose output ends in the middle of its eleventh line."""
    rows, output = write_batch(tmp_path, "check", 15), tmp_path / "out.jsonl"
    sayso("check", rows, "-o", output)
    for path, whole in ((output, 10), (tmp_path / "out.jsonl.resume", 12)):
        lines = path.read_bytes().splitlines(keepends=True)
        path.write_bytes(b"".join(lines[:whole]) + lines[whole][:9])
    return rows, output


@pytest.mark.parametrize(
    ("command", "stop", "status"),
    [("check", "SIGINT", 130), ("check", "SIGKILL", -signal.SIGKILL), ("fields", "SIGKILL", -signal.SIGKILL)],
)
def test_a_stopped_batch_goes_on_with_no_row_lost_or_repeated(tmp_path, command, stop, status):
    rows, output, store = write_batch(tmp_path, command), tmp_path / "out.jsonl", tmp_path / "kept.db"
    arguments = (command, rows, "-o", output, "--store", store)
    first = sayso_process(*arguments, STOP_WITH=stop)
    before = output.read_text()
    assert (first.returncode, len(before.splitlines())) == (status, FATAL)
    assert ("--resume" in first.stderr) == (stop == "SIGINT")

    resumed, whole = sayso(*arguments, "--resume"), sayso(command, rows, "--json")
    assert output.read_text().startswith(before)
    assert findings(output.read_text()) == findings(whole.stdout)
    assert stored_ids(store, command) == [f"r{number}" for number in range(40) if number != 7]
    *summary, last = resumed.stdout.splitlines()
    assert summary == whole.stderr.splitlines()[1:]
    assert last == f"40 lines in {output}, {FATAL} of them from before"
    assert resumed.exit_code == whole.exit_code == 2


def test_a_half_written_line_is_done_again(stopped):
    rows, output = stopped
    assert "10 of them from before" in sayso("check", rows, "-o", output, "--resume").stdout
    assert findings(output.read_text()) == findings(sayso("check", rows, "--json").stdout)


def test_resuming_a_finished_batch_checks_only_rows_added_since(tmp_path):
    output = tmp_path / "out.jsonl"
    sayso("check", write_batch(tmp_path, "check", 10), "-o", output)
    before = output.read_text()
    sayso("check", write_batch(tmp_path, "check", 12), "-o", output, "--resume")
    added = output.read_text().removeprefix(before)
    assert [json.loads(line)["id"] for line in added.splitlines()] == ["r10", "r11"]


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (None, [], "holds an unfinished batch: add --resume"),
        (None, ["--resume", "--turns", "all"], '--turns was "last" and is now "all"'),
        (0, ["--resume"], "line 3 is not the row that its line 3 answers"),
        (1, ["--resume"], "its line 3 has changed"),
    ],
)
def test_results_are_never_mixed_or_overwritten(stopped, change, options, message):
    rows, output = stopped
    if change is not None:
        stopped[change].write_text(stopped[change].read_text().replace("Order 2 ", "Order 20 "))
    before = output.read_bytes()
    result = sayso("check", rows, "-o", output, *options)
    assert (result.exit_code, message in result.stderr, output.read_bytes()) == (2, True, before)


def test_an_output_never_replaces_an_input_or_another_file(tmp_path):
    rows, notes = write_batch(tmp_path, "check"), tmp_path / "notes.txt"
    notes.write_text("mine")
    assert "both an input and the output" in sayso("check", rows, "-o", rows).stderr
    assert "is not a batch's output" in sayso("check", rows, "-o", notes).stderr
    assert "writes plain JSON Lines" in sayso("check", rows, "-o", tmp_path / "out.csv").stderr
    assert (notes.read_text(), len(rows.read_text().splitlines())) == ("mine", 40)


def test_an_output_inside_the_input_folder_is_not_read(tmp_path):
    write_batch(tmp_path, "check", 10)
    for _ in range(2):
        assert "10 lines in" in sayso("check", tmp_path, "-o", tmp_path / "z.jsonl").stdout
