import html
import json
import re

import pytest

from sayso.labels import Label
from tests.store.samples import keep_answer


def press(client, address, mark, **more):
    page = client.get(address).text
    [action] = re.findall(r'id="label" method="post" action="([^"]+)"', page)
    csrf = re.search(r'name="csrf" value="(\w+)"', page)[1]
    assert f'name="mark" value="{mark}"' in page
    return client.post(html.unescape(action), data={"csrf": csrf, "mark": mark, "by": "a", **more})


def chosen(page):
    return re.search(r'class="card claim \w+ chosen".*?statement" dir="auto">([^<]+)', page.text, re.DOTALL)[
        1
    ]


def listed(page):
    return re.findall(r'<li><a href="/answers/(\w+)', page.text)


def test_labels_over_http(client, store):
    key = keep_answer(store, "It is at 90. It was at 20.", agent="shop")
    report, address = client.get(f"/v1/reports/{key}").json(), f"/v1/reports/{key}/labels"
    reply = client.post(address, json={"label": "unsupported", "by": "a", "claim_id": "c1", "note": "no"})
    assert reply.json() == client.get(address).json()
    assert (reply.json()["label"], reply.json()["labels"][0]["note"]) == ("unsupported", "no")
    assert client.get(f"/v1/reports/{key}").json() == report
    [row] = map(json.loads, client.get("/v1/labels?agent=shop").text.splitlines())
    assert (row["label"], row["claim_labels"][0]["text"]) == ("unsupported", "It is at 90.")
    assert client.get("/v1/labels?agent=other").text == ""
    assert client.get("/v1/reports?queue=unsure&agent=shop").json()["items"][0]["key"] == key
    assert client.get("/v1/overview").json()["tool"] == {"gauge": 1}


@pytest.mark.parametrize(
    "wrong",
    [{"label": "true"}, {"by": " "}, {"claim_id": "c7"}, {"claim_id": []}, {"at": "2031"}, {"note": 1}],
)
def test_a_wrong_label_is_named_and_not_kept(client, store, wrong):
    key = keep_answer(store, "It is at 90.")
    reply = client.post(f"/v1/reports/{key}/labels", json={"label": "supported", "by": "a"} | wrong)
    assert (reply.status_code, store.report(key).labels) == (422, ())
    assert next(iter(wrong)) in reply.json()["error"]


def test_the_unsure_queue_leads_from_claim_to_claim_and_shows_no_score(client, store):
    later, first = keep_answer(store, "It is at 80."), keep_answer(store, "It is at 1. It was at 5 3.")
    assert listed(client.get("/answers?queue=unsure")) == [first, later]
    page = client.get(f"/answers/{first}?queue=unsure")
    assert chosen(page) == "It was at 5 3."
    assert not re.search(r"0\.53|0\.94|53%", page.text)
    reply = press(client, f"/answers/{first}?queue=unsure", "supported c2")
    assert reply.headers["location"].startswith(f"/answers/{later}?queue=unsure")
    assert chosen(client.get(f"/answers/{first}?queue=unsure")) == "It is at 1."


def test_the_random_queue_waits_for_the_whole_answer_and_ignores_a_filter_on_verdicts(client, store):
    for _ in range(2):
        keep_answer(store, "Thanks for asking about it! It is at 90.")
    first, second = listed(client.get("/answers?queue=random&verdict=REJECT"))
    address = press(client, f"/answers/{first}?queue=random", "unsupported c1").headers["location"]
    assert chosen(client.get(address)) == "It is at 90."
    refused = press(client, address, "unsupported", by="", note="<b>mine")
    assert (refused.status_code, 'value="&lt;b&gt;mine"' in refused.text) == (422, True)
    assert second in press(client, address, "unsupported").headers["location"]
    assert [(each.claim_id, each.queue) for each in store.report(first).labels] == [
        ("c1", "random"),
        (None, "random"),
    ]


def test_each_number_of_the_overview_opens_that_many_answers(client, store, monkeypatch):
    assert "No answer to count" in client.get("/overview").text
    texts = ["It is at 90.", "It is at 10.", "It is warm.", "It is at 20.", "It is at 70."]
    for number, text in enumerate(texts):
        monkeypatch.setattr("sayso.store.cells.now", lambda day=number * 20: (20_000 + day) * 86_400_000)
        key = keep_answer(store, text, **({"agent": "<a&b>", "version": number % 2} if number else {}))
        store.add_label(key, Label(label="supported", by="a", queue="random" if number < 2 else None))
    page = client.get("/overview").text
    links = re.findall(r'href="(/answers[^"]*)"[^>]*>((?:(?!</a>).)*)</a>', page, re.DOTALL)
    numbers = {
        (html.unescape(to), int(n[1]))
        for to, text in links
        if (n := re.search(r"(?:^|<b>|: )(\d+)(?![\d%])", text))
    }
    assert len(numbers) > 25 and "<a&b>" not in page
    for address, number in numbers:
        assert len(listed(client.get(address))) == number, address
