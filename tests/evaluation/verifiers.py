"""Small verifiers for the tests, loaded as `module:attr`."""


class Verbatim:
    """Supports what stands in the evidence word for word. Its score is the share of words that do."""

    id, version, method = "verbatim", "1", "deterministic"

    def check_claims(self, request):
        evidence = " ".join(piece.text for piece in request.evidence)
        return {"claim_checks": [self._check(claim, evidence) for claim in request.claims]}

    def _check(self, claim, evidence):
        words = claim.text.split()
        return {
            "claim_id": claim.id,
            "verification": "direct_observation" if claim.text in evidence else "unsupported",
            "score": sum(word in evidence for word in words) / len(words),
        }

    def verify(self, input):
        found = str(input.value) in input.evidence[0].excerpt
        return {"result": "supported" if found else "not-addressed"}


class Down:
    id, version, method = "down", "1", "model"

    def check_claims(self, request):
        raise ConnectionError("no route")

    verify = check_claims


class Unprepared(Down):
    def prepare(self):
        raise OSError("no weights")
