"""A result that says it is one page of several supports no count, sum, extreme or absence over the whole."""

import re
from collections.abc import Iterator

from sayso_verifiers.checks.case import Case, Working
from sayso_verifiers.evidence.nodes import Node

# The keys by which APIs page, in lower case and without separators.
_MORE = re.compile(r"has(?:more|next)\w*|more(?:results|available)?|(?:is)?truncated|incompleteresults")
_NEXT = re.compile(
    r"(?:odata)?next(?:page|records)?(?:cursor|token|url|link|offset|marker)?|continuationtoken|cursor"
)
_TOTAL = re.compile(r"total(?:count|results|items|records|hits|rows|matches)")
_PAGES = re.compile(r"(?:total|last)pages?")
_LENGTH = re.compile(r"(?:num)?pages|pagecount")  # A book has these too, but no current page.
_PAGE = re.compile(r"(?:current|per)?page(?:number|size)?")
_NOTHING = ("", "null", "false", "0")


def check(case: Case) -> Iterator[Working]:
    for number in dict.fromkeys(node.source for node in case.nodes[:6]):
        source = case.library.sources[number]
        if sign := sign_of_more(source.content):
            reason = f"{source.name} gave only a part of its results."
            yield Working("The result is only one page of several.", reason, sign, is_against=True)
            return


def sign_of_more(result: Node) -> Node | None:
    if result.shape != "record":
        return None
    near = [
        each for child in result.children[:50] for each in (child, *child.children[:20] * (not child.length))
    ]
    fields = {re.sub(r"[\W_]", "", node.key.lower()): node for node in near if node.shape == "field"}
    longest = max((node.length for node in near if node.shape == "list"), default=None)
    page = fields["page"].value if "page" in fields else "1"
    is_paged = any(map(_PAGE.fullmatch, fields))
    for key, field in fields.items():
        number = int(field.value) if field.value.isdecimal() and len(field.value) < 12 else 0
        counts_pages = _PAGES.fullmatch(key) or (is_paged and _LENGTH.fullmatch(key))
        if (
            (_MORE.fullmatch(key) and field.value == "true")
            or (longest is not None and _NEXT.fullmatch(key) and field.value not in _NOTHING)
            or (longest is not None and _TOTAL.fullmatch(key) and number > longest)
            or (longest is not None and counts_pages and number > 1 and page.isdecimal())
        ):
            return field
    return None
