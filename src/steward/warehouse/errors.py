from enum import StrEnum


class Failure(StrEnum):
    """The class of a warehouse error: all that a person or a model may learn of it."""

    TIMEOUT = "timeout"
    CANCELLED = "cancelled"
    UNAVAILABLE = "unavailable"
    INVALID = "invalid"  # syntax, names or types: found before any row is read
    DATA = "data"  # a cast, an overflow or a division failed on some row
    DENIED = "denied"
    RESOURCES = "resources"
    TOO_LARGE = "too_large"  # the result passed its cap on bytes
    OTHER = "other"


class WarehouseError(Exception):
    """`detail` can quote hidden rows or the mask key, so it is kept out of the message."""

    def __init__(self, failure: Failure, detail: str) -> None:
        super().__init__(failure.value)
        self.failure = failure
        self.detail = detail
