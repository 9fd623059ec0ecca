"""Where a checkpoint's files are: in a folder, in the hub's cache, or still to be downloaded."""

import os
import re
import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from sayso_verifiers.model.cache import file_digest
from sayso_verifiers.model.checkpoint import (
    REQUIRED,
    SAFETENSORS,
    Checkpoint,
    UnusableModelError,
    weight_files,
)

_HUB_NAME = re.compile(r"(\w[\w.-]*/\w[\w.-]*)(?:@(\w[\w.-]*))?")
_COMMIT = re.compile(r"[0-9a-f]{40}")


@dataclass(frozen=True)
class FolderSource:
    path: Path

    @property
    def version(self) -> str:
        patterns = ("*.json", "*.safetensors", "*.onnx*", "onnx/*")
        files = sorted(file for pattern in patterns for file in self.path.glob(pattern) if file.is_file())
        return ";".join(f"{file.name}:{file_digest(file)}" for file in files)

    @property
    def has_checkpoint(self) -> bool:
        """Or a part of one, which must not be taken for an adapter alone."""
        return any((self.path / name).is_file() for name in (*REQUIRED, SAFETENSORS))

    def fetch(self) -> Checkpoint:
        if not self.path.is_dir():
            raise UnusableModelError("it is neither a folder nor a hub name of the form owner/name")
        return Checkpoint.read(self.path)


@dataclass(frozen=True)
class HubSource:
    repo: str
    revision: str

    @cached_property
    def version(self) -> str:
        """The commit. A branch stays at the commit that was downloaded; only a new one asks the hub."""
        if _COMMIT.fullmatch(self.revision):
            return self.revision
        reference = self._cache / "refs" / self.revision
        if reference.is_file():
            return reference.read_text().strip()
        from huggingface_hub import model_info

        try:
            return model_info(self.repo, revision=self.revision, timeout=10).sha or self.revision
        except Exception:
            return self.revision  # `fetch` meets the same failure, and reports it.

    def fetch(self) -> Checkpoint:
        """Touches the network only when a file is missing from the hub's cache."""
        try:
            return Checkpoint.read(self._cache / "snapshots" / self.version)
        except FileNotFoundError:
            return Checkpoint.read(self._download())

    @property
    def _cache(self) -> Path:
        # The layout is documented; the library's own look-up costs a fifth of a second in imports.
        from huggingface_hub.constants import HF_HUB_CACHE

        return Path(HF_HUB_CACHE) / f"models--{self.repo.replace('/', '--')}"

    def _download(self) -> Path:
        from huggingface_hub import hf_hub_download, list_repo_files

        def download(name: str) -> Path:
            return Path(hf_hub_download(self.repo, name, revision=self.revision))

        print(f"Downloading {self.repo} (first use only)", file=sys.stderr)
        try:
            offered = list_repo_files(self.repo, revision=self.revision)
            if missing := [name for name in REQUIRED if name not in offered]:
                raise UnusableModelError(f"it has no {missing[0]}")
            config = download("config.json")
            for name in ["tokenizer.json", *weight_files(config, offered)]:
                download(name)
        except UnusableModelError:
            raise
        except Exception as error:  # The hub's client raises its transport's errors as well as its own.
            raise UnusableModelError(f"the download failed: {error}") from error
        return config.parent


def find_source(name: str) -> FolderSource | HubSource:
    """A folder that exists wins over a hub name that is spelt the same."""
    path = Path(os.path.expanduser(name))
    hub = _HUB_NAME.fullmatch(name)
    if hub and not os.path.isdir(path):
        return HubSource(hub[1], hub[2] or "main")
    return FolderSource(path.absolute())
