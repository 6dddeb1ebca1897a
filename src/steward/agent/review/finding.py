"""What a check found."""

from typing import NamedTuple


class Finding(NamedTuple):
    """A problem, which keeps a result from being shown, or a doubt, which has a warning."""

    check: str  # a stable name, for traces
    message: str  # for the model: what is wrong and how to repair it
    warning: str = ""  # for the asker, in their language

    @property
    def is_doubt(self) -> bool:
        return bool(self.warning)
