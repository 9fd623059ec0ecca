import re

import pytest

from sayso.fields import Decision
from sayso.server.pages import documents
from tests.server.pages.test_pages import linked, post
from tests.store.samples import field_row, proposals


@pytest.fixture
def keys(store):
    rows = [
        field_row(name, id=name, subject=of, valueType="number")
        for of in ("first", "second")
        for name in "abc"
    ]
    return store.add_proposals(proposals(*rows))


def send(client, store, choices, query=""):
    """`choices` maps a field's key to its controls."""
    form = {
        f"{key}.{name}": given
        for key, own in choices.items()
        for name, given in {"seen": "0", "candidate": "1", **own}.items()
    }
    return post(client, f"/documents/{store.documents().items[0].key}{query}", by="accounts", **form)


def statuses(store):
    return [line.status for line in store.fields()][:3]


def test_only_the_ticked_fields_are_accepted_and_no_leftover_text_goes_with_them(client, store, keys):
    reply = send(
        client, store, {keys[0]: {"tick": "on", "value": "9", "reason": "old"}, keys[1]: {"value": "9"}}
    )
    assert statuses(store) == ["accepted", "pending", "pending"]
    decision = store.field(keys[0]).field.decision
    assert (decision.by, decision.action, decision.value, decision.reason) == (
        "accounts",
        "accept",
        None,
        None,
    )
    assert "1 of 3 fields decided" in client.get(reply.headers["location"]).text


@pytest.mark.parametrize(
    ("controls", "said"),
    [
        ({"action": "edit", "value": "4,5"}, "b: This field is a number"),
        ({"action": "reject", "tick": "on"}, "Keep one"),
        ({"action": "could_not_confirm"}, "Say why"),
    ],
)
def test_one_bad_decision_saves_none_and_loses_none(client, store, keys, controls, said):
    reply = send(client, store, {keys[0]: {"tick": "on"}, keys[1]: controls})
    assert (reply.status_code, said in reply.text, statuses(store)) == (422, True, ["pending"] * 3)
    assert re.search(rf'name="{keys[0]}.tick"[^>]* checked', reply.text)


@pytest.mark.parametrize("change", ["decided", "loaded again"])
def test_a_field_that_changed_while_the_page_was_open_is_not_accepted_unseen(client, store, keys, change):
    if change == "decided":
        store.decide(keys[1], Decision(action="edit", by="other", candidate_id="b", value=7))
    else:
        store.add_proposals(proposals(field_row("b", 7, id="b", subject="first")))
    reply = send(client, store, {key: {"tick": "on"} for key in keys[:3]})
    assert (reply.status_code, "while you had it open" in reply.text) == (409, True)
    assert "accounts" not in [each["by"] for each in store.decided_values()]


def test_a_long_document_goes_on_in_parts_and_then_to_the_next(client, store, keys, monkeypatch):
    monkeypatch.setattr(documents, "FIELDS_A_PAGE", 2)
    first = send(client, store, {key: {"tick": "on"} for key in keys[:2]})
    assert "in part 2 of 2" in client.get(first.headers["location"]).text
    last = send(client, store, {keys[2]: {"tick": "on"}}, "?part=2&order=flagged")
    assert last.headers["location"].startswith(f"/documents/{store.documents().items[1].key}?order=flagged")


def test_lists_count_under_their_filters_and_the_way_back_keeps_the_page(client, store):
    store.add_proposals(proposals(*(field_row(value=9, subject=f"s{n}") for n in range(51)), field_row()))
    assert re.search(r'All <span class="number">51<', client.get("/fields?content_state=unsupported").text)
    for path in ("/fields?content_state=unsupported", "/documents?status=pending"):
        second = linked(client.get(path), "next")
        one = re.search(r'<li><a href="([^"]+)', client.get(second).text)[1].replace("&amp;", "&")
        assert f'class="back" href="{second}"' in client.get(one).text.replace("&amp;", "&")


def test_the_queue_marks_the_candidate_that_won(client, store):
    [key, _] = store.add_proposals(
        proposals(*(field_row(id=f"c{n}", value=n, subject="s") for n in (41, 42)))
    )
    store.decide(key, Decision(action="accept", by="first", candidate_id="c42"))
    assert re.findall(r"Accepted: </span>(\d+)", client.get("/fields").text) == ["42"]
