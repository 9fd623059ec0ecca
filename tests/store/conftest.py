import pytest

from sayso.store import Store
from tests.store.postgres import empty_database


@pytest.fixture(params=["sqlite", "postgres"])
def location(request, tmp_path):
    if request.param == "sqlite":
        yield str(tmp_path / "store.db")
    else:
        with empty_database() as url:
            yield url


@pytest.fixture
def store(location):
    with Store(location) as opened:
        yield opened
