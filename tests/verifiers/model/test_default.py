"""The default model's files and adapter, with a tiny checkpoint standing in the hub's cache."""

import hashlib
import os
import shutil

import pytest

from sayso.records.errors import VerifierUnavailableError
from sayso_verifiers import versions
from sayso_verifiers.model import ModelChoice, choice
from sayso_verifiers.model.checkpoint import ADAPTER
from sayso_verifiers.model.defaults import ENGLISH
from tests.verifiers.model.checkpoints import TINY_PAIRS, write_tiny_adapter, write_tiny_deberta


@pytest.fixture(autouse=True)
def published(tmp_path, cache, monkeypatch):
    repository = tmp_path / "hub" / f"models--{ENGLISH.source.repo.replace('/', '--')}"
    snapshot = write_tiny_deberta(repository / "snapshots" / ENGLISH.source.revision)
    digests = {name: hashlib.sha256((snapshot / name).read_bytes()).hexdigest() for name in ENGLISH.digests}
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(ENGLISH, "digests", digests)
    monkeypatch.setattr(ENGLISH, "adapter", write_tiny_adapter(tmp_path / "package") / ADAPTER)
    return snapshot


def judged(name=None):
    return ModelChoice(name and str(name), precision="float32").load().judge(TINY_PAIRS)


def test_the_default_and_a_copy_of_it_get_our_adapter_and_other_weights_do_not(published, tmp_path):
    assert all(judgement.remark > 0 for judgement in judged())
    assert judged(shutil.copytree(published, tmp_path / "copy")) == judged()
    assert all(judgement.remark == 0 for judgement in judged(write_tiny_deberta(tmp_path / "other", seed=1)))


def test_a_folder_with_only_an_adapter_is_the_default_with_that_adapter(published, tmp_path):
    alone = write_tiny_adapter(tmp_path / "alone", seed=1)
    whole = write_tiny_adapter(shutil.copytree(published, tmp_path / "whole"), seed=1)
    assert judged(alone) == judged(whole) != judged()


def test_a_folder_that_has_lost_its_config_is_not_taken_for_the_default(adapted):
    (adapted / "config.json").unlink()
    with pytest.raises(VerifierUnavailableError, match=r"no config\.json"):
        judged(adapted)


@pytest.mark.parametrize("name", ENGLISH.digests)
def test_a_changed_file_of_the_default_is_refused_by_name(published, tmp_path, name):
    with (published / name).open("ab") as file:
        file.write(b" ")
    for model in (None, write_tiny_adapter(tmp_path / "alone")):
        with pytest.raises(VerifierUnavailableError, match=f"{name} is not the file that was published"):
            judged(model)


def test_a_fingerprint_ignores_where_files_are_and_when_they_were_written(adapted, tmp_path):
    first = ModelChoice(str(adapted)).fingerprint
    copy = shutil.copytree(adapted, tmp_path / "copy")
    for file in copy.iterdir():
        os.utime(file, (1, 1))
    assert ModelChoice(str(copy)).fingerprint == first


def test_a_fingerprint_follows_weights_adapter_revision_and_precision(tmp_path):
    def of(name=None, **options):
        return ModelChoice(name and str(name), **options).fingerprint

    own = tmp_path / "own"
    seen = [of(), of(precision="float32"), of(f"{ENGLISH.source.repo}@{'a' * 40}")]
    seen += [of(write_tiny_deberta(own, seed=seed)) for seed in (1, 2)]
    seen += [of(write_tiny_adapter(own, seed=seed)) for seed in (1, 2)]
    write_tiny_adapter(ENGLISH.adapter.parent, seed=3)
    assert len({*seen, of()}) == 8


def test_a_fingerprint_follows_the_code_of_the_graph_but_not_its_line_endings(tmp_path, monkeypatch):
    root = tmp_path / "source"
    code = shutil.copytree(versions._ROOT / "model", root / "model") / "deberta.py"
    first = ModelChoice().fingerprint
    monkeypatch.setattr(versions, "_ROOT", root)
    monkeypatch.setattr(choice, "source_digest", versions.source_digest.__wrapped__)
    code.write_bytes(code.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"))
    assert ModelChoice().fingerprint == first
    code.write_bytes(code.read_bytes().replace(b"Gelu", b"Relu"))
    assert ModelChoice().fingerprint != first


def test_the_second_model_takes_only_an_adapter_of_its_own_name(folder, monkeypatch):
    monkeypatch.setenv("SAYSO_MULTILINGUAL_MODEL", str(write_tiny_adapter(folder)))
    assert not ModelChoice(multilingual=True).load().is_adapted
    (folder / ADAPTER).rename(folder / "multilingual.safetensors")
    assert ModelChoice(multilingual=True).load().is_adapted
