"""Text as words, each folded to a stem so that its spellings and endings compare equal."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from snowballstemmer.english_stemmer import EnglishStemmer

UNSPACED = "\u3040-\u30ff\u3400-\u9fff\u0e00-\u0e7f"
"""The letters of scripts that put no space between words."""
_PIECE = re.compile(rf"[{UNSPACED}]|[^\s{UNSPACED}]+")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_LETTER = rf"(?:[^\W_{UNSPACED}]|[\u0300-\u036f])"
_WORD = re.compile(rf"[{UNSPACED}]|{_LETTER}+(?:['’]{_LETTER}+)?")
_ASCII_WORD = re.compile(r"[A-Za-z0-9]+(?:'[A-Za-z0-9]+)?")
_RUN = re.compile(r"[^\W_]+")
_CAMEL_JOINT = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_CLITIC = re.compile(r"'(?:s|re|ve|ll|d|m)$")
_LONGEST_STEMMED = 30

_IRREGULAR = dict(
    pair.split(":")
    for pair in """paid:pay bought:buy sold:sell sent:send spent:spend built:build made:make took:take
    taken:take gave:give given:give got:get ran:run began:begin begun:begin went:go gone:go came:come goes:go
    held:hold kept:keep led:lead lost:lose won:win met:meet wrote:write written:write said:say told:tell
    saw:see seen:see found:find grew:grow grown:grow rose:rise risen:rise fell:fall fallen:fall flew:fly
    flown:fly chose:choose chosen:choose born:birth died:die death:die knew:know known:know broke:break
    broken:break brought:bring taught:teach thought:think became:become shown:show drove:drive
    froze:freeze frozen:freeze children:child men:man women:woman people:person feet:foot""".split()  # noqa: SIM905
)

NEGATIONS = frozenset("not no never none neither nor without nothing nobody unable".split())  # noqa: SIM905
FUNCTION_WORDS = NEGATIONS | frozenset(
    """a an the this that these those there here it its i me my mine we us our you your yours he him his she
    her they them their who whom whose which what when where why how am is are was were be been being has
    have had having do does did doing will would shall should can could may might must of in on at to from
    by for with about as into onto over under between among through during before after up down out off
    and or but if so than then because since while although though however also too very just both each
    either any some such other others own same per via yet still well now etc within upon whether itself
    themselves additionally furthermore moreover therefore thus hence s""".split()  # noqa: SIM905
)

# These hedge or strengthen a statement, as "like", "report" and "total" do not.
_UNSTEMMED = frozenset(
    """likely reportedly partly generally totally completely surely solely""".split()  # noqa: SIM905
)


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """The form in which words are compared. Function words are kept, and "isn't" becomes "not"."""
    folded = word.casefold().replace("’", "'")
    if not folded.isascii():
        folded = "".join(c for c in unicodedata.normalize("NFKD", folded) if not unicodedata.combining(c))
    if folded.endswith("n't") or folded == "cannot":
        return "not"
    folded = _CLITIC.sub("", folded)
    is_kept = folded in FUNCTION_WORDS or folded in _UNSTEMMED
    if is_kept or not folded.isalpha() or len(folded) > _LONGEST_STEMMED:
        return folded
    # A stemmer holds its word, and a new one costs less than a lock that a fork could leave shut.
    stemmed: str = EnglishStemmer().stemWord(_IRREGULAR.get(folded, folded))
    # "owns" and "outing" must not turn into function words.
    return folded if stemmed in FUNCTION_WORDS else stemmed


def _word_pattern(text: str) -> re.Pattern[str]:
    """Both find the same words in ASCII, the simpler one several times faster."""
    return _ASCII_WORD if text.isascii() else _WORD


def words(text: str) -> list[str]:
    return _word_pattern(text).findall(text)


def runs(text: str) -> list[str]:
    """Unbroken letters and digits. Unlike `words`, they keep a script without spaces together."""
    return _RUN.findall(text)


def unspaced_letters(text: str) -> int:
    return 0 if text.isascii() else len(_UNSPACED.findall(text))


def pieces(text: str) -> Iterator[re.Match[str]]:
    """What stands between spaces, and each letter of a script that has none."""
    return _PIECE.finditer(text)


def length_in_words(text: str) -> int:
    """Where there are no spaces, about two letters make a word."""
    return len(text.split()) + unspaced_letters(text) // 2


def stems(text: str) -> tuple[str, ...]:
    return tuple(map(stem, words(text)))


def word_set(listed: str) -> frozenset[str]:
    """The stems of a list of words."""
    return frozenset(stems(listed))


def spaced(name: str) -> str:
    """A key or tool name as words: "dueDate" and "due_date" give "due Date" and "due date"."""
    return _CAMEL_JOINT.sub(" ", name).replace("_", " ").strip()
