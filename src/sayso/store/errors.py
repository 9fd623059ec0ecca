"""What the store raises. No message holds a password or stored text."""

from sayso.records import InputError, SaysoError


class StoreError(SaysoError):
    """The store cannot be used: it is not one, it is from a newer version, or it is damaged."""


class StoreUnavailableError(StoreError):
    """The database is down, locked or full. Trying again later may work."""


class NotFoundError(InputError):
    """The store holds nothing under this key."""
