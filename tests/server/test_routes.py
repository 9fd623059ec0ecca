import json
import logging
from concurrent.futures import ThreadPoolExecutor, as_completed
from threading import Event

import pytest

from tests.cli.test_store import LITERAL, lines, sayso
from tests.store.samples import HOSTILE, Literal, answer_row, field_row

MESSAGES = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Order 81 shipped."}]


def without_times(result):
    records = [{**each, "id": None, "createdAt": None} for each in result["verifications"]]
    return {**result, "verifications": records, "trace": None}


@pytest.mark.parametrize(
    ("command", "row"),
    [("check", answer_row(HOSTILE)), ("check", MESSAGES), ("fields", field_row(subject=HOSTILE))],
)
def test_a_route_returns_what_the_command_line_prints(client, command, row):
    [printed] = lines(sayso(command, "-", "--json", *LITERAL, rows=[row]))
    reply = client.post(f"/v1/{command}", content="\ufeff" + json.dumps(row, indent=2))
    assert (reply.status_code, without_times(reply.json())) == (200, without_times(printed))


def test_a_report_is_at_its_location_even_when_its_id_is_reused(client):
    replies = [client.post("/v1/check", json=answer_row("a/b", evidence=text)) for text in ("One.", "Two.")]
    assert [client.get(each.headers["location"]).text for each in replies] == [each.text for each in replies]
    assert client.get(replies[1].headers["location"] + "/run").json()["evidence"][0]["text"] == "Two."
    first = client.get("/v1/reports", params={"limit": 1, "id": "a/b", "since": "2001-02-03"}).json()
    second = client.get("/v1/reports", params={"after": first["next"]}).json()
    assert [page["items"][0]["location"] for page in (second, first)] == [
        r.headers["location"] for r in replies
    ]
    assert client.get("/v1/reports/absent").status_code == 404


@pytest.mark.parametrize(
    ("path", "row"), [("/v1/check", answer_row()), ("/v1/fields", field_row(id="run-1"))]
)
def test_several_rows_are_answered_in_their_form_with_a_bad_one_in_its_place(client, path, row):
    rows = [row, {"evidence": 3}, row]
    as_lines = client.post(path, content="\n".join(map(json.dumps, rows))).text.splitlines()
    for results in (client.post(path, json=rows).json(), map(json.loads, as_lines)):
        assert [each.get("id", each.get("line")) for each in results] == ["run-1", 2, "run-1"]


def test_extracted_values_come_with_their_source_and_turns_can_be_chosen(client):
    body = {"values": {"total": 41, "verifier": "x"}, "source": "Total: 41"}
    assert [row["field"] for row in client.post("/v1/fields", json=body).json()] == ["total", "verifier"]
    assert len(client.post("/v1/check?turns=all", json=MESSAGES * 2).json()) == 2
    assert client.post("/v1/fields", json=[]).json() == []


