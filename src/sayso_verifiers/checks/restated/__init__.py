"""A claim that only repeats a sentence or a record's fields, or repeats them but for one value.

It is for when there is no model to ask. One word that is not accounted for leaves the claim open.
"""

import re
from collections.abc import Iterator

from sayso_verifiers.checks.case import Case, Working
from sayso_verifiers.checks.restated import records, sentences
from sayso_verifiers.evidence.library import Source
from sayso_verifiers.values import Quantity

_NEAREST = 12
_DRY_RUN = re.compile(r"dry[ _-]?run(?!\W{0,4}false)", re.IGNORECASE)


def check(case: Case) -> Iterator[Working]:
    if case.claim.continues or "?" in case.claim.text or "？" in case.claim.text:
        return
    has_two_readings = any(isinstance(value, Quantity) and value.alternative for value in case.stated)
    if case.is_multilingual and has_two_readings:
        return
    nodes = [node for node in case.nodes[:_NEAREST] if node.has_text and case.is_shown(node)]
    standing = {number for number in {node.source for node in nodes} if _stands(case, number)}
    nodes = [node for node in nodes if node.source in standing]
    workings = [working for node in nodes for working in sentences.check(case, node)]
    for record in dict.fromkeys(node.parent for node in nodes if node.parent):
        workings += records.check(case, record) if record.shape == "record" else ()
    # Evidence that says one thing here and another there takes reading.
    if len(workings) == 1 or not any(working.is_against for working in workings):
        yield from (working for working in workings[:1] if working.settles)


def _stands(case: Case, number: int) -> bool:
    """Whether a source reports how things are: no failure, no rehearsal, and not replaced since."""
    source = case.library.sources[number]
    if not source.is_call:
        return True
    if source.outcome == "failed" or _DRY_RUN.search(f"{source.evidence.arguments} {source.evidence.text}"):
        return False
    return not any(_replaces(later, source) for later in case.library.sources[number + 1 :])


def _replaces(later: Source, earlier: Source) -> bool:
    """The same call again does. So may one that was only acknowledged, if it has an argument in common."""
    if later.outcome == "succeeded":
        given = {field.value for field in (*earlier.arguments.fields(), *earlier.content.fields()[:1])}
        return any(field.value in given for field in later.arguments.fields())
    calls = [(each.evidence.tool, each.evidence.arguments) for each in (later, earlier)]
    return later.outcome != "failed" and calls[0] == calls[1] and later.evidence.tool is not None
