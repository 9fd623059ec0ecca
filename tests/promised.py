"""What later versions must keep working. Add to these tables; never remove from or change them."""

_INPUT = "run=None, /, *, answer=None, evidence=None, question=None, format=None"
_OPTIONS = (
    "structured=..., verifier=..., timeout_ms=..., model=..., strict=..., locale=..., compose=..., "
    "rewrite=..., limits=..., store=..., metadata=..., calibration=..."
)
_CHECK = (
    f"{_INPUT}, structured=False, verifier='local', timeout_ms=30_000, model=None, strict=None, locale=None, "
    "compose=None, rewrite=None, limits=None, store=None, metadata=None, calibration=None"
)
_STREAM = "run=None, /, *, evidence=None, question=None, format=None, " + _OPTIONS
_RETRY = f"produce, /, *, retries=2, format=None, {_OPTIONS}"
_HOOK = f"observe=False, on_report=None, background=..., sample=..., queue=..., {_OPTIONS}"
_PAGING = "limit=50, after=None, before=None"

# For each module, its names. "name(...)" can be called so, and "Class: a b" has these attributes.
# A class with no "Class(...)" is one that Sayso returns: its constructor is not promised.
PYTHON = {
    "sayso": [
        "__version__",
        f"check({_CHECK})",
        f"async acheck({_CHECK})",
        f"check_stream(pieces, {_STREAM})",
        f"acheck_stream(pieces, {_STREAM})",
        f"AnswerStream({_STREAM})",
        "AnswerStream: feed finish afeed afinish stopped",
        f"check_with_retry({_RETRY})",
        f"async acheck_with_retry({_RETRY})",
        "verify_fields(values, /, source=None, *, verifiers=('rules', 'local'), timeout_ms=30_000, "
        "model=None, locale=None, limits=None, document=None)",
        "Report: schema_version id verdict answer retry_context self_evaluation verifications trace notes "
        "question original_answer non_claims released",
        "Report.to_dict()",
        "Report.from_dict(stored)",
        "FieldReport: fields errors proposals to_dicts __contains__ __getitem__ __iter__ __len__",
        "SaysoError",
        "InputError",
        "VerifierUnavailableError",
    ],
    "sayso.calibration": ["read_calibration(path, verifier_id, version)", "Calibration: threshold version"],
    "sayso.compose": [
        "ComposeOptions(*, withheld_notice=..., unverified_notice=..., rejected_notice=..., placeholder=..., "
        "lead_in=..., cite=False)",
    ],
    "sayso.evaluation": ["document_key(row)", "in_fit_half(row)"],
    "sayso.fields": [
        "present_field(field)",
        "Field(*, id, name, candidates, subject=None, decisions=())",
        "Field: id name subject candidates current_candidates decisions decision status accepted "
        "content_state to_dict from_dict",
        "Field.decide(decision, *, replaces=None)",
        "ReviewCandidate(*, id, value, evidence, value_type=None, confidence=None, locations=(), "
        "verifications=())",
        "ReviewCandidate: id value evidence value_type confidence locations verifications fold to_dict "
        "from_dict",
        "Decision(*, action, by, at=..., reason=None, candidate_id=None, value=None)",
        "Decision: action by at reason candidate_id value to_dict from_dict",
        "Location(evidence_id, start, end)",
        "Location: evidence_id start end",
        "Proposal: name subject candidate field_id",
        "FieldView: id name subject content_state status decision candidates notice to_dict",
        "CandidateView: id value value_text edited_from confidence places statements inapplicable_count "
        "invalid_count notes",
        "Statement: verifier version method result abstain_reason",
        "Place: evidence_id start end page line before match after",
        "AlreadyDecidedError",
    ],
    "sayso.formats": [
        "read_runs(obj, *, turns='last', structured=False, format=None, limits=None)",
        "Limits(*, evidence_mb=..., answer_chars=..., nesting=...)",
    ],
    "sayso.gate": [
        "EXECUTOR_PROMPT",
        "executor_schema()",
        "claims_of(run)",
        "find_problems(evaluation)",
        "effective_verdict(*, verifier_verdict=None, failures=(), checks=(), unchecked=(), legacy_facts=())",
        "ClaimVerifier: id version method check_claims",
        "ClaimRequest: question claims evidence",
        "Claim: id text evidence_ids citations span headings preceding siblings form"
        " continues may_need_no_evidence",
        "Evidence: id kind text tool arguments status",
        "VerifierOutput: claim_checks verdict usage",
        "Run: id question evidence",
        "Report",
        "ClaimCheck: claim_id claim_text verification detail evidence span",
        "UncheckedClaim: claim_id claim_text reason detail span",
        "RetryContext: problems missing_info text",
        "Verdict",
        "Verification",
    ],
    "sayso.integrations": [
        "AnswerWithheldError",
        "flush(timeout=None)",
        "observed()",
        "Observed: checked waiting skipped dropped failed",
    ],
    "sayso.labels": ["Label(*, label, by, at=..., claim_id=None, note=None, queue=None)"],
    "sayso.integrations.langchain": [f"SaysoMiddleware(*, retries=1, {_HOOK})"],
    "sayso.integrations.openai_agents": [
        f"SaysoGuard(*, retries=1, {_HOOK})",
        "async SaysoGuard.run(agent, input, **arguments)",
        "SaysoGuard.run_streamed(agent, input, **arguments)",
    ],
    "sayso.integrations.pydantic_ai": [
        f"output_validator(*, retry=True, {_HOOK})",
        f"SaysoCapability(*, retries=1, {_HOOK})",
    ],
    "sayso.records": [
        "DEFAULT_SUPPORT_VERIFIER_TIMEOUT_MS",
        "MAX_SUPPORT_VERIFIER_TIMEOUT_MS",
        "value_digest(value)",
        "is_abandoned()",
        "paused_clock()",
        "build_candidate_verification(input, verifier, verdict, created_at)",
        "validate_candidate_verification(stored)",
        "run_support_verifier(verifier, input, *, timeout_ms=30_000)",
        "async arun_support_verifier(verifier, input, *, timeout_ms=30_000)",
        "prepare_verifier(verifier)",
        "fold_candidate_verifications(candidate_id, value, records, *, evidence=None, value_type=None, "
        "target=None)",
        "SupportVerifier: id version method verify",
        "SupportInput(*, candidate_id, value, evidence, value_type=None, target=None)",
        "SupportInput: candidate_id value evidence value_type target",
        "SupportEvidence(id, excerpt, locator, context=None)",
        "SupportEvidence: id excerpt locator context",
        "SupportVerdict(result, score=None, abstain_reason=None)",
        "VerifierIdentity(id, version, method)",
        "VerifierIdentity: id version method",
        "CandidateVerification: id kind schema_version candidate_id evidence_ids value_digest input_digest "
        "verifier method result score abstain_reason created_at to_dict",
        "VerificationFold: applicable inapplicable rejected status",
        "InapplicableRecord: record reason",
        "RejectedEntry: index reason",
        "SaysoError",
        "InputError",
        "VerifierUnavailableError",
    ],
    "sayso.store": [
        "Store(location)",
        "Store: close __enter__ __exit__",
        "Store.add_report(report, run=None)",
        "Store.report(key)",
        f"Store.reports(*, verdict=None, id=None, id_contains=None, since=None, until=None, {_PAGING})",
        "Store.reports(*, queue=None, agent=..., version=..., environment=..., label=...)",
        "Store.add_label(key, label)",
        "Store.labelled_rows(*, sampled=None, agent=..., version=..., environment=...)",
        "Store.add_proposals(proposals)",
        "Store.field(key)",
        f"Store.fields(*, status=None, content_state=None, {_PAGING})",
        "Store.decide(key, decision, *, seen=0)",
        f"Store.documents(*, status=None, flagged_first=False, {_PAGING})",
        "Store.document(key)",
        "Store.document_rows()",
        "DocumentSummary: key name stored_at fields pending flagged",
        "StoredDocument: key name fields",
        "Page: items next previous __iter__",
        "StoredReport: key stored_at report run invalid_records labels",
        "StoredField: key stored_at field seen document document_key superseded_by",
        "ReportSummary: key stored_at id verdict question",
        "FieldSummary: key stored_at id name subject status content_state",
        "StoreError",
        "StoreUnavailableError",
        "NotFoundError",
    ],
    "sayso.testing": [f"assert_supported({_INPUT}, {_OPTIONS})"],
    "sayso_verifiers.llm": [
        "LlmVerifier(*, base_url=None, model=None, api_key=None, context_tokens=None, reply_tokens=None, "
        "max_concurrency=None)",
    ],
}

