"""Why a statement may not run."""

_LONGEST_QUOTE = 80

Wanted = dict[str, list[str]]  # the forbidden table, with its forbidden columns


class Denial(Exception):
    def __init__(
        self, rule: str, message: str, reason: str = "", wanted: Wanted | None = None
    ) -> None:
        super().__init__(message)
        self.rule = rule
        self.message = message  # for the person, so it depends only on what they may see
        self.reason = reason  # for the audit log, where the message is not the whole truth
        self.wanted = wanted or {}


def unknown_name(kind: str, name: str, reason: str, wanted: Wanted | None = None) -> Denial:
    """The one reply for a name that is forbidden and for one that does not exist."""
    return Denial(
        "unknown_name",
        f"There is no {kind} {quoted(name)} in the data that you may see. "
        "Check the spelling, or ask an admin for access.",
        reason,
        wanted,
    )


def unsupported(what: str) -> Denial:
    return Denial("unsupported", f"{what} is not allowed. Write the query without it.")


def too_complex(what: str) -> Denial:
    return Denial("too_complex", f"The statement {what}. Split it into simpler queries.")


def quoted(text: str) -> str:
    shown = text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}…"
    return "'" + "".join(c if c.isprintable() else "?" for c in shown) + "'"
