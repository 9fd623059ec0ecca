import json
import subprocess

import pytest

from benchmarks import data
from benchmarks.data import repositories


@pytest.fixture(autouse=True)
def no_network(monkeypatch, tmp_path):
    monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "file")
    monkeypatch.setenv("SAYSO_SHARED", str(tmp_path / "shared"))
    monkeypatch.setattr(repositories, "HOST", (tmp_path / "host").as_uri())
    monkeypatch.setattr(repositories, "CACHE", tmp_path / "cache")
    data.available.cache_clear()


@pytest.fixture
def commit(tmp_path):
    """Commits files to a local repository, and gives the hash. Lists and dicts are written as JSON."""

    def commit(name, files):
        folder = tmp_path / "host" / name

        def git(*arguments):
            settings = [
                "-c",
                "user.name=Test",
                "-c",
                "user.email=test@example.com",
                "-c",
                "commit.gpgsign=false",
            ]
            return subprocess.check_output(["git", *settings, *arguments], cwd=folder, text=True).strip()

        for path, content in files.items():
            if path.endswith(".jsonl"):
                content = "".join(json.dumps(row) + "\n" for row in content)
            elif isinstance(content, list | dict):
                content = json.dumps(content)
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(content if isinstance(content, bytes) else content.encode())
        git("init", "--quiet")
        git("config", "uploadpack.allowFilter", "true")
        git("add", ".")
        git("commit", "--quiet", "--message", "Data")
        return git("rev-parse", "HEAD")

    return commit


@pytest.fixture
def publish(commit, monkeypatch):
    """Pins a converter's repository to a local one with these files."""

    def publish(module, constant, files):
        name = getattr(module, constant).name
        monkeypatch.setattr(module, constant, repositories.Repository(name, commit(name, files)))

    return publish
