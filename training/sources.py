"""Our scenarios, our labels for public transcripts, and public labelled data, as marked answers."""

import hashlib
import json
import re
from collections.abc import Iterator
from pathlib import Path

from benchmarks import data
from sayso.evaluation.split import document_key, in_fit_half
from sayso.formats import read_runs
from sayso.gate import claims_of
from training.marked import Mark, Marked, Twin
from training.scenario_files import Answer, read_answers

HERE = Path(__file__).parent
TRAINED_TRANSCRIPTS = ("retail", "tau-airline", "hotpotqa-search", "slack", "kubernetes", "mcp-assistant")
TRAINED_LANGUAGES = ("es", "fr", "de", "pt", "zh", "ja")
_BLOCK = re.compile(r"\s*(?:[-*+] |\d+[.)] |\|)")
_THREE_WAY = {"supported": "S", "contradicted": "C", "not-addressed": "silent"}


def lines_of(file: Path) -> list[dict]:
    return [json.loads(line) for line in file.read_text(encoding="utf-8").split("\n") if line]


def scenarios(file: Path) -> Iterator[Marked]:
    for answer in read_answers(file):
        text, marks, is_fenced, last = "", [], False, ""
        for line in answer.lines:
            is_tight = is_fenced or (_BLOCK.match(line.text) and _BLOCK.match(last))
            text += "" if not text else "\n" if is_tight else "\n\n"
            span = len(text), len(text) + len(line.text)
            if line.label != ".":
                twins = [Twin(twin.label, twin.kind, *span, twin.text) for twin in line.twins]
                marks.append(Mark(*span, line.label, line.deciding, twins))
            text, last = text + line.text, line.text
            is_fenced ^= line.text.lstrip().startswith("```")
        yield Marked(file.stem, f"{file.stem}/{answer.scenario}", read_runs(_row(answer, text))[0], marks)


def _row(answer: Answer, text: str) -> dict:
    row: dict = {"answer": text, "invocations": [], "documents": [], "context": []}
    for seen in answer.seen:
        if seen.kind == "doc":
            row["documents"].append({"id": str(len(row["documents"]) + 1), "text": seen.text})
        elif seen.kind in ("call", "error"):
            call = {
                "id": f"call_{len(row['invocations']) + 1}",
                "tool": seen.tool,
                "arguments": seen.arguments,
            }
            row["invocations"].append(
                {**call, "result": seen.text, "status": {"call": "ok"}.get(seen.kind, "error")}
            )
        else:
            row["context"].append({"role": seen.kind, "text": seen.text})
            row |= {"question": seen.text} if seen.kind == "user" else {}
    return row


def transcripts(domain: str) -> Iterator[Marked]:
    if not data.available(name := f"data/transcripts-{domain}"):
        return
    by_id = {row["id"]: row for row in data.rows(name)}
    for labels in lines_of(HERE / "labels" / f"{domain}.jsonl"):
        row = by_id[labels["id"]]
        messages = row["messages"][: labels["message"] + 1]
        run = read_runs({"messages": messages})[0]
        if run.output != messages[-1]["content"]:
            continue
        marks = [
            Mark(
                *claim["span"],
                claim["label"],
                messages[place[0]]["content"][place[1] : place[2]]
                if (place := claim.get("deciding"))
                else "",
                [Twin(twin["label"], twin["kind"], *twin["edit"]) for twin in claim.get("twins", ())],
            )
            for claim in labels["claims"]
        ]
        task = row.get("task") or f"{domain}/{row.get('task_id', row.get('question'))}"
        yield Marked(domain, task, run, marks)


def tasks_kept_out(domain: str, tasks: set[str]) -> set[str]:
    """The tasks of a trained domain that are only scored: those of public agent turns, or a quarter."""
    listed = (HERE / "kept-out-tasks.txt").read_text(encoding="utf-8").split()
    scored = {task for task in listed if task.startswith(f"{domain}/")}
    return scored or {task for task in tasks if hashlib.sha256(task.encode()).digest()[0] % 4 == 0}


def everyday_cases(file: Path) -> Iterator[Marked]:
    labels = {"contradicted": "C", "overstated": "O", "unsupported": "U", "external_unknown": "U"}
    for row in lines_of(file):
        run, expected = read_runs(row)[0], row["expect"]
        if run.form == "prose" and run.output:
            label = (
                "true" if "PASS" in expected["verdict"] else labels.get(expected.get("verification"), "false")
            )
            label = "S" if label == "true" and "verification" in expected else label
            yield Marked("everyday", document_key(row), run, [Mark(0, len(run.output), label)])


def public(name: str) -> Iterator[Marked]:
    """`name` is `training/SET`, or `data/SET`, of which only the fit half is read."""
    for row in data.rows(name) if data.available(name) else []:
        if name.startswith("data/") and not in_fit_half(row):
            continue
        run = read_runs({key: row[key] for key in ("claim", "answer", "question", "evidence") if key in row})[
            0
        ]
        if row.get("spans"):
            marks = list(_span_marks(run, row["spans"]))
        elif row["label"] == "supported":
            marks = [Mark(0, len(run.output), "S" if "claim" in row else "true")]
        else:
            marks = [Mark(0, len(run.output), _THREE_WAY.get(row.get("label3"), "false"))]
        yield Marked(name, document_key(row), run, marks)


def _span_marks(run, spans: list[dict]) -> Iterator[Mark]:
    for claim in claims_of(run):
        start, end = claim.span.start, claim.span.end
        overlap = max(min(end, span["end"]) - max(start, span["start"]) for span in spans)
        if overlap <= 0 or overlap > 2:
            yield Mark(start, end, "false" if overlap > 0 else "true")
