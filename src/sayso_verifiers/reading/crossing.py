"""Picks evidence that is in another language than its claim, and so has none of its words."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING

from sayso.text.languages import ENGLISH
from sayso.text.words import FUNCTION_WORDS, UNSPACED, spaced
from sayso_verifiers.checks import Case
from sayso_verifiers.evidence.library import Library
from sayso_verifiers.evidence.terms import is_word, terms_of

if TYPE_CHECKING:
    from sayso_verifiers.model.glossary import Glossary

MOST_WORDS = 10_000
"""The distinct words of the evidence that are looked at, from its last source backwards."""
_WIDER = 1.5
"""Guessed translations and unstemmed words rank lines less well, so more lines are read."""
_NEAREST = 2
_CHANCE, _SURE = 0.09, 0.25
"""The cosine of words that have nothing to do with each other, and of a good translation."""
_OWN, _HEADING, _QUESTION = 1.0, 0.5, 0.3
_WORD = re.compile(rf"(?P<unspaced>[{UNSPACED}]+)|[\uac00-\ud7af]{{2,}}|[^\W\d_{UNSPACED}]{{3,30}}")


def pick_across(case: Case, glossary: "Glossary") -> None:
    """Choose the case's evidence again, with the words there that may translate its own."""
    sources = case.library.sources
    others = tuple(at for at in sorted(case.sources) if (sources[at].language or ENGLISH) != case.language)
    among = _vocabulary(case.library, others, glossary)
    for share, text in (
        (_QUESTION, (case.question or "")[-300:]),
        (_HEADING, " ".join(case.claim.headings[-2:])),
        (_OWN, case.claim.text),
    ):
        for nearest in glossary.nearest(list(_words([text], glossary)), among, _NEAREST):
            for word, cosine in nearest:
                terms = list(filter(is_word, terms_of(word)))
                weight = share * min((cosine - _CHANCE) / (_SURE - _CHANCE), 1) / max(len(terms), 1)
                case.glosses |= {term: weight for term in terms if weight > case.glosses.get(term, 0)}
    case.wider = _WIDER
    case.choose_evidence()


@lru_cache(maxsize=2)
def _vocabulary(library: Library, sources: tuple[int, ...], glossary: "Glossary") -> tuple[str, ...]:
    read = [library.sources[at] for at in reversed(sources) if library.sources[at].evidence.kind != "user"]
    texts = (spaced(node.text) for source in read for node in source.content.walk())
    return tuple(islice(_words(texts, glossary), MOST_WORDS))


def _words(texts: Iterable[str], glossary: "Glossary") -> Iterable[str]:
    seen = set(FUNCTION_WORDS)
    for text in texts:
        for found in _WORD.finditer(text):
            for word in glossary.words_of(found[0]) if found["unspaced"] else [found[0]]:
                if word.lower() not in seen and not re.fullmatch("[\u3040-\u309f]+", word):
                    seen.add(word.lower())
                    yield word
