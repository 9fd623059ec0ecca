"""Input with markup in every string that a user, a model, a tool or a verifier supplies."""

import json
import re
from itertools import product


def marked(name):
    """It would leave any attribute or element that it stood in, make an element and run a script."""
    return name + "\"'></title></textarea></template><img src=injected onerror=alert(1)>{{7*7}}"


class Quoting:
    """Contradicts the second claim, fails on any after it, and quotes the last piece of evidence."""

    id, version, method = marked("verifier"), marked("version"), "deterministic"

    def check_claims(self, request):
        source = request.evidence[-1]
        findings = [
            ("direct_observation", "Leeds", marked("locator")),
            ("contradicted", marked("seen"), None),
        ]
        checks = [
            {
                "claim_id": claim.id,
                "verification": label,
                "detail": marked("detail"),
                "evidence": [{"invocation_ref": source.id, "excerpt": excerpt, "locator": locator}],
            }
            for claim, (label, excerpt, locator) in zip(request.claims, findings, strict=False)
        ]
        return {"claim_checks": [*checks, {"claim_id": marked("dropped"), "verification": "contradicted"}]}

    def verify(self, input):
        found = any(str(input.value) in entry.excerpt for entry in input.evidence)
        return {"result": "supported" if found else "contradicted", "score": 0.731942}


CALL = {
    "id": marked("call"),
    "tool": marked("tool"),
    "arguments": {marked("argument"): 1},
    "result": f"At Leeds. {marked('seen')}",
}
RUN = {
    "id": marked("run"),
    "question": marked("question"),
    "context": [{"role": "system", "text": marked("system")}],
    "documents": [{"id": marked("document"), "text": json.dumps({marked("key"): marked("member")})}],
    "invocations": [CALL],
}
PROSE = {**RUN, "answer": f"It is at Leeds. It weighs 4 kg.\n\nThe label says {marked('label')}."}
CITED = [{"invocation_ref": CALL["id"], "excerpt": "Leeds"}]
CLAIMS = [
    {"id": marked("a"), "text": marked("first"), "evidence": CITED},
    {"id": marked("b"), "text": marked("second"), "evidence": CITED},
    {"id": marked("c"), "text": marked("third"), "evidence": [{"invocation_ref": marked("nothing")}]},
]
STRUCTURED = {**RUN, "executor_output": {"claims": CLAIMS}}
MALFORMED = {**RUN, "executor_output": marked("output")}
OLD_REPORT = {
    "id": marked("old"),
    "verdict": "LOW_CONFID",
    "answer": marked("answer"),
    "notes": [marked("note")],
    "trace": [{"stage": marked("stage"), "outcome": marked("outcome"), "duration_ms": 1}],
    "self_evaluation": {
        "facts_checked": [{"fact": marked("fact"), "verification": marked("kind"), "detail": marked("why")}]
    },
}


def field_row(field, value):
    text = f"{marked('source')}\nName: {marked('one')}\nTotal: 41"
    evidence = {"id": marked("page"), "text": text, "locator": marked("place"), "context": marked("context")}
    return {
        "id": marked(f"{field} {value}"),
        "subject": marked("subject"),
        "field": marked(field),
        "value": value,
        "confidence": marked("confidence"),
        "evidence": [evidence],
    }


class Overlap:
    """Quotes the last place of a claim's longest word in the evidence. Some claims get no quote."""

    id, version, method = "overlap", "1", "deterministic"

    def check_claims(self, request):
        return {"claim_checks": [self._check(claim, request.evidence) for claim in request.claims]}

    def _check(self, claim, evidence):
        words = sorted(re.findall(r"\w+", claim.text), key=len, reverse=True)
        for word, piece in product(() if claim.id.endswith("5") else words, reversed(evidence)):
            if (at := piece.text.rfind(word)) >= 0:
                quote = {
                    "invocation_ref": piece.id,
                    "excerpt": word,
                    "locator": f"chars:{at}-{at + len(word)}",
                }
                detail = f"{piece.id} has it at {quote['locator']}"
                return {
                    "claim_id": claim.id,
                    "verification": "direct_observation",
                    "detail": detail,
                    "evidence": [quote],
                }
        return {"claim_id": claim.id, "verification": "external_unknown"}


LONG = {
    "question": "Where are my parcels?",
    "answer": "\n".join(
        f"- The parcel consignment{n:03} is at the depot in Leeds." for n in range(1, 300, 10)
    ),
    "invocations": [
        {
            "id": f"call_Qyv{n}",
            "tool": "track",
            "result": [{"parcel": f"consignment{m:03}"} for m in range(n, 300, 3)],
        }
        for n in range(3)
    ],
}
