"""Stops that end no sentence in languages other than English. None of these words ends an English one."""

import re

_NEVER_LAST = """bzw inkl exkl zzgl abzgl ggf evtl bspw vgl lt bzgl einschl sog voraussichtl Nr Hr
    Abs Kto Rechn aprox Aprox núm Núm pág págs Avda avda Sra Sres Srta Dra Dña Lic Ud Uds Vd p.ej tél Tél réf
    Réf Mme Mlle Sig Dott Profa Exmo Exma z.B d.h u.a i.d.R dto apto dpto"""
_BEFORE_A_NUMBER = "Tel tel Art art Ref ref Av av env máx mín max min n Kap Az Zi"
"""These are English too, so they count only in the company that `_OTHER_LANGUAGE` finds."""
_MAY_BE_LAST = """gem mind MwSt USt Mio Mrd Tsd Std Min usw Str EE UU janv févr avr juil déc Okt Dez"""
"""After one of these a sentence goes on unless a capital follows, or in German a currency."""
_GERMAN_MONTHS = "Januar Jänner Februar März Mai Juni Juli Oktober Dezember Okt Dez"
_SHARED_MONTHS = "April August September November Jan Feb Apr Aug Sep Sept Nov"
_BEFORE_AN_ORDINAL = """am im vom zum zur beim ins der die das dem den des ein eine einem einen einer ihr ihre
    ihrem ihren ihrer jeden jedem jeder sein seine seinem seinen seiner"""
_BEFORE_A_DAY = "ab bis seit und oder für"

_NEVER, _NUMBERED, _MAYBE, _GERMAN, _SHARED, _ARTICLES, _PREPOSITIONS = (
    frozenset(listed.split())
    for listed in (
        *(_NEVER_LAST, _BEFORE_A_NUMBER, _MAY_BE_LAST),
        *(_GERMAN_MONTHS, _SHARED_MONTHS, _BEFORE_AN_ORDINAL, _BEFORE_A_DAY),
    )
)
_ORDINAL = re.compile(r"(?:(\S+) +)?[*(]*(?:\d\d?\. ?[-–] ?)?(?<![\d.,:])(\d{1,3})$")
_DAY_AND_MONTH = re.compile(r"(?<![\d.])[0-3]?\d\.[01]?\d$")
_IN_PARTS = re.compile(r"\b(?:p\. (?:ej|ex|es)|[ap]\. m|z\. B|d\. h|u\. a)$")
_OTHER_LANGUAGE = re.compile(r"[^\W\x00-\x7f]|\b(?:de|del|du|el|la|le|der|das|und|ao|al)\b")
_I_AM = re.compile(r"\bI am \d+$")
_CURRENCIES = ("Euro", "EUR", "Dollar", "USD", "CHF", "Franken", "UU")


def goes_on(before: str, following: str) -> bool:
    """Whether the stop between `before` and the word `following` is an abbreviation's or an ordinal's."""
    word = following.strip("*").rstrip(".,;:!?)*")
    if before[-1:].isdigit():
        return _is_ordinal(before, word)
    last = "".join(before.split()[-1:]).lstrip("(*")
    if last in _NEVER:
        return True
    if last in _NUMBERED:
        return following[0].isdigit() and bool(_OTHER_LANGUAGE.search(before))
    if parts := _IN_PARTS.search(before):
        return not (parts[0].endswith("m") and following[0].isupper())
    return last in _MAYBE and (not following[0].isupper() or word in _CURRENCIES)


def _is_ordinal(before: str, word: str) -> bool:
    """German writes "am 12. Juni", "im 3. Stock" and "am 12.06. um acht"."""
    if _DAY_AND_MONTH.search(before):
        return word in ("um", "bis", "und", "ab", "zwischen") or " am " in f" {before[-10:].lower()}"
    found = _ORDINAL.search(before)
    if found is None:
        return False
    leading = (found[1] or "").lower()
    is_led = leading in _PREPOSITIONS or leading.endswith(("tag,", "woch,", "tag", "woch", "datum:"))
    is_after_article = leading in _ARTICLES and not _I_AM.search(before)
    return is_after_article or word in _GERMAN or word in ("bis", "und") or (is_led and word in _SHARED)
