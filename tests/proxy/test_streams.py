"""Streams in time: what comes early, what breaks off, and many at once."""

import asyncio
import re
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest

from sayso.server import Settings
from tests.integrations.shop import COMPOSED, FALSE_LAST, SYSTEM, TRUE
from tests.proxy.clients import ERRORS, Chat, Messages, Responses
from tests.proxy.servers import PATIENCE


@pytest.mark.parametrize("retries", [0, 1])
def test_a_true_sentence_arrives_while_the_upstream_is_writing_and_then_cannot_go_back(
    start, client, upstream, retries
):
    start(FALSE_LAST, retries=retries)
    upstream.pause_at, shown = "lamp ", []
    client.streamed(lambda text: (shown.append((text, upstream.go_on.is_set())), upstream.go_on.set()))
    assert shown[0] == (SYSTEM, False)
    assert ("".join(text for text, _ in shown), len(upstream.requests)) == (COMPOSED, 1)


@pytest.mark.parametrize(("word", "message"), [("BREAK", "broke off"), ("FAIL", "overloaded")])
def test_a_stream_that_ends_badly_releases_nothing_more_and_raises(start, client, word, message):
    start(f"{SYSTEM} The lamp costs $40 {word}")
    shown = []
    with pytest.raises(ERRORS, match=message):
        client.streamed(shown.append)
    assert shown == [SYSTEM]


@pytest.mark.parametrize("is_streamed", [False, True])
def test_a_client_that_hangs_up_cancels_the_upstream_call(start, client, ports, upstream, is_streamed):
    start(TRUE)
    upstream.pause_at = "Returns "

    async def hang_up():
        async with httpx2.AsyncClient(trust_env=False, verify=False) as http:
            asked = {**client.request(), "stream": is_streamed}
            asking = asyncio.create_task(http.post(ports.url + client.path, json=asked))
            assert await asyncio.to_thread(upstream.paused.wait, PATIENCE)
            asking.cancel()

    asyncio.run(hang_up())
    assert upstream.abandoned.wait(PATIENCE)


def test_fifty_streams_at_once_are_neither_lost_nor_mixed_and_one_more_gets_503(start, ports, upstream, http):
    def reply(asked):
        price = int(re.search(r"\$(\d+)", str(asked))[1])
        return [f"The lamp costs ${price}. The shade costs ${price + 1}. Thanks."]

    start(settings=Settings(concurrency=50))
    upstream.replies, upstream.pause_at = reply, "shade "
    clients, begun = [each(ports.url, http) for each in (Chat, Responses, Messages)], []

    def ask(price):
        client = clients[price % 3]
        return client.streamed(
            lambda text: "lamp" in text and begun.append(text), **client.request({"lamp": f"${price}"})
        ).text

    with ThreadPoolExecutor(50) as threads:
        asking = [threads.submit(ask, price) for price in range(100, 150)]
        for _ in range(PATIENCE * 50):
            if len(begun) < 50:
                upstream.go_on.wait(0.02)
        refused = http.post(Chat.path, json=Chat.request())
        health = http.get("/healthz")
        upstream.go_on.set()
    assert (refused.status_code, refused.headers["retry-after"], health.status_code) == (503, "1", 200)
    assert [re.findall(r"\d+", each.result()) for each in asking] == [[str(n)] for n in range(100, 150)]
    assert len(upstream.requests) == 50
