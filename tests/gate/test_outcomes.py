import pytest

from sayso.gate import Evidence
from sayso.gate.outcomes import outcome_of

FAILED = [
    "false",
    "False",
    "Error: no such flight",
    '"Error: no such flight"',
    "Traceback (most recent call last):\n...",
    "requests.ConnectionError: refused",
    "HTTP/1.1 503 Service Unavailable\nRetry-After: 5",
    "Exit code 2\nno rule to make target",
    "3 tests ran\n[exit code: 1]",
    "Chunk ID: 1f\nWall time: 0.1 seconds\nProcess exited with code 1\nOutput:\nnope",
    '{"exit_code": 1, "stdout": "", "command": "make"}',
    '{"output": "nope", "metadata": {"exit_code": 127}}',
    '{"statusCode": 403, "body": "no"}',
    '{"success": false, "refund": 64.5}',
    "{'ok': False}",
    '{"isError": true, "content": []}',
    '{"error": {"code": 500}}',
    '{"status": "error", "message": "down"}',
]
SUCCEEDED = [
    *("", " \n", "OK", "ok.", "true", "None", "null", "Done!", '"success"', "{}", "204 No Content"),
    '{"ok": true}',
    "{'success': True, 'error': None}",
    '{"status": "ok"}',
    '{"result": null}',
    '{"status_code": 204}',
    '{"exit_code": 0, "stdout": "", "stderr": ""}',
]
UNKNOWN = [
    *("Request timed out", "Insufficient funds", "Refund issued", "0", "[]", "...", "not ok", "Errors: 0"),
    "Error rates fell by 4%.",
    "Exit code: 0\nOutput:\nthe child said\nexit code 1",
    '{"ok": true, "dry_run": true}',
    '{"success": true, "rows": 0}',
    '{"status": "queued"}',
    '{"status": 202}',
    '{"result": []}',
    '{"job": 7, "error": "out of memory"}',
    '{"job": 7, "exit_code": 137}',
    '{"url": "https://example.com/a", "status": 404}',
    '{"ok": tru',
]


@pytest.mark.parametrize(
    ("result", "outcome"),
    [(text, "failed") for text in FAILED]
    + [(text, "succeeded") for text in SUCCEEDED]
    + [(text, "unknown") for text in UNKNOWN],
)
def test_only_exact_signals_decide_how_a_call_ended(result, outcome):
    assert outcome_of(Evidence("c", "invocation", result)) == outcome


def test_the_error_flag_outweighs_the_text():
    assert outcome_of(Evidence("c", "invocation", "ok", status="error")) == "failed"


def test_a_document_has_no_outcome():
    assert outcome_of(Evidence("1", "document", "ok")) == "unknown"
