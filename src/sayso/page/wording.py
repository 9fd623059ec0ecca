"""Plain words for the report's codes, and for the ids of its evidence."""

import re
from collections import Counter
from collections.abc import Sequence

from sayso.gate import Evidence

VERDICTS = {"PASS": "Passed", "LOW_CONFID": "Partly withheld", "REJECT": "Rejected"}
LABELS = {
    "direct_observation": "The evidence says so",
    "reasonable_inference": "It follows from the evidence",
    "overstated": "It says more than the evidence",
    "unsupported": "The evidence does not say it",
    "external_unknown": "No evidence is on the subject",
    "contradicted": "The evidence says otherwise",
    "direct_evidence": "The evidence says so",
    "indirect_support": "The evidence bears on it",
    "no_evidence": "The evidence does not say it",
}
RULES = {
    "evidence.required": "A claim has no evidence",
    "evidence.invocation_ref": "It cites something that does not exist",
    "evidence.excerpt": "It misquotes the evidence",
    "schema.executor_output": "The answer is missing or malformed",
}
REASONS = {
    "gatekeeper": "There was no evidence to check it against",
    "unsupported": "The verifier cannot judge this kind of claim",
    "timeout": "The verifier ran out of time",
    "error": "The verifier failed",
    "empty": "The verifier gave no answer",
    "malformed": "The verifier's answer was unusable",
}
CONDITIONS = {
    "verifier_verdict": "The verifier held the answer back",
    "unknown_reference": "The answer cites something that does not exist",
    "gatekeeper_failure": "Evidence is missing or misquoted",
    "contradicted": "The evidence contradicts",
    "not_supported": "The evidence does not support",
    "unchecked": "Could not be checked:",
}

# Ids that could be a word or a number are left alone, since they may mean something else in a sentence.
_ID = re.compile(r"(?<![\w-])[A-Za-z][\w-]*[\d_][\w-]*(?:#\d+)?")
_OFFSETS = re.compile(r" (?:at )?chars:\d+-\d+| \(chars:\d+-\d+\)")


class SourceNames:
    """A call goes by its tool, numbered where the tool was called more than once."""

    def __init__(self, evidence: Sequence[Evidence]) -> None:
        calls = [each for each in evidence if each.kind == "invocation"]
        times, seen = Counter(each.tool for each in calls), Counter[str | None]()
        self._calls: dict[str, str] = {}
        for call in calls:
            seen[call.tool] += 1
            number = f" (call {seen[call.tool]})" if times[call.tool] > 1 else ""
            self._calls[call.id] = (call.tool or "A tool's result") + number
        fixed = {"system": "The system prompt", "user": "What the user said"}
        self._names = {
            each.id: fixed.get(each.kind) or (f"Document {each.id}" if each.id.isdigit() else each.id)
            for each in evidence
        } | self._calls

    def of(self, id: str) -> str:
        return self._names.get(id, id)

    def within(self, reason: str) -> str:
        """Return a verifier's reason with names for the ids of calls, and without character offsets."""
        return _ID.sub(lambda found: self._calls.get(found[0], found[0]), _OFFSETS.sub("", reason))
