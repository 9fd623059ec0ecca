from contextlib import ExitStack

import pytest
from starlette.testclient import TestClient

from sayso.server import Service, Settings, Verifiers, create_app
from sayso.store import Store
from tests.store.samples import Literal


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path / "store.db") as opened:
        yield opened


@pytest.fixture
def connect(store):
    """Start the application in this process, with these verifiers and settings, and return a client."""
    with ExitStack() as stack:

        def start(*verifiers, **settings):
            service = Service(store, Verifiers(verifiers or [Literal(), "recorded"]), Settings(**settings))
            return stack.enter_context(
                TestClient(create_app(service), "http://localhost", follow_redirects=False)
            )

        yield start


@pytest.fixture
def client(connect):
    return connect()
