"""A model that is loaded when a check first needs it, and holds up no check that does not."""

import logging
import os
import threading
from time import monotonic

from sayso.records import VerifierUnavailableError
from sayso.records.clock import long_wait
from sayso_verifiers.locks import ForkSafeLock
from sayso_verifiers.model.choice import ModelChoice
from sayso_verifiers.model.model import NliModel
from sayso_verifiers.model.turns import stop_if_abandoned

_POLL_SECONDS = 0.1
_RETRY_AFTER_SECONDS = 60.0
"""So that a batch does not try a failed download again for every row."""

_log = logging.getLogger(__name__)


class _Load:
    """It has a thread of its own, and so goes on when the check that began it has given up."""

    def __init__(self, choice: ModelChoice) -> None:
        self.model: NliModel | None = None
        self.failure = f"The model {choice.name} could not be loaded."
        self.ended = threading.Event()
        self._process, self._ended_at = os.getpid(), 0.0
        threading.Thread(target=self._run, args=[choice], name="sayso-load", daemon=True).start()

    @property
    def is_lost(self) -> bool:
        """Whether it failed a while ago, or its thread was left behind by a fork."""
        if not self.ended.is_set():
            return self._process != os.getpid()
        return self.model is None and monotonic() - self._ended_at > _RETRY_AFTER_SECONDS

    def _run(self, choice: ModelChoice) -> None:
        try:
            self.model = choice.load()
        except VerifierUnavailableError as error:
            self.failure = str(error)
            _log.warning("%s", error)
        finally:
            self._ended_at = monotonic()
            self.ended.set()


class OnDemand:
    def __init__(self, choice: ModelChoice) -> None:
        self._choice = choice
        self._load: _Load | None = None
        self._starting = ForkSafeLock()

    def get(self) -> NliModel:
        """The wait is off the call's clock. Call it outside a turn. Raises `VerifierUnavailableError`."""
        with self._starting:
            if self._load is None or self._load.is_lost:
                self._load = _Load(self._choice)
            load = self._load
        if not load.ended.is_set():
            with long_wait() as may_wait:
                if not may_wait:
                    raise VerifierUnavailableError(f"The model {self._choice.name} is still being loaded.")
                while not load.ended.wait(_POLL_SECONDS):
                    stop_if_abandoned()
        if load.model is None:
            raise VerifierUnavailableError(load.failure)
        return load.model
