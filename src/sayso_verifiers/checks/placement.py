"""A value has to be in the line or record that the claim is about, and not merely somewhere."""

import re
from collections.abc import Iterator
from functools import lru_cache

from sayso_verifiers.checks.case import Case, Working
from sayso_verifiers.checks.findings import as_sentence, what_it_says
from sayso_verifiers.evidence.languages import is_foreign, own_words
from sayso_verifiers.evidence.nodes import Node
from sayso_verifiers.evidence.terms import terms_of, value_terms
from sayso_verifiers.evidence.writing import spoken
from sayso_verifiers.values import Quantity, Value, compare

_CLAUSE_END = re.compile(r"[,;] (?:and |but |while )?|\(|\)| (?:and|but|while|than|vs\.?|against) ")
_SHORT_WORD = re.compile("[a-z]{1,4}|[\u3040-\u309f]")
_OTHER_CLAUSE, _HEADING, _SAME_RECORD = 0.3, 0.5, 0.8
_LEAD = 1.5
"""How much better another place must fit than the value's own, unless it is the same field."""
_MOST_PLACES = 60

Weights = dict[str, float]


def check(case: Case) -> Iterator[Working]:
    if case.crosses:
        return  # The words that say whose value it is are in another language.
    places = [node for node in case.nodes if node.has_text and case.is_shown(node)][:_MOST_PLACES]
    for stated, found in list(case.found.items())[:12]:
        if not found or not case.is_shown(found.node) or (isinstance(stated, Quantity) and stated.worded):
            continue
        weights = _pointers(case, stated)
        own, rivals = [found.node], []
        for node in places:
            matches = {compare(stated, seen): seen for seen in case.values(node)}
            if matches.keys() & {"same", "converted", "rounded"}:
                own.append(node)
            elif "different" in matches:
                rivals.append((node, matches["different"]))
        rivals = [
            (node, seen)
            for node, seen in rivals
            if not any(compare(each, seen) == "same" for each in case.stated) or node.key == found.node.key
        ]
        rival = max(rivals, key=lambda each: _fit(each[0], weights), default=None)
        lead = 1 if rival and rival[0].key and rival[0].key == found.node.key else _LEAD
        if rival and _fit(rival[0], weights) > 1 + lead * max(_fit(node, weights) for node in own):
            node, seen = rival
            closer = f"{spoken(node.key)} {node.value[seen.start : seen.end]}".strip()
            reason = as_sentence(f"{case.written(stated)} belongs elsewhere: {what_it_says(case, node)}")
            yield Working(f"Closer: {closer}.", reason, node, is_against=True, misplaces=stated)


def _pointers(case: Case, stated: Value) -> Weights:
    """The claim's other terms, those in the value's own clause counting most."""
    text = case.claim.text
    breaks = [found.span() for found in _clause_end(case).finditer(text)]
    start = max((end for _, end in breaks if end <= stated.start), default=0)
    end = min((start for start, _ in breaks if start >= stated.end), default=len(text))
    shares = dict.fromkeys(terms_of(text[:start]), _OTHER_CLAUSE)
    shares |= dict.fromkeys(terms_of(" ".join(case.claim.headings[-1:])), _HEADING)
    shares |= dict.fromkeys(terms_of(f"{text[start : stated.start]} {text[stated.end : end]}"), 1.0)
    if is_foreign(case.language):
        # Its function words are not known, but most are short.
        shares = {term: share for term, share in shares.items() if not _SHORT_WORD.fullmatch(term)}
    own = terms_of(case.written(stated)) | value_terms(stated)
    return {
        term: share * case.library.rarity(term)
        for term, share in shares.items()
        if term[0] != "~" and term not in own
    }


def _clause_end(case: Case) -> re.Pattern[str]:
    if not is_foreign(case.language):
        return _CLAUSE_END
    return re.compile(rf"[,;] |[()，；、（）]| (?:{own_words(case.language, 'clauses') or '(?!)'}) ")


def _fit(node: Node, weights: Weights) -> float:
    beside = [*node.ancestors()][:3]
    if node.parent and node.parent.shape == "record":
        beside += node.parent.children[:30]
    # A sibling's key is the same in every record, and says nothing of this field.
    around = set().union(*(_terms(each.value if each.shape == "field" else each.text) for each in beside))
    own = _terms(node.text)
    return sum(
        weight * (1 if term in own else _SAME_RECORD * (term in around)) for term, weight in weights.items()
    )


_terms = lru_cache(maxsize=2_000)(terms_of)
