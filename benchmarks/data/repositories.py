"""Fetches some paths of a public repository at a pinned commit, with git."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

HOST = "https://github.com"
CACHE = Path(__file__).resolve().parents[2] / "build" / "data"


class FetchFailed(Exception):
    pass


@dataclass(frozen=True)
class Repository:
    name: str
    commit: str

    def fetch(self, *paths: str) -> Path:
        """A folder that holds these paths, which may have wildcards, and no others."""
        folder = CACHE / "repositories" / f"{self.name.replace('/', '-')}-{self.commit[:12]}"
        folder.mkdir(parents=True, exist_ok=True)
        # A server gives a commit only by its whole hash. A shortened one is looked up in the history.
        wanted = (
            ["--depth=1", "origin", self.commit]
            if len(self.commit) == 40
            else ["origin", "+refs/heads/*:refs/remotes/origin/*"]
        )
        self._git(folder, "init")
        self._git(folder, "config", "remote.origin.url", f"{HOST}/{self.name}")
        self._git(folder, "config", "core.autocrlf", "false")
        self._git(folder, "fetch", "--filter=blob:none", "--no-tags", *wanted)
        patterns = "".join(f"/{path}\n" for path in dict.fromkeys(paths))
        self._git(folder, "sparse-checkout", "set", "--no-cone", "--stdin", given=patterns)
        self._git(folder, "checkout", "--force", "--detach", f"{self.commit}^{{commit}}")
        return folder

    def file(self, path: str) -> Path:
        return self.fetch(path) / path

    def _git(self, folder: Path, *arguments: str, given: str = "") -> None:
        failed = f"could not fetch {self.name} at {self.commit[:12]}"
        # For a repository that is gone, git would ask for a password.
        environment = {**os.environ, "GIT_TERMINAL_PROMPT": "0"}
        try:
            done = subprocess.run(
                ["git", *arguments], cwd=folder, env=environment, input=given, capture_output=True, text=True
            )
        except FileNotFoundError as error:
            raise FetchFailed(f"{failed}: git is not installed") from error
        if done.returncode:
            raise FetchFailed(f"{failed}: {' '.join(done.stderr.split())}")
