"""The joins that views, pipeline code and past queries make."""

from collections.abc import Iterable

from steward.knowledge_ingest.declared import Reference
from steward.knowledge_ingest.sql.found import Findings, Hint


def joins_in(sources: Iterable[Findings]) -> list[Reference]:
    """Returns each join of plain columns both ways round: SQL does not say which is the key."""
    hints: set[Hint] = set()
    for found in sources:
        hints.update(*(derivation.hints for derivation in found.derivations.values()))
        hints.update(*(use.hints for use in found.uses.values()))
    joins = (hint for hint in hints if hint.kind == "join")
    return sorted({reference for hint in joins for reference in _references(hint)})


def _references(hint: Hint) -> list[Reference]:
    unquoted = hint.sql.replace('"', "").replace("`", "")
    pairs = [sorted(equality.split(" = ")) for equality in unquoted.split(" AND ")]
    if not all(len(pair) == 2 and set(pair) <= set(hint.reads) for pair in pairs):
        return []
    sides = []
    for names in zip(*pairs, strict=True):
        tables, _, columns = zip(*(name.rpartition(".") for name in names), strict=True)
        if len(set(tables)) > 1:
            return []
        sides.append((tables[0], columns))
    left, right = sides
    return [Reference(*left, *right), Reference(*right, *left)]
