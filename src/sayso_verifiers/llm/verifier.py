"""The `llm` verifier."""

import asyncio
import json
import logging
from collections import Counter
from functools import cached_property
from typing import TYPE_CHECKING, cast

from sayso.gate import Claim, ClaimRequest, Evidence, VerifierOutput
from sayso.gate.labels import LABELS
from sayso.gate.port import ClaimFinding
from sayso.gate.shapes import well_formed
from sayso.gate.verdict import lowest
from sayso.records import SupportEvidence, SupportInput, VerifierUnavailableError, value_digest
from sayso.records.errors import how_to_install
from sayso_verifiers.llm import prompts
from sayso_verifiers.llm.checks import abstention, read_checks
from sayso_verifiers.llm.completion import NoAnswerError
from sayso_verifiers.llm.packing import Prompt, pack
from sayso_verifiers.llm.passages import Passages, passages_of
from sayso_verifiers.llm.settings import read_settings
from sayso_verifiers.versions import source_digest

if TYPE_CHECKING:
    from sayso_verifiers.llm.endpoint import Endpoint

_TEMPLATE_TOKENS = 64
# How evidence is selected, a field is worded and a reply is read are all part of what the judge is.
_SOURCES = ("llm/*.py", "evidence/*.py", "values/*.py", "../sayso/text/*.py")

_log = logging.getLogger("sayso.llm")


class LlmVerifier:
    """Asks a model behind an OpenAI-compatible endpoint. Each failure of either is an abstention.

    An argument that is left out is read from `SAYSO_LLM_` and its name in capitals. No `OPENAI_` variable
    is used. Raises `VerifierUnavailableError` without an endpoint and a model, and `InputError` for a
    setting that is unusable.
    """

    id = "llm"
    method = "model"
    claims_per_call = 4

    def __init__(
        self,
        *,
        base_url: str | None = None,
        model: str | None = None,
        api_key: str | None = None,
        context_tokens: int | None = None,
        reply_tokens: int | None = None,
        max_concurrency: int | None = None,
    ) -> None:
        settings = read_settings(base_url, model, api_key, context_tokens, reply_tokens, max_concurrency)
        budget = [settings.context_tokens, settings.reply_tokens]
        digest = value_digest([source_digest(*_SOURCES), prompts.JUDGE, prompts.RESPONSE_FORMAT, budget])
        self.version = f"{settings.model}+{digest[-12:]}"
        self.max_concurrency = settings.max_concurrency
        self._settings = settings
        self._room = settings.prompt_tokens - prompts.estimate_tokens(prompts.JUDGE) - _TEMPLATE_TOKENS

    def prepare(self) -> None:
        """Load the client library. Raises `VerifierUnavailableError` if it is not installed."""
        _ = self._endpoint

    async def check_claims(self, request: ClaimRequest, /) -> VerifierOutput:
        """Return a check or an abstention for each claim, and the tokens used."""
        passages = passages_of(request.evidence)
        packed = await asyncio.to_thread(
            list[Prompt], pack(request.question, request.claims, passages, self._room)
        )
        usage: Counter[str] = Counter()
        replies = await asyncio.gather(*(self._judge(prompt, passages, request, usage) for prompt in packed))
        output: VerifierOutput = {
            "claim_checks": [check for reply in replies for check in reply["claim_checks"]],
            "usage": dict(+usage),
        }
        if verdicts := [reply["verdict"] for reply in replies if "verdict" in reply]:
            output["verdict"] = lowest(verdicts)
        return output

    async def verify(self, input: SupportInput, /) -> dict[str, object]:
        """Judge a field's value as one claim about its evidence."""
        evidence = tuple(Evidence(entry.id, "document", _in_context(entry)) for entry in input.evidence)
        claim = Claim("c1", _statement(input), tuple(piece.id for piece in evidence))
        output = await self.check_claims(ClaimRequest(None, (claim,), evidence))
        _log.info("judged the field %r: %s", input.candidate_id, output["usage"])
        check = output["claim_checks"][0]
        if "verification" not in check:
            return {"result": "abstain", "abstainReason": check.get("abstain_reason")}
        result = LABELS[cast(ClaimFinding, check)["verification"]].record_result
        if result == "supported" and output.get("verdict", "PASS") != "PASS":
            return {"result": "abstain", "abstainReason": "malformed"}
        return {"result": result}

    async def rewrite(self, draft: str, /) -> dict[str, object]:
        """Return `text`, the draft made to read smoothly, or else `detail`, the reason; and `usage`."""
        usage: Counter[str] = Counter()
        data = prompts.as_data({"draft": draft})
        if prompts.estimate_tokens(data) > self._room:
            return {"detail": "the answer is longer than SAYSO_LLM_CONTEXT_TOKENS allows"}
        try:
            return {"text": await self._endpoint.ask(prompts.REWRITER, data, usage), "usage": usage}
        except NoAnswerError as error:
            _log.warning("no rewrite: %s", error)
            return {"detail": str(error), "usage": usage}

    async def _judge(
        self, prompt: Prompt, passages: Passages, request: ClaimRequest, usage: Counter[str]
    ) -> VerifierOutput:
        try:
            if prompt.data is None:
                raise NoAnswerError("unsupported", "a claim is longer than SAYSO_LLM_CONTEXT_TOKENS allows")
            usage["evidence_characters_left_out"] += prompt.characters_left_out
            text = await self._endpoint.ask(
                prompts.JUDGE, prompt.data, usage, response_format=prompts.RESPONSE_FORMAT
            )
            output, strays = await asyncio.to_thread(read_checks, text, prompt, passages.sources)
        except NoAnswerError as error:
            _log.warning("%s", error)
            return {
                "claim_checks": [abstention(claim.id, error.reason, str(error)) for claim in prompt.claims]
            }
        # The gate drops these, and traces that it did.
        known = {claim.id for claim in request.claims}
        output["claim_checks"] += [abstention(name, "malformed", "") for name in strays if name not in known]
        return output

    @cached_property
    def _endpoint(self) -> "Endpoint":
        try:
            from sayso_verifiers.llm.endpoint import Endpoint
        except ModuleNotFoundError as error:
            raise VerifierUnavailableError(
                f"The llm judge needs an extra: {how_to_install('llm')}"
            ) from error
        return Endpoint(self._settings)


def _statement(input: SupportInput) -> str:
    subject = (
        f"The value of the field {json.dumps(input.target, ensure_ascii=False)}"
        if input.target
        else "The value"
    )
    kind = (
        f" (a {input.value_type}, which the evidence may write in another form)" if input.value_type else ""
    )
    return well_formed(f"{subject} is {json.dumps(input.value, ensure_ascii=False)}{kind}.")


def _in_context(entry: SupportEvidence) -> str:
    """The excerpt is first, because a context may hold other values that it does not point at."""
    if not entry.context:
        return entry.excerpt
    return f"{entry.excerpt}\n\nIts context: {entry.context}" if entry.excerpt else entry.context
