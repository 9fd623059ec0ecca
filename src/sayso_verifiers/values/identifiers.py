"""Codes, versions, addresses and phone numbers."""

import re

from sayso_verifiers.values.kinds import Identifier

_URL = re.compile(r"(?i:(?:https?|ftp|s3)://|www\.)[^\s<>\"'`\\|，。；：！？（）「」、]++")
_URL_PREFIX = re.compile(r"\A(?:https?://)?(?:www\.)?")
_EMAIL = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_.+-]{0,63}+@[A-Za-z0-9-]{1,63}+(?:\.[A-Za-z0-9-]{1,63}+){1,8}")
_PHONE = re.compile(
    r"(?:\+[1-9][0-9]{0,2}[ .-]?(?:\([0-9]{1,4}\)[ .-]?)?[0-9]{1,12}(?:[ .-][0-9]{2,8}){0,5}"
    r"|\([0-9]{2,5}\)[ -]?[0-9]{3,4}[ .-]?[0-9]{4}"
    r"|(?:1[-.])?[0-9]{3}([-.])[0-9]{3}\1[0-9]{4}"
    r"|0[0-9]{1,4}[ -][0-9]{3,4}[ -]?[0-9]{3,4})(?![A-Za-z0-9]|[-.,/][0-9])"
)
_CUED_PHONE = re.compile(r"[0-9]{2,11}(?:[ .-][0-9]{2,8}){0,4}(?![A-Za-z0-9])")
_PHONE_CUE = re.compile(
    r"(?i)\b(?:tel|telephone|phone|fax|mobile|call)(?:[ _](?:number|no))?(?: is)?[\s.:\"]{1,4}\Z"
)
# A point joins only next to a digit, so that a missing space after a sentence does not make a code.
_CHAIN = re.compile(
    r"[A-Za-z0-9_]++(?:(?:-|(?<=[0-9])\.(?![A-Z][a-z])|(?<=[A-Z0-9])/(?=[0-9]|[A-Z]++[0-9/-]))[A-Za-z0-9_]++)*+"
)
_DIGITS_ONLY_CODE = re.compile(
    r"[0-9]++(?:-[0-9]++){2,}+|[0-9]++(?:\.[0-9]++){2,}+|0[0-9]{4,}+|[0-9]{31,}+|[0-9]{5,}+-[0-9]{1,4}+"
    r"|0[0-9]++-[0-9]{3,}+|[0-9]++-0[0-9]{2,}+|[0-9]++(?:/[0-9]++){2,}+"
)
_GROUPED_WITH_POINTS = re.compile(r"[1-9][0-9]{0,2}(?:\.[0-9]{3}){2,9}")
_IP_ADDRESS = re.compile(r"(?:(?:25[0-5]|2[0-4][0-9]|1[0-9]{2})\.){3}(?:25[0-5]|2[0-4][0-9]|1[0-9]{2})")
_VERSION = re.compile(r"v[0-9]+(?:\.[0-9]+){2}")
_NOT_DIGIT = re.compile(r"[^0-9]")


def read_address(text: str, start: int) -> Identifier | None:
    """The URL or e-mail address that begins at `start`."""
    if match := _EMAIL.match(text, start):
        return Identifier(start, match.end(), match[0].lower(), "email")
    match = _URL.match(text, start)
    if match is None:
        return None
    url = match[0].partition("](")[0].rstrip(".,;:!?*]}")
    if url.count(")") > url.count("("):
        url = url[: url.rindex(")")].rstrip(".,;:!?")
    return Identifier(start, start + len(url), _URL_PREFIX.sub("", url.lower()).rstrip("/"), "url")


def read_phone(text: str, position: int, floor: int) -> Identifier | None:
    """The phone number whose first digit is at `position`."""
    match = _PHONE.match(text, position - 1) if position > floor and text[position - 1] in "+(" else None
    match = match or _PHONE.match(text, position)
    least = 9
    if match is None:
        match, least = _CUED_PHONE.match(text, position), 7
        if match and (len(match[0]) < least or not _PHONE_CUE.search(text, max(0, position - 24), position)):
            return None
    digits = _NOT_DIGIT.sub("", match[0]) if match else ""
    if match is None or not least <= len(digits) <= 15:
        return None
    return Identifier(match.start(), match.end(), digits, "phone")


def chain_at(text: str, start: int) -> str:
    """The letters and digits from `start`, with the hyphens, points and slashes that join them."""
    match = _CHAIN.match(text, start)
    return match[0] if match else ""


def is_numeric_code(chain: str) -> bool:
    """Whether digits alone make a code: "10.0.0.1", "4471-0093-22", "00412"."""
    if not _DIGITS_ONLY_CODE.fullmatch(chain):
        return False
    return not _GROUPED_WITH_POINTS.fullmatch(chain) or bool(_IP_ADDRESS.fullmatch(chain))


def code(start: int, chain: str) -> Identifier:
    """The chain as a code. Underscores at its ends are emphasis, and "v2.3.1" is "2.3.1"."""
    start += len(chain) - len(chain.lstrip("_"))
    key = chain.strip("_").lower()
    return Identifier(start, start + len(key), key[1:] if _VERSION.match(key) else key)
