"""What a user can change about a composed answer."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class ComposeOptions:
    """The Composer's wording. No option lets withheld material through."""

    withheld_notice: str = "Part of this answer was withheld because it could not be verified."
    """Ends a `LOW_CONFID` answer."""
    unverified_notice: str = "This answer was withheld because it could not be verified."
    """Stands alone when a `LOW_CONFID` answer has nothing left to show."""
    rejected_notice: str = "This answer was withheld because it does not agree with its sources."
    """The whole of a `REJECT` answer."""
    placeholder: str = "(withheld)"
    """Stands for a column's name, a numbered item, or an item or heading with something left under it."""
    lead_in: str = "Details:"
    """Introduces a list whose own lead-in was withheld."""
    cite: bool = False
    """Add the ids of its evidence, as `[call_1]`, to each claim that does not already show a citation."""
