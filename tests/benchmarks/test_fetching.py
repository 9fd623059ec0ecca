import json
import shutil
import subprocess

import pytest

from benchmarks import data
from benchmarks.data import claims, samples
from benchmarks.data.repositories import FetchFailed, Repository

FILE = "data/entailment_retrieval/claim/dev.jsonl"
SOURCE = [
    {"meta": {"id": f"dev{n}"}, "claim": f"Claim {n}.", "evidence": ["One.", "Two."], "label": label}
    for n, label in enumerate(["supported", "not_supported", "partially_supported"])
]
ROWS = [
    {"id": "wice-dev2", "claim": "Claim 2.", "evidence": ["One.\nTwo."], "label": "unsupported"},
    {"id": "wice-dev0", "claim": "Claim 0.", "evidence": ["One.\nTwo."], "label": "supported"},
]


@pytest.fixture(autouse=True)
def sample(monkeypatch, tmp_path):
    monkeypatch.setattr(samples, "FOLDER", tmp_path)
    samples.write("data/wice", ROWS)


@pytest.mark.parametrize("digits", [40, 7])
def test_only_the_wanted_paths_come_as_they_were_at_the_pinned_commit(commit, digits):
    pinned = commit("a/b", {"data/one.txt": "first\r\n", "other/data/one.txt": "no", "large.bin": "no need"})
    commit("a/b", {"data/one.txt": "second"})
    folder = Repository("a/b", pinned[:digits]).fetch("data/*.txt")
    assert (folder / "data/one.txt").read_bytes() == b"first\r\n"
    assert sorted(each.name for each in folder.iterdir()) == [".git", "data"]
    listed = subprocess.check_output(["git", "rev-list", "--objects", "--missing=print", "HEAD"], cwd=folder)
    assert listed.count(b"?") == 2


@pytest.mark.parametrize("digits", [40, 7])
def test_a_commit_that_is_not_there_is_named(commit, digits):
    commit("a/b", {"file": "text"})
    with pytest.raises(FetchFailed, match="a/b at 1111111"):
        Repository("a/b", "1" * digits).fetch("file")


def test_a_set_is_fetched_once_as_its_sample_in_order(publish, tmp_path):
    publish(claims, "WICE", {FILE: SOURCE})
    assert data.rows("data/wice") == ROWS
    shutil.rmtree(tmp_path / "host")
    assert data.rows("data/wice") == ROWS


def test_a_changed_sample_is_not_served_from_the_cache(publish):
    publish(claims, "WICE", {FILE: SOURCE})
    data.rows("data/wice")
    samples.write("data/wice", ROWS[:1])
    assert data.rows("data/wice") == ROWS[:1]


@pytest.mark.parametrize("name", ["data/wice", "training/quintd"])
def test_a_shared_file_is_read_without_fetching(tmp_path, name):
    file, row = tmp_path / "shared" / f"{name}.jsonl", {"id": "a", "claim": "One\u2028line"}
    file.parent.mkdir(parents=True)
    file.write_text(json.dumps(row, ensure_ascii=False) + "\n", encoding="utf-8")
    assert data.rows(name) == [row]
    assert not (tmp_path / "cache").exists()


@pytest.mark.parametrize(
    ("files", "why"),
    [
        ({FILE: [{**row, "claim": row["claim"] + " "} for row in SOURCE]}, "differ"),
        ({FILE: SOURCE[:2]}, "wice-dev2"),
        ({"moved.jsonl": SOURCE}, "FileNotFoundError"),
    ],
)
def test_a_set_that_does_not_come_out_the_same_is_refused_and_not_kept(publish, tmp_path, files, why):
    publish(claims, "WICE", files)
    with pytest.raises(data.Unavailable, match=f"data/wice is unavailable: .*{why}"):
        data.rows("data/wice")
    assert not (tmp_path / "cache" / "data").exists()


def test_a_failed_fetch_can_be_tried_again(publish, tmp_path):
    publish(claims, "WICE", {FILE: SOURCE})
    (tmp_path / "host").rename(tmp_path / "away")
    with pytest.raises(data.Unavailable, match="could not fetch ryokamoi/wice"):
        data.rows("data/wice")
    (tmp_path / "away").rename(tmp_path / "host")
    assert data.rows("data/wice") == ROWS


def test_a_missing_git_is_named(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(data.Unavailable, match="git is not installed"):
        data.rows("data/wice")


def test_a_misspelt_name_is_not_just_left_out():
    with pytest.raises(ValueError, match="No data set is named data/wise"):
        data.available("data/wise")


def test_training_goes_on_without_a_set_and_says_so_once(capsys):
    from training import scored_sets, sources

    assert list(sources.public("training/quintd")) == scored_sets.turns("training/quintd", None) == []
    [line] = capsys.readouterr().out.splitlines()
    assert line.startswith("Left out: training/quintd is unavailable: disputed sentences")


def test_accuracy_gives_no_mean_over_fewer_sets(capsys):
    from benchmarks import accuracy, common
    from training.score import Figures, Result
    from training.scored_sets import Turn

    figures = Figures([Result(Turn(None, is_true, "", ""), "PASS", 1.0) for is_true in (True, False)])
    accuracy.compare(common.Targets(), {"data/wice": figures, "cases/answers": figures})
    printed = capsys.readouterr().out
    assert "No means" in printed
    assert "mean balanced accuracy" not in printed
