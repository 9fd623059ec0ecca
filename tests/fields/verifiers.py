"""Small verifiers, so that these tests do not depend on how good the real ones are."""

SCORE = 0.731942


class Verbatim:
    id, version, method = "verbatim", "1.0", "deterministic"

    def __init__(self, locale=None):
        self.version += f"+{locale}" if locale else ""
        self.inputs = []

    def verify(self, input):
        self.inputs.append(input)
        found = any(str(input.value) in entry.excerpt.replace(",", "") for entry in input.evidence)
        return {"result": "supported" if found else "not-addressed", "score": SCORE}


class Broken:
    id, version, method = "broken", "2", "model"

    def verify(self, input):
        raise RuntimeError("out of order")


class Unready(Broken):
    def prepare(self):
        raise OSError("no weights")