VERIFIERS = {"llm", "local", "recorded", "rules"}

# "--flag=" takes a value, "--flag=a|b" takes these at least, and "--flag=..." may be repeated.
_TUNING = "--timeout-ms= --model= --locale="
_BATCH = "--json --from=json|csv --output= -o= --resume --cluster= --store="
COMMANDS = {
    "prepare": "--verifier=... --model=",
    "proxy": "--host= --port= --observe --retries= --store= --verifier= --token= --allow-host=... "
    "--timeout-ms= --concurrency= --max-body-mb= --model= --strict --locale=",
    "": "--version",
    "check": f"{_TUNING} {_BATCH} --verifier= --strict --structured --turns=last|all --format= --html= "
    "--fail-on=low-confid|reject|never --rewrite= --answer= --evidence=... --question= "
    "--calibration= --metadata=...",
    "fields": f"{_TUNING} {_BATCH} --verifier=... --source=... --csv",
    "eval": f"{_TUNING} --verifier=... --strict --structured --reports= --split=fit|held-out --limit= "
    "--seed= --from=json|csv --json --mistakes= --plot= "
    "--store= --calibration= --results= --compare= --min-passed= --min-caught=",
    "serve": f"{_TUNING} --verifier=... --strict --host= --port= --store= --token= --allow-host=... "
    "--concurrency= --queue= --max-body-mb= --calibration=",
    "mcp": f"{_TUNING} --verifier= --strict --store= --calibration=",
    "records validate": "--json",
    "records export": "--store=",
    "records import": "--store= --json",
    "records labels": "--store= --sampled --agent= --version= --environment=",
    "records decided": "--store= --csv",
    "records documents": "--store= --csv --xlsx=",
    "records delete": "--store= --id=... --subject=... --older-than= --only=runs|fields --dry-run --json",
}

# Each route's query parameters, all optional. The review page's own addresses are not promised.
ROUTES = {
    "POST /v1/check": "verifier structured turns format",
    "POST /v1/fields": "verifier",
    "GET /v1/reports": "verdict id id_contains since until limit after before "
    "agent version environment finding tool abstention label agrees sampled queue",
    "GET /v1/reports/{key}": "",
    "GET /v1/reports/{key}/run": "",
    "GET /v1/reports/{key}/labels": "",
    "POST /v1/reports/{key}/labels": "",
    "GET /v1/labels": "sampled agent version environment",
    "GET /v1/overview": "since until agent version environment",
    "GET /v1/fields": "status content_state limit after before",
    "GET /v1/fields/{key}": "",
    "POST /v1/fields/{key}/decisions": "",
    "GET /v1/decided": "",
    "GET /v1/documents": "",
    "GET /healthz": "",
    "GET /metrics": "",
}

# Each tool's arguments, with "!" after a required one.
MCP_TOOLS = {
    "check_answer": "answer evidence question run structured",
    "verify_fields": "values! source",
    "list_fields": "status after",
    "read_field": "key!",
}
