import json

import pytest

import sayso
from sayso.formats import read_runs
from sayso.gate import Run, claims_of
from tests.gate.scripted import Scripted, failures

GRASS, SKY = "The grass is green.", "The sky is blue."


def text(words, *citations):
    return {"type": "text", "text": words, "citations": list(citations) or None}


def document(words):
    return {"type": "document", "source": {"type": "text", "media_type": "text/plain", "data": words}}


def at(index, quote):
    return {"type": "char_location", "document_index": index, "cited_text": quote}


def chat(*contents):
    return [{"role": ("user", "assistant")[n % 2], "content": each} for n, each in enumerate(contents)]


def cited(log):
    """Each claim's cited texts."""
    [run] = read_runs(log)
    texts = {piece.id: piece.text for piece in run.evidence}
    return [
        [texts[name] for name in claim.evidence_ids] if claim.citations else [] for claim in claims_of(run)
    ]


def test_anthropic_documents_count_over_all_messages():
    answer = [
        text("Well, "),
        text("the sky is blue", at(1, SKY)),
        text(". It rains"),
        text(f". {GRASS}", at(0, GRASS)),
    ]
    log = chat([document(GRASS)], "Thanks.", [document(SKY), text("Colours?")], answer)
    assert cited(log) == [[SKY], [], [GRASS]]
    assert sayso.check(log, verifier=Scripted()).answer == f"Well, the sky is blue. It rains. {GRASS}"


@pytest.mark.parametrize(
    ("citation", "rule"), [(at(5, GRASS), "evidence.invocation_ref"), (at(0, SKY), "evidence.excerpt")]
)
def test_a_false_citation_fails_the_gatekeeper(citation, rule):
    report = sayso.check(chat([document(GRASS)], [text(GRASS, citation)]), verifier=Scripted())
    assert failures(report) == [(rule, "c1")]


def test_a_quotation_may_join_blocks():
    blocks = {"type": "document", "source": {"type": "content", "content": [text(GRASS), text(SKY)]}}
    assert sayso.check(chat([blocks], [text(SKY, at(0, GRASS + SKY))]), verifier=Scripted()).verdict == "PASS"


def test_search_results_count_apart_from_documents_and_inside_tool_results():
    found = [
        {"type": "search_result", "source": "s", "title": "T", "content": [text(w)]} for w in (GRASS, SKY)
    ]
    second = {"type": "search_result_location", "search_result_index": 1, "cited_text": SKY}
    call = {"type": "tool_use", "id": "t", "name": "search", "input": {}}
    result = {"type": "tool_result", "tool_use_id": "t", "content": found}
    assert cited(chat([document("Other.")], [call], [result], [text(SKY, second)])) == [[f"T\n{SKY}"]]


def test_an_unreadable_source_is_named_and_stands_as_what_was_quoted():
    pdf = {"type": "document", "title": "Lawns", "source": {"type": "base64", "data": "JVBE"}}
    page = {
        "type": "web_search_result",
        "url": "https://sky.example",
        "title": "Sky",
        "encrypted_content": "Eq",
    }
    answer = [
        text("Let me look."),
        {"type": "server_tool_use", "id": "s", "name": "web_search", "input": {"query": "sky"}},
        {"type": "web_search_tool_result", "tool_use_id": "s", "content": [page]},
        text(SKY, {"type": "web_search_result_location", "url": page["url"], "cited_text": SKY}),
        text(" " + GRASS, at(0, GRASS)),
    ]
    [run] = read_runs(log := chat([pdf], answer))
    assert cited(log) == [[], [f"Sky https://sky.example\n{SKY}"], [f"Lawns\n{GRASS}"]]
    assert run.output == f"Let me look.\n\n{SKY} {GRASS}"
    assert "document (Lawns), encrypted web search results" in run.notes[0]
    assert "quotations" in run.notes[1]


@pytest.mark.parametrize("with_text", [True, False])
def test_gemini_grounding_counts_bytes(with_text):
    first = "Über Zürichs Dächern hängt ein größerer grüner Drachen. "
    start = len(first.encode())
    segment = {"startIndex": start, "endIndex": start + len(SKY), **({"text": SKY} if with_text else {})}
    grounding = {
        "groundingChunks": [{"web": {"title": "news.example"}}, {"retrievedContext": {"text": SKY}}],
        "groundingSupports": [
            {"segment": {"endIndex": start}, "groundingChunkIndices": [0]},
            {"segment": segment, "groundingChunkIndices": [1]},
        ],
    }
    said = {"role": "model", "parts": [{"text": f"{first}{SKY} It rains."}]}
    log = {
        "contents": "Sky?",
        "response": {"candidates": [{"content": said, "groundingMetadata": grounding}]},
    }
    assert cited(log) == [[], [SKY], []]
    assert "news.example" in read_runs(log)[0].notes[0]


def test_openai_annotations_cite_backwards_where_they_name_evidence():
    results = [{"file_id": "f1", "text": GRASS}, {"file_id": "f2", "text": SKY}]
    words = f"{SKY} {GRASS} It rains."
    annotations = [
        {"type": "file_citation", "file_id": "f2", "index": len(SKY)},
        {"type": "file_citation", "file_id": "f1", "index": words.index(" It")},
        {
            "type": "url_citation",
            "url": "https://rain.example",
            "start_index": len(words) - 9,
            "end_index": len(words),
        },
    ]
    log = [
        {"type": "file_search_call", "id": "fs", "queries": ["colours"], "results": results},
        {
            "role": "assistant",
            "content": [{"type": "output_text", "text": words, "annotations": annotations}],
        },
    ]
    assert cited(log) == [[SKY], [GRASS], []]
    assert "not in the log" in read_runs(log)[0].notes[0]


def test_a_runs_citations_survive_json():
    [run] = read_runs(chat([document(GRASS)], [text(GRASS, at(0, GRASS))]))
    assert Run(citations=json.loads(json.dumps(run.citations))).citations == ((0, 19, "1", GRASS),)
