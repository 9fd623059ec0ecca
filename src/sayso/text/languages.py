"""Tells which language a text is in, by its ordinary words: names, quotations and code have no say."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import pycld2

from sayso.text.words import FUNCTION_WORDS, UNSPACED, unspaced_letters

ENGLISH = "en"

_SAMPLE = 3_000
_NOT_PROSE = re.compile(
    r'`[^`]{1,300}`|"[^"]{1,300}"|[“„][^“”]{1,300}[“”]|«[^»]{1,300}»|(?<!\w)[\'‘][^\'’]{1,300}[\'’](?!\w)'
    r"|(?<![!-~])(?=[!-~]{0,80}?(?:[0-9_/@=\\]|\w\.\w))[!-~]++"
)
_LETTERS = rf"(?:[^\W\d_{UNSPACED}]|[\u0300-\u036f\u0900-\u0963\u0980-\u0dff])++"
_WORD = re.compile(rf"[{UNSPACED}]++|{_LETTERS}(?:['’]{_LETTERS})?")
_KANA, _HAN = re.compile("[\u3041-\u30fa]"), re.compile("[\u3400-\u9fff]")
_ENOUGH_WORDS = 5
"""Fewer say too little to set a sentence apart from those around it."""
_LONGEST_NAME = 12
"""In letters of another script."""
_ALSO_FOREIGN = "a i s me no do as on in an am so was will her has per via also mine"
_ONLY_ENGLISH = FUNCTION_WORDS - frozenset(_ALSO_FOREIGN.split())
_LARGE_SHARE = 35
_WIDESPREAD = (ENGLISH, "de", "es", "fr", "pt")
"""A handful of keys and codes often looks like some rarer language, and seldom like one of these."""
_NO_LANGUAGE = ("un", "xx", "zzp", "zzb", "zze", "zzh", "tlh")
_CURRENT_CODES = {"iw": "he", "jw": "jv"}


@dataclass(frozen=True)
class _Prose:
    words: tuple[str, ...]
    ordinary: tuple[str, ...]
    """Less those that may be names."""

    @property
    def other_script(self) -> str:
        """Its words that are not in Latin letters, if they are more than a name or two."""
        other = [word for word in self.words if not _is_latin(word)]
        letters = sum(map(len, other))
        if not other or (letters <= _LONGEST_NAME and _is_latin(self.words[0]) and self.has_english_grammar):
            return ""
        latin = (word for word in self.ordinary if _is_latin(word))
        return " ".join(other) if 3 * letters > sum(map(len, latin)) else ""

    @property
    def has_english_grammar(self) -> bool:
        return any(word.lower().partition("'")[0] in _ONLY_ENGLISH for word in self.ordinary)


def language_of(*texts: str) -> str | None:
    """The ISO 639 code of the language that the texts are in, or `None` if they say too little."""
    prose = _pooled(texts)
    if other := prose.other_script:
        return _of_script(other)
    found = _identified(list(filter(_is_latin, prose.ordinary)))
    if found in (None, ENGLISH):
        # The library leans to English where it knows few of the words.
        return found if prose.has_english_grammar else None
    # German nouns look like names, and help to tell it from its neighbours.
    closer = _identified(prose.words)
    return found if closer in (None, ENGLISH) else closer


def language_in(sentence: str, answer: Sequence[str] = (), question: str | None = None) -> str:
    """A sentence's language. A short one has that of the rest of its `answer`, or else of the question."""
    own, prose = language_of(sentence), _prose(sentence[:_SAMPLE])
    is_long = len(prose.ordinary) >= _ENOUGH_WORDS
    if own == ENGLISH and is_long:
        return own
    if sentence.isascii() and sentence[:1].islower() and own not in (None, *_WIDESPREAD):
        # A command can look like any language.
        return language_of(*answer) or language_of(question or "") or own or ENGLISH
    around = language_of(sentence, *answer) if answer else own
    asked = language_of(question or "")
    if own and prose.other_script:
        may_be_japanese = own == "zh" and _is_written_in(prose.other_script, "cp932")
        return "ja" if may_be_japanese and "ja" in (around, asked) else own
    if own and is_long and around in (None, ENGLISH):
        return own
    if around in _WIDESPREAD[1:] and asked in _WIDESPREAD[1:] and around != asked:
        return language_of(sentence, *answer[:3], question or "") or around
    if around and len(_pooled([sentence, *answer]).ordinary) >= _ENOUGH_WORDS:
        return around
    return asked or around or _likeliest(_pooled([sentence, *answer, question or ""])) or ENGLISH


