"""Reports and fields to store, from verifiers too simple to be wrong in a new way."""

from sqlalchemy import text

import sayso
from sayso.formats import read_runs

HOSTILE = "nul \x00 <b>'\"%_\\ 汉字 \U0001f600"
LEGACY = {
    "id": "old",
    "verdict": "LOW_CONFID",
    "answer": "It shipped.",
    "self_evaluation": {"facts_checked": [{"fact": "It shipped.", "verification": "no_evidence"}]},
}


class Literal:
    """Supports what the evidence says word for word, and contradicts the rest."""

    id, version, method = "literal", "1", "deterministic"

    def check_claims(self, request):
        def label(claim):
            found = any(claim.text in each.text for each in request.evidence)
            return "direct_observation" if found else "contradicted"

        return {
            "claim_checks": [{"claim_id": each.id, "verification": label(each)} for each in request.claims]
        }

    def verify(self, input):
        found = any(str(input.value) in entry.excerpt for entry in input.evidence)
        return {"result": "supported" if found else "contradicted", "score": 0.731942}


class Unsure:
    """A claim's score is the number in it, as a percentage. It quotes the last evidence for each."""

    id, version, method = "unsure", "1", "model"

    def check_claims(self, request):
        return {"claim_checks": [self._check(each, request.evidence[-1]) for each in request.claims]}

    def _check(self, claim, piece):
        if "Thanks" in claim.text:
            return {"claim_id": claim.id, "needs_no_evidence": "remark"}
        if not (digits := "".join(filter(str.isdigit, claim.text))):
            return {"claim_id": claim.id, "abstain_reason": "unsupported"}
        return {
            "claim_id": claim.id,
            "verification": "direct_observation" if int(digits) >= 50 else "unsupported",
            "score": int(digits) / 100,
            "evidence": [{"invocation_ref": piece.id, "excerpt": piece.text}],
        }


def keep_answer(store, answer, id=None, **metadata):
    """Check prose with `Unsure`, and return its key."""
    row = {
        "id": id or answer,
        "answer": answer,
        "invocations": [{"id": "a", "tool": "gauge", "result": "ok"}],
    }
    [run] = read_runs(row | {"metadata": metadata})
    return store.add_report(sayso.check(run, verifier=Unsure()), run)


def answer_row(id="run-1", claim="Order 81 shipped.", evidence="Order 81 shipped."):
    return {"id": id, "claim": claim, "evidence": [evidence]}


def checked(*arguments, **members):
    [run] = read_runs(answer_row(*arguments, **members))
    return sayso.check(run, verifier=Literal()), run


def field_row(field="total", value=41, evidence="Total: 41", **more):
    return {"field": field, "value": value, "evidence": evidence, **more}


def proposals(*rows):
    report = sayso.verify_fields(list(rows), verifiers=[Literal()])
    assert not report.errors
    return report.rows


def sql(store, statement):
    """Reach past the store, as someone with the database's password could."""
    with store._database.write("everything") as connection:
        result = connection.execute(text(statement))
        return result.all() if result.returns_rows else None


def count(store, table):
    return sql(store, f"SELECT count(*) FROM {table}")[0][0]
