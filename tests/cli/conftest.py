import json
from dataclasses import dataclass

import pytest
from typer.testing import CliRunner

from sayso.cli.app import app
from tests.store.conftest import location, store

__all__ = ["location", "store"]


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def rows(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def sayso():
    def run(*arguments, stdin=None):
        result = CliRunner().invoke(app, list(map(str, arguments)), input=stdin, catch_exceptions=False)
        return Ran(result.exit_code, result.stdout, result.stderr)

    return run


@pytest.fixture
def fields(sayso):
    return lambda *arguments, **options: sayso(
        "fields", "--verifier", "tests.fields.verifiers:Verbatim", *arguments, **options
    )


@pytest.fixture
def examples(pytestconfig):
    return pytestconfig.rootpath / "examples" / "fields"


@pytest.fixture
def write(tmp_path):
    def write_file(name, content):
        if isinstance(content, list):
            content = "".join(json.dumps(row) + "\n" for row in content)
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write_file
