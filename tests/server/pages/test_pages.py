import html
import json
import re

import pytest

from tests.store.samples import HOSTILE, answer_row, checked, field_row, proposals, sql

BROWSER = {"Accept": "text/html"}


def post(client, path, **form):
    csrf = re.search(r'name="csrf" value="(\w+)', client.get("/try").text)[1]
    return client.post(path, data={"csrf": csrf, **form}, headers=BROWSER)


def decide(client, key, **form):
    return post(client, f"/fields/{key}", **{"seen": "0", "by": "accounts", "candidate": "1", **form})


def linked(page, rel):
    return html.unescape(re.search(rf'rel="{rel}" href="([^"]+)', page.text)[1])


def test_the_list_pages_within_its_filters(client, store):
    store.add_reports([checked(f"wrong-{n}", evidence="No.") for n in range(51)] + [checked("right")])
    day = f"{store.reports().items[0].stored_at:%Y-%m-%d}"
    first = client.get(f"/answers?verdict=REJECT&id_contains=&first_day={day}&last_day={day}")
    second = client.get(linked(first, "next"))
    back = client.get(linked(second, "prev"))
    ids = [re.findall(r"<code>((?:wrong|right)[^<]*)", each.text) for each in (first, second, back)]
    assert (len(ids[0]), ids[1], ids[2]) == (50, ["wrong-0"], ids[0])
    assert "No answer matches" in client.get("/answers?last_day=2001-02-03").text


def test_an_answer_leads_back_to_the_page_of_the_list_that_it_was_opened_from(client, store):
    store.add_reports([checked(f"wrong-{n}", evidence="No.") for n in range(51)] + [checked("right")])
    second = linked(client.get("/answers?id_contains=wrong"), "next")
    listed = html.unescape(client.get(second).text)
    assert 'All <span class="number">51<' in listed
    opened = client.get(re.search(r'<li><a href="([^"]+)', listed)[1])
    assert f'class="back" href="{second}"' in html.unescape(opened.text)


@pytest.mark.parametrize("kind", ["", "&transcript=true"])
def test_each_example_can_be_checked(client, store, kind):
    boxes = re.findall(
        r'<textarea id="(\w+)".*?>(.*?)</textarea>', client.get(f"/try?example=true{kind}").text, re.S
    )
    assert post(client, "/try", **{name: html.unescape(text) for name, text in boxes}).status_code == 303
    [line] = store.reports()
    assert (line.question, line.claims) == ("Is my hotel booking H-2291 confirmed?", 4)


def test_a_transcript_in_the_answers_box_is_read_as_one(client, store):
    assert post(client, "/try", answer=json.dumps(answer_row()), evidence="").status_code == 303
    assert [(line.id, line.verdict) for line in store.reports()] == [("run-1", "PASS")]
    reply = post(client, "/try", answer="It shipped.", evidence="")
    assert (reply.status_code, "Give both" in reply.text, "It shipped.</textarea>" in reply.text) == (
        422,
        True,
        True,
    )


@pytest.mark.parametrize(
    "form",
    [{"pasted": " "}, {"pasted": json.dumps([answer_row(), {"claim": 4}])}, {"verifier": "os:system"}],
)
def test_a_bad_paste_stores_nothing_and_comes_back(client, store, form):
    form = {"pasted": json.dumps(answer_row()), **form}
    reply = post(client, "/try", **form)
    assert (reply.status_code, store.reports().items) == (422, ())
    assert form["pasted"] + "</textarea>" in html.unescape(reply.text)


def test_forms_need_their_csrf_token(client, store):
    [key] = store.add_proposals(proposals(field_row()))
    assert decide(client, key, action="reject", csrf="").status_code == 403
    assert post(client, "/try", pasted=json.dumps(answer_row()), csrf="").status_code == 403
    assert (store.field(key).seen, store.reports().items) == (0, ())


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/answers/absent", 404),
        ("/fields/absent", 404),
        ("/static/example.json", 404),
        ("/fields?status=x", 422),
    ],
)
def test_a_person_gets_an_error_as_a_page(client, path, status):
    page, plain = client.get(path, headers=BROWSER), client.get(path)
    assert (page.status_code, 'role="alert"' in page.text, list(plain.json())) == (status, True, ["error"])


