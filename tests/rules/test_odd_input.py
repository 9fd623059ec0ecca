"""The rules reach a finding or abstain on any text. They never raise."""

import json
import random

import pytest

from sayso.formats import read_runs
from sayso.gate.port import Claim, ClaimRequest
from sayso_verifiers.fields import FIELD_RULES_VERSION
from sayso_verifiers.rules import RulesVerifier
from tests.rules.rule_cases import SHOWN, WRONG, call, label

WORDS = """total average no all both not was I sent cancelled more than cheapest from to of the open Monday
ago old per left before after ending in % $ € 0 1 2 -3 0.5 1,250 1.250 1e999 99999999999999999999999999999999
two third twice 2031 2031-02-30 2031-04-03 9999-12-31 0001-01-01 17:30 24:00 9am days years nights kg A-1 Ana
price qty status yes null , ; : . - " ( ) [ ] | = 五 \u0301""".split()  # noqa: SIM905
KEYS = ["id", "total", "price", "qty", "status", "Monday", "columns", "rows", "born", "now", "used", "", "_"]


def text(rng, most):
    return " ".join(rng.choices(WORDS, k=rng.randint(1, most)))


def result(rng, depth=0):
    kind = rng.randrange(7 if depth < 3 else 3) if depth else rng.randrange(2, 7)
    if kind < 2:
        return rng.choice([0, 1, 2, -3, 0.5, 1e300, 1250, True, False, None, "", text(rng, 1), text(rng, 1)])
    if kind == 2:
        return rng.choice(["\n", "  ", " "]).join(text(rng, 4) for _ in range(rng.randint(1, 4)))
    if kind == 3:
        return [result(rng, depth + 1) for _ in range(rng.randrange(4))]
    keys = rng.sample(KEYS, rng.randrange(4))
    rows = [{key: result(rng, depth + 2) for key in keys} for _ in range(3)]
    return rows if kind == 4 else rows[0]


@pytest.mark.parametrize("seed", range(4))
def test_no_mixture_of_cues_and_values_raises(seed):
    rng = random.Random(seed)
    for _ in range(50):
        tools = rng.choices(["get_order", "send_order", "cancel_order"], k=2)
        calls = [{"id": f"c{n}", **call(tool, result(rng), id=text(rng, 1))} for n, tool in enumerate(tools)]
        [run] = read_runs({"answer": "x", "invocations": calls})
        claims = tuple(Claim(str(n), text(rng, 9), ("c0", "c1")) for n in range(8))
        output = RulesVerifier().check_claims(ClaimRequest(text(rng, 5), claims, run.evidence))
        assert [check["claim_id"] for check in output["claim_checks"]] == [claim.id for claim in claims]
        json.dumps(output)


def test_the_version_covers_the_field_rules_and_the_locale():
    assert RulesVerifier().version.split(".")[1] == FIELD_RULES_VERSION
    assert RulesVerifier(locale="de-DE").version != RulesVerifier().version


@pytest.mark.parametrize(("locale", "allowed"), [("de-DE", SHOWN), ("en-US", WRONG)])
def test_the_locale_settles_a_number(locale, allowed):
    assert label("The fee is €1.250.", call("get_fee", {"fee": 1250}), locale=locale) in allowed
