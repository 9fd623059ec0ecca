from types import SimpleNamespace

import httpx2
import pytest

pytest.importorskip("openai", reason="needs the extra dev")
pytest.importorskip("anthropic", reason="needs the extra dev")
from sayso.proxy import Proxy, Upstream
from sayso.server import Settings
from tests.integrations.shop import Numbers
from tests.proxy.clients import Chat, Messages, Responses
from tests.proxy.servers import PATIENCE, Scripted, running


@pytest.fixture(scope="package")
def ports():
    """Both servers start once. Each test puts a proxy of its own behind the second."""
    held = SimpleNamespace(upstream=Scripted(), proxy=None)

    async def current(scope, receive, send):
        await held.proxy(scope, receive, send)

    with running(held.upstream) as held.upstream_url, running(current) as held.url:
        held.target = Upstream(held.upstream_url)
        with httpx2.Client(base_url=held.url, timeout=PATIENCE, trust_env=False) as held.http:
            yield held


@pytest.fixture
def upstream(ports):
    ports.upstream.reset()
    yield ports.upstream
    ports.upstream.go_on.set()


@pytest.fixture
def start(ports, upstream):
    def start(*replies, retries=0, observe=False, settings=None, target=ports.target, **options):
        upstream.replies = [[each] if isinstance(each, str) else each for each in replies]
        options = {"verifier": Numbers(), **options}
        ports.proxy = Proxy(target, settings or Settings(), options, retries=retries, observe=observe)

    return start


@pytest.fixture
def http(ports):
    return ports.http


@pytest.fixture(params=[Chat, Responses, Messages])
def client(request, ports):
    return request.param(ports.url, ports.http)


@pytest.fixture(params=["whole", "streamed"])
def ask(request, client):
    return getattr(client, request.param)


@pytest.fixture(params=[False, True], ids=["whole", "streamed"])
def post(request, client, http):
    """The bytes on the wire, as a client in any language gets them."""
    return lambda **more: http.post(client.path, json={**client.request(), "stream": request.param, **more})