@pytest.mark.parametrize(
    ("kind", "typed", "value"),
    [
        ("json", " 54.5 ", 54.5),
        ("string", "0054", "0054"),
        ("json", "null", None),
        ("string", "a\r\nb", "a\nb"),
    ],
)
def test_an_edit_is_read_as_the_person_said(client, store, kind, typed, value):
    [key] = store.add_proposals(proposals(field_row()))
    assert decide(client, key, action="edit", kind=kind, value=typed, by=HOSTILE).status_code == 303
    [line] = client.get("/decided.jsonl").text.splitlines()
    assert (json.loads(line)["value"], json.loads(line)["by"]) == (value, HOSTILE)
    assert "1 record does not apply to this value." in client.get(f"/fields/{key}").text


@pytest.mark.parametrize(
    "form",
    [
        {},
        {"action": "accept", "by": " "},
        {"action": "accept", "candidate": ""},
        {"action": "could_not_confirm"},
        *({"action": "edit", "kind": "json", "value": each} for each in ("", "1,284", "NaN", "1" * 20)),
    ],
)
def test_an_unusable_decision_is_refused_and_its_form_comes_back(client, store, form):
    [key] = store.add_proposals(proposals(field_row()))
    reply = decide(client, key, **form)
    assert (reply.status_code, store.field(key).seen) == (422, 0)
    assert "was not saved" in reply.text and form.get("value", "") + "</textarea>" in reply.text


def test_only_someone_who_has_seen_a_decision_can_replace_it(client, store):
    [key] = store.add_proposals(proposals(field_row()))
    decide(client, key, action="accept", by="first")
    for action in ("reject", "could_not_confirm"):
        reply = decide(client, key, action=action, by="second")
        assert (reply.status_code, "first decided this field" in reply.text) == (409, True)
    assert decide(client, key, action="reject", by="third", seen="1").status_code == 303
    assert [each.by for each in store.field(key).field.decisions] == ["first", "third"]


def test_structured_claims_keep_the_agents_order_whichever_went_unchecked(client):
    cited = [{"invocation_ref": "1"}]
    claims = [{"id": "z", "text": "Uncited."}, {"id": "a", "text": "Cited.", "evidence": cited}]
    reply = client.post("/v1/check", json={"executor_output": {"claims": claims}, "evidence": ["Cited."]})
    page = client.get(reply.headers["location"].replace("/v1/reports", "/answers")).text
    assert re.findall(r'aria-label="(Claim [^"]+)', page)[-2:] == [
        "Claim 1: Not checked",
        "Claim 2: The evidence says so",
    ]


def test_an_edited_record_is_counted_as_failed(client, store):
    report, [field] = store.add_report(*checked()), store.add_proposals(proposals(field_row()))
    assert "(deterministic)" in client.get(f"/fields/{field}").text
    sql(store, "UPDATE records SET body = replace(body, 'supported', 'contradicted')")
    pages = [client.get(path).text for path in (f"/answers/{report}", f"/fields/{field}")]
    assert all("1 record failed validation." in page for page in pages)
    assert "(deterministic)" not in pages[1] and "not proof and not a review decision" in pages[1]


def test_large_evidence_makes_a_small_page_that_says_what_it_leaves_out(client, store):
    text = "filler\n" * 150_000 + "Total: 41\n" + "filler\n" * 150_000
    sources = [f"note{n}" for n in range(499)] + [text]
    report = client.post("/v1/check", json={"claim": "Total: 41", "evidence": sources}).headers["location"]
    [field] = store.add_proposals(proposals(field_row(evidence=sources)))
    for path in (report.replace("/v1/reports", "/answers"), f"/fields/{field}"):
        page = client.get(path).text
        assert len(page) < 40_000 and "of 2,100,010 characters" in page
        assert re.search(r"Not shown: 4(59|60) earlier sources", page)
        assert client.get(re.search(r'href="([^"]+)">Open the whole text', page)[1]).text == text
    assert ">41</mark>" in page
