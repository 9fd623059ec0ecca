"""Replays a reply that was made elsewhere, so that the gate's rules apply to it."""

from typing import Any

from sayso.gate.port import ClaimRequest, ReplayRequest


class RecordedVerifier:
    """Returns the run's own `verifier_output`. A run without one has every claim unchecked."""

    id = "recorded"
    version = "1"
    method = "model"
    """What it replays is a verifier agent's judgement, however exact the replay."""
    replays = True

    def check_claims(self, request: ClaimRequest, /) -> Any:
        return request.verifier_output if isinstance(request, ReplayRequest) else None
