"""No evidence and no claim makes reading, picking, checking or writing raise."""

import json
import random
from itertools import cycle

import pytest

from sayso.gate.port import Claim, ClaimRequest, Evidence
from sayso_verifiers.local.judging import Judge
from sayso_verifiers.local.routing import Router
from sayso_verifiers.model import Judgement
from sayso_verifiers.rules import RulesVerifier
from tests.runs import case_of
from tests.verifiers.evidence.texts import MARKS, phrase, text
from tests.verifiers.local.fake_model import FakeModel

CLAIMS = [
    "The highest total is 1e300% over 0 days.",
    "There are 3 rows, worth -$0.00 on 9999-12-31 at 24:00.",
    f"Half \ud83d of {'9' * 400} is \x00 NaN.",
    "Total: 7",
]
ODD = {
    "blank": " \n",
    "deep lists": "[" * 20_000 + "]" * 20_000,
    "deep records": '{"total":' * 900 + "7" + "}" * 900,
    "deep literal": "[" * 150 + "'total'" + "]" * 150,
    "deep indents": "".join(" " * depth + f"total {depth}\n" for depth in range(300)),
    "lone surrogates": '{"total \ud83d": "\\ud83d 7", "a": "[\'\udc00\']"}',
    "huge numbers": "\n".join(f'{{"total": {n}}}' for n in ("9" * 6000, "1e999999999", "1e300", "1e-300")),
    "huge literal": f"[0x{'f' * 6000}, 'total']",
    "not numbers": '[{"total": NaN}, {"total": -Infinity}, {"total": -0.0}, {"total": 0}]',
    "nul": "a\x00,total\n\x00,7\n\x00,8\n",
    "one long word": "total" * 20_000,
    "one long line": "total: 7; " * 5_000,
    "open quotes": "['" + "\\'" * 50_000 + "]",
    "a long key": json.dumps({"111," * 25_000 + "1111": 7, "total": 7}),
    "bare numbers": json.dumps(list(range(100_000, 130_000))),
    "bare numbers as text": " ".join(map(str, range(10**9, 10**9 + 20_000))),
}


def assert_answered(results, texts):
    evidence = tuple(
        Evidence(f"e{at}", "invocation", each, "get", each[:99]) for at, each in enumerate(results)
    )
    claims = tuple(Claim(str(at), each, tuple(item.id for item in evidence)) for at, each in enumerate(texts))
    request, rules = ClaimRequest(texts[0], claims, evidence), RulesVerifier()
    judgements = cycle([Judgement(1, 0), Judgement(0, 0, 1), Judgement(0, 0, 1)])
    judge = Judge(FakeModel(lambda pair: next(judgements)), 0.5, False)
    router = Router(rules, judge, lambda: judge)
    for replies in (rules.check_claims(request)["claim_checks"], router.check(request)):
        assert [reply["claim_id"] for reply in replies] == [claim.id for claim in claims]
        json.dumps(replies, allow_nan=False)


@pytest.mark.parametrize("name", ODD)
def test_odd_evidence(name):
    assert_answered([ODD[name]], CLAIMS)


def test_random_evidence_and_claims():
    chance = random.Random(0)
    for _ in range(20):
        assert_answered(
            [text(chance), text(chance)], [phrase(chance, 8, [*MARKS, "most", "%"]) for _ in range(2)]
        )


def test_an_accent_that_stands_alone_is_no_term():
    assert (
        case_of("It is 5%\u0301 now.", "It is 5% \u0301 now.").terms
        == case_of("It is 5% now.", "It is.").terms
    )