@pytest.mark.parametrize(
    ("path", "body", "named"),
    [
        ("/v1/check", '{"answer": 3, "evidence": []}', "answer"),
        ("/v1/check", '{"answer": "a", "invocations": [{}]}', "invocations[0].id"),
        ("/v1/check", '{"answer": ', "not valid JSON"),
        ("/v1/check", "[" * 100_000, "nested"),
        ("/v1/check", b"\xff\xfe{", "UTF-16"),
        ("/v1/check", "", "empty"),
        ("/v1/check?turns=some", "{}", "turns"),
        ("/v1/fields", '{"field": "total", "evidence": "41"}', "value"),
        ("/v1/fields", '{"field": "total", "value": NaN, "evidence": "41"}', "NaN"),
        ("/v1/fields", '{"values": {"total": 41}, "source": 3}', "source"),
        ("/v1/fields/any/decisions", '{"action": "reject"}', "by"),
        ("/v1/fields/any/decisions", '{"action": "reject", "by": "a", "seen": "0"}', "seen"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_malformed_request_gets_422_with_the_name(client, store, path, body, named):
    reply = client.post(path, content=body, headers={"Content-Type": "application/json"})
    assert (reply.status_code, named in reply.json()["error"]) == (422, True)
    assert not store.reports().items and not store.fields().items


@pytest.mark.parametrize("name", ["tests.store.samples:Literal", "rules", 3])
def test_a_request_chooses_only_among_the_enabled_verifiers(client, name):
    for path, row in (("/v1/check", answer_row()), ("/v1/fields", field_row())):
        replies = [
            client.post(path, json=row | {"verifier": name}),
            client.post(f"{path}?verifier={name}", json=row),
        ]
        assert [(each.status_code, "enabled at start" in each.text) for each in replies] == [(422, True)] * 2
    report = client.post("/v1/check", json=answer_row() | {"verifier": "recorded"}).json()
    assert report["self_evaluation"]["verifier"]["id"] == "recorded"


def test_a_field_is_read_decided_once_and_exported(client):
    path = "/v1/fields/" + client.post("/v1/fields", json=field_row(id="a")).json()["fieldId"]
    shown = client.get(path)
    assert shown.json()["candidates"][0]["statements"][0]["result"] == "supported"
    assert "0.73" not in shown.text
    first = client.post(f"{path}/decisions", json={"action": "accept", "by": "first", "candidateId": "a"})
    second = client.post(f"{path}/decisions", json={"action": "reject", "by": "second"})
    assert (first.json()["status"], second.status_code) == ("accepted", 409)
    assert second.json()["error"].startswith("first already decided")
    assert client.get("/v1/fields?status=pending").json()["items"] == []
    assert client.get("/v1/decided").json()["value"] == 41


class Held(Literal):
    def __init__(self):
        self.release, self.prepared = Event(), 0

    def prepare(self):
        self.prepared += 1

    def check_claims(self, request):
        self.release.wait(10)
        return super().check_claims(request)


@pytest.mark.parametrize(("queue_seconds", "refused"), [(10, 3), (0.2, 4)])
def test_overload_gets_503_while_health_and_reading_go_on(connect, store, queue_seconds, refused):
    client = connect(verifier := Held(), concurrency=1, queue=1, queue_seconds=queue_seconds)
    with ThreadPoolExecutor(5) as pool:
        replies = as_completed([pool.submit(client.post, "/v1/check", json=answer_row()) for _ in range(5)])
        early = [next(replies).result() for _ in range(refused)]
        assert {(each.status_code, each.headers["retry-after"]) for each in early} == {(503, "1")}
        assert client.get("/healthz").status_code == client.get("/v1/reports").status_code == 200
        verifier.release.set()
        assert {each.result().status_code for each in replies} == {200}
    assert (len(store.reports().items), verifier.prepared) == (5 - refused, 1)


def test_metrics_and_openapi(client):
    client.get(client.post("/v1/check", json=answer_row()).headers["location"])
    metrics = client.get("/metrics").text
    assert 'sayso_checks_total{verdict="PASS"} 1.0' in metrics
    assert 'sayso_requests_total{method="GET",route="/v1/reports/{key}",status="200"} 1.0' in metrics
    paths = client.get("/openapi.json").json()["paths"]
    for path in ("/v1/check", "/v1/fields"):
        example = paths[path]["post"]["requestBody"]["content"]["application/json"]["example"]
        assert client.post(path, json=example).status_code == 200


def test_the_log_holds_no_evidence_and_no_token_even_after_a_bug(connect, store, caplog, monkeypatch):
    def fail(checked):
        raise KeyError(checked[0][2].evidence[0].text)

    client = connect(token="private-token")
    client.headers["Authorization"] = "Bearer private-token"
    monkeypatch.setattr(store, "_add_with_json", fail)
    with caplog.at_level(logging.DEBUG, "sayso"):
        reply = client.post("/v1/check", json=answer_row(evidence="private evidence"))
        client.get("/v1/reports/private?token=private-token")
    logged = "\n".join(each.getMessage() for each in caplog.records if each.name.startswith("sayso"))
    assert (reply.status_code, "KeyError" in logged, "private" in logged + reply.text) == (500, True, False)
