"""What a user can change about a composed answer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sayso.compose.notices import NOTICES
from sayso.gate.port import Claim
from sayso.text.languages import language_in

_CLAIMS_READ = 12


@dataclass(frozen=True, kw_only=True)
class ComposeOptions:
    """The Composer's wording. No option lets withheld material through.

    Wording that is left as it is comes in the answer's language, where Sayso has it in that language.
    """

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
    language: str | None = None
    """An ISO 639 code, such as "en", to take the place of the answer's language."""

    def for_answer(self, claims: Sequence[Claim]) -> "ComposeOptions":
        answer = "\n".join(claim.text for claim in claims[:_CLAIMS_READ] if claim.form != "code")
        return self._in(self.language or language_in(answer))

    def in_every_language(self) -> list["ComposeOptions"]:
        """For finding a notice in an answer that has been composed."""
        return [self, *map(self._in, NOTICES)]

    def _in(self, language: str) -> "ComposeOptions":
        if (notices := NOTICES.get(language)) is None:
            return self
        named = notices._asdict().items()
        return replace(
            self, **{n: text for n, text in named if getattr(self, n) == getattr(ComposeOptions, n)}
        )
