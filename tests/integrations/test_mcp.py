import asyncio
import json
import sys
from pathlib import Path

import pytest

pytest.importorskip("mcp", reason="needs the extra mcp")
from mcp import Client, StdioServerParameters
from typer.testing import CliRunner

import sayso
from sayso.cli.app import app
from sayso.fields import VERIFIER_NOTICE, present_field
from sayso.integrations.mcp import build_server
from sayso.store import Store
from tests.integrations.shop import COMPOSED, FALSE, PRICE, SYSTEM, TRUE, Scoring

ROW = {"field": "price", "value": 40, "evidence": ["The lamp costs $40."]}


def call(tool, **arguments):
    async def once():
        server = build_server(verifier=Scoring(), field_verifiers=[Scoring()], timeout_ms=5000)
        async with Client(server) as client:
            return await client.call_tool(tool, arguments)

    return asyncio.run(once())


def test_a_session_over_stdio(tmp_path):
    path = tmp_path / "review.db"
    with Store(path) as store:
        [key] = store.add_proposals(sayso.verify_fields([ROW], verifiers=Scoring()).rows)
        expected = json.loads(json.dumps(present_field(store.field(key).field).to_dict()))
        before = list(store.export_lines())
    arguments = ["-m", "sayso", "mcp", "--verifier", "tests.integrations.shop:Scoring", "--store", str(path)]
    command = StdioServerParameters(command=sys.executable, args=arguments, cwd=Path(__file__).parents[2])

    async def session():
        async with Client(command) as client:
            return (await client.list_tools()).tools, [
                await client.call_tool("check_answer", {"answer": FALSE, "evidence": [PRICE, SYSTEM]}),
                await client.call_tool("verify_fields", {"values": [ROW, {"field": "size"}]}),
                await client.call_tool("list_fields", {"status": "pending"}),
                await client.call_tool("read_field", {"key": key}),
                await client.call_tool("read_field", {"key": "nothing"}),
            ]

    tools, (checked, verified, listed, read, missing) = asyncio.run(session())
    assert {tool.name for tool in tools} == {"check_answer", "verify_fields", "list_fields", "read_field"}
    assert checked.structured_content["answer"] == COMPOSED
    assert [field["status"] for field in verified.structured_content["fields"]] == ["pending"]
    assert [error["line"] for error in verified.structured_content["errors"]] == [2]
    assert [field["key"] for field in listed.structured_content["fields"]] == [key]
    assert read.structured_content == expected
    for shown in (verified, read):
        text = shown.model_dump_json()
        assert VERIFIER_NOTICE in text
        assert "supported" in text
        assert "score" not in text
        assert "0.8125" not in text
    assert (missing.is_error, "no field with this key" in missing.content[0].text) == (True, True)
    with Store(path) as store:
        assert list(store.export_lines()) == before


def test_a_transcript_and_an_answer_that_looks_like_json():
    messages = [{"role": "system", "content": TRUE}, {"role": "assistant", "content": TRUE}]
    assert call("check_answer", run=messages).structured_content["verdict"] == "PASS"
    assert (
        call("check_answer", answer="[40]", evidence=["40"]).structured_content["original_answer"] == "[40]"
    )


@pytest.mark.parametrize(
    ("tool", "arguments", "message"),
    [
        ("check_answer", {"run": {"respons": "a"}}, "found an object with the keys respons"),
        ("check_answer", {"run": [], "answer": "a"}, "give either"),
        ("verify_fields", {"values": {"price": 40}}, "source"),
        ("read_field", {"key": "a"}, "--store"),
    ],
)
def test_bad_input_gets_a_message(tool, arguments, message):
    result = call(tool, **arguments)
    assert result.is_error
    assert message in result.content[0].text


def test_a_report_that_an_agent_asked_for_is_no_evidence(verifier):
    report = call("check_answer", answer=FALSE, evidence=[FALSE])
    messages = [{"role": "tool", "content": each} for each in (report, PRICE)]
    again = sayso.check([*messages, {"role": "assistant", "content": FALSE}], verifier=verifier)
    assert (report.structured_content["verdict"], again.verdict) == ("PASS", "LOW_CONFID")
    assert "Sayso's own findings" in again.notes[0]


def test_a_store_that_is_not_there_is_not_created(tmp_path):
    result = CliRunner().invoke(app, ["mcp", "--verifier", "recorded", "--store", str(tmp_path / "typo.db")])
    assert (result.exit_code, result.stdout, list(tmp_path.iterdir())) == (2, "", [])
