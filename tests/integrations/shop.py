"""One small story for every hook, and a verifier that would believe feedback if it were ever shown any."""

import re

from sayso.gate.retry import RETRY_OPENING

SYSTEM = "Returns are free for 30 days."
QUESTION = "What does the lamp cost?"
PRICE = {"item": "lamp", "price": "$40"}
TRUE = "The lamp costs $40. Returns are free for 30 days."
FALSE = "The lamp costs $45. Returns are free for 30 days."
COMPOSED = (
    "Returns are free for 30 days.\n\nPart of this answer was withheld because it could not be verified."
)
FALSE_LAST = "Returns are free for 30 days. The lamp costs $45."
WRONG_PRICE = "The lamp costs $45."
REWRITTEN = COMPOSED.replace("Returns", "Your returns")


class Numbers:
    """Confirms a claim whose numbers are all somewhere in its evidence."""

    id, version, method = "numbers", "1", "deterministic"

    def __init__(self):
        self.requests = []

    def check_claims(self, request):
        self.requests.append(request)
        return {"claim_checks": [self._check(claim, request.evidence) for claim in request.claims]}

    def _check(self, claim, evidence):
        known = re.findall(r"\d+", " ".join(each.text for each in evidence if each.id in claim.evidence_ids))
        holds = set(re.findall(r"\d+", claim.text)) <= set(known)
        return {"claim_id": claim.id, "verification": "direct_observation" if holds else "unsupported"}

    def assert_saw_only_real_evidence(self):
        assert self.requests
        for request in self.requests:
            texts = " ".join(each.text for each in request.evidence)
            assert request.question == QUESTION
            assert "$40" in texts
            assert "45" not in texts
            assert RETRY_OPENING not in texts


class Scoring(Numbers):
    """Also verifies fields, with a score, and prints as a careless verifier would."""

    def __init__(self):
        super().__init__()
        print("loading")

    def verify(self, input):
        print("verifying", flush=True)
        return {"result": "supported", "score": 0.8125}


class Rewriter:
    """Rewords what is left of `FALSE`."""

    def __init__(self):
        self.drafts = []

    def rewrite(self, draft):
        self.drafts.append(draft)
        return draft.replace("Returns", "Your returns")


def words(text):
    return re.findall(r"\S+\s*", text)


def verdicts(reports):
    return [report.verdict for report in reports]


def fail(report):
    raise RuntimeError("the dashboard is down")
