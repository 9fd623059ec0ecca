"""A store that 0.1.0 wrote, and its export. Never write them again: add newer ones beside them."""

import json
import shutil
from pathlib import Path

import pytest

from sayso.store import Store
from tests.store.samples import checked

FIXTURES = Path(__file__).parent / "fixtures"
EXPORTED = [json.loads(line) for line in (FIXTURES / "0.1.0.jsonl").read_text("utf-8").splitlines()]


@pytest.fixture
def old(tmp_path):
    with Store(shutil.copy(FIXTURES / "0.1.0.db", tmp_path), create=False) as opened:
        yield opened


def test_it_opens_whole(old):
    assert list(old.export_lines()) == EXPORTED

    reports = [old.report(each.key) for each in old.reports()]
    assert [(each.report.id, len(each.report.verifications), each.invalid_records) for each in reports] == [
        ("café", 1, 0),
        ("order-1042", 3, 0),
    ]
    assert reports[0].run.evidence[-1].text == "Order 81 has shipped. 已发货"

    fields = [old.field(each.key).field for each in old.fields()]
    assert [(each.name, each.status, len(each.candidates), len(each.decisions)) for each in fields] == [
        ("total", "accepted", 2, 2),
        ("vendor", "accepted", 1, 1),
        ("due_date", "could_not_confirm", 1, 1),
        ("invoice_number", "pending", 1, 0),
    ]
    assert [each.name for each in old.fields(content_state="unsupported")] == ["due_date"]
    assert [each.get("value") for each in old.decided_values()] == [54, "Café Müller", None]


def test_it_takes_new_reports(old):
    old.add_report(*checked("new"))
    assert {each.id for each in old.reports()} == {"new", "café", "order-1042"}


def test_its_export_imports_with_every_record_valid(store):
    assert {(each.error, each.invalid_records) for each in store.import_lines(EXPORTED)} == {(None, 0)}
    assert list(store.export_lines()) == EXPORTED
