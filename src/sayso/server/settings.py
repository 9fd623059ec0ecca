"""What is fixed when the service starts."""

from dataclasses import dataclass, field

from sayso.formats import Limits
from sayso.records import DEFAULT_SUPPORT_VERIFIER_TIMEOUT_MS, InputError, check_timeout


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Raises `InputError` for a value that cannot work."""

    token: str | None = field(default=None, repr=False)
    allowed_hosts: tuple[str, ...] = ()
    """The names that clients call the service by, besides loopback's."""
    timeout_ms: float = DEFAULT_SUPPORT_VERIFIER_TIMEOUT_MS
    max_body_bytes: int = 32 * 2**20
    body_seconds: float = 60
    """The longest that a body may take to arrive."""
    max_rows: int = 10_000
    """The most answers or values in one request."""
    limits: Limits = field(default_factory=Limits)
    """How large one answer or value may be, with its evidence."""
    concurrency: int = 16
    """How many checks run at once."""
    queue: int = 48
    """How many more may wait."""
    queue_seconds: float = 10

    def __post_init__(self) -> None:
        check_timeout(self.timeout_ms)
        if self.token is not None and not (self.token and all("!" <= each <= "~" for each in self.token)):
            raise InputError("the token must be ASCII with no spaces, such as `openssl rand -hex 32` prints")
        if self.concurrency < 1 or self.queue < 0 or self.max_body_bytes < 1:
            raise InputError("concurrency and the body limit must be above 0, and the queue 0 or more")
