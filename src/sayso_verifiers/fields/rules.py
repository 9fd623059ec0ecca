"""The field verifier that needs no model."""

from bisect import bisect_right
from itertools import islice
from typing import Any

from sayso.records import InputError, SupportInput
from sayso_verifiers.fields.finding import examine
from sayso_verifiers.fields.query import Query, combine, read_query, scalars, wire_verdict
from sayso_verifiers.values import Conventions

_MAX_PLACES = 20


class RuleFieldJudge:
    """Gives a verdict where a label that is the field's name leaves no doubt, and abstains elsewhere.

    `locale` settles dates and numbers that the source itself leaves ambiguous. An unknown one raises
    `InputError`. Safe to share between threads.
    """

    def __init__(self, locale: str | None = None) -> None:
        try:
            self._conventions = Conventions.for_locale(locale) if locale else Conventions()
        except ValueError as error:
            raise InputError(str(error)) from error

    def read(self, input: SupportInput) -> Query:
        return read_query(input, self._conventions)

    def verify(self, input: SupportInput) -> dict[str, Any]:
        """The verdict in its wire form."""
        return wire_verdict(combine([examine(part).result for part in scalars(self.read(input))]))

    def locate(self, input: SupportInput) -> list[dict[str, Any]]:
        """Where the value stands, the best place first, under the field's label or any other."""
        query = self.read(input)
        found = [examine(part).places for part in islice(scalars(query), _MAX_PLACES)]
        best = found[0] if len(found) == 1 else [places[0] for places in found if places]
        located = []
        for start, end in (place.span for place in best[:_MAX_PLACES]):
            index = bisect_right(query.regions, start, key=lambda region: region[0]) - 1
            offset, limit = query.regions[index]
            place = {"start": start - offset, "end": min(end, limit) - offset}
            located.append({"evidenceId": input.evidence[index].id, **place})
        return located
