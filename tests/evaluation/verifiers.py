"""Small verifiers for the tests, loaded as `module:attr`."""

from pathlib import Path

from sayso.calibration import read_calibration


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


class Numbered:
    """A claim's score is the number in it, in thousandths. Tuning learns where the true ones begin."""

    id, version, method, threshold = "numbered", "1", "model", 0.5

    def __init__(self, *, model=None, calibration=None):
        if model:
            self.threshold = float((Path(model) / "threshold").read_text())
            self.version = f"tuned-{self.threshold}"
        if calibration:
            found = read_calibration(calibration, self.id, self.version)
            self.threshold, self.version = found.threshold, found.version

    def check_claims(self, request):
        return {"claim_checks": [self._check(claim) for claim in request.claims]}

    def _check(self, claim):
        if (score := _score(claim)) is None:
            return {"claim_id": claim.id, "abstain_reason": "unsupported"}
        label = "direct_observation" if score >= self.threshold else "unsupported"
        return {"claim_id": claim.id, "verification": label, "score": score}

    def tuner(self):
        def train(answers, folder, epochs, on_progress):
            pairs = [pair for request, marks in answers for pair in zip(request.claims, marks, strict=True)]
            (folder / "seen").write_text(" ".join(request.evidence[-1].text for request, _ in answers))
            (folder / "threshold").write_text(str(min(_score(c) for c, mark in pairs if mark == "supported")))
            return Numbered(model=folder)

        return train


def _score(claim):
    digits = "".join(filter(str.isdigit, claim.text))
    return int(digits) / 1000 if digits else None
