"""The parameters that a request can do without, and what to try when a server refuses one."""

from collections.abc import Collection, Mapping

Refused = frozenset[str]

_OPTIONAL = ("temperature", "response_format", "max_tokens")
_GUESSES = ({"response_format"}, {"temperature"}, {"response_format", "temperature"})


def without(refused: Refused, body: Mapping[str, object]) -> dict[str, object]:
    """OpenAI's reasoning models take the reply's limit only by a name that Ollama ignores."""
    kept = {name: each for name, each in body.items() if name not in refused}
    return {**kept, "max_completion_tokens": body["max_tokens"]} if "max_tokens" in refused else kept


class Concessions:
    """One request's search for parameters that the server takes. No server's wording is relied on."""

    def __init__(self, refused: Refused, sent: Collection[str]) -> None:
        self.refused = self._named = refused
        self._sent, self._tried = frozenset(sent), {refused}

    def give_way(self, complaint: str, *, may_guess: bool) -> bool:
        """Give up a parameter that the complaint names, or else guess. Return whether that is a new try."""
        named = [name for name in _OPTIONAL if name in self._sent - self.refused and name in complaint]
        self._named |= set(named[:1])
        guesses = [self._named | (guess & self._sent) for guess in _GUESSES if may_guess]
        for refused in [self.refused | set(named[:1]), *guesses]:
            if refused not in self._tried:
                self._tried.add(refused)
                self.refused = refused
                return True
        return False
