"""Reads scenario files (LABELLING.md). `python -m training.scenario_files FILE...` checks and counts them."""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

_DIRECTIVE = re.compile(r"@(scenario|system|user|doc|call|error|answer|instead)(?: (.*))?")
_LINE = re.compile(r"(~?)([SCUONA.])(?::([a-z]+))? (.*?)(?: @@ (.+))?")


@dataclass(frozen=True)
class Seen:
    """One thing that the agent saw. `kind` is its directive."""

    kind: str
    text: str
    tool: str = ""
    arguments: str = ""


@dataclass
class Line:
    label: str
    text: str
    kind: str = ""
    deciding: str = ""
    twins: list["Line"] = field(default_factory=list)


@dataclass(frozen=True)
class Answer:
    scenario: str
    seen: tuple[Seen, ...]
    lines: tuple[Line, ...]


def read_answers(file: Path) -> Iterator[Answer]:
    scenario, seen = "", []
    for number, directive, rest, body in _sections(file):
        text = "\n".join(body).strip("\n")
        if directive == "scenario":
            scenario, seen = rest, []
        elif directive == "answer":
            yield Answer(scenario, tuple(seen), _lines(body, file, number))
        elif directive == "instead":
            last = max(at for at, one in enumerate(seen) if one.kind in ("call", "error", "doc"))
            kind = "doc" if seen[last].kind == "doc" else "call"
            seen[last] = replace(seen[last], kind=kind, text=f"{rest}\n{text}".strip("\n"))
        elif directive in ("call", "error"):
            tool, _, arguments = rest.partition(" ")
            seen.append(Seen(directive, text, tool, arguments or "{}"))
        else:
            seen.append(Seen(directive, f"{rest}\n{text}".strip("\n")))


def _sections(file: Path) -> list[tuple[int, str, str, list[str]]]:
    sections: list[tuple[int, str, str, list[str]]] = []
    for number, line in enumerate(file.read_text(encoding="utf-8").split("\n"), start=1):
        if found := _DIRECTIVE.fullmatch(line):
            sections.append((number, found[1], found[2] or "", []))
        elif sections:
            sections[-1][3].append(line)
    return sections


def _lines(body: list[str], file: Path, first: int) -> tuple[Line, ...]:
    lines: list[Line] = []
    for number, text in enumerate(body, start=first + 1):
        found = _LINE.fullmatch(text if text.strip(". ") else ". ")
        labelled = [line for line in lines if line.label != "."]
        if found is None or (found[1] and not labelled):
            raise ValueError(f"{file}:{number}: expected a label and a sentence, not {text[:60]!r}")
        line = Line(found[2], found[4], found[3] or "", found[5] or "")
        (labelled[-1].twins if found[1] else lines).append(line)
    return tuple(lines)


def main() -> None:
    for file in map(Path, sys.argv[1:]):
        labels: Counter[str] = Counter()
        answers = list(read_answers(file))
        for answer in answers:
            for line in (one for own in answer.lines for one in (own, *own.twins) if one.label != "."):
                labels[line.label] += 1
                if not any(line.deciding in f"{one.arguments} {one.text}" for one in answer.seen):
                    print(f"{file}: {answer.scenario}: the evidence lacks the quote {line.deciding!r}")
        scenarios = len({answer.scenario for answer in answers})
        print(f"{file}: {scenarios} scenarios, {labels.total()} claims, {dict(labels.most_common())}")


if __name__ == "__main__":
    main()
