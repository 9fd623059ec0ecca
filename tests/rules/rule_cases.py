"""Builds runs for the rule tests, and names what the `rules` verifier may say of them."""

import pytest

import sayso

SHOWN = {"direct_observation", "reasonable_inference"}
DIRECT = {"direct_observation"}
INFERRED = {"reasonable_inference"}
WRONG = {"contradicted"}
LACKING = {"unsupported"}
OPEN = {"unchecked"}
FAULTED = WRONG | LACKING | {"overstated", "external_unknown"}
NOT_SHOWN = FAULTED | OPEN
NOT_FAULTED = SHOWN | OPEN


def call(tool, result, status="ok", **arguments):
    return {"tool": tool, "arguments": arguments, "result": result, "status": status}


def report(answer, *evidence, question=None, locale=None):
    """Each piece of evidence is a call, a document's text, or a (role, text) turn."""
    calls = [item for item in evidence if isinstance(item, dict)]
    texts = [item for item in evidence if isinstance(item, str)]
    run = {
        "answer": answer,
        "invocations": [{"id": f"call_{n}", **item} for n, item in enumerate(calls, 1)],
        "documents": [{"id": str(n), "text": text} for n, text in enumerate(texts, 1)],
        "context": [{"role": item[0], "text": item[1]} for item in evidence if isinstance(item, tuple)],
    }
    run |= {"question": question} if question else {}
    return sayso.check(run, verifier="rules", locale=locale).self_evaluation


def label(answer, *evidence, **options):
    """The gravest label among the answer's claims."""
    found = report(answer, *evidence, **options)
    labels = [check.verification for check in found.claim_checks] + ["unchecked"] * len(found.unchecked)
    order = [*WRONG, *sorted(FAULTED - WRONG), *OPEN, *INFERRED, *DIRECT]
    return min(labels, key=order.index)


def table(*scenes):
    """Parametrize a test over scenes: evidence, then each (answer, the labels that it may get)."""
    rows = [
        pytest.param(evidence if isinstance(evidence, list) else [evidence], answer, allowed, id=answer)
        for evidence, *cases in scenes
        for answer, allowed in cases
    ]
    return pytest.mark.parametrize(("evidence", "answer", "allowed"), rows)
