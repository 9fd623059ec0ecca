"""Says that a call failed, for a claim that names its tool or arguments: a model may not know its error."""

from collections.abc import Iterator

from sayso_verifiers.checks.case import Case, Working
from sayso_verifiers.evidence.terms import terms_of
from sayso_verifiers.evidence.writing import spoken

_ARGUMENTS_READ = 300


def check(case: Case) -> Iterator[Working]:
    calls = [source for at in sorted(case.sources) if (source := case.library.sources[at]).is_call]
    # A tool that worked at any time may have done what the claim says.
    worked = {source.name for source in calls if source.outcome != "failed"}
    for source in reversed(calls):
        own = terms_of(f"{source.name} {(source.evidence.arguments or '')[:_ARGUMENTS_READ]}")
        if source.name not in worked and any(term[0] != "~" for term in own & case.terms):
            note = f"{spoken(source.name)} failed and was not done."
            yield Working(note, f"{source.name} failed.", source.content, is_against=True)
            return
