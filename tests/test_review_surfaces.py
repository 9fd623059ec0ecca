"""What a record may never do, held on the surfaces that read a store: the page, HTTP and MCP."""

import asyncio
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from starlette.testclient import TestClient

import sayso
from sayso.server import Service, Settings, Verifiers, create_app
from sayso.store import Store

VERDICTS = st.fixed_dictionaries(
    {"result": st.sampled_from(["supported", "contradicted", "not-addressed"]), "score": st.floats(0, 1)}
)
ABSTAINS = {"result": "abstain", "abstainReason": "unsupported"}
ROWS = [
    {
        "id": name,
        "subject": subject,
        "field": "rent",
        "value": value,
        "evidence": "Rent: 900",
        "confidence": 0.5,
    }
    for name, subject, value in [
        ("a", "flat", 900),
        ("b", "shop", 700),
        ("c", "flat", 950),
        ("d", "barn", 80),
    ]
]
# Times and CSRF tokens differ from one visit to the next.
INCIDENTAL = re.compile(r'\d{4}-\d\d-\d\d[ T][\d:.]+|name="csrf[^>]*>')
# Each example empties the store that it shares with the others.
few = settings(
    max_examples=8, suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow]
)


class Saying:
    id, version, method = "saying", "1", "model"

    def __init__(self, verdicts):
        self.verdicts = {row["id"]: verdict for row, verdict in zip(ROWS, verdicts, strict=True)}

    def verify(self, input):
        return self.verdicts[input.candidate_id]


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path / "store.db") as opened:
        yield opened


@pytest.fixture
def client(store):
    with TestClient(
        create_app(Service(store, Verifiers(["recorded"]), Settings())), "http://localhost"
    ) as http:
        yield http


def fill(store, verdicts):
    store.delete(subjects=[row["subject"] for row in ROWS])
    keys = store.add_proposals(sayso.verify_fields(ROWS, verifiers=Saying(verdicts)).proposals)
    return list(dict.fromkeys(keys))


def assert_blind_to_scores(store, verdicts, show):
    def shown(said):
        keys = fill(store, said)
        text = show(keys)
        assert "saying" in text
        return INCIDENTAL.sub("", re.sub("|".join(keys), "KEY", text))

    assert shown(verdicts) == shown([{"result": verdict["result"]} for verdict in verdicts])


@few
@given(st.tuples(*[VERDICTS] * len(ROWS)))
def test_the_page_and_http_show_no_score_in_any_form(store, client, verdicts):
    def show(keys):
        paths = ["/fields", *(f"/fields/{key}" for key in keys)]
        paths = [base + path for base in ("", "/v1") for path in paths]
        paths += ["/documents", *(f"/documents/{line.key}" for line in store.documents(limit=1))]
        return "".join(client.get(path).raise_for_status().text for path in paths)

    assert_blind_to_scores(store, verdicts, show)


@few
@given(st.tuples(*[VERDICTS] * len(ROWS)))
def test_mcp_shows_no_score_in_any_form(store, verdicts):
    mcp = pytest.importorskip("mcp", reason="needs the extra mcp")
    from sayso.integrations.mcp import build_server

    async def show(keys):
        async with mcp.Client(
            build_server(verifier=None, field_verifiers=[], timeout_ms=1, store=store)
        ) as agent:
            replies = [await agent.call_tool("read_field", {"key": key}) for key in keys]
            return str(
                [reply.structured_content for reply in [*replies, await agent.call_tool("list_fields")]]
            )

    assert_blind_to_scores(store, verdicts, lambda keys: asyncio.run(show(keys)))


@few
@given(st.tuples(*[VERDICTS | st.just(ABSTAINS)] * len(ROWS)))
def test_records_neither_order_the_queue_nor_choose_for_the_reviewer(store, client, verdicts):
    keys = fill(store, verdicts)
    queue = client.get("/v1/fields").json()["items"]
    assert [(line["subject"], line["status"]) for line in queue] == [
        (subject, "pending") for subject in ("flat", "shop", "barn")
    ]
    assert list(dict.fromkeys(re.findall("|".join(keys), client.get("/fields").text))) == keys
    rivals = client.get(f"/v1/fields/{keys[0]}").json()["candidates"]
    assert [(each["id"], each["confidence"]) for each in rivals] == [("a", 0.5), ("c", 0.5)]
    assert [line.name for line in store.documents()] == ["flat", "shop", "barn"]
    assert " checked" not in client.get(f"/documents/{store.field(keys[0]).document_key}").text
    radios = re.findall(r'<input[^>]*type="radio"[^>]*>', client.get(f"/fields/{keys[0]}").text)
    assert radios and not any("checked" in radio for radio in radios)
