from typing import NamedTuple


class Finding(NamedTuple):
    check: str  # a stable name, for traces; `doubt_<check>` words it for people
    message: str  # for the model
    # A doubt may be a right answer after all, and is shown as a warning. The rest never answer.
    is_doubt: bool = False
