import shutil
import subprocess
import sys

import pytest

from sayso.records.errors import VerifierUnavailableError
from sayso_verifiers.model import ModelChoice
from sayso_verifiers.model.cache import cached_folder
from tests.verifiers.model.checkpoints import TINY_PAIRS

DAMAGE = {
    "cut": lambda file: file.write_bytes(file.read_bytes()[:50]),
    "zeroed": lambda file: file.write_bytes(bytes(file.stat().st_size)),
    "deleted": lambda file: file.unlink(),
}
SLOW_BUILD = """
import time
from sayso_verifiers.model.cache import cached_folder

def build(folder):
    print("built")
    (folder / "file").write_text("half")
    time.sleep(0.3)
    (folder / "file").write_text("whole")

print((cached_folder("key", build) / "file").read_text())
"""


def never(folder):
    pytest.fail("built again")


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("name", ["model.onnx", "model.data", "manifest.json"])
def test_a_damaged_graph_is_rebuilt(folder, cache, name, damage):
    choice = ModelChoice(str(folder), precision="float32")
    expected = choice.load().judge(TINY_PAIRS)
    DAMAGE[damage](cache / "graphs" / choice.fingerprint / name)
    assert choice.load().judge(TINY_PAIRS) == expected


def test_a_copied_cache_is_used_as_it_is(cache, tmp_path, monkeypatch):
    cached_folder("key", lambda folder: (folder / "file").write_text("whole"))
    shutil.copytree(cache, tmp_path / "copy", copy_function=shutil.copyfile)
    monkeypatch.setenv("SAYSO_CACHE_DIR", str(tmp_path / "copy"))
    assert (cached_folder("key", never) / "file").read_text() == "whole"


def test_processes_that_start_together_build_once(cache):
    runs = [subprocess.Popen([sys.executable, "-c", SLOW_BUILD], stdout=subprocess.PIPE) for _ in range(2)]
    assert sorted(run.communicate()[0].split() for run in runs) == [[b"built", b"whole"], [b"whole"]]


def test_an_interrupted_build_leaves_nothing(cache):
    def interrupted(folder):
        (folder / "file").write_text("half")
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cached_folder("key", interrupted)
    assert not list(cache.rglob("file"))


def test_a_cache_that_cannot_be_written_says_how_to_move_it(folder, cache):
    cache.write_text("a file, not a folder")
    with pytest.raises(VerifierUnavailableError, match="SAYSO_CACHE_DIR"):
        ModelChoice(str(folder)).load()
