"""What a claim's wording adds to its evidence, and what it leaves out."""

from sayso_verifiers.reading.lexicon import CARRIERS, HEDGES
from sayso_verifiers.reading.words import Word, stems, word_set
from sayso_verifiers.rules.analysis import Analysis
from sayso_verifiers.rules.inquiry import Inquiry
from sayso_verifiers.rules.wording import find_overstatement

# Words with which an answer talks about its sources or joins its sentences. No evidence has to have them.
DISCOURSE = word_set(
    """passage article text document source author mention describe discuss explain highlight summary overall
    additionally finally first next addition example instance important customer reviewer user one another
    various several many however despite regarding related aspect way like need help known also again
    more similar question answer once then"""
)
_UNTELLING = CARRIERS | DISCOURSE
_DOUBTS = HEDGES - word_set("some several few many most often usually generally typically")
_ROOM_FOR_HEDGE = 4
_MOST_HOLDERS = 50


def telling_words(analysis: Analysis) -> list[Word]:
    return [word for word in analysis.inquiry.statement.content if word.stem not in _UNTELLING]


def settled_words(analysis: Analysis) -> set[Word]:
    """The claim's words that a rule has accounted for."""
    content = analysis.inquiry.statement.content
    return set(content) - set(analysis.unexplained) if analysis.supports else set()


def new_words(analysis: Analysis) -> list[Word]:
    """The claim's words that neither the evidence nor the question has in any form."""
    settled, asked = settled_words(analysis), frozenset(stems(analysis.inquiry.statement.question))
    words = (word for word in telling_words(analysis) if word not in settled and word.stem not in asked)
    return [word for word in words if not _in_evidence(analysis.inquiry, word)]


def is_name(text: str, word: Word) -> bool:
    return text[word.start].isupper() and word.start > 0 and text[word.start - 2] not in ':."“'


def drops_hedge(inquiry: Inquiry) -> bool:
    """Whether the evidence has the claim's words close together, with a "may" or "is linked" among them."""
    weaker = find_overstatement(inquiry)
    if weaker is None:
        return False
    statement, read = inquiry.statement, weaker.facts[0].words
    said = {kin for word in statement.content for kin in inquiry.kin(word.stem)}
    places = [at for at, word in enumerate(read) if word in said]
    if not places or places[-1] - places[0] > len(statement.words) + _ROOM_FOR_HEDGE:
        return False
    return not (_DOUBTS - statement.stems).isdisjoint(read[max(places[0] - 3, 0) : places[-1]])


def _in_evidence(inquiry: Inquiry, word: Word) -> bool:
    index = inquiry.index
    for kin in inquiry.kin(word.stem):
        facts = (*index.by_word.get(kin, ())[:_MOST_HOLDERS], *index.by_label.get(kin, ())[:_MOST_HOLDERS])
        if kin in index.tool_words or any(fact.source in inquiry.sources for fact in facts):
            return True
    return False
