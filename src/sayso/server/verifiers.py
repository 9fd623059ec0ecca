"""The verifiers that were enabled at start. A request can only look one up here."""

from collections.abc import Sequence
from typing import Any

from sayso.api.fields import DEFAULT_FIELD_VERIFIERS, _check_locale
from sayso.api.registry import DEFAULT_VERIFIER, load_verifiers
from sayso.gate.calls import profile_of
from sayso.records import InputError, identify, prepare_verifier
from sayso.records.port import member_of


class Verifiers:
    """Loads and prepares each verifier once. The first that can check answers is the default for them.

    One that is given as `module:attr` or as an object goes by its `id`. With none given, the defaults are
    the command line's. Raises `InputError` and `VerifierUnavailableError`.
    """

    def __init__(self, specs: Sequence[object] = (), *, locale: str | None = None, **options: object) -> None:
        _check_locale(locale)
        listed = list(specs or DEFAULT_FIELD_VERIFIERS)
        named: dict[str, Any] = {}
        for spec, verifier in zip(listed, load_verifiers(listed, locale=locale, **options), strict=True):
            identity = identify(verifier)
            name = spec if isinstance(spec, str) and ":" not in spec else identity.id
            if named.setdefault(name, verifier) is not verifier:
                raise InputError(f"two verifiers are named {name!r}")
            if not _has(verifier, "verify") or _has(verifier, "check_claims"):
                profile_of(verifier)
        self._for_answers = {name: each for name, each in named.items() if _has(each, "check_claims")}
        self._for_fields = {name: each for name, each in named.items() if _has(each, "verify")}
        if not specs:
            self._for_answers = {DEFAULT_VERIFIER: named[DEFAULT_VERIFIER], **self._for_answers}
        for verifier in named.values():
            prepare_verifier(verifier)

    @property
    def answer_names(self) -> tuple[str, ...]:
        """The default comes first."""
        return tuple(self._for_answers)

    def for_answers(self, name: object = None) -> Any:
        """Return the named verifier or the default. Raises `InputError` if it is not enabled."""
        return _look_up(
            self._for_answers, next(iter(self._for_answers), "") if name is None else name, "answers"
        )

    def for_fields(self, names: object = None) -> list[Any]:
        """Return the verifiers with this name or these names, or else all. Raises `InputError`."""
        wanted = list(self._for_fields) if names is None else names if isinstance(names, list) else [names]
        found = [_look_up(self._for_fields, name, "fields") for name in wanted or [""]]
        return list({id(each): each for each in found}.values())


def _has(verifier: object, method: str) -> bool:
    return callable(member_of(verifier, method))


def _look_up(enabled: dict[str, Any], name: object, job: str) -> Any:
    if not isinstance(name, str) or name not in enabled:
        choices = ", ".join(enabled) or "there is none"
        raise InputError(f"verifier must be one that was enabled at start for {job}: {choices}")
    return enabled[name]
