from sayso.records import build_candidate_verification

TIME = "2031-03-04T05:06:07.089Z"
IDENTITY = {"id": "sample", "version": "1", "method": "model"}
SUPPORTED = {"result": "supported"}
EVIDENCE = [
    {"id": "page-2", "excerpt": "Deposit: 900, held by the agent until the end", "locator": "chars:0-45"},
    {"id": "page-1", "excerpt": "", "locator": "chars:0-0", "context": "cover"},
]


def an_input(**changes):
    return {"candidateId": "deposit", "value": 900, "evidence": [dict(e) for e in EVIDENCE], **changes}


def a_record(verdict=SUPPORTED, **changes):
    return build_candidate_verification(an_input(**changes), IDENTITY, verdict, TIME)


class Verifier:
    id, version, method = "sample", "1", "model"

    def __init__(self, verify=lambda _: SUPPORTED, prepare=None):
        self.verify, self.prepare = verify, prepare
