"""Runs and verifiers for the gate's tests."""

import sayso


def claim(name="c1", text="Order 81 has shipped.", ref="call_1", excerpt=None):
    evidence = [] if ref is None else [{"invocation_ref": ref, "excerpt": excerpt}]
    return {"id": name, "text": text, "evidence": evidence}


def finding(name="c1", label="direct_observation", **more):
    return {"claim_id": name, "verification": label, **more}


def run_of(*claims, **more):
    return {
        "id": "run-1",
        "question": "Where is order 81?",
        "invocations": [
            {"id": "call_1", "tool": "get_order", "arguments": {"order": 81}, "result": {"state": "shipped"}}
        ],
        "executor_output": {"claims": list(claims or [claim()])},
        **more,
    }


def many_claims(count):
    return run_of(*(claim(f"c{number}", f"Fact {number}.") for number in range(1, count + 1)))


def replay(run, *findings, **reply):
    """Check `run` as if its verifier had given these findings."""
    output = {"claim_checks": list(findings), **reply}
    return sayso.check({**run, "verifier_output": output}, verifier="recorded")


def confirm_all(request):
    return {"claim_checks": [finding(each.id) for each in request.claims]}


class Scripted:
    id, version, method = "scripted", "1", "deterministic"

    def __init__(self, script=confirm_all, **declared):
        self.script, self.requests = script, []
        vars(self).update(declared)

    def check_claims(self, request):
        self.requests.append(request)
        return self.script(request)


def failures(report):
    return [(each.rule, each.claim_id) for each in report.self_evaluation.gatekeeper_result.failures]


def reasons(report):
    return {each.claim_id: each.reason for each in report.self_evaluation.unchecked}


def conditions(report):
    return [each.condition for each in report.self_evaluation.downgrades]
