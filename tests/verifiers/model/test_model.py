from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

from sayso.records.errors import InputError
from sayso_verifiers.model import ModelChoice, int8
from sayso_verifiers.model.tokens import TextEncoder
from tests.verifiers.model.checkpoints import TINY_PAIRS


def judged(folder, precision=None):
    return np.array(
        [astuple(one) for one in ModelChoice(str(folder), precision=precision).load().judge(TINY_PAIRS)]
    )


@pytest.mark.parametrize("precision", ["int8", "float32"])
def test_a_result_does_not_depend_on_batch_order_thread_or_load(folder, precision):
    model = ModelChoice(str(folder), precision=precision).load()
    alone = [model.judge([pair])[0] for pair in TINY_PAIRS]
    assert model.judge(TINY_PAIRS[::-1]) == alone[::-1]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(model.judge, [TINY_PAIRS] * 8)) == [alone] * 8
    assert ModelChoice(str(folder), precision=precision).load().judge(TINY_PAIRS) == alone


def test_a_pair_that_is_one_token_too_long_raises_though_the_tokenizer_asks_to_cut(folder):
    model = ModelChoice(str(folder)).load()
    premise = "a" * (model.max_tokens - 3)
    assert model.count_tokens(premise) + model.count_tokens("b") == model.max_tokens == 125
    assert len(model.judge([(premise, "b")])) == 1
    with pytest.raises(InputError, match="pair 2 has 126 tokens"):
        model.judge([("a", "b"), (premise, "bb")])


def test_empty_and_broken_text_is_judged(folder):
    model = ModelChoice(str(folder)).load()
    assert model.judge([]) == []
    for judgement in model.judge([("", ""), ("half \ud83d", "nul \x00")]):
        assert sum(astuple(judgement)) == pytest.approx(1)


@pytest.mark.parametrize("text", ["a [SEP] b", "[CLS][PAD][SEP]", "a ［SEP］ b"])
def test_control_tokens_in_text_stay_text(folder, text):
    ids = TextEncoder(folder / "tokenizer.json").encode_pair(text, text).ids
    assert [token for token in ids if token < 3] == [1, 2, 2]


def test_eight_bits_are_the_default_and_stay_near_float32(folder):
    assert 0 < np.abs(judged(folder) - judged(folder, "float32")).max() < 0.05


def test_a_model_that_eight_bits_would_change_stays_in_float32(folder, monkeypatch):
    monkeypatch.setattr(int8, "_LEVELS", 1)
    assert (judged(folder) == judged(folder, "float32")).all()


def test_the_kernel_for_processors_that_saturate_gives_the_same_results(folder, monkeypatch):
    expected = judged(folder)
    monkeypatch.setattr("sayso_verifiers.model.session.saturates", lambda probe: True)
    assert judged(folder) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("kind", ["float16", "bfloat16"])
def test_half_precision_weights_are_read(folder, kind):
    expected = judged(folder, "float32")
    file = folder / "model.safetensors"
    save_file({name: tensor.astype(kind) for name, tensor in load_file(file).items()}, file)
    assert judged(folder, "float32") == pytest.approx(expected, abs=0.03)


def test_an_output_that_is_not_a_number_raises(folder):
    file = folder / "model.safetensors"
    save_file(load_file(file) | {"classifier.bias": np.full(3, np.nan, np.float32)}, file)
    with pytest.raises(ArithmeticError):
        judged(folder, "float32")
