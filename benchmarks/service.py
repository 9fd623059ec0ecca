"""Measures `sayso serve`: stored checks a second, and the time of each page in a large store.

    python -m benchmarks.service [--reports N] [--checks N] [--store URL] [--verifier NAME] [--processes N]

The exit status is 1 if a target is missed. A store that is named must be empty, and is left filled.
"""

import argparse
import http.client
import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path

import sayso
from benchmarks import data
from sayso.fields import Decision
from sayso.formats import read_runs
from sayso.store import Store, cells, reports, tables

CHECKS_A_SECOND, PAGE_MS, CLIENTS = 200, 100, 16
MINUTE = 60_000
SYSTEM = "You are the support agent of a lighting shop. Items can be returned within 30 days."
GOODS = ("Desk lamp", "Bulb", "Floor lamp", "Dimmer", "Lantern", "Shade", "Wall light", "Cable", "Spotlight")


def transcript(number):
    """The shape of examples/transcript.json, with its own id, date, goods and prices, so no cache can answer.

    Of three claims, one is beyond the rules. One answer in ten gets the total wrong.
    """
    draw = random.Random(number)
    day = date(2031, 1, 1) + timedelta(draw.randrange(3000))
    items = [{"name": name, "price": draw.randrange(100, 30_000) / 100} for name in draw.sample(GOODS, 2)]
    total = round(sum(item["price"] for item in items), 2)
    order = {"order_id": number, "status": "shipped", "shipped_on": str(day), "items": items}
    result = json.dumps(order | {"total": total, "currency": "USD"})
    call = {"name": "get_order", "arguments": json.dumps({"order_id": number})}
    answer = (
        f"Thanks for waiting! Your order {number} shipped on {day:%B} {day.day}. "
        f"The {items[0]['name'].lower()} comes with a lifetime warranty. "
        f"The total was ${total if number % 10 else total + 18:.2f}. Is there anything else I can help with?"
    )
    messages = [
        {"role": "system", "content": SYSTEM},
        {"role": "user", "content": f"Where is my order {number}, and what did I pay?"},
        {"role": "assistant", "tool_calls": [{"id": "call_1", "type": "function", "function": call}]},
        {"role": "tool", "tool_call_id": "call_1", "content": result},
        {"role": "assistant", "content": answer},
    ]
    return {"id": f"support-chat-{number}", "messages": messages}


def one_claim(number):
    order = {"order_id": number, "status": "shipped", "total": number % 9000 / 100}
    return {"answer": f"The total of order {number} is ${order['total']:.2f}.", "evidence": [order]}


def seed_reports(store, count, verifier):
    """Store copies of twenty real reports, a minute apart, each with its own key and searchable id."""
    runs = [read_runs(transcript(number))[0] for number in range(1000, 1020)]
    checked = [(sayso.check(run, verifier=verifier), run) for run in runs]
    models = [reports.prepare(report, report.to_dict(), run, "", 0) for report, run in checked]
    start = cells.now() - count * MINUTE

    def copy(number):
        model, key = models[number % len(models)], f"{number:032x}"
        rows = {name: [row | {"run_key": key} for row in rows] for name, rows in model.rows.items()}
        name = f"support-chat-{number}"
        own = {"key": key, "stored_at": start + number * MINUTE, "search_id": name}
        return replace(
            model, rows=rows | {"runs": [model.rows["runs"][0] | own | {"id_digest": cells.digest_of(name)}]}
        )

    for first in range(0, count, 5000):
        with store._database.write("runs") as connection:
            reports.insert(connection, [copy(number) for number in range(first, min(first + 5000, count))])


