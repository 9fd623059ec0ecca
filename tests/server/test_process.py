import http.client
import json
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, nullcontext, suppress
from itertools import count
from threading import Event

import httpx2
import pytest

from sayso.store import Store
from tests.server.process import serving
from tests.store.postgres import PASSWORD, empty_database, own_cluster
from tests.store.samples import answer_row, field_row


def connection_to(server):
    return closing(http.client.HTTPConnection(server.url.removeprefix("http://"), timeout=30))


@pytest.mark.parametrize("database", ["sqlite", "postgres"])
def test_after_kill_9_under_16_clients_every_acknowledged_report_is_there(tmp_path, database):
    acknowledged, enough = {}, Event()

    def send(name):
        with connection_to(server) as connection, suppress(OSError, http.client.HTTPException):
            for number in count():
                connection.request("POST", "/v1/check", json.dumps(answer_row(f"{name}-{number}")))
                reply = connection.getresponse()
                assert reply.status == 200
                acknowledged[reply.headers["Location"].rpartition("/")[2]] = json.load(reply)
                if len(acknowledged) >= 150:
                    enough.set()

    with empty_database() if database == "postgres" else nullcontext(str(tmp_path / "s.db")) as location:
        with ThreadPoolExecutor(16) as pool, serving(tmp_path, "--store", location) as server:
            clients = pool.map(send, range(16))
            assert enough.wait(30)
            server.process.kill()
            list(clients)
        with Store(location) as store:
            assert {key: store.report(key).as_json for key in acknowledged} == acknowledged


def test_with_the_database_down_requests_fail_clearly_and_then_recover(tmp_path):
    def everything():
        posts = [client.post("/v1/check", json=answer_row()), client.post("/v1/fields", json=field_row())]
        return [*posts, *map(client.get, ("/v1/reports", "/v1/decided", "/healthz"))]

    cluster = own_cluster()
    with (
        empty_database(cluster.url) as location,
        serving(tmp_path, "--store", location) as server,
        httpx2.Client(base_url=server.url, trust_env=False, timeout=30) as client,
    ):
        assert [each.status_code for each in everything()] == [200] * 5
        cluster.stop()
        try:
            while_down = {
                (each.status_code, each.headers["retry-after"], each.json()["error"]) for each in everything()
            }
        finally:
            cluster.start()
        assert while_down == {(503, "5", "the store's database is unavailable; try again")}
        assert [each.status_code for each in everything()] == [200] * 5
        assert len(client.get("/v1/reports").json()["items"]) == 2
    assert "is unavailable" in server.log.read_text() and PASSWORD not in server.log.read_text()


def test_a_plain_start_keeps_a_store_and_an_oversized_body_gets_413_however_it_is_sent(tmp_path):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with serving(tmp_path, "--max-body-mb", "1") as server:
        for body in (b" " * 2**24, iter([b" " * 2**16] * 2**8)):
            with pytest.raises(urllib.error.HTTPError) as caught:
                direct.open(f"{server.url}/v1/check", body)
            with caught.value as reply:
                assert (reply.status, "larger than" in json.load(reply)["error"]) == (413, True)
        direct.open(f"{server.url}/v1/check", iter([json.dumps(answer_row()).encode()])).close()
    with Store(tmp_path / "sayso.db", create=False) as store:
        assert len(store.reports().items) == 1