def language_of_record(keys: Iterable[str], values: Sequence[str]) -> str | None:
    """Keys are English by habit, so English ones count only where the values do not say."""
    prose, named = _pooled(values), _pooled(keys)
    both = _Prose(prose.words + named.words, prose.ordinary + named.ordinary)
    other = prose.other_script or named.other_script
    if other and (both.other_script or len(other) > _LONGEST_NAME):
        return _of_script(" ".join(word for word in both.words if not _is_latin(word)))
    by_keys = _identified(named.words) if len(named.words) >= _ENOUGH_WORDS else None
    found = by_keys if by_keys in _WIDESPREAD[1:] else None
    for each in (prose, both):
        distinct = list(dict.fromkeys(word.lower() for word in each.ordinary))
        if len(distinct) >= _ENOUGH_WORDS and not found:
            found = _identified(distinct, _LARGE_SHARE)
            is_plain = sum(not word.isascii() for word in distinct) < 2
            if found not in _WIDESPREAD and is_plain and not _has_sentences(values):
                found = None
    if not found and len(set(both.words)) >= 2 * _ENOUGH_WORDS and not both.has_english_grammar:
        # A German table is nearly all nouns.
        by_all = _identified(list(dict.fromkeys(both.words)))
        found = by_all if by_all in _WIDESPREAD[1:] else None
    closer = _identified(both.words, _LARGE_SHARE) if found not in (None, ENGLISH) else None
    return found if closer in (None, ENGLISH) else closer


def by_script(text: str) -> tuple[int, str]:
    """About how many words it has in other scripts than Latin, and the text without them."""
    if text.isascii():
        return 0, text
    other = [word for word in _WORD.findall(text) if not _is_latin(word)]
    count = sum(max(1, unspaced_letters(word) // 2) for word in other)
    return count, _WORD.sub(lambda word: word[0] if _is_latin(word[0]) else " ", text)


def _has_sentences(texts: Sequence[str]) -> bool:
    lengths = (len(_prose(text[:_SAMPLE]).ordinary) for text in texts)
    return sum(length for length in lengths if length >= _ENOUGH_WORDS) >= 2 * _ENOUGH_WORDS


def _pooled(texts: Iterable[str]) -> _Prose:
    words: list[str] = []
    ordinary: list[str] = []
    room = _SAMPLE
    for text in texts:
        prose = _prose(text[:room])
        words += prose.words
        ordinary += prose.ordinary
        if (room := room - len(text)) <= 0:
            break
    return _Prose(tuple(words), tuple(ordinary))


@lru_cache(maxsize=512)
def _prose(text: str) -> _Prose:
    words = _WORD.findall(_NOT_PROSE.sub(" ", text)) or _WORD.findall(text if " " in text else "")
    ordinary = [word for word in words if word == word.lower()]
    # The first word has a capital anyway, but a long one before another is the start of a name.
    if words and words[0].istitle() and (len(words[0]) <= 3 or not "".join(words[1:2])[:1].isupper()):
        ordinary.insert(0, words[0])
    return _Prose(tuple(words), tuple(ordinary))


def _is_latin(word: str) -> bool:
    """Also what is only a symbol or a styled letter: "①", "ℹ", "𝐁", a lone Greek letter."""
    if word[0].isascii():
        return True
    first = unicodedata.normalize("NFKC", word[0])[0]
    name = unicodedata.name(first, "")
    is_symbol = unicodedata.category(word[0])[0] == "N" or (name.startswith("GREEK") and len(word) <= 2)
    return is_symbol or name.startswith(("LATIN", "MODIFIER"))


def _of_script(text: str) -> str:
    if _KANA.search(text):
        return "ja"
    found = _identified([text], or_guess=True)
    if _HAN.search(text) and found != "ko":
        is_chinese = any(_is_written_in(text, code) for code in ("gb2312", "big5"))
        return "ja" if not is_chinese and _is_written_in(text, "cp932") else "zh"
    return found if found and found != ENGLISH else "und"


def _is_written_in(text: str, encoding: str) -> bool:
    """A country's own encoding has the characters that its language uses, and few others."""
    return b"?" not in "".join(_HAN.findall(text)).encode(encoding, "replace")


def _likeliest(prose: _Prose) -> str | None:
    """With nothing else to go on. Words such as "the" make it English, and a rare language is less likely."""
    lowered = [word for word in prose.ordinary if word.islower()]
    if not lowered or prose.has_english_grammar:
        return None
    guesses = [_identified(words, or_guess=True) for words in (prose.ordinary, lowered, prose.words)]
    if widespread := [guess for guess in guesses if guess in _WIDESPREAD[1:]]:
        return widespread[0]
    if len(set(lowered)) >= _ENOUGH_WORDS and sum(not word.isascii() for word in lowered) >= 2:
        return _best_hinted(prose.ordinary)
    return guesses[0] if guesses[0] == guesses[2] and len(prose.ordinary) >= 3 else None


def _best_hinted(words: Sequence[str]) -> str:
    """For what is surely not English, though the library does not know it."""
    text = " ".join(words)
    hinted = (
        (hint, pycld2.detect(text, isPlainText=True, bestEffort=True, hintLanguage=hint)[2][0])
        for hint in _WIDESPREAD[1:]
    )
    return max(((score, hint) for hint, (_, code, _, score) in hinted if code == hint), default=(0, "und"))[1]


def _identified(words: Sequence[str], share: int = 50, *, or_guess: bool = False) -> str | None:
    """Another language comes before English if it has this share of the text, in per cent."""
    _, _, found = pycld2.detect(" ".join(words), isPlainText=True, bestEffort=or_guess)
    codes = [
        code.partition("-")[0]
        for at, (_, code, percent, _) in enumerate(found)
        if code.partition("-")[0] not in _NO_LANGUAGE and (percent >= share or (not at and code == ENGLISH))
    ]
    code = min(codes, key=lambda each: each == ENGLISH, default=None)
    return _CURRENT_CODES.get(code or "", code)