def seed_fields(store, count, verifier):
    """Store two real documents of twelve fields, decide one, and copy their rows."""
    text = "\n".join(f"Charge {n}: {40 + n}" for n in range(12))
    rows = [
        {"field": f"charge {n}", "value": 40 + n * scale, "evidence": f"Invoice {scale}\n{text}"}
        for scale in (1, 2)
        for n in range(12)
    ]
    keys = store.add_proposals(sayso.verify_fields(rows, verifiers=[verifier]).rows)
    store.decide(keys[0], Decision(action="reject", by="benchmark"))
    with store._database.write("fields") as connection:
        for table in (tables.fields, tables.candidates, tables.records, tables.source_uses, tables.decisions):
            query = (
                table.select().where(table.c.run_key.is_(None)) if "run_key" in table.c else table.select()
            )
            models = [
                {k: v for k, v in row._asdict().items() if k != "seq"} for row in connection.execute(query)
            ]
            links = [name for name in ("key", "field_key", "candidate_key") if name in table.c]
            links += ["id_digest", "subject_digest"] if table is tables.fields else []
            copies = range(1, -(-count // len(rows)))
            cells.insert_all(
                connection,
                table,
                [row | {k: f"{n:06}-{row[k]}" for k in links} for n in copies for row in models],
            )


@contextmanager
def serving(location, verifier, log):
    command = [sys.executable, "-m", "sayso", "serve", "--port", "0", "--verifier", verifier]
    environment = {**os.environ, "SAYSO_STORE": location, "SAYSO_TOKEN": ""}
    with log.open("w") as out, subprocess.Popen(command, stderr=out, env=environment) as process:
        try:
            while not (found := re.search(r"serving http://(\S+),", log.read_text())):
                if process.poll() is not None:
                    sys.exit(log.read_text())
                time.sleep(0.05)
            yield found[1]
        finally:
            process.terminate()


def fetch(connection, path, body=None):
    connection.request("POST" if body else "GET", path, body, {"Content-Type": "application/json"})
    reply = connection.getresponse()
    content = reply.read()
    if reply.status != 200:
        raise RuntimeError(f"{path}: {reply.status} {content[:200]}")
    return content


def checks_a_second(addresses, rows):
    bodies = [json.dumps(row).encode() for row in rows]

    def send(client):
        with closing(http.client.HTTPConnection(addresses[client % len(addresses)])) as connection:
            for body in bodies[client::CLIENTS]:
                fetch(connection, "/v1/check", body)

    began = time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as pool:
        list(pool.map(send, range(CLIENTS)))
    return len(bodies) / (time.perf_counter() - began)


def pages(store, count):
    """The first page, deep ones, and filters that match nothing, which have the most to read."""
    middle = store.report(f"{count // 2:032x}")
    deep = store.reports(until=middle.stored_at).next
    field = store.fields(after=str(count // 2)).items[0].key
    document = store.field(field).document_key
    return [
        "/answers",
        f"/answers?verdict=REJECT&before={deep}",
        "/answers?id_contains=chat-nothing",
        f"/answers?verdict={middle.report.verdict}&id_contains=nothing&first_day=2001-02-03",
        f"/answers?last_day={middle.stored_at:%Y-%m-%d}",
        f"/answers/{middle.key}",
        f"/answers/{middle.key}/evidence/1",
        "/try?example=true",
        "/documents",
        f"/documents?status=pending&order=flagged&after=1.{count // 2}",
        "/documents?status=pending&order=flagged&after=1.0",
        f"/documents?before=0.{count // 2}",
        "/documents?status=done",
        f"/documents/{document}",
        "/fields",
        f"/fields?status=pending&content_state=unsupported&after={count // 2}",
        "/fields?status=accepted&content_state=conflicting",
        f"/fields/{field}",
        f"/fields/{field}?status=pending&saved={field}",
        "/v1/reports",
        f"/v1/reports?after={deep}",
        f"/v1/reports?verdict=REJECT&before={deep}",
        f"/v1/reports?until={middle.stored_at:%Y-%m-%d}",
        "/v1/reports?id=support-chat-7",
        "/v1/reports?id_contains=chat-nothing",
        f"/v1/reports?verdict={middle.report.verdict}&id_contains=nothing&since=2001-02-03",
        f"/v1/reports/{middle.key}",
        f"/v1/reports/{middle.key}/run",
        "/v1/fields",
        f"/v1/fields?status=pending&after={count // 2}",
        "/v1/fields?content_state=unsupported",
        "/v1/fields?status=accepted&content_state=conflicting",
        f"/v1/fields/{store.fields().items[0].key}",
    ]


def page_times(address, paths):
    with closing(http.client.HTTPConnection(address)) as connection:
        for path in paths:
            times = []
            for _ in range(9):
                began = time.perf_counter()
                fetch(connection, path)
                times.append((time.perf_counter() - began) * 1000)
            yield path, statistics.median(times), max(times)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reports", type=int, default=100_000, help="how many reports to seed, and fields")
    parser.add_argument("--checks", type=int, default=3000)
    parser.add_argument("--store", help="by default a temporary SQLite file")
    parser.add_argument("--verifier", default="rules")
    parser.add_argument("--processes", type=int, default=1, help="how many services share the store")
    given = parser.parse_args()
    turns = data.rows("data/agent-turns") if data.available("data/agent-turns") else []
    with (
        tempfile.TemporaryDirectory() as folder,
        Store(location := given.store or f"{folder}/sayso.db") as store,
    ):
        if store.reports().items or store.fields().items:
            sys.exit(f"{store.name} is not empty")
        began = time.perf_counter()
        seed_reports(store, given.reports, given.verifier)
        seed_fields(store, given.reports, given.verifier)
        print(f"Seeded {given.reports:,} reports and as many fields in {time.perf_counter() - began:.0f} s")
        with ExitStack() as stack:
            logs = [Path(folder, f"{number}.log") for number in range(given.processes)]
            addresses = [stack.enter_context(serving(location, given.verifier, log)) for log in logs]
            timed = list(page_times(addresses[0], pages(store, given.reports)))
            checks_a_second(addresses, map(transcript, range(10**6, 10**6 + CLIENTS)))
            rate = checks_a_second(addresses, map(transcript, range(2 * 10**6, 2 * 10**6 + given.checks)))
            light_rate = checks_a_second(addresses, map(one_claim, range(10**6, 10**6 + given.checks)))
            turn_rate = checks_a_second(addresses, turns)
        if sum(store.count_reports().values()) != given.reports + CLIENTS + 2 * given.checks + len(turns):
            sys.exit("a check was acknowledged and not stored")
    print("median  slowest")
    for path, median, slowest in timed:
        print(f"{median:3.0f} ms  {slowest:4.0f} ms  {path}")
    worst = max(median for _, median, _ in timed)
    print(f"Slowest page, median of 9: {worst:.0f} ms (target {PAGE_MS})")
    setting = f"{given.verifier}, {CLIENTS} clients, {given.processes} process{'es' * (given.processes > 1)}"
    print(f"Stored checks a second, {setting}: {rate:.0f} (target {CHECKS_A_SECOND})")
    print(f"The same for an answer of one claim: {light_rate:.0f}")
    if turns:
        size = statistics.mean(len(json.dumps(turn)) for turn in turns) / 1000
        print(f"The same for {len(turns)} real agent turns, of {size:.0f} kB on average: {turn_rate:.0f}")
    return int(worst > PAGE_MS or rate < CHECKS_A_SECOND)


if __name__ == "__main__":
    sys.exit(main())
