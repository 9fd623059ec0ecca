"""Exceptions. They are for the caller's mistakes and for set-up; verdicts are data."""


def how_to_install(extra: str) -> str:
    """Never by bare name: on a public index, that name may be anyone's."""
    return f"run pip install '.[{extra}]' in your clone of Sayso"


class SaysoError(Exception):
    """The base of every exception that Sayso raises."""


class InputError(SaysoError, ValueError):
    """The caller's input cannot be used. The message says where and why."""


class VerifierUnavailableError(SaysoError):
    """A verifier cannot be set up, for instance without its model. The message says what to do."""


class PreparationFailedError(VerifierUnavailableError):
    """A verifier's `prepare()` hung, or raised an error of another kind, which is then the `__cause__`."""
