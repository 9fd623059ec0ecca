"""Small runs for the tests of the verifiers."""

from sayso.formats import read_runs
from sayso.gate import claims_of
from sayso.gate.port import ClaimRequest
from sayso_verifiers.checks import Case
from sayso_verifiers.values import UNSETTLED


def call(tool, result, status="ok", /, **arguments):
    return {"tool": tool, "arguments": arguments, "result": result, "status": status}


def run_of(answer, evidence, question=None):
    """`evidence` is a call, a document's text, a (role, text) turn, or a list of these."""
    given = evidence if isinstance(evidence, list) else [evidence]
    calls, texts, turns = ([item for item in given if isinstance(item, kind)] for kind in (dict, str, tuple))
    return {
        "answer": answer,
        "invocations": [{"id": f"call_{number}", **item} for number, item in enumerate(calls, 1)],
        "documents": [{"id": str(number), "text": text} for number, text in enumerate(texts, 1)],
        "context": [{"role": role, "text": text} for role, text in turns],
        **({"question": question} if question else {}),
    }


def request_of(answer, evidence, question=None):
    [run] = read_runs(run_of(answer, evidence, question))
    return ClaimRequest(run.question, claims_of(run), run.evidence)


def case_of(answer, evidence, question=None):
    """The case of the answer's last claim."""
    request = request_of(answer, evidence, question)
    return Case(request.claims[-1], request, UNSETTLED)
