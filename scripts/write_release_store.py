"""Has the installed Sayso write a small store and its export, to tests/releases/VERSION.

Run it once for each release. Never write a released version's files again.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import sayso
from sayso.fields import Decision
from sayso.formats import read_runs
from sayso.store import Store

ROOT = Path(__file__).resolve().parents[1]
SHIPPED = "Order 81 has shipped. 已发货"
# Long enough for an export to write it once and then refer to it.
INVOICE = "Subtotal: 50\nTotal: 54\n" + "Goods stay ours until they are paid for. " * 110
FIELDS = [
    {"id": "t1", "subject": "invoice-7", "field": "total", "value": 54, "evidence": INVOICE},
    {"id": "t2", "subject": "invoice-7", "field": "total", "value": 50, "evidence": INVOICE},
    {"id": "v", "field": "vendor", "value": "Cafe Miller", "evidence": "Vendor: Café Müller"},
    {"id": "d", "field": "due_date", "value": "2031-04-01", "evidence": "Invoice date: 9 March 2031"},
    {"id": "n", "field": "invoice_number", "value": "HL-2207", "evidence": "Invoice number: HL-2207"},
]


def fill(store):
    transcript = json.loads((ROOT / "examples" / "transcript.json").read_text("utf-8"))
    row = {"id": "chat-81", "question": "Café?", "answer": "Order 81 has shipped.", "evidence": [SHIPPED]}
    wrong = {"id": "price", "answer": "The lamp costs $45.", "evidence": [{"item": "lamp", "price": 40}]}
    for given in (transcript, wrong, row | {"metadata": {"agent": "shop"}}):
        [run] = read_runs(given)
        last = store.add_report(sayso.check(run, verifier="rules"), run)
    if hasattr(store, "add_label"):
        from sayso.labels import Label

        store.add_label(last, Label(label="supported", by="support", claim_id="c1", note="Tracked."))

    total, _, vendor, due, _ = store.add_proposals(sayso.verify_fields(FIELDS, verifiers="rules").proposals)
    store.decide(total, Decision(action="reject", by="accounts"))
    store.decide(total, Decision(action="accept", by="audit", candidate_id="t1"), seen=1)
    store.decide(vendor, Decision(action="edit", by="accounts", candidate_id="v", value="Café Müller"))
    store.decide(due, Decision(action="could_not_confirm", by="accounts", reason="It is not stated."))


def main():
    folder = ROOT / "tests" / "releases" / sayso.__version__
    folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        with Store(file := Path(scratch, "store.db")) as store:
            fill(store)
        export = [sys.executable, "-m", "sayso", "records", "export", "--store", file]
        (folder / "export.jsonl").write_bytes(subprocess.check_output(export))
        shutil.copyfile(file, folder / "store.db")


if __name__ == "__main__":
    main()
