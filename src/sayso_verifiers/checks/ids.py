"""An id, version, address or telephone number cannot be paraphrased, so it is in the evidence or invented."""

import re
from collections.abc import Iterator
from unicodedata import normalize

from sayso.text.words import UNSPACED
from sayso_verifiers.checks.case import Case, Working
from sayso_verifiers.values import Identifier

_SHORT_HASH = re.compile(r"[0-9a-f]{7,}")
# A term of art such as "p95", "SHA-256" or "ISO-8601" has the shape of an id, so only longer ones settle.
_SURELY_AN_ID = re.compile(r"(?:\d[^\d\s]*){5}|^[A-Za-z]{1,2}-\d{4}$")


def check(case: Case) -> Iterator[Working]:
    for value in case.stated:
        if isinstance(value, Identifier) and value.kind != "url" and not case.found[value]:
            written = case.written(value)
            if not _occurs(written, case):
                is_sure = value.kind != "code" or (
                    _SURELY_AN_ID.search(written) and not _is_joined(written, case)
                )
                reason = f"No result or document has {written}."
                yield Working(
                    f"Not found: {written}.", reason, None, "unsupported" if is_sure else None, None, True
                )


def _occurs(written: str, case: Case) -> bool:
    """Case and separators aside. A commit's hash may be shortened."""
    parts = map(re.escape, re.findall(r"[^\W\d_]+|\d+", normalize("NFKC", written).lower().removeprefix("v")))
    ending = "" if _SHORT_HASH.fullmatch(written) else rf"(?![^\W_{UNSPACED}\uac00-\ud7af])"
    pattern = re.compile(r"[\W_]{0,2}".join(parts) + ending, re.IGNORECASE)
    return any(
        not (text[found.start() - 1 : found.start()].isdigit() and written[0].isdigit())
        for text in case.texts()
        for found in pattern.finditer(text)
    )


def _is_joined(written: str, case: Case) -> bool:
    """Whether it is put together from parts that the evidence has, as a path or "host:port" may be."""
    parts = [part for part in re.split(r"[/:@=]|\.\.|-(?=\d+$)(?<=\d-)", written) if part]
    return len(parts) > 1 and all(_occurs(part, case) for part in parts if any(map(str.isdigit, part)))
