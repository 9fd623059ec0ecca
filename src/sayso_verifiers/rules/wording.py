"""Claims against the evidence's own wording: repeated word for word, quoted, or made stronger."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations

from sayso_verifiers.reading.facts import Fact
from sayso_verifiers.reading.lexicon import ABSOLUTES, CARRIERS, CONDITIONS, HEDGES
from sayso_verifiers.reading.words import FUNCTION_WORDS, NEGATIONS, find_run, read_words, stems, word_set
from sayso_verifiers.rules.findings import Finding
from sayso_verifiers.rules.inquiry import Inquiry
from sayso_verifiers.rules.mentions import Mention, is_year, match_in
from sayso_verifiers.values import Date, Identifier, Quantity, Time, Value, compare

_QUOTED = re.compile(r'["“](?! )([^"“”]{1,400})["”]')
_ELLIPSIS = re.compile(r"\.\.\.|…|\[[^\]]{0,40}\]")
_TOKEN = re.compile(r"[-+]?\d[\d.,:]*\d|[-+]?\d|[^\W\d_]+|[$€£¥%<>=≠?？]")
_CLAUSE_EDGE = re.compile(r"[.;:!。；：]\s|[。；]|, (?:and|but|then) |\] ")
_ARTICLES = frozenset(("a", "an", "the"))
_SAYING = word_set("say state read write note quote text message word according")
_QUOTING = word_set("say write call describe state tell quote read")
_DOUBTS = word_set(
    "myth wrong incorrect untrue rumour example imagine suppose question old formerly previously"
)
_SHORTEST_QUOTE = 3
_CLOSE = 0.5
_CANDIDATES = 10


def find_verbatim(inquiry: Inquiry) -> Finding | None:
    """A sentence, or a whole clause that nothing around it qualifies, with the claim's very words."""
    statement = inquiry.statement
    said = _tokens(statement.text)
    if statement.denied or statement.is_short_answer or not said or len(statement.words) < 2:
        return None
    for fact in inquiry.near_sentences[:_CANDIDATES]:
        if _tokens(fact.text) == said or _is_plain_clause(said, fact):
            is_users = fact.source.evidence.kind == "user"
            if not is_users and not (
                statement.refers_back and len(inquiry.sources) > 1 and fact.position == 0
            ):
                return Finding("direct_observation", f"{fact.source.id} says so in the same words", (fact,))
    return None


def find_converted(inquiry: Inquiry) -> Finding | None:
    """A sentence with the claim's very words, but for one amount that it gives in another unit."""
    statement = inquiry.statement
    if len(statement.values) != 1 or statement.denied or statement.is_short_answer or statement.refers_back:
        return None
    [value], text = statement.values, statement.text
    for fact in inquiry.near_sentences[:1]:
        for found in (found for found in fact.values if compare(value, found) == "converted"):
            written = fact.text[found.start : found.end]
            said = _tokens(text[: value.start] + written + text[value.end :])
            if fact.source.evidence.kind != "user" and (
                _tokens(fact.text) == said or _is_plain_clause(said, fact)
            ):
                detail = f"{text[value.start : value.end]} is {written}; {fact.describe()}"
                return Finding("reasonable_inference", detail, (fact,))
    return None


def _tokens(text: str) -> list[str]:
    return [token for token in _TOKEN.findall(text.casefold()) if token not in _ARTICLES]


def _is_plain_clause(said: list[str], fact: Fact) -> bool:
    clauses = _CLAUSE_EDGE.split(fact.text)
    for clause in clauses if len(clauses) > 1 else ():
        if _tokens(clause) == said:
            rest = set(stems(fact.text.replace(clause, "", 1)))
            return not rest & (NEGATIONS | HEDGES | CONDITIONS | _DOUBTS)
    return False


def check_superseded(inquiry: Inquiry) -> Iterator[Finding]:
    """The claim says what a short result said, and the same call later said something else."""
    statement = inquiry.statement
    said = {word.stem for word in statement.content} - CARRIERS
    if (
        statement.is_negative
        or statement.values
        or inquiry.is_about_past
        or inquiry.is_supposed(len(statement.text))
    ):
        return
    for word in dict.fromkeys(word.stem for word in statement.content):
        fact = next(reversed(inquiry.index.by_word.get(word, [])), None)
        later = fact and fact.replaced_by
        if fact and later and not fact.is_field and inquiry.may_use(fact) and not NEGATIONS & {*fact.words}:
            is_whole = said <= {*fact.words, *fact.source.tool_words}
            if said and is_whole and word not in later.words and len(fact.words) == len(later.words):
                yield Finding(
                    "contradicted", f"{fact.describe()}, but the later {later.describe()}", (later,)
                )
                return


def check_quotes(inquiry: Inquiry) -> Iterator[Finding]:
    """Quoted words must be in the evidence."""
    statement = inquiry.statement
    for quote in _QUOTED.finditer(statement.text):
        quoted = re.sub(r"^(?:[Tt]he|[Aa]n?) ", "", quote[1])
        parts = [words for part in _ELLIPSIS.split(quoted) if (words := stems(part))]
        length = sum(map(len, parts))
        if length < 2 or find_run(parts[0], stems(statement.question)) is not None:
            continue
        holders = [_holder(inquiry, part) for part in parts]
        found = tuple(fact for fact in holders if fact)
        if len(found) < len(holders):
            nearest = tuple(inquiry.near_sentences[:1])
            # A quote that is only trimmed or joined up has all of its words in one place.
            said = {word for part in parts for word in part} - FUNCTION_WORDS
            is_close = any(said <= set(fact.words) for fact in inquiry.near_sentences[:_CANDIDATES])
            is_sure = not is_close and (length >= _SHORTEST_QUOTE or bool(statement.stems & _QUOTING))
            detail = f"the quoted words {quote[0]} are not in the evidence"
            yield Finding("unsupported", detail, nearest, is_sure=is_sure)
        else:
            explains = _SAYING.union(*parts)
            yield Finding("direct_observation", f"{found[0].source.id} has the quoted words", found, explains)


