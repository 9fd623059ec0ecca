"""Spells out the characters that would act on a terminal, a page or a spreadsheet instead of being shown."""

import re

# Control characters, and those that reorder a line or break it unseen.
_ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def inert(text: str) -> str:
    """Spell out every such character, except tabs and line breaks."""
    return _ACTIVE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))
