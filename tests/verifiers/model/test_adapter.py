"""With an adapter, claims share one reading of their premise."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple

import numpy as np
import pytest

from sayso.records.errors import InputError, VerifierUnavailableError
from sayso_verifiers.model import ModelChoice, Pair
from sayso_verifiers.model.adapter import Adapter
from sayso_verifiers.model.checkpoint import ADAPTER
from sayso_verifiers.model.marks import Mark
from sayso_verifiers.model.session import Session
from sayso_verifiers.model.tokens import TextEncoder

CAT, FOX = "the cat sat on the mat", "the quick brown fox ran " * 3
PAIRS = [
    Pair(CAT, "a cat sat"),
    Pair(FOX, "it ran off", "a fox is quick", (Mark.ABSENT, Mark.SHOWN)),
    Pair(CAT, "a cat sat", "no dog did"),
    Pair("", "b"),
    Pair(CAT, "x" * 101),  # Longer than a usual claim, and as long as this premise allows.
    Pair("a" * 122, "b"),
    Pair(FOX, ""),
]


def load(folder, precision="float32"):
    return ModelChoice(str(folder), precision=precision).load()


def shares(judgements):
    return np.array([astuple(judgement) for judgement in judgements])


def test_the_graph_gives_what_the_network_that_trains_gives(adapted, monkeypatch):
    pytest.importorskip("torch")
    from sayso_verifiers.tuning import network

    monkeypatch.setattr(network, "_has_bfloat16", lambda device: False)
    checkpoint = ModelChoice(str(adapted)).checkpoint()
    trained, encoder = (
        network.Network(checkpoint, Adapter.read(checkpoint.adapter)),
        TextEncoder(checkpoint.tokenizer),
    )
    model = load(adapted)
    for premise in dict.fromkeys(pair.premise for pair in PAIRS):
        pairs = [pair for pair in PAIRS if pair.premise == premise]
        claims = [list(encoder.encode_pair(pair.notes, pair.hypothesis).ids) for pair in pairs]
        marks = [
            encoder.spread(pair.marks, pair.hypothesis, len(ids))
            for pair, ids in zip(pairs, claims, strict=True)
        ]
        logits, _ = trained.read(list(encoder.encode(premise).ids), claims, marks)
        expected = logits.softmax(-1).detach().cpu().numpy()
        assert shares(model.judge(pairs)) == pytest.approx(expected, abs=1e-5)


def test_each_token_has_the_mark_of_its_word_and_context_has_none(adapted):
    encoder = TextEncoder(ModelChoice(str(adapted)).checkpoint().tokenizer)
    length = len(encoder.encode_pair("no", "it ran up"))
    marks = encoder.spread((Mark.ABSENT, Mark.SHOWN), "it ran up", length)
    assert marks == [Mark.CONTEXT] * 8 + [Mark.ABSENT] * 4 + [Mark.SHOWN] * 3 + [Mark.PLAIN]


def test_premise_notes_hypothesis_and_marks_all_count(adapted):
    changed = [Pair(CAT, "a", "b"), Pair(FOX, "a", "b"), Pair(CAT, "c", "b"), Pair(CAT, "a", "c")]
    changed.append(Pair(CAT, "a", "b", (Mark.ABSENT,)))
    first, *others = shares(load(adapted).judge(changed))
    assert all(np.abs(other - first).max() > 1e-3 for other in others)


@pytest.mark.parametrize("precision", ["int8", "float32"])
def test_a_result_does_not_depend_on_batch_order_thread_or_load(adapted, precision):
    model = load(adapted, precision)
    alone = [model.judge([pair])[0] for pair in PAIRS]
    assert model.judge(PAIRS[::-1]) == alone[::-1]
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(model.judge, [PAIRS] * 3)) == [alone] * 3
    assert load(adapted, precision).judge(PAIRS * 2) == alone * 2


def test_eight_bits_stay_near_float32(adapted):
    eight, exact = (shares(load(adapted, precision).judge(PAIRS)) for precision in ("int8", "float32"))
    assert 0 < np.abs(eight - exact).max() < 0.05


def test_a_premise_is_read_once_for_all_its_claims(adapted, monkeypatch):
    read, remember = [], Session.remember
    monkeypatch.setattr(Session, "remember", lambda *given: read.append(given) or remember(*given))
    load(adapted).judge([(premise, claim) for claim in "abcd" for premise in (CAT, FOX)])
    assert len(read) == 2


def test_notes_count_towards_the_length_of_a_pair(adapted):
    with pytest.raises(InputError, match="pair 1 has 127 tokens"):
        load(adapted).judge([Pair("a" * 122, "b", "c")])


@pytest.mark.parametrize(
    "change",
    [
        lambda tensors: {name.replace("layer.2", "layer.9"): each for name, each in tensors.items()},
        lambda tensors: {name: each for name, each in tensors.items() if "classifier" not in name},
        lambda tensors: {name: each for name, each in tensors.items() if name != "pooler.dense.up"},
        lambda tensors: tensors | {"pooler.dense.up": tensors["pooler.dense.up"][:1]},
    ],
    ids=["another depth", "no head", "half a layer", "another width"],
)
def test_an_adapter_that_does_not_fit_is_refused_and_never_half_applied(adapted, change):
    Adapter(change(Adapter.read(adapted / ADAPTER).tensors)).write(adapted / ADAPTER)
    with pytest.raises(VerifierUnavailableError, match=f"its {ADAPTER} does not fit"):
        load(adapted)


def test_a_damaged_adapter_is_named(adapted):
    (adapted / ADAPTER).write_text("cut short")
    with pytest.raises(VerifierUnavailableError, match=f"its {ADAPTER} cannot be read"):
        load(adapted)


def test_in_text_without_spaces_each_token_gets_the_mark_of_its_own_letters(folder):
    encoder = TextEncoder(folder / "tokenizer.json")
    length = len(encoder.encode_pair("", "x 是ab的"))
    spread = encoder.spread([Mark.ABSENT, Mark.SHOWN, Mark.DENIED], "x 是ab的", length)
    assert spread[-5:] == [Mark.ABSENT, Mark.SHOWN, Mark.SHOWN, Mark.DENIED, Mark.PLAIN]
    assert set(spread[:-6]) == {Mark.CONTEXT}
