"""The places in a statement's text where the guard's own SQL goes."""

import re
import secrets
from dataclasses import dataclass

from sqlglot import exp

from steward.policy.guard.denial import Denial
from steward.policy.guard.rewrite.views import View
from steward.policy.guard.syntax.functions import Functions
from steward.policy.guard.syntax.nodes import check_nodes
from steward.policy.guard.syntax.parsing import parse_query

Filling = str | View

# Spacing counts where it could make a comment or a prefixed string.
_LEXEME = re.compile(r"""--|/\*|\w+['"&$]?|\S""")
_OPTIONAL_WORDS = {"as", "asc", "outer"}


@dataclass(frozen=True)
class Statement:
    pieces: list[Filling]
    dialect: str

    def sql(self, key: str) -> str:
        return "".join(p if isinstance(p, str) else p.sql(key, self.dialect) for p in self.pieces)


class Gaps:
    def __init__(self) -> None:
        self._prefix = f"gap{secrets.token_hex(12)}_"  # so that no string in the query holds one
        self._fillings: list[Filling] = []
        self._replaced: list[str] = []

    def open(self, filling: Filling, replaced: str) -> exp.Identifier:
        self._fillings.append(filling)
        self._replaced.append(replaced)
        return exp.Identifier(this=f"{self._prefix}{len(self._fillings) - 1}_", quoted=False)

    def fill(self, text: str, dialect: str) -> Statement:
        first, rest = self._split(text)
        if {number for number, _ in rest} != set(range(len(self._fillings))):
            raise _unchecked()
        pieces = (piece for number, after in rest for piece in (self._fillings[number], after))
        return Statement([first, *pieces], dialect)

    def echoes(self, text: str, written: str) -> bool:
        """Whether the generated text is, word for word, the one that was parsed and checked."""
        first, rest = self._split(text)
        restored = first + "".join(self._replaced[number] + after for number, after in rest)
        return _words(restored) == _words(written.rstrip("; \r\n"))

    def recheck(self, text: str, functions: Functions) -> None:
        """Parse the generated text again, so that what is checked last is what will run."""
        named = 0
        for node in check_nodes(parse_query(text, functions.dialect).tree, functions):
            is_table = isinstance(node, exp.Table) and not isinstance(node.this, _NOT_STORED)
            if is_table and (node.args.get("db") or not node.name.startswith(self._prefix)):
                raise _unchecked()
            named += is_table or isinstance(node, exp.CTE)
        if named != text.count(self._prefix):
            raise _unchecked()

    def _split(self, text: str) -> tuple[str, list[tuple[int, str]]]:
        first, *parts = text.split(self._prefix)
        numbered = (part.partition("_") for part in parts)
        return first, [(int(number), after) for number, _, after in numbered]


_NOT_STORED = (exp.Anonymous, exp.Values)


def _words(text: str) -> list[str]:
    return [word for word in _LEXEME.findall(text.lower()) if word not in _OPTIONAL_WORDS]


def _unchecked() -> Denial:
    return Denial("unsupported", "I cannot tell which tables this reads. Write it more plainly.")
