"""Whether a claim is in the language that the model reads."""

import unicodedata

from sayso.text.words import FUNCTION_WORDS, words

# Common function words of other languages in Latin script that are no English words.
_FOREIGN_WORDS = """el los las es está están del una que por para con pero se su sus fue al en un la le les
    des du est sont
    une et pas ne dans pour avec sur il elle vous votre été der das ist sind nicht und ein eine wurde mit für
    auf von zu dem den im ihre ihr è di della che non sono gli lo não uma os em foi são da na het een niet van
    zijn och är att inte på er og ikke jest nie się bir ve değil yang dan tidak de"""
_FOREIGN = frozenset(_FOREIGN_WORDS.split())


def is_english(text: str) -> bool:
    letters = [character for character in text if character.isalpha()]
    other_script = sum(not c.isascii() and "LATIN" not in unicodedata.name(c, "") for c in letters)
    if 4 * other_script > len(letters):
        return False
    # Inside a sentence a capital marks a name, which may come from any language.
    plain = [word.lower() for at, word in enumerate(words(text)) if at == 0 or word.islower()]
    foreign = sum(word in _FOREIGN or not word.isascii() for word in plain)
    return foreign < 2 or foreign <= sum(word in FUNCTION_WORDS for word in plain)
