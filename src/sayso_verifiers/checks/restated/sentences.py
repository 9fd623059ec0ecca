"""A sentence of the evidence that has the claim's very words, in order."""

import re
from collections.abc import Iterator

from sayso.text.sentences import sentence_spans
from sayso.text.words import FUNCTION_WORDS, NEGATIONS, stems
from sayso_verifiers.checks.case import Case, Working
from sayso_verifiers.checks.restated.wording import LINKS, VALUE, Wording, bears_out, differing, supported
from sayso_verifiers.evidence.languages import is_foreign
from sayso_verifiers.evidence.nodes import Node
from sayso_verifiers.evidence.terms import opens_with_a_pronoun
from sayso_verifiers.values import Quantity

_FEWEST_WORDS = 3
_MARKER = re.compile(r"^\s*(?:[-*•]|\d{1,2}[.)])\s+")
_MAY_OPEN_AN_EXAMPLE = re.compile(r':\s|[<#"“`：「«„]')


def check(case: Case, node: Node) -> Iterator[Working]:
    said = Wording.of(case, case.claim.text)
    if len(said.words) < _FEWEST_WORDS or set(said.words) == {VALUE}:
        return
    before, after = _neighbours(node)
    sentences = [before, *(node.value[slice(*span)] for span in sentence_spans(node.value)), after]
    for before, sentence, after in zip(sentences, sentences[1:], sentences[2:], strict=False):
        seen = Wording.of(case, _MARKER.sub("", sentence), node)
        if seen.words != said.words or _runs_on(before, sentence) or _runs_on(sentence, after):
            continue
        if not _has_its_context(case, node, before, sentence) or _is_no_evidence(case, node, seen.text):
            continue
        pairs = list(zip(said.values, seen.values, strict=True))
        if all(bears_out(*pair) for pair in pairs):
            yield supported(case, node, pairs)
        elif all(bears_out(*pair) for pair in pairs[:-1]) and _is_said_of_it(case, said):
            yield differing(case, node, said, seen.values[-1], is_about_it=True)


def _neighbours(node: Node) -> tuple[str, str]:
    if node.shape != "line" or node.parent is None:
        return "", ""
    lines = node.parent.children
    after = [*node.children[:1], *lines[node.place + 1 : node.place + 2]]
    return (lines[node.place - 1] if node.place else node.parent).value, after[0].value if after else ""


def _runs_on(first: str, second: str) -> bool:
    """Whether the two may be parts of one sentence."""
    return first.endswith((",", ";", "，", "；", "、")) or (first[-1:].isalnum() and second[:1].islower())


def _has_its_context(case: Case, node: Node, before: str, sentence: str) -> bool:
    """Whether both stand under the same lead-in, and the claim's headings and "it" fit the evidence's."""
    claim, above = case.claim, [each.text for each in node.ancestors()]
    lead_ins = {stems(text) for text in (before, *above[:1]) if text.endswith((":", "："))}
    points_back = is_foreign(case.language) or opens_with_a_pronoun(claim.text)
    meant = [*claim.headings, *(claim.preceding[-1:] if points_back else ())]
    wanted = set(stems(" ".join(meant))) - (FUNCTION_WORDS - NEGATIONS)
    return lead_ins <= set(map(stems, claim.headings)) and wanted <= set(
        stems(" ".join([*above, node.key, before, sentence]))
    )


def _is_no_evidence(case: Case, node: Node, sentence: str) -> bool:
    """The agent's own words coming back are none, and nor is what may be an example in the system prompt."""
    source = case.source(node)
    if source.evidence.kind == "system":
        return bool(_MAY_OPEN_AN_EXAMPLE.search(source.evidence.text.partition(sentence)[0]))
    given = " ".join(stems(" ".join(each.value for each in source.arguments.walk())))
    return " ".join(stems(sentence)) in given


def _is_said_of_it(case: Case, said: Wording) -> bool:
    """There is one right value in "It is $5" or "It costs $5", and not in "Room 5 is free"."""
    if is_foreign(case.language):
        return False
    before, after = said.around_last_value()
    last = said.values[-1]
    is_measure = isinstance(last, Quantity) and last.unit is not None and not after
    return bool(before) and (before[-1] in LINKS or (is_measure and before[-1] not in FUNCTION_WORDS))
