"""A link that the evidence lacks is invented, even where it only extends one that is there."""

import re
from collections.abc import Iterator

from sayso_verifiers.checks.case import Case, Working
from sayso_verifiers.values import Identifier

_OPENING = re.compile(r"^(?:https?://)?(?:www\.)?")


def check(case: Case) -> Iterator[Working]:
    for value in case.stated:
        if isinstance(value, Identifier) and value.kind == "url" and not case.found[value]:
            written = case.written(value)
            bare = _OPENING.sub("", written.lower()).rstrip("/")
            pattern = re.compile(re.escape(bare) + r"(?a:(?![\w-]|\.\w))", re.IGNORECASE)
            if not any(pattern.search(text.replace("\\/", "/")) for text in case.texts()):
                reason = f"No result or document has the link {written}."
                yield Working(f"Not found: {written}.", reason, settles="unsupported", is_against=True)
