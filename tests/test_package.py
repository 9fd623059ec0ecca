import re
import tomllib

import sayso
from sayso.fields import AlreadyDecidedError
from sayso.integrations import AnswerWithheldError
from sayso.store import NotFoundError, StoreError, StoreUnavailableError
from tests.examples import ROOT


def test_errors_share_a_base_and_those_about_input_are_value_errors():
    about_input = [sayso.InputError, AlreadyDecidedError, NotFoundError]
    others = [sayso.VerifierUnavailableError, AnswerWithheldError, StoreError]
    assert all(issubclass(error, sayso.SaysoError) for error in about_input + others)
    assert all(issubclass(error, ValueError) for error in about_input)
    assert issubclass(StoreUnavailableError, StoreError)


def test_every_public_name_is_there():
    assert all(hasattr(sayso, name) for name in sayso.__all__)


def test_the_version_is_the_same_everywhere_and_has_its_store():
    built = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    latest = re.search(r"^## (\d\S*)", (ROOT / "CHANGELOG.md").read_text("utf-8"), re.MULTILINE)[1]
    assert sayso.__version__ == built == latest
    assert (ROOT / "tests" / "releases" / built / "store.db").is_file()
