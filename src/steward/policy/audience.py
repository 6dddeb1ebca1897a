"""Whether everyone who can read a channel may see an answer."""

from collections.abc import Iterable, Mapping

from steward.catalog.documents import document_id
from steward.catalog.model import Column
from steward.policy.access import Access, GrantAccess, RowCondition, TableAccess, Treatment
from steward.policy.conditions.bind import NO_ROWS, values_of
from steward.policy.conditions.template import BadCondition, parse_condition
from steward.policy.treatments import rank, shows_no_more


def may_post(asker: Access, channel: Access, sources: Mapping[str, Iterable[str]]) -> bool:
    """`sources` has every document behind the answer, and every table with its columns read."""
    dialect = asker.catalog.dialect
    for name, columns in sources.items():
        own, shared = asker.table(name), channel.table(name)
        if own is None:
            if document_id(name) not in asker.documents & channel.documents:
                return False
        elif shared is None or not covers(shared, own, list(columns), dialect):
            return False
    return True


def covers(shared: TableAccess, own: TableAccess, columns: list[str], dialect: str) -> bool:
    """Whether `shared` plainly shows all that `own` shows of these columns."""
    if (shared.min_group_size or 0) > (own.min_group_size or 0):
        return False
    read = [column for name in columns if (column := own.table.column(name))]
    if len(read) < len(columns):
        return False
    # Grant by grant: one grant's rows with another's columns would prove too much.
    for grant in own.grants:
        wider = [g for g in shared.grants if _admits(g.condition, grant.condition, dialect)]
        if not wider or not all(any(_shows(g, grant, c) for g in wider) for c in read):
            return False
    return True


def _admits(wide: RowCondition | None, narrow: RowCondition | None, dialect: str) -> bool:
    if wide is None or narrow is None:
        return wide is None
    if narrow.words and narrow.sql == NO_ROWS:
        return True  # it follows nothing, so it has no text to compare
    if wide.text.strip() != narrow.text.strip() or wide.sql == NO_ROWS != narrow.sql:
        return False
    if narrow.sql == NO_ROWS:
        return True
    # Under NOT IN, fewer values admit more rows, so only the same values prove anything.
    try:
        widening = parse_condition(narrow.text, dialect).widening
    except BadCondition:  # following a very long condition made it too long to parse
        widening = frozenset()
    for name, attribute in narrow.values.items():
        own, shared = (set(map(repr, values_of(a))) for a in (attribute, wide.values[name]))
        if not (own <= shared if name in widening else own == shared):
            return False
    return True


def _shows(shared: GrantAccess, own: GrantAccess, column: Column) -> bool:
    theirs, mine = shared.treatments.get(column.name), own.treatments[column.name]
    if theirs is None:
        return False
    prose = column.role == "text" or (column.role is None and column.kind == "text")
    if prose and column.name in own.unscanned - shared.unscanned:
        return False
    if theirs == mine and column.name in shared.late_tagged - own.late_tagged:
        return rank(mine) >= rank(Treatment.REDACT)  # their partial mask leaves out sentences
    return shows_no_more(mine, theirs)