def _holder(inquiry: Inquiry, words: tuple[str, ...]) -> Fact | None:
    """The fact in which the words begin. They may run on into the next."""
    content = [word for word in words if word not in FUNCTION_WORDS]
    rarest = min(
        (inquiry.index.by_word.get(word, []) for word in content), key=len, default=inquiry.near_sentences
    )
    for fact in rarest:
        around = (
            [fact] if fact.is_argument else fact.source.facts[max(fact.position - 2, 0) : fact.position + 3]
        )
        if fact.source in inquiry.sources and find_run(words, sum((f.words for f in around), ())) is not None:
            return fact
    return None


def find_overstatement(inquiry: Inquiry) -> Finding | None:
    """The closest sentence says the same thing more weakly."""
    statement = inquiry.statement
    content = {word.stem for word in statement.content} - ABSOLUTES - CARRIERS
    for fact in _closest(inquiry, content):
        hedges = [
            word for word in read_words(fact.text) if word.stem in HEDGES and not _is_month(fact, word.start)
        ]
        dropped = [word for word in hedges if word.stem not in statement.stems]
        added = [w for w in statement.words if w.stem in ABSOLUTES and w.stem not in fact.words]
        if dropped and (added or not statement.stems & (HEDGES | {"can", "should"})):
            weak = fact.text[dropped[0].start : dropped[0].end]
            strong = (
                f'says "{statement.text[added[0].start : added[0].end]}"' if added else "states it outright"
            )
            explains = frozenset(word.stem for word in added)
            return Finding("overstated", f'{strong}; {fact.source.id} says only "{weak}"', (fact,), explains)
    return None


def _closest(inquiry: Inquiry, content: set[str]) -> list[Fact]:
    """The sentence that has most of the claim's words, if it has most of them."""
    notes = [fact for fact in inquiry.near_fields if len(fact.words) > 2]
    shares = {
        fact: sum(not set(fact.words).isdisjoint(inquiry.kin(word)) for word in content)
        / max(len(content), 1)
        for fact in (*inquiry.near_sentences[:3], *notes)
    }
    best = max(shares, key=shares.__getitem__, default=None)
    return [best] if best and shares[best] >= _CLOSE else []


def _is_month(fact: Fact, at: int) -> bool:
    return any(value.start <= at < value.end for value in fact.values) or fact.text.startswith("May", at)


def find_changed_value(inquiry: Inquiry, mention: Mention) -> Finding | None:
    """A sentence that says what the claim says, with another value in the place of this one."""
    statement, value = inquiry.statement, mention.value
    content = {word.stem for word in statement.content} - CARRIERS
    if value is None or len(content) < 1 + mention.text.isdigit() or statement.is_negative:
        return None
    others = [other for other in inquiry.mentions if other.value and other.start != mention.start]
    for fact in inquiry.near_sentences[:1]:
        words = set(fact.words)
        shared = sum(not words.isdisjoint(inquiry.kin(word)) for word in content)
        is_same_subject = all(fact in other.facts for other in others if isinstance(other.value, Identifier))
        is_close = shared == len(content) or (shared >= 3 and shared >= 0.75 * len(content))
        rivals = [
            found
            for found in fact.values
            if compare(value, found) == "different" and is_year(found) == is_year(value)
            if not any(other.value and compare(other.value, found) == "same" for other in others)
        ]
        is_measured = (
            isinstance(value, Quantity) and value.unit and all(getattr(v, "unit", None) for v in rivals)
        )
        is_only = len(rivals) == 1 and (is_measured or isinstance(value, Date | Time))
        is_in_place = any(_has_same_neighbour(inquiry, mention, fact, rival) for rival in rivals)
        if isinstance(value, Quantity) and _follows_from(value, rivals):
            return None
        if is_same_subject and is_close and (is_only or is_in_place) and match_in(value, fact) == "different":
            return Finding("contradicted", f"says {mention.text}; {fact.describe()}", (fact,))
    return None


def _follows_from(said: Quantity, values: Sequence[Value]) -> bool:
    """Whether a number is the sum or difference of those that a sentence has in its place."""
    amounts = [value.amount for value in values[:_CANDIDATES] if isinstance(value, Quantity)]
    pairs = combinations(amounts, 2)
    return any(said.amount in (first + second, abs(first - second), sum(amounts)) for first, second in pairs)


def _has_same_neighbour(inquiry: Inquiry, mention: Mention, fact: Fact, rival: Value) -> bool:
    """Whether the same word leads up to both values, or is what both count."""
    text = inquiry.statement.text
    said_before, found_before = (
        [word for word in stems(lead)[-3:] if word not in FUNCTION_WORDS][-1:]
        for lead in (text[: mention.start], fact.text[: rival.start])
    )
    said_after, found_after = stems(text[mention.end :])[:1], stems(fact.text[rival.end :])[:1]
    counts_same = said_after == found_after != () and said_after[0] not in FUNCTION_WORDS
    return counts_same or (not mention.is_vague and said_before == found_before != [])
